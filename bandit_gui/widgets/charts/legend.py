"""The key above a chart."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_gui import theme
from bandit_gui.widgets.charts.curves import reference_stroke
from bandit_gui.widgets.charts.items import Stroke
from bandit_gui.widgets.charts.sizes import Sizes
from bandit_gui.widgets.painting import LEFT, SMOOTH, text_width, write
from bandit_gui.widgets.text import tooltip


class Entry(NamedTuple):
    label: str
    style: int
    reference: bool = False


class Legend(QWidget):
    """Wraps onto a few rows; what does not fit is counted, and the read-out still names it."""

    pointed = Signal(object)  # the Entry under the pointer, or None
    clicked = Signal(object)  # an Entry

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self._sizes = sizes
        self._hidden: Collection[str] | None = None
        self.entries: list[Entry] = []
        self._boxes: list[QRectF] = []
        self._pointed: Entry | None = None
        self._room = 60
        self.setMouseTracking(True)
        self.setAccessibleName("Legend")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)
        theme.on_change(self._arrange)

    def set_entries(self, entries: Sequence[Entry], hidden: Collection[str] | None = None) -> None:
        """With `hidden`, the labels that are switched off, a click switches an entry."""
        if hidden != self._hidden:
            self._hidden = hidden
            self.update()
        if list(entries) != self.entries:
            self.entries = list(entries)
            self.setAccessibleDescription(", ".join(entry.label for entry in entries))
            self.point_at(None)
            self._arrange()

    def set_room(self, height: int) -> None:
        """The most height it may take, though it always has one row."""
        self._room = height
        self._arrange()

    def _arrange(self) -> None:
        line, margin = self._sizes.px(19), self._sizes.px(8)
        room = self.width() - margin
        x, row, self._boxes = float(margin), 0, []
        for entry in self.entries:
            width = min(
                text_width(entry.label, self._sizes.px(12)), self._sizes.px(300)
            ) + self._sizes.px(47)
            last_row = (row + 2) * line > self._room
            if (
                x + width > room - (last_row and entry is not self.entries[-1]) * self._sizes.px(60)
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
        pixels = self._sizes.px(12)
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            for entry, box in zip(self.entries, self._boxes, strict=False):
                off = entry.label in (self._hidden or ())
                painter.setOpacity(0.45 if off or self._pointed not in (None, entry) else 1)
                self._swatch(painter, entry, box)
                words = box.adjusted(self._sizes.px(35), 0, -self._sizes.px(8), 0)
                write(painter, words, entry.label, pixels, theme.colour("text"), LEFT)
                if off:
                    width = min(text_width(entry.label, pixels), words.width())
                    strike = QRectF(words.left(), words.center().y(), width, 1)
                    painter.fillRect(strike, theme.colour("text"))
            painter.setOpacity(1)
            if left_out := len(self.entries) - len(self._boxes):
                rest = QRectF(self._boxes[-1].topRight(), QPointF(self.width(), self.height()))
                write(painter, rest, f"+{left_out} more", pixels, theme.colour("muted"), LEFT)

    def _swatch(self, painter: QPainter, entry: Entry, box: QRectF) -> None:
        style = entry.style
        stroke, start = reference_stroke(style, self._sizes), QPointF(box.left(), box.center().y())
        if not entry.reference:
            look = theme.player_style(style)
            stroke = Stroke(look.colour, 2 * self._sizes.scale, look.dash)
        painter.setPen(stroke.pen())
        painter.drawLine(start, start + QPointF(self._sizes.px(30), 0))
        if not entry.reference:
            theme.draw_marker(
                painter, style, start + QPointF(self._sizes.px(15), 0), 4 * self._sizes.scale
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def _entry_at(self, event: QMouseEvent) -> Entry | None:
        boxes = zip(self.entries, self._boxes, strict=False)
        return next((entry for entry, box in boxes if box.contains(event.position())), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.point_at(self._entry_at(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.point_at(self._entry_at(event))
            self.switch()

    def step(self, by: int) -> None:
        """Point at the next entry or the one before; past either end, at none."""
        ring = [None, *self.entries]
        self.point_at(ring[(ring.index(self._pointed) + by) % len(ring)])

    def switch(self) -> None:
        """As a click on the entry that is pointed at."""
        if self._pointed and self._hidden is not None:
            self.clicked.emit(self._pointed)

    def leaveEvent(self, _event: QEvent) -> None:
        self.point_at(None)

    def point_at(self, entry: Entry | None) -> None:
        if entry != self._pointed:
            self._pointed = entry
            switches = entry is not None and self._hidden is not None
            tips = [entry.label] if entry and len(entry.label) > 40 else []
            self.setToolTip(tooltip("\n".join(tips + ["Click to hide or show"] * switches)))
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if switches else Qt.CursorShape.ArrowCursor
            )
            self.pointed.emit(entry)
            self.update()
