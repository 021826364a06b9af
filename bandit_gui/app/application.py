"""The process around the window: its QApplication, signals, garbage and exit."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QMessageLogContext,
    QTimer,
    QtMsgType,
    Signal,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from bandit_core.cli import PROGRAM
from bandit_core.process import BUNDLED
from bandit_gui import theme
from bandit_gui.app import association
from bandit_gui.app.crash import ErrorReporter
from bandit_gui.app.system import NO_DISPLAY
from bandit_gui.app.warm_up import warm_up
from bandit_gui.app.window import TITLE, MainWindow
from bandit_gui.services.context import ScreenName


class Application(QApplication):
    """On macOS the Finder sends each file to open as an event, and not on the command line."""

    files_sent = Signal(list)

    def __init__(self) -> None:
        self._sent: list[Path] = []
        # macOS sends the command line's words as files too. Qt drops those that it was given.
        super().__init__([TITLE, *(word for word in sys.argv[1:] if not word.startswith("-"))])

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if not self._sent:  # Files that are opened together, such as a class's, stay together.
            QTimer.singleShot(0, self, self._pass_on)
        self._sent.append(Path(event.file()))
        return True

    def _pass_on(self) -> None:
        paths, self._sent = self._sent, []
        self.files_sent.emit(paths)


@contextmanager
def running_application(screen: ScreenName) -> Iterator[tuple[QApplication, MainWindow]]:
    """Show the window; afterwards, take everything down in order."""
    gc.disable()
    sys.setswitchinterval(0.0005)  # A thread that reads or saves must soon give way to a frame.
    app = _make_application()
    window = MainWindow(screen)
    sys.excepthook = ErrorReporter(window.context)
    app.files_sent.connect(window.open_files)
    if BUNDLED and sys.platform != "darwin":
        association.install(window.context)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: app.exit(0))
    window.show()
    window.activateWindow()
    gc.freeze()  # What has been imported stays, so full collections need not walk through it.
    # This timer also lets Python notice a Ctrl-C while Qt is idle.
    collector = QTimer(window, interval=250)
    collector.timeout.connect(collect_garbage)
    collector.start()
    warm_up(window)
    try:
        yield app, window
    finally:
        sys.excepthook = sys.__excepthook__
        window.shutdown()
        delete(window)


def collect_garbage() -> None:
    """Python's own rule, but only ever on this thread: Qt objects must not die on another."""
    counts, limits = gc.get_count(), gc.get_threshold()
    if counts[0] > limits[0]:
        gc.collect(2 if counts[2] > limits[2] else 1 if counts[1] > limits[1] else 0)


def _make_application() -> Application:
    previous = qInstallMessageHandler(_explain_abort)
    Application.setDesktopFileName(PROGRAM)  # Wayland's app id
    app = Application()
    qInstallMessageHandler(previous)
    app.setApplicationName(TITLE)
    app.setWindowIcon(theme.app_icon())
    return app


def _explain_abort(kind: QtMsgType, _context: QMessageLogContext, message: str) -> None:
    """Qt aborts if the display does not answer, and blames a library that is not at fault."""
    if kind == QtMsgType.QtFatalMsg:
        print(f"bandit-arcade: The display could not be opened. {NO_DISPLAY}", file=sys.stderr)
        os._exit(2)
    if kind == QtMsgType.QtWarningMsg and "xcb-cursor0" not in message:
        print(message, file=sys.stderr)
