"""Tabs whose pages are built when they are first shown."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QTabBar, QVBoxLayout, QWidget


class Pages(QWidget):
    turned = Signal()

    def __init__(self, name: str, titles: Mapping[str, str], build: Callable[[str], QWidget]):
        """`build` gives the page of a name, the same one each time."""
        super().__init__()
        self._names, self._build = list(titles), build
        self._shown: list[tuple[QWidget, int]] = []
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(name)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in titles.values():
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(lambda: self._turn())
        self._stack = QWidget()
        self._box = QVBoxLayout(self._stack)
        self._box.setContentsMargins(0, 0, 0, 0)
        # A page that is out of sight must not make the screen scroll.
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._stack.setMinimumSize(260, 300)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.tabs)
        column.addWidget(self._stack, 1)

    @property
    def name(self) -> str:
        return self._names[self.tabs.currentIndex()]

    def hasHeightForWidth(self) -> bool:
        """Its pages make do with the height that they get."""
        return False

    def display(self, pages: Sequence[tuple[QWidget, int]], across: bool = False) -> None:
        """Show these pages and no others, each with its share of the room."""
        if pages == self._shown:
            return
        for page, _ in self._shown:
            self._box.removeWidget(page)
            if all(page is not wanted for wanted, _ in pages):
                page.hide()
        self._shown, ways = list(pages), QBoxLayout.Direction
        self._box.setDirection(ways.LeftToRight if across else ways.TopToBottom)
        for page, share in pages:
            page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._box.addWidget(page, share)
            page.show()

    def turn_to(self, name: str) -> None:
        self.offer(name, True)
        self.tabs.setCurrentIndex(self._names.index(name))

    def offer(self, name: str, offered: bool) -> None:
        if not offered and name == self.name:
            self.tabs.setCurrentIndex(0)
        # A `setTabVisible` that changes nothing cancels the layout that Qt has pending.
        if offered != self.tabs.isTabVisible(place := self._names.index(name)):
            self.tabs.setTabVisible(place, offered)

    def _turn(self) -> None:
        self.display([(self._build(self.name), 1)])
        self.turned.emit()
