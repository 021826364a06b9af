"""Every player's accuracy, side by side."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bandit_core.duel.skill_luck import Split
from bandit_core.numerics.formatting import number
from bandit_gui import theme
from bandit_gui.screens.duel.drawing import (
    Painted,
    columns,
    draw_gauge,
    draw_name,
    rows,
    slim,
    text_size,
)
from bandit_gui.widgets.painting import RIGHT, write


class AccuracyView(Painted):
    def __init__(self) -> None:
        super().__init__("Every player's accuracy")
        self._ranked: list[tuple[Split, float]] = []

    def set_splits(self, splits: list[Split]) -> None:
        graded = ((split, split.accuracy) for split in splits if split.accuracy is not None)
        self._ranked = sorted(graded, key=lambda pair: -pair[1])
        lines = (f"{split.label}: {number(accuracy, 0)}" for split, accuracy in self._ranked)
        self.setAccessibleDescription("\n".join(lines))
        self.refresh()

    def least_height(self) -> float:
        return (24 if len(self._ranked) < 5 else 15) * len(self._ranked)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        lines = rows(box, len(self._ranked), 44)
        for row, (split, accuracy) in zip(lines, self._ranked, strict=True):
            name, track, figure = columns(row, 36, 54, 10)
            draw_name(painter, name, split.label, split.seat, split.human)
            bar = slim(track, text_size(row, 14))
            draw_gauge(painter, bar, accuracy / 100, theme.player_colour(split.seat), 3)
            size, ink = text_size(row, 14), theme.colour("text")
            write(painter, figure, number(accuracy, 0), size, ink, RIGHT, split.human)
