"""The four screens, of which one is on show. Each is imported and built when first shown."""

from importlib import import_module

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QScrollArea, QStackedWidget, QVBoxLayout, QWidget

from bandit_gui.app.header import HeaderBar
from bandit_gui.services.context import AppContext, ScreenName
from bandit_gui.services.screen import Screen


class ScreenStack(QStackedWidget):
    switched = Signal()
    abilities_changed = Signal()

    def __init__(self, context: AppContext, header: HeaderBar, first: ScreenName) -> None:
        super().__init__()
        self._context, self._header = context, header
        self.current_name = first
        self.screens: dict[ScreenName, Screen] = {}
        self.menus: dict[ScreenName, list[QMenu]] = {}
        self._pages: dict[ScreenName, QScrollArea] = {}

    @property
    def current(self) -> Screen:
        return self.screens[self.current_name]

    def show_screen(self, name: ScreenName, *, greet: bool = True) -> Screen:
        previous, toaster = self.screens.get(self.current_name), self._context.toaster
        if name != self.current_name and toaster.action.isVisible():
            toaster.hide()  # Its button would act on a screen that is out of sight.
        try:
            screen = self.screens.get(name) or self._build(name, greet)
        except Exception:
            self._header.select(self.current_name)
            raise
        if screen is not previous:
            if previous is not None:
                previous.hidden()
            self.current_name = name
            self.setCurrentWidget(self._pages[name])
            self._header.select(name)
            toaster.keep_clear(screen.foot)
            self.switched.emit()
            screen.setFocus()
            screen.shown()
        return screen

    def _build(self, name: ScreenName, greet: bool) -> Screen:
        module = import_module(f"bandit_gui.screens.{name}.screen")
        screen: Screen = getattr(module, f"{name.title()}Screen")(self._context)
        if greet:
            screen.greet()
        screen.setAccessibleName(name.title())
        screen.abilities_changed.connect(self.abilities_changed)
        # On a small display, a screen scrolls rather than push the window off its edge.
        page = QScrollArea(widgetResizable=True)
        page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        page.setWidget(column := ColumnWidget())
        self.addWidget(page)
        column.add(screen)  # Last, as each change of ancestor restyles all of the screen.
        if (controls := screen.header_controls()) is not None:
            self._header.add_controls(name, controls)
        self._pages[name], self.menus[name] = page, screen.menus()
        self.screens[name] = screen
        return screen


class ColumnWidget(QWidget):
    """Widgets one above another, with no margins."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._layout.addWidget(widget)

    def heightForWidth(self, width: int) -> int:
        """The least height, where Qt gives the preferred one and would scroll needlessly."""
        return self._layout.minimumHeightForWidth(width)
