import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit

from bandit_core import load_setup

LONG = 90_000  # a cold compile on a busy computer


@pytest.fixture
def window(make_window):
    return make_window("lab")


@pytest.fixture
def settle(qtbot):
    """Waits for the Lab's complete results, and returns them."""

    def wait(lab):
        qtbot.waitUntil(lambda: lab.model.up_to_date, timeout=LONG)
        return lab.model.answer.results

    return wait


@pytest.fixture
def lab(window):
    """On Miller's four policies, made small."""
    window.context.open_setup("lab", load_setup("miller-comparison").changed(runs=64, rounds=100))
    return window.current


@pytest.fixture
def type_into(qtbot):
    def enter(box, text):
        box.selectAll()
        qtbot.keyClicks(box, text)
        qtbot.keyClick(box, Qt.Key.Key_Return)

    return enter


@pytest.fixture
def choose_file(window):
    def choose(path):
        [dialog] = [each for each in window.findChildren(QFileDialog) if each.isVisible()]
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return choose


@pytest.fixture
def trigger():
    def run(menu, start):
        [action] = [a for a in menu.actions() if a.text().replace("&", "").startswith(start)]
        assert action.isEnabled()
        action.trigger()

    return run
