"""Kill the real program in the middle of its saves, and check what it leaves on the disk."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bandit_core.config.toml import load_preset
from bandit_core.duel.match import pull, start_duel
from bandit_core.game.game import Game
from bandit_core.game.saved import audit, load_game, save_game

MOST_BEHIND = 2.0  # seconds
PATIENCE = 60
# Presses a key thirty times a second, and prints each round with its time.
PROGRAM = """
import sys, time
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from bandit_gui.app.launch import open_window

def start(context):
    def pull():
        game = context.window.current.current_game()
        before = game.rounds
        QTest.keyClick(context.window, Qt.Key.Key_2)
        if game.rounds > before:
            print(game.rounds, time.time(), flush=True)
    timer = QTimer(context.window, interval=33)
    timer.timeout.connect(pull)
    timer.start()

open_window(sys.argv[1], start=start)
"""


def new_game(kind):
    setup = load_preset("miller-comparison").changed(rounds=5000)
    game = start_duel(setup) if "duel" in kind else Game(setup)
    if kind == "long play":
        game.advance(100_000)
    for t in range(2000 if kind == "long duel" else 0):
        pull(game, t % 5)
    return game


def kill_once(source, home, seconds):
    """Returns how far behind the file is, whether a save was cut short, and the litter left."""
    folder = home / "bandit-arcade"
    earlier = set(folder.glob("*"))
    names = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
    env = os.environ | dict.fromkeys(names, str(home)) | {"QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, "-c", PROGRAM, source]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            lines = [process.stdout.readline()]
            assert lines[0], "the program ended before its first pull"
            wait_for(lambda: set(folder.glob("*.bandit")) - earlier, PATIENCE)
            time.sleep(seconds)
            wait_for(lambda: set(folder.glob(".*.partial")) - earlier, 3)
        finally:
            process.kill()
        killed = time.time()
        lines += process.stdout.readlines()
    [path] = set(folder.glob("*.bandit")) - earlier
    game = load_game(path, catch_up=False)
    assert not audit(game, choices=False)
    lost = [float(when) for t, when in map(str.split, lines) if int(t) > game.rounds]
    litter = [path for path in folder.iterdir() if path.suffix not in (".bandit", ".ini")]
    return killed - min([killed, *lost]), any(p.suffix == ".partial" for p in litter), len(litter)


def wait_for(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.0005)


def trial(kind, kills):
    dice = random.Random(kind)
    with tempfile.TemporaryDirectory() as home:
        save_game(new_game(kind), source := Path(home) / "start.bandit")
        results = [kill_once(source, Path(home), dice.uniform(0, 2)) for _ in range(kills)]
    behind, cut, litter = zip(*results, strict=True)
    print(
        f"{kind:11} {kills} kills, {sum(cut)} in mid-write; every file opens, at most "
        f"{max(behind):.2f} s behind; at most {max(litter)} stray files"
    )
    return max(behind) <= MOST_BEHIND and max(litter) <= 2  # the last kill's lock and half file


def main():
    kinds = ["short play", "short duel", "long play", "long duel"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    kills = parser.parse_args().kills // len(kinds)
    with ThreadPoolExecutor(2) as pool:
        return not all(list(pool.map(trial, kinds, [kills] * len(kinds))))


if __name__ == "__main__":
    sys.exit(main())
