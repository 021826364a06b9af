"""A student's file in the real window."""

import psutil
import pytest
from PySide6.QtWidgets import QFileDialog

from bandit_core.custom import write_template
from bandit_core.policies import POLICIES
from bandit_gui.features.own_policy.badge import Badge
from bandit_gui.features.own_policy.check_dialog import CheckDialog
from bandit_gui.features.own_policy.class_dialog import ClassDialog
from bandit_gui.features.own_policy.menu import OwnMenu
from bandit_gui.jobs.threads import finish_background_work

pytestmark = pytest.mark.usefixtures("unloading")
SLOW = 60_000  # ms; a first compile on a busy machine


@pytest.fixture
def file(tmp_path):
    write_template(path := tmp_path / "mine.py")
    return path


@pytest.fixture
def load(window, qtbot, file):
    def load(source=None):
        if source:
            file.write_text(source)
        window.context.policy_requested.emit(file)
        qtbot.waitUntil(lambda: own_player(window) is not None)

    return load


def own_player(window):
    players = window.current.current_game().players
    return next((player for player in players if player.policy.name == "mine"), None)


def toast(window):
    return window.toaster.message.text()


def hosts():
    children = psutil.Process().children(recursive=True)
    return [
        child
        for child in children
        if child.status() != psutil.STATUS_ZOMBIE and "bandit_core.custom.child" in child.cmdline()
    ]


@pytest.mark.slow
def test_the_template_is_written_loaded_and_compiled(window, qtbot, press, tmp_path):
    window.findChild(OwnMenu).actions()[0].trigger()
    dialog = window.findChild(QFileDialog)
    dialog.fileSelected.emit(str(tmp_path / "mine.py"))
    dialog.close()
    qtbot.waitUntil(lambda: own_player(window) is not None)
    for machine in (0, 1, 2):
        window.current.pull(machine)
    qtbot.waitUntil(lambda: sum(own_player(window).n) == 3, timeout=SLOW)
    badge = window.findChild(Badge)
    qtbot.waitUntil(lambda: badge.text() == "mine.py: compiled", timeout=SLOW)


@pytest.mark.slow
def test_it_says_why_a_file_is_interpreted(window, qtbot, load):
    load("seen = []\ndef choose(): return len(seen)")
    qtbot.waitUntil(lambda: "runs interpreted" in toast(window), timeout=SLOW)
    assert "line 1" in toast(window)


@pytest.mark.slow
def test_a_fault_is_shown_and_saving_the_mended_file_brings_it_back(window, qtbot, load, file):
    load("def choose(t):\n    return 1 // (3 - t)\n")
    for _ in range(4):
        window.current.pull(0)
    qtbot.waitUntil(lambda: own_player(window).fault is not None, timeout=SLOW)
    qtbot.waitUntil(lambda: "mine.py, line 2, round 3: ZeroDivisionError" in toast(window))

    file.write_text("def choose(t)\n")
    qtbot.waitUntil(lambda: "mine.py, line 1: SyntaxError" in toast(window))
    file.write_text("def choose(t): return 2")
    qtbot.waitUntil(lambda: own_player(window).ledger.choices.tolist() == [2] * 4, timeout=SLOW)
    assert own_player(window).fault is None


@pytest.mark.slow
def test_saving_an_imported_module_plays_the_game_again(window, qtbot, load, file):
    (helper := file.with_name("favourite.py")).write_text("MACHINE = 1")
    load("import favourite\ndef choose(): return favourite.MACHINE")
    window.current.pull(0)
    qtbot.waitUntil(lambda: own_player(window).ledger.choices.tolist() == [1], timeout=SLOW)
    helper.write_text("MACHINE = 2")
    qtbot.waitUntil(lambda: own_player(window).ledger.choices.tolist() == [2], timeout=SLOW)


@pytest.mark.slow
def test_the_check_says_when_it_is_unsure(window, qtbot, press, load):
    load("import random\nepsilon = 1.0\ndef choose(k): return random.randrange(k)")
    press("Ctrl+Shift+K")
    view = window.findChild(CheckDialog).view
    qtbot.waitUntil(lambda: "unsure" in view.headline.text(), timeout=SLOW)
    assert "never learns" in view.finding.text()


