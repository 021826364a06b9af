"""A real main window, which must leave nothing running when it closes."""

import gc
import sys
import threading
from contextlib import suppress

import psutil
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from bandit_core.errors import InputError


@pytest.fixture(autouse=True)
def garbage_on_this_thread_only():
    """As in the program: a collection on another thread would destroy Qt objects there."""
    gc.disable()
    yield
    gc.collect(0)
    gc.enable()


@pytest.fixture(autouse=True)
def no_compiling_ahead(monkeypatch):
    """For the tests that start the whole program."""
    monkeypatch.setenv("BANDIT_ARCADE_PREPARE", "0")


@pytest.fixture
def make_window(qtbot, monkeypatch):
    """Opens a shown, active 1280x720 window. A second one shares the first's user folders."""
    from bandit_gui.app.window import MainWindow

    windows = []
    threads = set(threading.enumerate())
    processes = workers()
    fail_the_test = sys.excepthook

    def report(kind, error, trace):
        if isinstance(error, InputError) and windows:
            windows[-1].context.error(error)
        else:
            fail_the_test(kind, error, trace)

    def make(first="play"):
        window = MainWindow(first)
        windows.append(window)
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    monkeypatch.setattr(sys, "excepthook", report)
    yield make
    leaks = [leak for window in windows for leak in close_and_list_timers(window)]
    leaks += [thread for thread in set(threading.enumerate()) - threads if is_leaked(thread)]
    leaks += workers() - processes
    assert not leaks, f"still running after the window closed: {leaks}"


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def press(qapp):
    """`press("3", "Space", "Ctrl+2")` sends keys to whatever has the focus."""

    def send(*keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.focusWidget() or QApplication.activeWindow()
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())

    return send


@pytest.fixture
def messages(qtbot):
    """`messages()` closes the open message boxes and returns their texts."""

    def read():
        boxes = [
            box
            for box in QApplication.topLevelWidgets()
            if isinstance(box, QMessageBox) and box.isVisible()
        ]
        texts = [box.text() for box in boxes]
        for box in boxes:
            window = box.parentWidget().window()
            box.done(0)
            window.activateWindow()
        QApplication.processEvents()
        return texts

    return read


def workers():
    found = set()
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if "bandit_core.process" in child.cmdline():
                found.add(child)
    return found


def close_and_list_timers(window):
    window.shutdown()
    window.close()
    leaks = [
        f"a {timer.interval()} ms timer of {type(timer.parent()).__name__}"
        for timer in window.findChildren(QTimer)
        if timer.isActive() and not timer.isSingleShot()
    ]
    window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return leaks


def is_leaked(thread):
    from bandit_gui.jobs.threads import THREAD_PREFIX

    if thread.name.startswith(THREAD_PREFIX):  # The shared pool; shutdown waited for its work.
        return False
    thread.join(1)
    return thread.is_alive()
