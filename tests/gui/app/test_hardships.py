"""The real program on a bad day: no room, damaged settings, faults, and sudden ends."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import indent

import psutil
import pytest

from bandit_core.game.saved import load_game, save_game
from bandit_gui.app.header import SCREENS
from bandit_gui.jobs.threads import finish_background_work
from bandit_gui.services.folders import data_folder, open_settings

FIXTURES = Path(__file__).parents[2] / "fixtures"
PROGRAM = """
import os, sys, psutil
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from bandit_gui.app.launch import open_window

def story(context):
{}

def start(context):
    steps = story(context)
    def step():
        if next(steps, "end") == "end":
            QApplication.exit()
    timer = QTimer(context.window, interval=20)
    timer.timeout.connect(step)
    timer.start()
    QTimer.singleShot(60_000, lambda: os._exit(9))  # a story that never ends

sys.exit(open_window(start=start))
"""


def program(history):
    """`history` is the body of a generator; the window runs for a moment at each `yield`."""
    code = PROGRAM.format(indent(history, "    "))
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout.strip(), done.stderr


def autosaved_rounds():
    return [load_game(path).rounds for path in data_folder().glob("*.bandit")]


@pytest.mark.slow
def test_a_fault_shows_details_to_copy_and_the_game_is_saved_even_if_the_program_then_dies():
    _, copied, _ = program("""
context.window.current.pull(0)
QTimer.singleShot(0, lambda: 1 / 0)
while not (dialog := QApplication.activeModalWidget()):
    yield
dialog.copy_button.click()
print(QApplication.clipboard().text(), flush=True)
os._exit(1)
""")
    assert "Bandit Arcade 0." in copied and "ZeroDivisionError" in copied
    assert autosaved_rounds() == [1]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
def test_a_full_disk_is_reported_and_saving_resumes_when_there_is_room():
    status, message, errors = program("""
from resource import RLIMIT_FSIZE, getrlimit, setrlimit
usual = getrlimit(RLIMIT_FSIZE)
setrlimit(RLIMIT_FSIZE, (0, usual[1]))
context.window.current.pull(0)
while not (box := QApplication.activeModalWidget()):
    yield
print(box.text())
setrlimit(RLIMIT_FSIZE, usual)
context.window.current.pull(0)
""")
    assert status == 0 and "Traceback" not in errors
    assert "cannot be autosaved" in message and "Save as" in message
    assert autosaved_rounds() == [2]
    assert [path.suffix for path in data_folder().iterdir()] == [".bandit"]


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["context.window.close()", "psutil.Process().kill()"])
def test_no_process_outlives_an_end_in_mid_run_and_mid_compile(ending, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    _, children, errors = program(f"""
context.policy_requested.emit(Path({str(FIXTURES / "mine.py")!r}))
while len(context.window.current.game.players) < 2:
    yield
context.window.current.run_or_pause()
while context.window.current.game.rounds < 3:
    yield
context.window.show_screen("lab")
while sum(child.cpu_times().user > 0.7 for child in psutil.Process().children(True)) < 2:
    yield
print(*(child.pid for child in psutil.Process().children(True)), flush=True)
{ending}
""")
    # The output ended, so every process that shared it has gone or is going.
    left = [psutil.Process(pid) for pid in map(int, children.split()) if psutil.pid_exists(pid)]
    assert children and "Traceback" not in errors
    assert all(p.status() == psutil.STATUS_ZOMBIE for p in psutil.wait_procs(left, 1)[1])


KEYS = [
    *["look/theme", "look/zoom", "look/motion", "window/geometry", "files/folder", "duel/name"],
    *["play/speed", "play/chart", "learn/progress", "lab/setup"],
]


@pytest.mark.slow
@pytest.mark.parametrize(
    "value",
    ["a, b", "@ByteArray(\\0\\x1)", "@Variant(\\0)", "x" * 5000, r'"{\"a\": [1e999, 0]}"', "\\0"],
    ids=range(6),
)
def test_damaged_settings_and_records_cost_only_themselves(make_window, messages, value):
    settings = Path(open_settings(None).fileName())
    lines = "".join("[{}]\n{}=".format(*key.split("/")) + f"{value}\n" for key in KEYS)
    for path in (settings, data_folder() / "records.jsonl", data_folder() / "cut.bandit"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(lines.encode() + b"\xff\x00[")
    window = make_window()
    for name in SCREENS:
        window.show_screen(name)
        finish_background_work()
    assert window.context.files.folder() == Path.home()
    assert window.show_screen("play").game.pull(0) in (0, 5)


@pytest.mark.slow
def test_games_that_are_only_looked_at_leave_no_autosave(window, qtbot):
    for path in FIXTURES.glob("*.bandit"):
        window.context.open_files([path])
        finish_background_work()
        qtbot.waitUntil(lambda: not window.current.current_game().backlog)
    for name in SCREENS:
        window.show_screen(name)
    window.close()
    assert autosaved_rounds() == []


def test_of_thousands_of_autosaves_the_newest_are_listed(window):
    data_folder().mkdir(parents=True, exist_ok=True)  # On Windows the settings are there too.
    for number in range(2000):
        (path := data_folder() / f"Game{number} 0.bandit").touch()
        os.utime(path, (0, 10**9 + number))
    titles = [game.title for game in window.context.autosaver.games()]
    assert titles == [f"Game{number}" for number in range(1999, 1984, -1)]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["duel", "duel-unfinished", "what-if", "own-policy"])
def test_a_game_with_any_duel_note_opens_or_is_refused(window, messages, tmp_path, name):
    odd = {"scored": "yes", "id": [], "challenge": "no-such-rung", "rematch": None}
    for note in (None, [1], {}, odd, odd | {"scored": True}):
        game = load_game(FIXTURES / f"{name}.bandit")
        game.meta["duel"] = note
        save_game(game, tmp_path / "odd.bandit")
        window.context.open_files([tmp_path / "odd.bandit"])
        finish_background_work()
        if "duel" in name:
            window.current.pull(0)
            assert window.current.game.rounds == min(game.rounds + 1, game.limit)
            assert messages() == []
        else:
            [refusal] = messages()
            assert "not a duel" in refusal
