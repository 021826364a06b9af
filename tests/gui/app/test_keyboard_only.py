"""Every screen and dialog, walked with the Tab key as someone with no mouse would."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from bandit_core.config.setup import Setup

CONTROLS = (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QSlider, QTabBar)
SHORT = Setup.build(
    machines={"kind": "bernoulli", "p": [0.2, 0.8]},
    rounds=4,
    runs=2,
    players=[{"policy": "epsilon-greedy"}],
)


def name_of(control):
    spoken = QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
    # A drop-down list or a row of tabs is spoken as its value, which does not say what it is for.
    return control.accessibleName() if isinstance(control, QComboBox | QTabBar) else spoken


def describe(control):
    return f"{type(control).__name__} {name_of(control)!r} in {type(control.parent()).__name__}"


def tab_round(press, key):
    stops = []
    while True:
        press(key)
        if (stop := QApplication.focusWidget()) in stops:
            assert stop is stops[0], f"{key} is trapped from {describe(stop)} on"
            return stops
        stops.append(stop)


def is_reached(control, stops):
    """The arrows lead from one button of a group to the next, and along a row of tabs."""
    if isinstance(control, QAbstractButton) and (control.group() or control.autoExclusive()):
        return any(stop.parent() is control.parent() for stop in stops)
    return control in stops or isinstance(control.parent(), QTabBar | QAbstractItemView)


def check(top, press):
    QApplication.processEvents()
    stops = tab_round(press, "Tab")
    controls = [
        each
        for each in top.findChildren(QWidget)
        if isinstance(each, CONTROLS) and not isinstance(each, QHeaderView)
        if each.isVisible() and each.isEnabled() and each.window() is top
    ]
    assert [describe(each) for each in controls if not is_reached(each, stops)] == []
    assert [describe(each) for each in stops if not name_of(each).strip()] == []
    assert len(tab_round(press, "Shift+Backtab")) == len(stops)


def check_every_tab(top, press):
    check(top, press)
    for bar in [each for each in top.findChildren(QTabBar) if each.isVisible()]:
        for index in reversed(range(bar.count())):
            bar.setCurrentIndex(index)
            check(top, press)


@pytest.mark.parametrize("screen", ["play", "duel", "learn", "lab"])
def test_tab_reaches_every_control_and_each_has_a_name(window, press, screen):
    if screen != "duel":
        window.context.open_setup(screen, SHORT)
    window.show_screen(screen)
    if screen == "play":
        press("1", "P")
    check_every_tab(window, press)


@pytest.mark.slow
def test_so_it_does_in_a_duel_and_its_debrief(window, press, qtbot):
    window.context.open_setup("duel", SHORT)
    check_every_tab(window, press)
    press("Esc", *"1212")
    qtbot.waitUntil(lambda: window.current.page is window.current.debrief, timeout=60000)
    check_every_tab(window, press)


@pytest.mark.parametrize(
    ("screen", "item"),
    [
        ("play", "Edit the machines"),
        ("play", "Typed values"),
        ("play", "Keyboard shortcuts"),
        ("play", "About"),
        ("play", "Import a table"),
        ("duel", "Set a challenge"),
    ],
)
def test_so_it_does_in_a_dialog_and_the_keys_come_back(window, press, qtbot, screen, item):
    window.show_screen(screen)
    next(each for each in window.findChildren(QAction) if item in each.iconText()).trigger()
    qtbot.waitUntil(lambda: QApplication.activeWindow() not in (None, window))
    dialog = QApplication.activeWindow()
    check(dialog, press)
    for kinds in dialog.findChildren(QComboBox)[:1]:
        for index in range(kinds.count() * kinds.isVisible()):
            kinds.setCurrentIndex(index)
            kinds.activated.emit(index)
            check(dialog, press)
    press("Esc")
    qtbot.waitUntil(window.isActiveWindow)
    press("Ctrl+1", "1")
    assert window.current.game.rounds == 1


def test_the_window_asks_for_the_keyboard_when_a_dialog_closes(window, press, qtbot, monkeypatch):
    """With no window manager it would not get it otherwise."""
    press("F1")
    qtbot.waitUntil(lambda: QApplication.activeWindow() not in (None, window))
    asked = []
    monkeypatch.setattr(window, "activateWindow", lambda: asked.append(True))
    press("Esc")
    assert asked == [True]


@pytest.mark.parametrize("key", ["Esc", "Return"])
def test_a_hasty_key_does_not_quit_with_an_unsaved_game(window, press, qtbot, monkeypatch, key):
    with monkeypatch.context() as patch:
        patch.setattr(window.context.autosaver, "flush", lambda quietly: False)
        window.close()
    qtbot.waitUntil(lambda: QApplication.activeWindow() not in (None, window))
    qtbot.wait(10)
    press(key)
    qtbot.waitUntil(lambda: QApplication.activeModalWidget() is None)
    assert window.isVisible()


def test_the_arrows_move_within_a_group_of_buttons(window, press):
    window.show_screen("duel")
    press("Tab")
    first = QApplication.focusWidget()
    press("Right")
    second = QApplication.focusWidget()
    assert second is not first and second.group() is first.group() and second.isChecked()


def test_the_tab_of_the_screen_on_show_stays_lit(window, qtbot):
    for name in ("play", "duel", "duel"):
        qtbot.mouseClick(window.header.tabs[name], Qt.MouseButton.LeftButton)
        assert [each for each, tab in window.header.tabs.items() if tab.isChecked()] == [name]


def test_escape_or_another_screen_takes_an_offer_away(window, press):
    for key in ("Esc", "Ctrl+2"):
        press("Space")
        assert window.toaster.isVisible()
        press(key)
        assert not window.toaster.isVisible()
