import pytest
from PySide6.QtCore import Qt

from bandit_core.environment.drift.recipes import MILLER_MACHINES


@pytest.fixture
def play(window):
    """The Play screen on Miller's machines in his own order, with a fixed seed."""
    screen = window.current
    screen.open_setup(screen.game.setup.changed(machines=MILLER_MACHINES, seed=7))
    return screen


@pytest.fixture
def click(qtbot):
    return lambda widget: qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)


@pytest.fixture
def choose():
    """`choose(menu, "Random walk", "Gentle")` triggers an item by the texts that lead to it."""

    def trigger(menu, *texts):
        for text in texts:
            menu.aboutToShow.emit()
            action = next(each for each in menu.actions() if each.iconText() == text)
            assert action.isEnabled()
            menu = action.menu()
        action.trigger()

    return trigger
