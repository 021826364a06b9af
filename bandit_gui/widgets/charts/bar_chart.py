"""Grouped bars: a group for each machine, and in it a bar for each player."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from bandit_core.numerics.formatting import number
from bandit_gui import theme
from bandit_gui.widgets.charts.chart import Chart
from bandit_gui.widgets.charts.legend import Entry
from bandit_gui.widgets.charts.readout import Readout, Row
from bandit_gui.widgets.charts.scale import Floats, Scale, fit_scale
from bandit_gui.widgets.charts.strokes import draw_bars, draw_segments
from bandit_gui.widgets.painting import shortened, text_width


@dataclass(frozen=True)
class Bars:
    """One player's bar in every group. An error is half the length of its whisker."""

    label: str
    heights: ArrayLike
    style: int = 0
    errors: ArrayLike | None = None


class BarChart(Chart):
    """Groups stand at x = 1, 2, 3..."""

    def __init__(self, x_label: str = "", y_label: str = "") -> None:
        self.names: list[str] = []
        self.bars: list[Bars] = []
        self._heights: Floats = np.empty((0, 0))
        self._errors: Floats = np.empty((0, 0))
        super().__init__(x_label, y_label)

    def set_bars(self, names: Sequence[str], bars: Sequence[Bars]) -> None:
        self.names, self.bars = list(names), list(bars)
        shape = len(bars), len(names)
        none = np.full(len(names), np.nan)
        self._heights = np.array([bar.heights for bar in bars], float).reshape(shape)
        errors = [none if bar.errors is None else bar.errors for bar in bars]
        self._errors = np.array(errors, float).reshape(shape)
        self.legend.set_entries([Entry(bar.label, bar.style) for bar in bars if bar.label])
        self._refit()

    def readout(self, x: float) -> Readout | None:
        if not self._heights.size:
            return None
        group = min(max(round(x), 1), len(self.names)) - 1
        rows = []
        for bar, height, error in zip(
            self.bars, self._heights[:, group], self._errors[:, group], strict=True
        ):
            spread = "" if math.isnan(error) else f" ± {number(error)}"
            rows.append(Row(bar.label, number(height) + spread + self._unit, height, bar.style))
        name = self.names[group]
        return Readout(group + 1, f"{self._x_label} {name}" if name.isdigit() else name, rows)

    def _fit(self) -> tuple[Scale, Scale]:
        reach = np.nan_to_num(self._errors)
        # A whisker does not take the axis below zero unless a bar does.
        low = np.nanmin(self._heights - reach, initial=0) if (self._heights < 0).any() else 0
        high = np.nanmax(self._heights + reach, initial=0)
        whole = bool(high >= 1) and np.array_equal(self._heights, self._heights.round())
        y = fit_scale(low, high * 1.06, self._tick_counts()[1], whole=whole, unit=self._unit)
        return Scale(0.5, max(1, len(self.names)) + 0.5, ticks=self._group_ticks()), y

    def _group_ticks(self) -> tuple[tuple[float, str], ...]:
        """Names where they fit; otherwise the numbers of every few groups."""
        count, pixels = len(self.names), theme.px(11)
        room = self.canvas.area().width() / max(1, count) - theme.px(6)
        if room >= theme.px(58) or all(text_width(name, pixels) <= room for name in self.names):
            return tuple(
                (at, shortened(name, room, pixels)) for at, name in enumerate(self.names, 1)
            )
        most = max(2, int(self.canvas.area().width() / theme.px(32)))
        return fit_scale(1, count, most, limits=(1, count), whole=True).ticks

    def _draw(self, painter: QPainter) -> None:
        if not self._heights.size:
            return
        players, groups = self._heights.shape
        pitch = self.canvas.area().width() / groups
        step = min(pitch * 0.8 / players, theme.px(56))
        width = max(1, step - (2 if step > 9 else 1 if step > 4 else 0))
        base, offsets = float(self._down(0)), (np.arange(players) - (players - 1) / 2) * step
        xs = self._across(np.arange(groups) + 1) + offsets[:, None]
        visible = _tallest_in_pixel(xs, self._heights) if step < 1 else np.isfinite(self._heights)
        for place in np.flatnonzero(visible.any(axis=1)):
            bar, shown = self.bars[place], visible[place]
            x, heights, errors = (
                xs[place, shown],
                self._heights[place, shown],
                self._errors[place, shown],
            )
            painter.setOpacity(self._opacity(bar.label, bar.style))
            top = self._down(heights)
            draw_bars(painter, x, top, base, width, theme.player_colour(bar.style))
            if width >= 3:
                self._whiskers(painter, x, heights, errors, min(width * 0.25, theme.px(5)))
            if step >= theme.px(7):
                radius = min(step * 0.4, theme.px(4))
                peaks = self._down(np.fmax(heights + np.nan_to_num(errors), 0)) - radius * 1.8
                for at, peak in zip(x[heights != 0], peaks[heights != 0], strict=True):
                    theme.draw_marker(painter, bar.style, QPointF(at, peak), radius)

    def _whiskers(
        self, painter: QPainter, x: Floats, heights: Floats, errors: Floats, cap: float
    ) -> None:
        known = np.isfinite(heights + errors)
        x, low, high = (
            x[known],
            self._down(np.maximum(heights - errors, self.y_scale.low)[known]),
            self._down((heights + errors)[known]),
        )
        parts = ((x, low, x, high), (x - cap, low, x + cap, low), (x - cap, high, x + cap, high))
        segments = np.concatenate([np.column_stack(part) for part in parts])
        draw_segments(painter, segments, QPen(theme.colour("text"), 1.2))

    def _draw_pointer(self, painter: QPainter, readout: Readout) -> None:
        left, right = self._across([readout.x - 0.5, readout.x + 0.5])
        group = QRectF(left, 0, right - left, self.canvas.area().height())
        painter.fillRect(group, theme.colour("text", 0.07))


def _tallest_in_pixel(x: Floats, heights: Floats) -> NDArray[np.bool_]:
    """Of bars that share a column of pixels, only the tallest can be seen."""
    columns, sizes = x.astype(np.intp).clip(0), np.nan_to_num(np.abs(heights))
    tallest = np.zeros(columns.max() + 1)
    np.maximum.at(tallest, columns.ravel(), sizes.ravel())
    visible: NDArray[np.bool_] = (sizes == tallest[columns]) & (sizes > 0)
    return visible
