"""Regret, built up pull by pull: each pull's gap is lifted on to those before it."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bandit_core.explain.round_trace import Phase, visitor_name
from bandit_core.game.ledger import Ledger
from bandit_core.game.rounds import SAT_OUT
from bandit_core.numerics.formatting import number
from bandit_core.numerics.types import Floats
from bandit_core.report.plot import Line
from bandit_gui import theme
from bandit_gui.screens.learn.caption import Caption
from bandit_gui.screens.learn.growth import growth
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.names import with_names
from bandit_gui.widgets.charts import LineChart
from bandit_gui.widgets.charts.items import Items
from bandit_gui.widgets.charts.legend import Entry
from bandit_gui.widgets.controls import Card
from bandit_gui.widgets.game_view.curves import drift_marks, sampled_rounds
from bandit_gui.widgets.painting import SMOOTH, panel, saved, write

_MOST_BLOCKS = 50  # rounds in view; beyond it, the gaps are piled up by machine
_MOST_COLOURS = 8
_ENDS = (12, 20, 30, 50, 100)  # of the axis, which then holds still from pull to pull
_MOST_PILED = 200_000  # rounds; a longer game has its curve alone


class RegretChart(LineChart):
    def __init__(self) -> None:
        self._ledger, self._done, self._numbers = Ledger(1), 0, True
        self._names: list[str] = []
        self._piles: list[Floats] = []
        super().__init__("Round", "Regret")

    def show_pulls(self, ledger: Ledger, done: int, names: list[str], numbers: bool) -> None:
        """The first `done` rounds. Without `numbers`, the gaps are drawn but not written."""
        self._ledger, self._done, self._names, self._numbers = ledger, done, names, numbers
        rounds = sampled_rounds(done, self.zoom)
        self._piles = self._piled(rounds) if done <= _MOST_PILED else []
        regret = Line("Regret", rounds.astype(float), ledger.regret[rounds], reference=True)
        end = next((end for end in _ENDS if done <= end), done)
        top = 1.12 * float(regret.y.max()) or 1.0
        self.set_limits((0, end + 0.6 * (end <= _MOST_BLOCKS)), (min(regret.y.min(), 0), top))
        self.set_series([regret])

    def _piled(self, rounds: np.ndarray) -> list[Floats]:
        """The running total of the gaps of machine 1, then of machines 1 and 2, and so on."""
        if len(self._names) > _MOST_COLOURS:
            return [self._ledger.regret[rounds]]
        gaps, pulls = np.diff(self._ledger.regret[: self._done + 1]), self._pulls()
        totals = (np.append(0, np.cumsum(gaps * (pulls <= a))) for a in range(len(self._names)))
        return [total[rounds] for total in totals]

    def _pulls(self) -> np.ndarray:
        return self._ledger.choices[: self._done]

    def _in_blocks(self) -> bool:
        return self.x_scale.high - self.x_scale.low <= _MOST_BLOCKS + 1

    def _refit(self) -> None:
        super()._refit()
        coloured = self._names if len(self._names) <= _MOST_COLOURS else []
        self.legend.set_entries([Entry(name, style) for style, name in enumerate(coloured)])

    def _draw_line(self, items: Items, line: Line) -> None:
        if self._in_blocks():
            return
        if not self._piles:
            super()._draw_line(items, line)
        x = self.series[0].x
        for machine, (low, high) in enumerate(
            zip([0 * x, *self._piles], self._piles, strict=False)
        ):
            items.band(x, low, high, theme.faded(theme.player_colour(machine), 0.8))

    def _paint_over(self, painter: QPainter) -> None:
        if self._in_blocks():
            with saved(painter):
                painter.setRenderHint(SMOOTH)
                first, last = max(int(self.x_scale.low), 1), int(self.x_scale.high)
                for t in range(first, min(last, self._done) + 1):
                    self._paint_block(painter, t)
        super()._paint_over(painter)

    def _paint_block(self, painter: QPainter, t: int) -> None:
        """The gap stands faintly on the axis, and again in full on top of the regret so far."""
        if (machine := int(self._ledger.choices[t - 1])) == SAT_OUT:
            return
        before, after = self._ledger.regret[t - 1 : t + 1].tolist()
        left, right = self._across([t - 0.46, t + 0.46]).tolist()
        ink = theme.player_colour(machine if len(self._names) <= _MOST_COLOURS else 0)
        for low, high, alpha in ((0, after - before, 0.22), (before, after, 1)):
            top, bottom = sorted(self._down([low, high]).tolist())
            height = max(bottom - top, 3 * (alpha == 1))
            block = QRectF(left, bottom - height, right - left, height)
            panel(painter, block, 2, theme.faded(ink, alpha))
        size = theme.px(13 * growth(self))
        if self._numbers and right - left > 2 * size:
            above = QRectF(left - 2, block.top() - 1.4 * size, right - left + 4, 1.4 * size)
            gap = f"+{number(after - before)}" if after > before else number(after - before)
            write(painter, above, gap, size, theme.colour("text"), bold=t == self._done)


class RegretView(Card):
    def __init__(self, model: LearnModel) -> None:
        super().__init__()
        self._model = model
        self.chart, self.caption = RegretChart(), Caption(height=34)
        theme.set_role(self.caption, None)
        self.chart.picked.connect(lambda x: model.go(round(x)))
        self.chart.zoomed.connect(self.refresh)
        self.body.setContentsMargins(8, 4, 8, 2)
        self.body.setSpacing(0)
        self.body.addWidget(self.chart, 1)
        self.body.addWidget(self.caption)

    def refresh(self) -> None:
        model, replay = self._model, self._model.replay
        game, ledger = replay.game, replay.player.ledger
        done = min(replay.round - (replay.phase < Phase.OBSERVE), ledger.rounds)
        numbers = "totals" not in model.masks
        self.chart.set_drifts(drift_marks(game.drifts, done, self.chart.zoom))
        self.chart.show_pulls(ledger, done, game.setup.machines.labels, numbers)
        told = self._sentence(done) if numbers and "sentence" not in model.masks else ""
        self.caption.say(with_names(told, game))

    def _sentence(self, t: int) -> str:
        replay = self._model.replay
        ledger = replay.player.ledger
        if not t:
            return "Each pull adds its gap: the best mean, less the mean of the machine pulled."
        total, machine = f"Regret is {number(ledger.regret[t], 1)}.", int(ledger.choices[t - 1])
        if machine == SAT_OUT:
            return f"There was no pull in round {t:,}. {total}"
        gap = float(ledger.regret[t] - ledger.regret[t - 1])
        environment = replay.game.environment
        when = f"Round {t:,}"
        if replay.game.spec.named_contexts and not environment.fixed_over:
            when += f", for {visitor_name(environment, t)}"
        if not gap:
            return f"{when}: machine {machine + 1} is the best, so its gap is 0. {total}"
        mean = float(environment.means(t)[machine])
        working = f"{number(mean + gap)} − {number(mean)} = {number(gap)}"
        return f"{when}: the gap of machine {machine + 1} is {working}. {total}"
