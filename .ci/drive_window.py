"""Use the real program on a real X display, as a new user would, and check what it saves.

Usage: drive_window.py PROGRAM
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from bandit_core.game.saved import load_game

PATIENCE = 60


def xdotool(*words):
    done = subprocess.run(["xdotool", *map(str, words)], capture_output=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().split()


def press(*keys):
    for key in keys:
        xdotool("key", key)
        time.sleep(0.15)


@contextmanager
def opened(program):
    with subprocess.Popen([program], stderr=subprocess.PIPE, text=True) as process:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "^Bandit Arcade$")[0]
            xdotool("windowfocus", "--sync", window)
            time.sleep(1)
            yield process, window
        finally:
            process.kill()
            assert "Traceback" not in (errors := process.stderr.read()), errors


def saved(folder, what, holds):
    """Wait for the one autosaved game to pass a check."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        games = [load_game(path) for path in folder.rglob("*.bandit")]
        if len(games) == 1 and holds(games[0]):
            print(f"ok: {what} (round {games[0].rounds})", flush=True)
            return games[0]
        time.sleep(0.2)
    sys.exit(f"FAILED: {what}")


def pulls(game):
    return [machine + 1 for machine in game.person.ledger.choices.tolist() if machine >= 0]


def drifted(game):
    """Miller's drift, each machine's means before and after."""
    moves = sorted(zip(game.environment.means(1), game.means, strict=True))
    return moves == [(0.5, 1.5), (0.5, 2.5), (1, 1.5), (1.5, 1), (3.5, 0)]


def recovered(game):
    """The machine that was dealt as the best has stopped paying, and UCB1 has left it."""
    return (game.players[1].ledger.choices[-20:] != game.environment.means(1).argmax()).all()


def main(program, home):
    os.environ.update(XDG_DATA_HOME=str(home), XDG_CONFIG_HOME=str(home))
    with opened(program) as (_, window):
        xdotool("key", "--delay", 1, 1, 2, 3, 3, 3, 3)
        xdotool("mousemove", "--window", window, 840, 200, "click", 1)
        saved(home, "pull, by key and by mouse", lambda game: pulls(game) == [1, 2, 3, 3, 3, 3, 5])
        press("a", "Down", "Return")  # the menu opens on the first policy
        saved(home, "add UCB1", lambda game: game.players[-1].label == "UCB1")
        xdotool("windowfocus", "--sync", window)
        press("space")
        saved(home, "run", lambda game: game.rounds > 20)
        press("d")
        saved(home, "drift", drifted)
        saved(home, "recover", lambda g: g.rounds > g.drift_rounds[0] + 20 and recovered(g))
    killed = saved(home, "the file is whole after a kill in mid-run", lambda game: True)
    with opened(program) as (process, _):
        press("ctrl+r")
        time.sleep(2)
        press("4")
        game = saved(home, "resume, and pull again", lambda game: pulls(game)[-2:] == [5, 4])
        assert (game.rounds, game.drift_rounds) == (killed.rounds + 1, killed.drift_rounds)
        press("ctrl+q")
        assert process.wait(PATIENCE) == 0
        print("ok: quit")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
