"""Labels and tooltips that show their text as it is, never as markup."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from bandit_gui import theme


class ElidedLabel(QLabel):
    """One line of plain text that shortens itself rather than widen its window."""

    def __init__(self, text: str = "", role: str | None = None) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        theme.set_role(self, role)

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(QSize(theme.px(24), theme.px(200)))

    def paintEvent(self, _event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, box.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(box, self.alignment() | Qt.TextFlag.TextSingleLine, text)


def label(text: str = "", role: str | None = None, wrap: bool = False) -> QLabel:
    """A label that never reads its text as HTML."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    theme.set_role(result, role)
    return result


def tooltip(text: str) -> str:
    """Tooltips have no plain mode, so this is HTML that shows `text` as it is."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """For buttons, menus and tabs, where a lone & marks a shortcut."""
    return text.replace("&", "&&")
