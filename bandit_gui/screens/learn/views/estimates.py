"""Each Q over the rounds, and with Reveal the mean that it estimates."""

import numpy as np

from bandit_core.explain.round_trace import Phase
from bandit_core.report.plot import Line
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.widgets.charts import LineChart
from bandit_gui.widgets.controls import Card
from bandit_gui.widgets.game_view.curves import drift_marks

_MOST_LINES = 8
# The most jagged Q is that of the machine pulled most, so it keeps its width until it is a blot.
_JAGGED_PIXELS = 40_000


class EstimatesView(Card):
    def __init__(self, model: LearnModel) -> None:
        super().__init__()
        self._model = model
        self.chart = LineChart("Round", "Q", _JAGGED_PIXELS)
        self.chart.picked.connect(lambda x: model.go(round(x)))
        self.body.addWidget(self.chart)

    def refresh(self) -> None:
        model, replay, chart = self._model, self._model.replay, self.chart
        if model.scan is None:
            chart.set_series([])
            chart.set_note("Replaying the game…")
            return
        rounds, q, means = model.scan.curves()
        now = replay.round - (replay.phase < Phase.UPDATE)
        known = rounds <= now if model.predicting else slice(None)
        counts, names = replay.player.ledger.counts, replay.game.setup.machines.labels
        shown = sorted(np.argsort(-counts, kind="stable")[:_MOST_LINES].tolist())
        x = np.asarray(rounds, float)
        # Styles by place, since later ones repeat a colour with dashes, which here mean the truth.
        series = [Line(names[a], x[known], q[known, a], style=s) for s, a in enumerate(shown)]
        series += [
            Line(f"{names[a]}, true", x, means[:, a], style=s, faint=True)
            for s, a in enumerate(shown if model.revealed else ())
        ]
        which = f"The {_MOST_LINES} machines pulled most. " if len(names) > _MOST_LINES else ""
        chart.set_note(which + ("Dashed: the true means" if model.revealed else ""))
        chart.set_limits((0, max(replay.game.rounds, 20)))
        chart.set_drifts(drift_marks(replay.game.drifts, replay.game.rounds))
        chart.set_cursor(now)
        chart.set_series(series)
