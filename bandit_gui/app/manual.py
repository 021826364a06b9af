"""Help's window: the manual's pages, a search, and the page on show."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QListWidget, QVBoxLayout, QWidget

from bandit_gui import theme
from bandit_gui.app.manual_page import FOLDER, ManualPage
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.text import label

_GUIDES = ("play", "learn", "assignment", "teaching")
_LOOK_UPS = (
    *("glossary", "strategies", "beyond"),
    *("games", "duel", "grading", "traces"),
    *("lab", "figures", "problems", "presets"),
    *("your-algorithm", "checking", "data"),
    *("challenges", "marking", "exercises", "slides", "lessons"),
    *("setups", "files", "commands", "python", "limits"),
    *("installing", "performance", "architecture"),
)


class Manual(QDialog):
    """It is not modal, so it can stay open beside a game."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        names = (*_GUIDES, *_LOOK_UPS)
        self._texts = {name: (FOLDER / f"{name}.md").read_text("utf-8") for name in names}
        self.search = QLineEdit(placeholderText="Search")
        self.search.setAccessibleName("Search")
        self.contents = QListWidget()
        self.contents.setAccessibleName("Pages")
        self.contents.ensurePolished()  # or its rows are measured without their padding
        self.contents.addItems([text.partition("\n")[0][2:] for text in self._texts.values()])
        bold = self.contents.font()
        bold.setBold(True)
        for row in range(len(_GUIDES)):
            self.contents.item(row).setFont(bold)
        self.nothing = label("No page has those words.", "muted", wrap=True)
        self.page = ManualPage()
        self.back = button(icon="arrow-left", tip="Back", on_click=self.page.backward)
        self.back.setEnabled(False)
        self._lay_out()
        self.nothing.hide()
        self.page.backwardAvailable.connect(self.back.setEnabled)
        self.page.sourceChanged.connect(self._mark_page)
        self.contents.currentRowChanged.connect(self._turn_to)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        add_action(self, "Search", self.search.setFocus, QKeySequence.StandardKey.Find)
        add_action(self, "Back", self.page.backward, QKeySequence.StandardKey.Back)

    def open_page(self, name: str) -> None:
        self.search.clear()
        self.contents.setCurrentRow(list(self._texts).index(name))
        self.show()
        self.raise_()
        self.activateWindow()
        self.page.setFocus()

    def _turn_to(self, row: int) -> None:
        self.page.setSource(QUrl.fromLocalFile(FOLDER / f"{list(self._texts)[row]}.md"))
        self.page.find(self.search.text())

    def _mark_page(self, url: QUrl) -> None:
        if (name := url.fileName().removesuffix(".md")) in self._texts:
            self.contents.blockSignals(True)
            self.contents.setCurrentRow(list(self._texts).index(name))
            self.contents.blockSignals(False)

    def _matching_rows(self) -> list[int]:
        words = self.search.text().casefold()
        texts = (" ".join(text.split()).casefold() for text in self._texts.values())
        return [row for row, text in enumerate(texts) if words in text]

    def _filter(self) -> None:
        rows = self._matching_rows()
        for row in range(self.contents.count()):
            self.contents.setRowHidden(row, row not in rows)
        self.nothing.setVisible(not rows)

    def _find_next(self) -> None:
        """On this page, or else on the next that has the words."""
        words, rows = self.search.text(), self._matching_rows()
        if words and rows and not self.page.find(words):
            later = (row for row in rows if row > self.contents.currentRow())
            self.contents.setCurrentRow(next(later, rows[0]))
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(words)

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        top.addWidget(self.back)
        top.addWidget(self.search)
        side = QWidget()
        side.setFixedWidth(theme.px(220))
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(top)
        column.addWidget(self.nothing)
        column.addWidget(self.contents)
        both = QHBoxLayout(self)
        both.addWidget(side)
        both.addWidget(self.page, 1)
        room = self.screen().availableSize()
        self.resize(min(theme.px(1000), room.width()), min(theme.px(660), room.height()))
