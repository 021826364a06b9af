"""The shape that stands for a player wherever colour alone would not do."""

import math
from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from bandit_gui.theme.current import player_style


def star(radii: tuple[float, ...], repeats: int, turn: float = 0.0) -> QPainterPath:
    """A polygon about the origin whose corners cycle through `radii`, starting at the top."""
    corners = len(radii) * repeats
    angles = (math.tau * (corner / corners + turn) for corner in range(corners))
    points = [
        QPointF(radius * math.sin(angle), -radius * math.cos(angle))
        for radius, angle in zip(radii * repeats, angles, strict=True)
    ]
    path = QPainterPath()
    path.addPolygon(QPolygonF(points))
    path.closeSubpath()
    return path


@cache
def marker_shape(marker: str) -> QPainterPath:
    """About the origin, with a radius of about 1."""
    cross = (1.15, 1.15, 0.55)
    return {
        "o": star((0.95,), 24),
        "s": star((1.2,), 4, 1 / 8),
        "^": star((1.25,), 3).translated(0, 0.25),
        "D": star((1.2,), 4),
        "v": star((1.25,), 3, 1 / 2).translated(0, -0.25),
        "P": star(cross, 4, -1 / 24),
        "*": star((1.3, 0.6), 5),
        "X": star(cross, 4, 1 / 12),
        "h": star((1.05,), 6),
    }[marker]


def draw_marker(
    painter: QPainter, player: int, centre: QPointF, radius: float, outline: QColor | None = None
) -> None:
    style = player_style(player)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre)
    painter.scale(radius, radius)
    painter.setPen(Qt.PenStyle.NoPen if outline is None else QPen(outline, 1 / radius))
    painter.setBrush(QColor(style.colour))
    painter.drawPath(marker_shape(style.marker))
    painter.restore()
