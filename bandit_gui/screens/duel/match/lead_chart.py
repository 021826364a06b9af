"""The only chart of a blind duel. Like the race, it is told nothing but posted winnings."""

from bandit_core.duel import match
from bandit_core.game.game import Game
from bandit_core.report.plot import Line
from bandit_gui.widgets.charts import LineChart
from bandit_gui.widgets.controls import Card

_STRETCH = 100  # rounds by which the axis of a long duel grows


class LeadChart(Card):
    def __init__(self) -> None:
        super().__init__("Your lead over each opponent")
        self.lines = LineChart("Round", "Lead")
        self.lines.set_reference("Level")
        self.body.addWidget(self.lines, 1)

    def show_game(self, game: Game) -> None:
        assert game.person is not None
        rounds, mine, series = match.posted_rounds(game), game.person.ledger.winnings, []
        for rival in game.players:
            if not rival.human:
                played = rounds[rounds <= rival.rounds]
                lead = mine[played] - rival.ledger.winnings[played]
                x = played.astype(float)
                series.append(Line(rival.label, x, lead, style=rival.seat, cumulative=True))
        self.lines.set_limits((0, min(game.limit, (game.rounds // _STRETCH + 1) * _STRETCH)))
        self.lines.set_series(series)
