"""A chart's plot as plain paths and text.

pyqtgraph would give sprites for markers, and lines that keep their width under a transform, which
slide programs draw wrongly.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform

from bandit_core.numerics.types import Floats
from bandit_gui import theme
from bandit_gui.widgets.charts.bands import band_outlines
from bandit_gui.widgets.charts.chart import Chart
from bandit_gui.widgets.charts.items import Depth, Items, Stroke
from bandit_gui.widgets.painting import RIGHT, grown, saved, text_width, write


def restyle(chart: Chart) -> None:
    chart.refresh_look()
    if theme.exporting():  # There is no read-out to name those that are left out.
        chart.legend.set_room(chart.height() // 2)


def drop_hidden_entries(chart: Chart) -> None:
    """From the legend, until the chart is next restyled."""
    chart.legend.set_entries([e for e in chart.legend.entries if e.label not in chart.hidden])


def draw_plot(chart: Chart, painter: QPainter) -> None:
    chart.canvas.centralWidget.layout.activate()
    area = chart.canvas.area()
    painter.translate(chart.canvas.plot.scenePos())
    _draw_axes(chart, painter, area)
    items = _PaintedItems(chart, painter)
    chart.canvas.draw_items(items)
    with saved(painter):
        painter.setClipRect(grown(area, theme.px(6)))
        items.finish()
    chart.canvas.paint_over(painter)


def _draw_axes(chart: Chart, painter: QPainter, area: QRectF) -> None:
    px, muted, ink = chart.sizes.px, theme.colour("muted"), theme.colour("text")
    painter.setPen(QPen(muted, theme.scale() / 2))
    painter.drawLine(area.bottomLeft(), area.bottomRight())
    for value, text in chart.x_scale.ticks:
        x = float(chart.x_scale.share(value)) * area.width()
        write(painter, QRectF(x - px(150), area.bottom(), px(300), px(20)), text, px(11), muted)
    for value, text in chart.y_scale.ticks:
        y = (1 - float(chart.y_scale.share(value))) * area.height()
        write(painter, QRectF(-px(105), y - px(8), px(100), px(16)), text, px(11), muted, RIGHT)
    titles = chart.canvas.titles
    under = QRectF(0, area.bottom() + px(19), area.width(), px(16))
    write(painter, under, titles["bottom"], px(12), ink)
    with saved(painter):
        painter.translate(-chart.canvas.plot.scenePos().x(), area.bottom())
        painter.rotate(-90)
        write(painter, QRectF(0, 0, area.height(), px(18)), titles["left"], px(12), ink)


class _PaintedItems(Items):
    def __init__(self, chart: Chart, painter: QPainter) -> None:
        (left, right), (bottom, top) = chart.x_scale.span, chart.y_scale.span
        self._area, self._painter = chart.canvas.area(), painter
        across, down = self._area.width() / (right - left), self._area.height() / (bottom - top)
        self._to_pixels = QTransform(across, 0, 0, down, -left * across, -top * down)
        self._layers: list[tuple[Depth, Callable[[], object]]] = []

    def curve(self, x: ArrayLike, y: ArrayLike, stroke: Stroke) -> None:
        pen = stroke.pen()
        pen.setCosmetic(False)
        pen.setWidthF(max(stroke.width, 0.6 * theme.scale()))
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        self._layers.append(
            (stroke.depth, partial(self._painter.strokePath, self._path(x, y), pen))
        )

    def band(self, x: Floats, low: Floats, high: Floats, colour: QColor) -> None:
        for outline in band_outlines(x, low, high):
            self._fill(Depth.BAND, self._to_pixels.map(outline), colour)

    def bars(self, x: Floats, base: float, top: Floats, width: float, colour: QColor) -> None:
        path = QPainterPath()
        for middle, end in zip(x, top, strict=True):
            path.addRect(QRectF(middle - width / 2, base, width, end - base))
        self._fill(Depth.CURVE, self._to_pixels.map(path), colour)

    def shade(self, left: float, right: float, colour: QColor) -> None:
        box, path = self._to_pixels.mapRect(QRectF(left, 0, right - left, 1)), QPainterPath()
        path.addRect(box.left(), 0, box.width(), self._area.height())
        self._fill(Depth.GRID, path, colour)

    def markers(
        self, x: Floats, y: Floats, shape: str, colour: str, radius: float, opacity: float = 1
    ) -> None:
        marker = QTransform.fromScale(radius, radius).map(theme.marker_shape(shape))
        for point in map(QPointF, x, y):
            path = marker.translated(self._to_pixels.map(point))
            self._fill(Depth.MARKER, path, theme.faded(colour, opacity))

    def tag(self, text: str, x: float, y: float, anchor: tuple[float, float], role: str) -> None:
        pixels, point = theme.px(11), self._to_pixels.map(QPointF(x, y))
        box = QRectF(point.x(), point.y(), text_width(text, pixels) + pixels / 2, 1.4 * pixels)
        box.translate(-anchor[0] * box.width(), -anchor[1] * box.height())
        self._layers += [
            (Depth.TAG, partial(self._painter.fillRect, box, theme.colour("card", 0.8))),
            (Depth.TAG, partial(write, self._painter, box, text, pixels, theme.colour(role))),
        ]

    def finish(self) -> None:
        for _, paint in sorted(self._layers, key=lambda layer: layer[0]):
            paint()

    def _path(self, x: ArrayLike, y: ArrayLike) -> QPainterPath:
        across, up = np.asarray(x, float), np.asarray(y, float)
        path: QPainterPath = pg.arrayToQPath(across, up, connect="finite")
        return self._to_pixels.map(path)

    def _fill(self, depth: Depth, path: QPainterPath, colour: QColor) -> None:
        self._layers.append((depth, partial(self._painter.fillPath, path, colour)))
