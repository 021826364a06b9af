import pytest
from PySide6.QtWidgets import QFileDialog

from bandit_core.config.setup import Setup


@pytest.fixture
def window(make_window):
    return make_window("duel")


@pytest.fixture
def screen(window):
    return window.current


@pytest.fixture
def short():
    """A set-up of twelve rounds on three machines, of which the third is best."""

    def build(**keys):
        machines = {"kind": "bernoulli", "p": [0.11, 0.23, 0.87], "payout": 5}
        players = [{"policy": "ucb1"}]
        return Setup.build(**{"machines": machines, "rounds": 12, "players": players} | keys)

    return build


@pytest.fixture
def finish(screen, qtbot):
    """Pull one machine to the end, and wait for the debrief: all of it, if `whole`."""

    def play(machine=0, whole=False):
        while not screen.game.finished:
            screen.pull(machine)
        page = screen.debrief
        qtbot.waitUntil(lambda: screen.page is page and (page.complete or not whole), timeout=90000)
        return page

    return play


@pytest.fixture
def choose_file(window, qtbot):
    """Answer the file dialog that is open."""

    def choose(path):
        (dialog,) = [each for each in window.findChildren(QFileDialog) if each.isVisible()]
        dialog.fileSelected.emit(str(path))
        dialog.close()
        qtbot.waitUntil(path.exists, timeout=30000)

    return choose
