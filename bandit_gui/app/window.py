"""The main window: a header, and one screen at a time beneath it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from bandit_gui import theme
from bandit_gui.app.header import HeaderBar
from bandit_gui.app.keys import KeyArbiter
from bandit_gui.app.look import Look
from bandit_gui.app.memory import keep_trimming
from bandit_gui.app.menus import Menus
from bandit_gui.app.opening import Opener
from bandit_gui.app.screens import ColumnWidget, ScreenStack
from bandit_gui.features import duel_files, homework, own_policy, table_import
from bandit_gui.jobs.threads import finish_background_work
from bandit_gui.services.context import AppContext, MenuName, ScreenName
from bandit_gui.services.screen import Screen
from bandit_gui.widgets.events import dropped_files
from bandit_gui.widgets.messages import confirm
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
        self.context = AppContext(self, self)
        self._restore_geometry()
        self.look = Look(self.context)
        self._shut = False
        self.header = HeaderBar()
        self.header.chosen.connect(self.show_screen)
        self.stack = ScreenStack(self.context, self.header, first)
        centre = ColumnWidget()
        self.setCentralWidget(centre)
        centre.add(self.header, self.stack)
        self.toaster = Toast(centre)
        self.opener = Opener(self.context, self.stack)
        self.menus = Menus(self, self.context, self.stack, self.look, self.opener)
        KeyArbiter(self)
        keep_trimming(self.context)
        self.show_screen(first)
        for feature in (table_import, own_policy, duel_files, homework):
            feature.install(self.context)

    @property
    def current(self) -> Screen:
        return self.stack.current

    @property
    def current_name(self) -> ScreenName:
        return self.stack.current_name

    def show_screen(self, name: ScreenName, *, greet: bool = True) -> Screen:
        return self.stack.show_screen(name, greet=greet)

    def open_files(self, paths: Sequence[Path]) -> None:
        self.opener.open(paths)

    def add_action(self, menu: MenuName, action: QAction) -> None:
        self.menus.add(menu, action)

    def add_status(self, status: QWidget) -> None:
        self.header.add_status(status)

    def shutdown(self) -> None:
        """Stop the screens, then the features, and only then write what is left to save."""
        if self._shut:
            return
        self._shut = True
        self.context.settings.setValue("window/geometry", self.saveGeometry())
        try:
            finish_background_work()
            for screen in self.stack.screens.values():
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

    def _restore_geometry(self) -> None:
        self.setMinimumSize(640, 400)
        remembered = self.context.settings.value("window/geometry")
        if not (isinstance(remembered, QByteArray) and self.restoreGeometry(remembered)):
            room = self.screen().availableSize()
            self.resize(FIRST_SIZE.boundedTo(room))
            if room.height() < FIRST_SIZE.height() + TITLE_BAR_HEIGHT:
                self.setWindowState(Qt.WindowState.WindowMaximized)
