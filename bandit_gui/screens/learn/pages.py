"""Tabs whose pages are built when they are first shown."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)


class Pages(QWidget):
    turned = Signal()

    def __init__(self, name: str, titles: Mapping[str, str], build: Callable[[str], QWidget]):
        super().__init__()
        self._names, self._build = list(titles), build
        self._pages: dict[str, QWidget] = {}
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(name)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in titles.values():
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self._turn)
        self._stack = QStackedWidget()
        # A page that is out of sight must not make the screen scroll.
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._stack.setMinimumSize(260, 380)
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

    def page(self, name: str) -> QWidget:
        if name not in self._pages:
            self._pages[name] = self._build(name)
            self._stack.addWidget(self._pages[name])
        return self._pages[name]

    def turn_to(self, name: str) -> None:
        self.offer(name, True)
        self.tabs.setCurrentIndex(self._names.index(name))

    def offer(self, name: str, offered: bool) -> None:
        if not offered and name == self.name:
            self.tabs.setCurrentIndex(0)
        self.tabs.setTabVisible(self._names.index(name), offered)

    def _turn(self) -> None:
        self._stack.setCurrentWidget(self.page(self.name))
        self.turned.emit()
