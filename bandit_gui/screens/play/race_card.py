"""How the race stands, and how it ended."""

from PySide6.QtWidgets import QHBoxLayout, QProgressBar

from bandit_core.game.game import Game
from bandit_core.game.hiding import is_hidden, shown_players
from bandit_core.game.known import known_totals
from bandit_core.game.player import Player
from bandit_core.numerics.formatting import brief, total
from bandit_gui.screens.play import goals
from bandit_gui.screens.play.model import PlayModel
from bandit_gui.widgets.actions import key_text
from bandit_gui.widgets.controls import Card, button
from bandit_gui.widgets.text import label


class RaceCard(Card):
    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self.setAccessibleName("Race")
        self.standing, self.words = label(role="heading"), label(role="muted", wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Rounds raced")
        self.progress.setMaximumHeight(8)
        self.again = button(
            "Race again", "flag-checkered", "accent", f"A new game ({key_text('Ctrl+N')})"
        )
        tip = "Play on with no finish line. Run then lets the algorithms play alone."
        self.leave = button(tip=tip, on_click=model.end_race)
        row = QHBoxLayout()
        row.addWidget(self.again)
        row.addWidget(self.leave)
        for part in (self.standing, self.progress, self.words):
            self.body.addWidget(part)
        self.body.addLayout(row)

    def refresh(self) -> None:
        game = self._model.game
        person, finish, over = game.person, goals.finish_line(game), goals.is_over(game)
        assert person and finish
        rivals = [player for player in shown_players(game) if player is not person]
        won = {player: known_totals(game, player).winnings for player in (person, *rivals)}
        leader = max(rivals, key=won.__getitem__, default=person)
        lead = round(won[person] - won[leader], 9)
        self.standing.setText(_standing(lead, over) if game.rounds else "Pull a machine to start")
        rules = f"Most winnings after round {finish:,} wins. {_what_run_does(game)}"
        self.words.setText(_result(game, person, leader, lead) if over else rules)
        self.progress.setMaximum(finish)
        self.progress.setValue(game.rounds)
        self.again.setVisible(over)
        self.leave.setText("Play on" if over else "Leave the race")


def no_pull(game: Game) -> str:
    """Why Run and Step have nothing to repeat."""
    if game.spec.named_contexts:
        return "Pull for this visitor first. Run and Step then repeat it whenever they come back."
    if game.spec.features:
        return "No visitor comes twice, so Run and Step have nothing to repeat. Pull a machine."
    return "Pull a machine first. In a race, Run and Step repeat your last pull."


def _what_run_does(game: Game) -> str:
    if game.spec.named_contexts:
        return "Run repeats your last pull for each visitor."
    if game.spec.features:
        return "Every visitor is new, so every pull is yours."
    return "Run keeps pulling your last machine."


def _standing(lead: float, over: bool) -> str:
    if not lead:
        return "A dead heat" if over else "Neck and neck"
    ahead, behind = ("win", "lose") if over else ("lead", "trail")
    return f"You {ahead if lead > 0 else behind} by {brief(abs(lead))}"


def _result(game: Game, person: Player, rival: Player, lead: float) -> str:
    if is_hidden(game):
        return "Show the answer to see how much of that was luck."
    regrets = f"Your regret is {total(person.regret)}, and {rival.label} has {total(rival.regret)}"
    edge = round(rival.regret - person.regret, 9)
    return regrets + (", so luck decided it." if lead and edge * lead <= 0 else ".")
