"""The key above a chart."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_gui import theme
from bandit_gui.widgets.charts.curves import reference_stroke
from bandit_gui.widgets.charts.items import Stroke
from bandit_gui.widgets.painting import LEFT, SMOOTH, text_width, write
from bandit_gui.widgets.text import tooltip


class Entry(NamedTuple):
    label: str
    style: int | None  # None for a reference line


class Legend(QWidget):
    """Wraps onto a few rows; what does not fit is counted, and the read-out still names it."""

    pointed = Signal(object)  # the Entry under the pointer, or None

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self._boxes: list[QRectF] = []
        self._pointed: Entry | None = None
        self._room = 60
        self.setMouseTracking(True)
        self.setAccessibleName("Legend")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)
        theme.changed.connect(self._arrange)

    def set_entries(self, entries: Sequence[Entry]) -> None:
        if list(entries) != self.entries:
            self.entries = list(entries)
            self.setAccessibleDescription(", ".join(entry.label for entry in entries))
            self._point_at(None)
            self._arrange()

    def set_room(self, height: int) -> None:
        """The most height it may take, though it always has one row."""
        self._room = height
        self._arrange()

    def _arrange(self) -> None:
        line, margin = theme.px(19), theme.px(8)
        room = self.width() - margin
        x, row, self._boxes = float(margin), 0, []
        for entry in self.entries:
            width = min(text_width(entry.label, theme.px(12)), theme.px(300)) + theme.px(47)
            last_row = (row + 2) * line > self._room
            if (
                x + width > room - (last_row and entry is not self.entries[-1]) * theme.px(60)
                and x > margin
            ):
                if last_row:
                    break
                x, row = margin, row + 1
            self._boxes.append(QRectF(x, row * line, min(width, room), line))
            x += width
        self.setFixedHeight((row + 1) * line if self.entries else 0)
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        pixels = theme.px(12)
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            for entry, box in zip(self.entries, self._boxes, strict=False):
                painter.setOpacity(1 if self._pointed in (None, entry) else 0.4)
                self._swatch(painter, entry.style, box)
                words = box.adjusted(theme.px(35), 0, -theme.px(8), 0)
                write(painter, words, entry.label, pixels, theme.colour("text"), LEFT)
            if left_out := len(self.entries) - len(self._boxes):
                rest = QRectF(self._boxes[-1].topRight(), QPointF(self.width(), self.height()))
                write(painter, rest, f"+{left_out} more", pixels, theme.colour("muted"), LEFT)

    def _swatch(self, painter: QPainter, style: int | None, box: QRectF) -> None:
        stroke, start = reference_stroke(), QPointF(box.left(), box.center().y())
        if style is not None:
            look = theme.player_style(style)
            stroke = Stroke(look.colour, 2 * theme.scale(), look.dash)
        painter.setPen(stroke.pen())
        painter.drawLine(start, start + QPointF(theme.px(30), 0))
        if style is not None:
            theme.draw_marker(painter, style, start + QPointF(theme.px(15), 0), 4 * theme.scale())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        boxes = zip(self.entries, self._boxes, strict=False)
        self._point_at(next((e for e, box in boxes if box.contains(event.position())), None))

    def leaveEvent(self, _event: QEvent) -> None:
        self._point_at(None)

    def _point_at(self, entry: Entry | None) -> None:
        if entry != self._pointed:
            self._pointed = entry
            self.setToolTip(tooltip(entry.label if entry and len(entry.label) > 40 else ""))
            self.pointed.emit(entry)
            self.update()