@pytest.mark.slow
def test_an_endless_loop_can_be_stopped_while_the_person_plays_on(window, qtbot, load):
    load("def choose():\n    while True:\n        pass\n")
    window.current.pull(0)
    qtbot.waitUntil(lambda: "An endless loop?" in toast(window), timeout=SLOW)
    window.current.pull(1)
    assert window.current.current_game().person.rounds == 2
    window.toaster.action.click()
    qtbot.waitUntil(lambda: "round 1: you stopped it here" in toast(window))


@pytest.mark.slow
def test_a_slow_library_is_not_taken_for_a_loop(window, qtbot, load, tmp_path):
    (library := tmp_path / "site-packages").mkdir()
    (library / "large.py").write_text(
        "import os, time\nwhile not os.path.exists(__file__ + '.done'): time.sleep(0.05)"
    )
    load(
        f"import sys\nsys.path.append({str(library)!r})\n"
        "def choose():\n    import large\n    while True: pass\n"
    )
    window.current.pull(0)
    qtbot.waitUntil(lambda: "at line 4" in toast(window), timeout=SLOW)
    assert toast(window) == "mine.py is importing a library at line 4."
    (library / "large.py.done").touch()
    qtbot.waitUntil(lambda: "line 5. An endless loop?" in toast(window), timeout=SLOW)


def test_no_host_outlives_the_window(window, qtbot, load):
    load("while True: x = 0\ndef choose(): return x")
    qtbot.waitUntil(lambda: len(hosts()) >= 2, timeout=SLOW)
    window.close()
    assert hosts() == []


def test_an_opened_file_runs_only_when_asked_and_is_not_remembered(make_window, qtbot, file):
    window = make_window()
    window.context.open_files([file])
    assert "mine" not in POLICIES
    window.toaster.action.click()
    qtbot.waitUntil(lambda: own_player(window) is not None)
    window.close()
    del POLICIES["mine"]
    reopened = make_window()
    finish_background_work()
    assert reopened.findChild(Badge) is None
    assert "mine" not in POLICIES


@pytest.mark.slow
def test_the_check_follows_the_file(window, qtbot, press, load, file):
    right = file.read_text()
    load(right.replace("random.random() < 1 / ties", "ties == 1"))
    press("Ctrl+Shift+K")
    view = window.findChild(CheckDialog).view
    qtbot.waitUntil(lambda: "differs from ε-greedy" in view.headline.text(), timeout=SLOW)
    assert "ties go to the first machine" in view.conventions.text()
    file.write_text(right)
    qtbot.waitUntil(lambda: "agrees with ε-greedy" in view.headline.text(), timeout=SLOW)
    window.findChild(CheckDialog).against.choose("ucb1")
    qtbot.waitUntil(lambda: "differs from UCB1" in view.headline.text(), timeout=SLOW)
    view.learn.click()
    model = window.current.model
    qtbot.waitUntil(lambda: model.trace is not None, timeout=SLOW)
    assert [player.policy.name for player in model.replay.players] == ["mine", "ucb1"]
    assert model.replay.round == model.replay.player.rounds + 1 == 2


def test_cancelling_the_choice_of_a_class_leaves_nothing_to_reload(window, file):
    methods = "    def select_arm(self): return 0\n    def update(self, a, r): pass\n"
    file.write_text(f"class One:\n{methods}class Two:\n{methods}")
    window.context.policy_requested.emit(file)
    window.findChild(ClassDialog).reject()
    offered = [each.iconText() for each in window.findChild(OwnMenu).actions() if each.isEnabled()]
    assert "Load" in offered and "Reload" not in offered
    assert window.findChild(Badge) is None


@pytest.mark.slow
def test_of_several_classes_the_window_asks_which_to_load(window, qtbot, file):
    methods = "    def select_arm(self): return {}\n    def update(self, a, r): pass\n".format
    file.write_text(f"class One:\n{methods(1)}class Two:\n{methods(2)}")
    window.context.policy_requested.emit(file)
    dialog = window.findChild(ClassDialog)
    assert not dialog.load.isEnabled()
    dialog.boxes["Two"].click()
    dialog.load.click()
    game = window.current.current_game
    qtbot.waitUntil(lambda: game().players[-1].label == "mine.py:Two", timeout=SLOW)
    window.current.pull(0)
    qtbot.waitUntil(lambda: game().players[-1].ledger.choices.tolist() == [2], timeout=SLOW)
