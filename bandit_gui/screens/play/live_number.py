"""A number that changes with every frame."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_gui import theme
from bandit_gui.widgets.painting import write


class LiveNumber(QWidget):
    """A QLabel would have the screen laid out again for each new value; this only repaints."""

    def __init__(self, name: str, size: int, align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft):
        super().__init__(accessibleName=name)
        self._text, self._size, self._align = "", size, align
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        theme.on_change(self.updateGeometry)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleDescription(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(self._size * 5), theme.px(self._size * 1.4))

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            box, pixels = QRectF(self.rect()), theme.px(self._size)
            align = self._align | Qt.AlignmentFlag.AlignVCenter
            write(painter, box, self._text, pixels, theme.colour("text"), align, bold=True)
