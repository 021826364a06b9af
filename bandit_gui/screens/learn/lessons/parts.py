"""The widgets that a lesson's page is made of."""

from markdown_it import MarkdownIt
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QSizePolicy

from bandit_gui import theme
from bandit_gui.widgets.painting import CENTRE
from bandit_gui.widgets.text import label

_MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
_STYLE = """<style>
p, ul, ol, pre { margin: 6px 0 }
ul, ol { -qt-list-indent: 0; margin-left: 22px }
pre { white-space: pre-wrap; font-size: small }
</style>"""


class Prose(QLabel):
    """Markdown's paragraphs, emphasis, lists and code. HTML, links and pictures stay text."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        theme.changed.connect(self._restyle)
        self._restyle()

    def set_prose(self, text: str) -> None:
        # Qt would show a block of code's last line break as an empty line.
        self.setText(_STYLE + _MARKDOWN.render(text.strip()).replace("\n</code>", "</code>"))
        self.setVisible(bool(text))

    def _restyle(self) -> None:
        self.setFont(theme.font(15))


class WordyButton(QPushButton):
    """A button whose text wraps, with a mark at its left."""

    def __init__(self, text: str) -> None:
        super().__init__(autoDefault=False)
        self.setAccessibleName(text)
        self.mark, self.words = label(role="heading"), label(text, wrap=True)
        self.mark.setMinimumWidth(theme.px(20))
        self.mark.setAlignment(CENTRE)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(9, 6, 9, 6)
        self._row.addWidget(self.mark)
        self._row.addWidget(self.words, 1)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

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
