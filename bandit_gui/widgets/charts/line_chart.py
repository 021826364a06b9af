"""Curves against rounds, or against a parameter."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from bandit_core.numerics.formatting import number
from bandit_gui import theme
from bandit_gui.widgets.charts.chart import Chart
from bandit_gui.widgets.charts.curves import CROWD, Line, crosses, draw_drifts, draw_lines
from bandit_gui.widgets.charts.legend import Entry
from bandit_gui.widgets.charts.readout import Readout, Row
from bandit_gui.widgets.charts.scale import Floats, Limits, Scale, fit_scale
from bandit_gui.widgets.charts.series import Points, Series, reduce
from bandit_gui.widgets.painting import text_width

_FREE: Limits = (None, None)
_MOST_BANDS = 48


class LineChart(Chart):
    """Arrays are not copied: they must not be overwritten while they are on show."""

    def __init__(self, x_label: str = "", y_label: str = "") -> None:
        self.series: list[Series] = []
        self.drifts: Floats = np.empty(0)
        self._points: list[Points] = []
        self._reference: tuple[str, float] | None = None
        self._cursor: float | None = None
        self._log = (False, False)
        self._limits = (_FREE, _FREE)
        super().__init__(x_label, y_label)

    def set_series(self, series: Sequence[Series]) -> None:
        self.series = list(series)
        self._refit()

    def set_reference(self, label: str | None, value: float = 0.0) -> None:
        """A labelled level line, or none. For one that is not level, see `Series.reference`."""
        reference = None if label is None else (label, value)
        if reference != self._reference:
            self._reference = reference
            self._refit()

    def set_drifts(self, rounds: ArrayLike) -> None:
        """The rounds after which a drift came, in rising order."""
        self.drifts = np.asarray(rounds)
        self.canvas.data.redraw()

    def set_cursor(self, x: float | None) -> None:
        if x != self._cursor:
            self._cursor = x
            self.canvas.over.update()

    def set_log(self, x: bool = False, y: bool = False) -> None:
        if (x, y) != self._log:
            self._log = (x, y)
            self._refit()

    def set_limits(self, x: Limits | None = None, y: Limits | None = None) -> None:
        """Each is (low, high). An end that is None follows the data."""
        if (x or _FREE, y or _FREE) != self._limits:
            self._limits = (x or _FREE, y or _FREE)
            self._refit()

    def readout(self, x: float) -> Readout | None:
        nearest = [(series, found) for series in self.series if (found := series.at(x))]
        if not nearest:
            return None
        players = [found for series, found in nearest if not series.reference]
        spots = [at for at, _ in players or (found for _, found in nearest)]
        at = spots[int(np.abs(self._across(spots) - self._across(x)).argmin())]
        rows = [self._row(series, place) for series, (spot, place) in nearest if spot == at]
        rows = sorted(
            (row for row in rows if not math.isnan(row.value)), key=lambda row: -row.value
        )
        return Readout(at, f"{self._x_label} {number(at)}".strip(), rows) if rows else None

    def _row(self, series: Series, place: int) -> Row:
        def text(values: ArrayLike) -> str:
            value = float(np.asarray(values)[place])
            return number(value, 1 if 100 <= abs(value) < 1e5 and value % 1 else None) + self._unit

        words = text(series.y)
        if series.low is not None and series.high is not None:
            words += f"  ({text(series.low)} to {text(series.high)})"
        value = float(np.asarray(series.y)[place])
        return Row(series.label, words, value, None if series.reference else series.style)

    def _refit(self) -> None:
        named = [series for series in self.series if series.label and not series.faint]
        players = [Entry(series.label, series.style) for series in named if not series.reference]
        references = [series.label for series in named if series.reference]
        references += self._reference[:1] if self._reference else ()
        levels = [Entry(label, None) for label in references]
        # A long legend is cut short, and a reference has no marker to be known by.
        self.legend.set_entries(levels + players if len(players) > 8 else players + levels)
        super()._refit()

    def _fit(self) -> tuple[Scale, Scale]:
        width = max(100, int(self.canvas.area().width()))
        # In a crowd no one line can be followed, so each is only sampled.
        crowd = len(self.series) > CROWD
        width = max(100, min(width, 24_000 // len(self.series))) if crowd else width
        self._points = [reduce(series, width, self._log[0], crowd) for series in self.series]
        xs = _usable([points.x for points in self._points], self._log[0])
        levels = [np.array(self._reference[1:])] if self._reference else []
        # A band may dive towards zero, which a log axis would follow for ever.
        bands = [e for p in self._points for e in (p.band or ())[self._log[1] :]]
        ys = _usable([*(points.y for points in self._points), *bands, *levels], self._log[1])
        across, up = self._tick_counts()
        whole = not np.any(xs % 1)
        return (
            fit_scale(*_ends(xs), across, self._log[0], self._limits[0], whole),
            fit_scale(*_ends(ys), up, self._log[1], self._limits[1], unit=self._unit),
        )

    def _draw(self, painter: QPainter) -> None:
        area = self.canvas.area()
        first = draw_drifts(painter, self.drifts, self.x_scale, area)
        lines = [self._line(*each) for each in zip(self.series, self._points, strict=True)]
        if self._reference:
            label, value = self._reference
            ends = np.array([0, area.width()]), self._down([value, value])
            lines.insert(0, Line(Series(label, (), reference=True), *ends, None, 1))
        if first is not None:
            corner = QPointF(first + theme.px(4), theme.px(11))
            self._tag(painter, "drift", self._tag_box("drift", corner), "drift")
        draw_lines(painter, lines)
        for line in lines:
            if line.series.reference:
                self._name_line(painter, line, lines)

    def _line(self, series: Series, points: Points) -> Line:
        opacity, band = 1 if series.reference else self._opacity(series.label, series.style), None
        # Dozens of bands are one smear. The read-out, or pointing at the legend, still gives each.
        if points.band and (len(self.series) <= _MOST_BANDS or (self._emphasis and opacity == 1)):
            low, high = (
                self._down(edge).clip(0, self.canvas.area().height()) for edge in points.band
            )
            band = low, high
        return Line(series, self._across(points.x), self._clipped(points.y), band, opacity)

    def _name_line(self, painter: QPainter, line: Line, lines: list[Line]) -> None:
        """At its end, if that hides no player's line. The legend names it in any case."""
        label, seen = line.series.label, np.flatnonzero(np.isfinite(line.x + line.y))
        if not label or not len(seen):
            return
        x, y = line.x[seen[-1]], line.y[seen[-1]]
        left = x - text_width(label, theme.px(11)) - theme.px(10)
        box = self._tag_box(label, QPointF(left, y + theme.px(-11 if y > theme.px(6) else 12)))
        if not crosses(lines, box):
            self._tag(painter, label, box, "muted")

    def _clipped(self, y: Floats) -> Floats:
        """Pixels far outside the plot would overflow the rasteriser."""
        down = self._down(y)
        clipped: Floats = np.where(np.isfinite(down), down.clip(-1e4, 1e4), np.nan)
        return clipped

    def _paint_over(self, painter: QPainter) -> None:
        if self._cursor is not None and 0 <= self.x_scale.share(self._cursor) <= 1:
            self._upright(painter, self._cursor, QPen(theme.colour("text", 0.75), 1.5))
        super()._paint_over(painter)

    def _draw_pointer(self, painter: QPainter, readout: Readout) -> None:
        self._upright(painter, readout.x, QPen(theme.colour("muted"), 1, Qt.PenStyle.DotLine))
        for row in readout.rows[:40]:
            centre = QPointF(float(self._across(readout.x)), float(self._down(row.value)))
            if row.style is not None and math.isfinite(centre.y()):
                theme.draw_marker(painter, row.style, centre, theme.px(5), theme.colour("card"))


def _usable(arrays: list[Floats], log: bool) -> Floats:
    values = np.concatenate([np.empty(0), *arrays])
    return values.compress(np.isfinite(values) & (values > 0 if log else True))


def _ends(values: Floats) -> tuple[float, float]:
    return float(values.min(initial=np.inf)), float(values.max(initial=-np.inf))
