"""The main window: a header, and one screen at a time beneath it."""

from __future__ import annotations

from importlib import import_module

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QMainWindow,
    QMenu,
    QScrollArea,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from bandit_gui import theme
from bandit_gui.app.add_ons import install_add_ons
from bandit_gui.app.context import AppContext, ScreenName
from bandit_gui.app.dialogs import confirm
from bandit_gui.app.header import Header
from bandit_gui.app.keys import KeyArbiter
from bandit_gui.app.look import Look
from bandit_gui.app.menus import Menus
from bandit_gui.app.screen import Screen
from bandit_gui.jobs.threads import finish_background_work
from bandit_gui.widgets.events import dropped_files
from bandit_gui.widgets.toast import Toast

TITLE = "Bandit Arcade"
FIRST_SIZE = QSize(1280, 720)
TITLE_BAR_HEIGHT = 40


class MainWindow(QMainWindow):
    def __init__(self, first: ScreenName = "play") -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.setWindowIcon(theme.app_icon())
        self.setAcceptDrops(True)
        self.context = AppContext(self)
        self._restore_geometry()
        self.look = Look(self.context)
        self.screens: dict[ScreenName, Screen] = {}
        self.current_name = first
        self._pages: dict[ScreenName, tuple[QScrollArea, list[QMenu]]] = {}
        self._shut = False
        self.header = Header()
        self.header.chosen.connect(self.show_screen)
        self._stack = QStackedWidget()
        centre = _Column()
        self.setCentralWidget(centre)
        centre.add(self.header, self._stack)
        self.toaster = Toast(centre)
        self.menus = Menus(self)
        KeyArbiter(self)
        self.show_screen(first)
        install_add_ons(self.context)

    @property
    def current(self) -> Screen:
        return self.screens[self.current_name]

    def show_screen(self, name: ScreenName) -> Screen:
        previous = self.screens.get(self.current_name)
        if name != self.current_name and self.toaster.action.isVisible():
            self.toaster.hide()  # Its button would act on a screen that is out of sight.
        try:
            screen = self.screens.get(name) or self._build(name)
        except Exception:
            self.header.select(self.current_name)
            raise
        if screen is not previous:
            if previous is not None:
                previous.hidden()
            self.current_name = name
            page, menus = self._pages[name]
            self._stack.setCurrentWidget(page)
            self.header.select(name)
            self.toaster.keep_clear(screen.foot)
            self.menus.show_guests(menus)
            self.menus.refresh()
            screen.setFocus()
            screen.shown()
        return screen

    def shutdown(self) -> None:
        """Stop the screens, then the add-ons, and only then write what is left to save."""
        if self._shut:
            return
        self._shut = True
        self.context.settings.setValue("window/geometry", self.saveGeometry())
        try:
            finish_background_work()
            for screen in self.screens.values():
                screen.shutdown()
            self.context.closing.emit()
        finally:
            self.context.autosaver.close()
            self.context.settings.sync()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._shut or self.context.autosaver.flush(quietly=True):
            self.shutdown()
            return
        event.ignore()
        warning = "Your game could not be autosaved. Use File > Save as to keep it elsewhere."
        confirm(self, warning, "Quit anyway", self._quit_anyway)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.toaster.hide()
            self.current.setFocus()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.look.refit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.context.open_files(dropped_files(event.mimeData()))

    def _quit_anyway(self) -> None:
        self.shutdown()
        self.close()

    def _build(self, name: ScreenName) -> Screen:
        screen = screen_class(name)(self.context)
        screen.setAccessibleName(name.title())
        screen.abilities_changed.connect(self.menus.refresh)
        # On a small display, a screen scrolls rather than push the window off its edge.
        page = QScrollArea(widgetResizable=True)
        page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        page.setWidget(column := _Column())
        self._stack.addWidget(page)
        column.add(screen)  # Last, as each change of ancestor restyles all of the screen.
        if (controls := screen.header_controls()) is not None:
            self.header.add_controls(name, controls)
        self._pages[name] = page, screen.menus()
        self.screens[name] = screen
        return screen

    def _restore_geometry(self) -> None:
        self.setMinimumSize(640, 400)
        remembered = self.context.settings.value("window/geometry")
        if not (isinstance(remembered, QByteArray) and self.restoreGeometry(remembered)):
            room = self.screen().availableSize()
            self.resize(FIRST_SIZE.boundedTo(room))
            if room.height() < FIRST_SIZE.height() + TITLE_BAR_HEIGHT:
                self.setWindowState(Qt.WindowState.WindowMaximized)


def screen_class(name: ScreenName) -> type[Screen]:
    kind: type[Screen] = getattr(
        import_module(f"bandit_gui.screens.{name}.screen"), f"{name.title()}Screen"
    )
    return kind


class _Column(QWidget):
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
