"""The shaded band between a curve's low and high values. NaN leaves a gap."""

from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
import PySide6  # noqa: F401  # pyqtgraph uses whichever Qt binding is already imported
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from bandit_core.numerics.types import Floats
from bandit_gui.widgets.painting import SMOOTH, saved

_FEW_POINTS, _CALM_PIXELS = 200, 2000  # the latter of climbing and falling
_STRIP = 128  # pixels across; each strip's mask is only as high as its part of the band


def band_outlines(x: Floats, low: Floats, high: Floats) -> Iterator[QPainterPath]:
    ends = np.flatnonzero(np.diff(np.isfinite(x + low + high), prepend=False, append=False))
    for part in (slice(*pair) for pair in ends.reshape(-1, 2)):
        across, up = np.append(x[part], x[part][::-1]), np.append(low[part], high[part][::-1])
        yield pg.arrayToQPath(across, up, finiteCheck=False)


def paint_band(painter: QPainter, x: Floats, low: Floats, high: Floats, colour: QColor) -> None:
    """On a pixmap. A dense or jagged band is a mask, with a span in each column of pixels.

    As outlines, two dozen noisy bands took half a second to fill.
    """
    climb = np.nansum(np.abs(np.diff([low, high]) * painter.transform().m22()))
    with saved(painter):
        if len(x) < _FEW_POINTS and climb < _CALM_PIXELS:
            painter.setRenderHint(SMOOTH)
            for outline in band_outlines(x, low, high):
                painter.fillPath(outline, colour)
        elif (placed := np.isfinite(x)).any():
            _paint_columns(painter, x[placed], low[placed], high[placed], colour)


def _paint_columns(painter: QPainter, x: Floats, low: Floats, high: Floats, colour: QColor) -> None:
    device, to_pixels = painter.device(), painter.deviceTransform()
    ratio, centres = device.devicePixelRatioF(), np.arange(device.width()) + 0.5
    across = x * to_pixels.m11() + to_pixels.dx()
    edges = np.array([np.interp(centres, across, edge, np.nan, np.nan) for edge in (high, low)])
    edges = (edges * to_pixels.m22() + to_pixels.dy()).clip(0, device.height()).round()
    filled = edges[0] < edges[1]
    top, bottom = np.where(filled, edges, [[device.height()], [0]]).astype(np.int16)
    painter.resetTransform()
    for left in range(0, len(centres), _STRIP):
        starts, stops = top[left : left + _STRIP], bottom[left : left + _STRIP]
        rows = np.arange(starts.min(), stops.max(), dtype=np.int16)[:, None]
        if len(rows):
            mask = (rows >= starts) & (rows < stops)
            image = QImage(
                mask.data, len(starts), len(rows), len(starts), QImage.Format.Format_Indexed8
            )
            image.setColorTable([0, colour.rgba()])
            image.setDevicePixelRatio(ratio)
            painter.drawImage(QPointF(left, rows[0, 0]) / ratio, image)
