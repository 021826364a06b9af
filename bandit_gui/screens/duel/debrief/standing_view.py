"""Each opponent's regret over many runs, with the person's own drawn through them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from bandit_core.duel.percentile import OpponentRuns
from bandit_core.numerics.formatting import number
from bandit_gui import theme
from bandit_gui.screens.duel.drawing import Painted, draw_name, draw_ticks, rows, slim, text_size
from bandit_gui.widgets.charts.scale import Scale, fit_scale
from bandit_gui.widgets.painting import LEFT, panel, saved, text_width, write

_BINS = 36
_SHOWN_SHARE = 0.995  # the rarest disasters are piled into the last bar


class StandingView(Painted):
    def __init__(self) -> None:
        super().__init__("Your regret among each opponent's runs")
        self.standings: list[OpponentRuns] = []
        self.note = ""

    def set_standings(self, standings: list[OpponentRuns], note: str = "") -> None:
        """The note is shown when there are none."""
        self.standings, self.note = standings, note
        lines = [f"{standing.label}: {standing.sentence}." for standing in standings]
        self.setAccessibleDescription("\n".join(lines) or note)
        self.refresh()

    def least_height(self) -> float:
        return 70 + 18 * len(self.standings)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        px = theme.px
        if not self.standings:
            write(painter, box, self.note, px(14), theme.colour("muted"))
            return
        mine = self.standings[0].person_regret
        plot = box.adjusted(px(215), px(24), -px(16), -px(38))
        top = max(mine, *(float(np.quantile(s.regrets, _SHOWN_SHARE)) for s in self.standings))
        scale = fit_scale(0, top, 6, limits=(0, None))
        line = plot.left() + float(scale.share(mine)) * plot.width()
        for row, standing in zip(
            rows(plot, len(self.standings), 1000), self.standings, strict=True
        ):
            _draw_words(painter, QRectF(0, row.top(), row.left() - px(10), row.height()), standing)
            _draw_runs(painter, row, standing, scale, line)
        axis = QRectF(plot.left(), plot.bottom(), plot.width(), px(20))
        draw_ticks(painter, axis, scale)
        caption = "Final regret. The bright runs had more than you."
        write(painter, axis.translated(0, px(18)), caption, px(12), theme.colour("muted"))
        _draw_person(painter, plot, line, f"You: {number(mine)}")


def share_with_more(standing: OpponentRuns) -> str:
    """Rounded down, so that 100% is every run, but 0% is none."""
    whole = standing.worse * 100 // len(standing.regrets)
    return "<1%" if standing.worse and not whole else f"{whole}%"


def _draw_words(painter: QPainter, box: QRectF, standing: OpponentRuns) -> None:
    share = share_with_more(standing)
    if box.height() < theme.px(66):
        name = box.adjusted(0, 0, -theme.px(44), 0)
        draw_name(painter, slim(name, theme.px(22)), standing.label, standing.seat)
        rest = box.adjusted(name.width(), 0, 0, 0)
        write(painter, rest, share, text_size(box, 14), theme.colour("text"), LEFT, bold=True)
        return
    name, big, small = rows(slim(box, theme.px(72)), 3, 24)
    draw_name(painter, name, standing.label, standing.seat)
    write(painter, big, f"{share} had more", theme.px(20), theme.colour("text"), LEFT, bold=True)
    write(painter, small, standing.sentence, theme.px(12), theme.colour("muted"), LEFT)


def _draw_runs(
    painter: QPainter, row: QRectF, standing: OpponentRuns, scale: Scale, line: float
) -> None:
    counts, _ = np.histogram(scale.share(standing.regrets).clip(0, 1), _BINS, (0, 1))
    heights, width = counts / counts.max() * row.height() * 0.88, row.width() / _BINS
    bars = [
        QRectF(row.left() + place * width, row.bottom() - max(height, 1), width - 1, max(height, 1))
        for place, height in enumerate(heights.tolist())
        if height
    ]
    colour = theme.player_colour(standing.seat)
    painter.fillRect(QRectF(row.left(), row.bottom(), row.width(), 1), theme.colour("border"))
    with saved(painter):
        for fill in (theme.faded(colour, 0.33), colour):
            for bar in bars:
                painter.fillRect(bar, fill)
            painter.setClipRect(QRectF(QPointF(line, row.top()), row.bottomRight()))


def _draw_person(painter: QPainter, plot: QRectF, x: float, text: str) -> None:
    colour, size = theme.player_colour(0), theme.px(12)
    painter.setPen(QPen(colour, 2.5))
    painter.drawLine(QPointF(x, plot.top() - 4), QPointF(x, plot.bottom()))
    width = text_width(text, size, bold=True) + theme.px(16)
    tag = QRectF(
        min(x - width / 2, plot.right() - width), plot.top() - theme.px(23), width, theme.px(21)
    )
    panel(painter, tag, theme.px(6), colour)
    write(painter, tag, text, size, theme.colour("on_accent"), bold=True)
