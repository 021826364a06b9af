"""The program as it is started: in a process of its own."""

import os
import signal
import subprocess
import sys

import pytest

from bandit_core.config.toml import load_preset
from bandit_core.game.game import Game
from bandit_core.game.saved import load_game, save_game
from bandit_gui.services.folders import data_folder

CLI = "import sys; from bandit_gui.__main__ import main; sys.exit(main())"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's own needs")


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


@pytest.mark.slow
def test_help_and_version_load_no_qt():
    done = python(
        "import sys; from bandit_gui.__main__ import main; main(['--version']); main(['presets']);"
        "assert 'PySide6' not in sys.modules; main(['--help'])"
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("Bandit Arcade 0.") and "new-policy" in done.stdout
    assert "bandit-arcade --open FILE" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["miler-epsilon"], '"miller-epsilon"'),
        (["nowhere.bandit"], "nowhere.bandit"),
        (["--policy", "nowhere.py"], "nowhere.py"),
        (["scor", "a.bandit"], '"score"'),
    ],
)
def test_bad_input_exits_2_with_no_traceback(words, expected):
    done = python(CLI, *words)
    assert done.returncode == 2
    assert expected in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
def test_a_closed_pipe_is_no_error_message():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-c", CLI, "presets"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.slow
@linux_only
def test_no_display_is_explained():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    done = python(CLI, env={key: value for key, value in os.environ.items() if key not in hidden})
    assert done.returncode == 2
    # A machine that lacks X11's libraries is told of those first.
    assert "no display" in done.stderr or "Install them with" in done.stderr


@pytest.mark.slow
@linux_only
def test_the_window_opens_light_and_ctrl_c_saves_the_game():
    done = python(
        f"""
import os, sys
from PySide6.QtCore import QTimer
from bandit_gui.app.launch import open_window

def play(context):
    context.window.current.pull(2)
    context.window.grab()
    QTimer.singleShot(0, lambda: os.kill(os.getpid(), {signal.SIGINT:d}))

status = open_window("miller-comparison", start=play)
print(status, [name for name in ("numba", "scipy", "matplotlib") if name in sys.modules])
"""
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "0 []\n", "")
    [file] = data_folder().iterdir()
    assert [player.rounds for player in load_game(file).players] == [1] * 5


@pytest.mark.slow
def test_a_set_up_may_name_a_policy_from_the_command_line(tmp_path):
    python(CLI, "new-policy", "mine.py", cwd=tmp_path)
    machines = '[machines]\nkind = "bernoulli"\np = [0.1, 0.9]\n'
    (tmp_path / "trial.toml").write_text(f'{machines}[[players]]\npolicy = "mine"')
    done = python(
        """
from pathlib import Path
from PySide6.QtCore import QTimer
from bandit_gui.app.launch import open_window

def look(context):
    print([player.policy.name for player in context.window.current.game.players])
    QTimer.singleShot(0, context.window.close)

open_window("trial.toml", [Path("mine.py")], start=look)
""",
        cwd=tmp_path,
    )
    assert (done.returncode, done.stdout) == (0, "['person', 'mine']\n"), done.stderr


def test_the_first_screen_leaves_the_table_reader_unloaded():
    code = (
        "import sys, bandit_gui.app.application, bandit_gui.screens.play.screen;"
        "sys.exit('bandit_core.tables.reader' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


WATCHED = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QMessageBox
from bandit_gui.__main__ import main
from bandit_gui.app.application import Application
from bandit_gui.app.window import MainWindow

def watch(app):
    [window] = [each for each in app.topLevelWidgets() if isinstance(each, MainWindow)]
    for file in SENT:
        app.postEvent(app, QFileOpenEvent(file))

    def look():
        boxes = [box.text() for box in window.findChildren(QMessageBox)]
        if boxes or window.current.current_game().rounds:
            print(app.desktopFileName(), boxes or window.current.current_game().rounds)
            app.exit(0)

    QTimer(window, interval=20, timeout=look).start()
    return run()

run, Application.exec = Application.exec, watch
sys.exit(main())
"""


@pytest.mark.slow
@pytest.mark.parametrize("by_event", [False, True], ids=["command", "event"])
@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a é.bandit"], "bandit-arcade 7"),
        (["cut.bandit"], "cut.bandit"),
        (["a.x", "b.x"], "several"),
    ],
)
def test_a_file_manager_opens_a_game_or_hears_why_not(tmp_path, by_event, names, expected):
    game = Game(load_preset("miller-comparison"))
    game.advance(7)
    save_game(game, tmp_path / "a é.bandit")
    (tmp_path / "cut.bandit").write_text("{")
    files = [str(tmp_path / name) for name in names]
    sent, words = (files, []) if by_event else ([], ["--open", *files])
    done = python(f"SENT = {sent!a}{WATCHED}", *words)
    assert done.returncode == 0 and expected in done.stdout, done.stderr
