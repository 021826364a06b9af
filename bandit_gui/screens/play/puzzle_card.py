"""The puzzle's side of the screen: pull, name the best machine, and see what the pulls cost."""

from PySide6.QtWidgets import QHBoxLayout

from bandit_core.explain.glossary import explained
from bandit_core.game.game import Game
from bandit_core.game.hiding import is_hidden
from bandit_core.numerics.formatting import counted, number
from bandit_core.numerics.ties import ties_with
from bandit_gui.screens.play import goals
from bandit_gui.screens.play.model import PlayModel
from bandit_gui.screens.play.pull_grid import PullGrid
from bandit_gui.widgets.actions import key_text
from bandit_gui.widgets.controls import Card, button
from bandit_gui.widgets.text import label


class PuzzleOffer(Card):
    def __init__(self) -> None:
        super().__init__("Can you find the best machine?")
        tip = "New machines, and nothing to go by but what they pay you (F)"
        self.start = button(f"Find it in {goals.PUZZLE_PULLS} pulls", "magnify", "accent", tip)
        self.body.addWidget(self.start)


class PuzzleCard(Card):
    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self.setAccessibleName("Find the best machine")
        self.heading, self.words = label(role="title", wrap=True), label(wrap=True)
        self.key, self.grid = label(role="caption", wrap=True), PullGrid()
        self.meaning = label(role="muted", wrap=True)
        self.confirm = button(role="accent")
        self.leave = button(
            "Leave the puzzle", role="flat", tip=f"Back to an open game ({key_text('Ctrl+N')})"
        )
        tip = "UCB1, on new machines, with the answer hidden until the finish"
        self.race = button("Race an algorithm", "flag-checkered", "accent", tip)
        self.lesson = button("Lesson 1", "school", tip="What makes this hard?")
        self.again = button("Try again", "restart", tip="The same puzzle in a new order (F)")
        self.body.setSpacing(8)
        for part in (self.heading, self.words, self.confirm, self.key, self.grid, self.meaning):
            self.body.addWidget(part)
        self.body.addStretch()
        self.body.addWidget(self.race)
        row = QHBoxLayout()
        row.addWidget(self.lesson)
        row.addWidget(self.again)
        self.body.addLayout(row)
        self.body.addWidget(self.leave)

    def refresh(self) -> None:
        model, game = self._model, self._model.game
        hidden, choice = is_hidden(game), model.choice
        heading, words = _task(game) if hidden else _verdict(game)
        self.heading.setText(heading)
        self.words.setText(words)
        self.grid.show_pulls(game.players[0].ledger, None if hidden else model.rounds_shown)
        self.key.setText(f"Each pull's machine, and {'what it paid' if hidden else 'its regret'}")
        self.meaning.setText(
            f"{explained('Q')}\n\n{explained('N')}" if hidden else explained("Regret")
        )
        self.confirm.setVisible(goals.is_naming(game))
        self.confirm.setEnabled(choice is not None)
        self.confirm.setText(
            "Choose a machine" if choice is None else f"It is machine {choice + 1}  (Enter)"
        )
        for onward in (self.race, self.lesson, self.again):
            onward.setVisible(not hidden)


def _task(game: Game) -> tuple[str, str]:
    if left := game.limit - game.rounds:
        words = "One machine pays more than the others in the long run. Pull them to find it."
        return f"{counted(left, 'pull')} left", words
    return "Which is the best?", "Click the machine, or press its number."


def _verdict(game: Game) -> tuple[str, str]:
    means, person, named = game.means, game.players[0], goals.named_machine(game)
    best = int(means.argmax())
    truth = f"Machine {best + 1} pays {number(means[best])} a pull in the long run"
    tried, highest = person.ledger.counts[best], max(person.q)
    pulls = f"It had {tried} of your {game.rounds} pulls."
    if named is None:
        return "The answer", f"{truth}. {pulls}"
    if named == best:
        if tried and ties_with(person.q[best], highest):
            return "You found it!", f"{truth}. {pulls}"
        doubt = "another had paid you better" if tried else "you never tried it"
        return "Right, but a guess", f"{truth}, but {doubt}."
    if not tried:
        why = "You never tried it."
    elif ties_with(person.q[named], highest):
        why = "None had paid you better than yours: a few pulls can mislead."
    elif ties_with(person.q[best], highest):
        why = "The highest Q is usually the better guess."
    else:
        why = f"The highest Q was wrong too: machine {best + 1} had only {tried} of your pulls."
    yours = f"and machine {named + 1} only {number(means[named])}"
    return f"It was machine {best + 1}", f"{truth}, {yours}. {why}"
