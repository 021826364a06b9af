"""The widgets that a lesson's page is made of."""

from markdown_it import MarkdownIt
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from bandit_gui import theme
from bandit_gui.widgets.painting import CENTRE, SMOOTH, panel
from bandit_gui.widgets.text import label

_MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
_STYLE = """<style>
p, ul, ol, pre { margin: 6px 0 }
ul, ol { -qt-list-indent: 0; margin-left: 22px }
li { margin-bottom: 5px }
pre { white-space: pre-wrap; font-size: small }
</style>"""


_TEXT_SIZES = {
    "QLabel": 14,
    "QLineEdit": 14,
    "QPushButton": 13,
    "Prose": 15,
    'QLabel[role="caption"]': 12,
    'QLabel[role="heading"]': 15,
    'QLabel[role="title"]': 20,
    'QLabel[role="big"]': 26,
}


def text_sizes(growth: float) -> str:
    """The stylesheet of a lesson's pages."""
    sizes = _TEXT_SIZES.items()
    return "".join(f"{kind} {{ font-size: {theme.px(size * growth)}px }}" for kind, size in sizes)


class Prose(QLabel):
    """Markdown's paragraphs, emphasis, lists and code. HTML, links and pictures stay text."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._prose: str | None = None

    def set_prose(self, text: str) -> None:
        if text == self._prose:
            return
        self._prose = text
        # Qt would show a block of code's last line break as an empty line.
        html = _MARKDOWN.render(text.strip()).replace("\n</code>", "</code>")
        self.setText(html and _STYLE + html)
        self.setVisible(bool(text))


class WordyButton(QPushButton):
    """A button whose text wraps, with a mark at its left and perhaps a note beneath."""

    def __init__(self, text: str, note: str = "") -> None:
        super().__init__(autoDefault=False)
        self.setAccessibleName(text)
        self.mark, self.words = (
            label(role="heading"),
            label(text, "heading" if note else None, True),
        )
        self.mark.setAlignment(CENTRE)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(9, 6, 9, 6)
        self._row.addWidget(self.mark)
        lines = QVBoxLayout()
        lines.setSpacing(2)
        lines.addWidget(self.words)
        if note:
            self._row.setContentsMargins(14, 12, 14, 12)
            self._row.setSpacing(12)
            lines.addWidget(below := label(note, "muted", wrap=True), 1)
            below.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._row.addLayout(lines, 1)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        theme.on_change(self._size_mark)
        self._size_mark()

    def _size_mark(self) -> None:
        self.mark.setMinimumWidth(theme.px(20))

    def set_mark(self, mark: str, role: str | None = None) -> None:
        self.mark.setText(mark)
        theme.set_role(self.mark, role or "heading")
        self.setAccessibleDescription({"good": "right", "error": "wrong"}.get(role or "", ""))

    def heightForWidth(self, width: int) -> int:
        return self._row.heightForWidth(width)

    def sizeHint(self) -> QSize:
        return self._row.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._row.minimumSize()


class StepBar(QWidget):
    """A piece for each step, to click on. The keyboard has Page Up and Page Down."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._count, self._current = 1, 0
        self.setFixedHeight(theme.px(14))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click to go to any step")

    def show_steps(self, count: int, current: int) -> None:
        self._count, self._current = count, current
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(int(event.position().x() * self._count / self.width()))

    def paintEvent(self, _event: QPaintEvent) -> None:
        pitch, thick = self.width() / self._count, self.height() / 3
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            for step in range(self._count):
                piece = QRectF(step * pitch, thick, pitch - min(4, pitch / 3), thick)
                ink = "primary" if step < self._current else "border"
                panel(painter, piece, 2, theme.colour("text" if step == self._current else ink))
