"""The pyqtgraph items of a plot, reused from frame to frame."""

from collections import defaultdict
from collections.abc import Callable
from enum import IntEnum, auto
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
import PySide6  # noqa: F401  # pyqtgraph uses whichever Qt binding is already imported
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QTransform

from bandit_core.numerics.types import Floats
from bandit_gui import theme
from bandit_gui.widgets.charts.bands import paint_band
from bandit_gui.widgets.charts.sizes import Sizes


class Depth(IntEnum):
    """From the back to the front."""

    GRID = auto()
    DRIFT = auto()
    BAND = auto()
    RUN = auto()
    REFERENCE = auto()
    CURVE = auto()
    WHISKER = auto()
    MARKER = auto()
    TAG = auto()


class Stroke(NamedTuple):
    colour: str
    width: float = 1
    dash: tuple[float, ...] = ()
    opacity: float = 1
    depth: Depth = Depth.CURVE
    smooth: bool = True
    # Qt is slow to outline a wide, jagged path in one piece. Separate segments show faint seams.
    segmented: bool = False

    def pen(self) -> QPen:
        pen = QPen(theme.faded(self.colour, self.opacity), self.width)
        pen.setCosmetic(True)
        if self.dash:
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            pen.setDashPattern(self.dash)
        return pen


class _Curve(pg.PlotCurveItem):  # type: ignore[misc]
    _stroke: Stroke | None = None
    _points: Floats = np.empty(0)

    def set_data(self, points: Floats, stroke: Stroke) -> None:
        if stroke != self._stroke:
            self._stroke = stroke
            self.setSegmentedLineMode("on" if stroke.segmented else "off")
            self.setData(pen=stroke.pen(), antialias=stroke.smooth)
        elif points.tobytes() == self._points.tobytes():
            return
        self._points, whole = points, bool(np.isfinite(points).all())
        self.setData(*points, connect="all" if whole else "finite", skipFiniteCheck=whole)

    def boundingRect(self) -> QRectF:
        return _view_of(self)


class _Markers(pg.ScatterPlotItem):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        return _view_of(self)


class _Band(pg.GraphicsObject):  # type: ignore[misc]
    """FillBetweenItem fills an outline, which slows with the square of a jagged one's length."""

    def set_data(self, x: Floats, low: Floats, high: Floats, colour: QColor) -> None:
        self._edges, self._colour = (x, low, high), colour

    def boundingRect(self) -> QRectF:
        return _view_of(self)

    def paint(self, painter: QPainter, *_: object) -> None:
        paint_band(painter, *self._edges, self._colour)


class Items:
    """Describe a whole frame, in the view box's coordinates, then call `finish`.

    Each item costs a call into Python at every paint, so the curves of one stroke share an item,
    and so do all the markers.
    """

    def __init__(self, box: pg.ViewBox, sizes: Sizes) -> None:
        self._box, self._sizes = box, sizes
        self._pool: dict[Callable[[], Any], list[Any]] = defaultdict(list)
        self._used: dict[Callable[[], Any], int] = defaultdict(int)
        self._curves: dict[Stroke, list[Floats]] = defaultdict(list)
        self._markers: list[tuple[float, float, QPainterPath, int, QBrush, QPen]] = []

    def curve(self, x: ArrayLike, y: ArrayLike, stroke: Stroke) -> None:
        """NaN leaves a gap."""
        self._curves[stroke] += np.array((x, y), float), np.full((2, 1), np.nan)

    def segments(
        self, x1: ArrayLike, y1: ArrayLike, x2: ArrayLike, y2: ArrayLike, stroke: Stroke
    ) -> None:
        ends = np.stack(np.broadcast_arrays(x1, x2, np.nan, y1, y2, np.nan), axis=-1).reshape(-1, 6)
        self.curve(ends[:, :3].ravel(), ends[:, 3:].ravel(), stroke)

    def band(self, x: Floats, low: Floats, high: Floats, colour: QColor) -> None:
        self._take(_Band, Depth.BAND).set_data(x, low, high, colour)

    def bars(self, x: Floats, base: float, top: Floats, width: float, colour: QColor) -> None:
        item = self._take(_bars, Depth.CURVE)
        item.setOpts(x=x, width=width, y0=base, height=top - base, brush=colour)

    def shade(self, left: float, right: float, colour: QColor) -> None:
        item = self._take(_region, Depth.GRID)
        item.setRegion((left, right))
        item.setBrush(colour)

    def markers(
        self, x: Floats, y: Floats, shape: str, colour: str, radius: float, opacity: float = 1
    ) -> None:
        fill, outline = _inks(colour, theme.colours().card, opacity)
        look = _symbol(shape), round(radius * _SYMBOL_RADII), fill, outline
        self._markers += ((across, up, *look) for across, up in zip(x, y, strict=True))

    def tag(self, text: str, x: float, y: float, anchor: tuple[float, float], role: str) -> None:
        """A few words of plain text. `anchor` is the point of their box that lies at x and y."""
        item = self._take(_tag, Depth.TAG)
        if (look := (text, anchor, theme.colour(role), self._sizes.font(11))) != item.data(0):
            item.setData(0, look)
            item.fill = QBrush(theme.colour("card", 0.8))
            item.setFont(self._sizes.font(11))
            item.setText(text, theme.colour(role))
            item.setAnchor(anchor)
        item.setPos(x, y)

    def finish(self) -> None:
        for stroke, pieces in self._curves.items():
            self._take(_Curve, stroke.depth).set_data(np.concatenate(pieces[:-1], axis=1), stroke)
        if self._markers:
            keys = "x", "y", "symbol", "size", "brush", "pen"
            columns = map(list, zip(*self._markers, strict=True))
            item = self._take(_Markers, Depth.MARKER)
            item.setData(**dict(zip(keys, columns, strict=True)))
        for make, items in self._pool.items():
            for place, item in enumerate(items):
                item.setVisible(place < self._used[make])
        for frame in (self._used, self._curves, self._markers):
            frame.clear()

    def _take(self, make: Callable[[], Any], depth: Depth) -> Any:
        items, place = self._pool[make], self._used[make]
        self._used[make] += 1
        if place == len(items):
            items.append(make())
            self._box.addItem(items[place], ignoreBounds=True)
        items[place].setZValue(depth)
        return items[place]


_SYMBOL_RADII = 2.6  # a marker's corners reach 1.3 radii from its centre


@cache
def _symbol(shape: str) -> QPainterPath:
    """Cached, as the inks are: a scatter item knows its sprites by these objects' identities."""
    return QTransform.fromScale(1 / _SYMBOL_RADII, 1 / _SYMBOL_RADII).map(theme.marker_shape(shape))


@cache
def _inks(fill: str, outline: str, opacity: float) -> tuple[QBrush, QPen]:
    return QBrush(theme.faded(fill, opacity)), Stroke(outline, opacity=opacity).pen()


def _view_of(item: pg.GraphicsObject) -> QRectF:
    """An item's bounds. Its data is already cut to the view, so there is no need to measure it."""
    box = item.getViewBox()
    return QRectF() if box is None else box.viewRect()


def _bars() -> Any:
    return pg.BarGraphItem(x=[0], width=0, height=0, pen=pg.mkPen(None))


def _region() -> Any:
    return pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))


def _tag() -> Any:
    item = pg.TextItem()
    item.textItem.document().setDocumentMargin(2)
    return item
