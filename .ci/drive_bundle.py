"""Use a bundle as a student would, on an X display, and keep screenshots of it."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from computers import Linux, Wine
from drive_window import press, pulls, saved, xdotool
from PIL import Image, ImageGrab
from pypdf import PdfReader

from bandit_core import run_experiment
from bandit_core.game.saved import load_game

PATIENCE = 180
WITH_SCIPY = '''"""Bayes-UCB, with the imports that a student might try."""

import csv, dataclasses, decimal, fractions, heapq, statistics

import matplotlib.pyplot as plt
import numpy.polynomial
from scipy import integrate, optimize, special, stats

_USED = csv, dataclasses, decimal, fractions, heapq, statistics, plt, integrate, optimize, special


def choose(q, n, t):
    assert _USED and numpy.polynomial
    return int((q + stats.norm.ppf(1 - 1 / (t + 1)) * 5 / (n + 0.01) ** 0.5).argmax())
'''
FROM_A_TABLE = """runs = 5
players = [{ policy = "greedy" }]
machines = { kind = "data", file = "menu.csv" }
"""
# Marks repeat only if sets keep their order.
SETTLED = """import sys


def choose():
    assert not sys.flags.hash_randomization and sys.flags.utf8_mode
    return 0
"""


def wait(what, holds):
    started = time.monotonic()
    while not (found := holds()):
        if time.monotonic() > started + PATIENCE:
            sys.exit(f"FAILED: {what}")
        time.sleep(0.3)
    return found


def ok(what):
    print(f"ok: {what}", flush=True)


def find(title):
    search = ["xdotool", "search", "--onlyvisible", "--name", title]
    return subprocess.run(search, capture_output=True, text=True).stdout.split()


def focus(title="^Bandit Arcade$"):
    """There is no window manager to do it."""
    window = wait(f"a window called {title}", lambda: find(title))[-1]
    time.sleep(1)
    xdotool("windowfocus", "--sync", window)
    time.sleep(1)


class Student:
    def __init__(self, computer, pictures):
        self.computer, self.pictures, self.work = computer, pictures, computer.work

    def photograph(self, name):
        time.sleep(2)
        ImageGrab.grab().crop((0, 0, 1450, 900)).save(self.pictures / f"{name}.png")

    def answer(self, title, file):
        """Type a file's name in a dialog."""
        focus(title)
        press("End", "shift+Home")
        xdotool("type", "--delay", 40, file)
        press("Return")
        wait(f"{title} closes", lambda: not find(title))
        focus()

    def compiled(self):
        return list(self.computer.home.rglob("*.kernel"))

    def quit(self):
        press("ctrl+q")
        wait("every process ends", lambda: not self.computer.bundle_is_running())

    def play(self):
        self.computer.open_window()
        focus()
        press("1", "2", "3")
        saved(self.computer.home, "play", lambda game: pulls(game) == [1, 2, 3])
        press("ctrl+shift+s")
        self.answer("^Save", self.computer.path(self.computer.home / "game.bandit"))
        wait("the game is saved", (self.computer.home / "game.bandit").exists)
        shutil.move(self.computer.home / "game.bandit", self.work / "my game é.bandit")
        press("alt+f")
        self.photograph("file-menu")
        press("d")  # Open games by double-click
        self.photograph("play")

    def use_the_lab(self):
        focus()
        press("ctrl+4")
        wait("the Lab finishes", lambda: find("^Export") or press("ctrl+e") or time.sleep(1))
        figure = self.computer.home / "figure.png"
        self.answer("^Export", self.computer.path(figure))
        wait("the figure is exported", figure.exists)
        assert len(Image.open(figure).getcolors(2**24)) > 100
        self.photograph("lab")
        assert not self.compiled(), self.compiled()
        ok("the Lab runs and exports, and has compiled nothing")

    def load_policies(self):
        self.computer.run("new-policy", "mine.py")
        (self.work / "quantile.py").write_text(WITH_SCIPY)
        press("ctrl+1")
        for name in ("mine", "quantile"):
            file = shutil.copy(self.work / f"{name}.py", self.computer.home)
            press("ctrl+shift+l")
            self.answer("^Open$", self.computer.path(file))

            def has_played(game, name=name):
                return name in game.players[-1].label and game.players[-1].rounds == game.rounds

            saved(self.computer.home, f"{name}.py plays", has_played)
        self.photograph("own-policies")

    def look_around(self):
        press("a", "Down", "Return")  # UCB1, whose formula Learn sets
        focus()
        for name, key in {"learn": "l", "duel": "ctrl+2", "manual": "shift+F1"}.items():
            press(key)
            time.sleep(3)
            self.photograph(name)
        focus("^Manual$")
        press("Escape")
        focus()
        self.quit()
        ok("quit")

    def open_from_the_file_manager(self):
        game = self.work / "my game é.bandit"
        self.computer.double_click(game)
        focus()
        self.photograph("opened")
        press("4", "ctrl+s")
        wait("the game opens", lambda: pulls(load_game(game)) == [1, 2, 3, 4])
        self.quit()
        ok("a double-click opens a saved game")

    def use_the_terminal(self):
        run, experiment = self.computer.run, ("run", "miller-comparison", "--runs", "20")
        players = json.loads(run(*experiment, "--json")[0])["players"]
        expected = run_experiment("miller-comparison", runs=20)
        for player in players:
            assert abs(player["regret"]["mean"] - expected[player["label"]].regret.mean) < 1e-9
        formats = [f"--format={each}" for each in ("png", "svg", "pdf")]
        table, errors = run(*experiment, "--policy", "mine.py", "--out", "results", *formats)
        assert "mine" in table and "ε-greedy" in table and "interpreted" not in errors, errors
        assert all(any(self.work.glob(f"results/*.{each}")) for each in ("png", "svg", "pdf"))
        ok("run gives the checkout's figures, and compiles mine.py")
        table, errors = run(*experiment, "--rounds", "30", "--policy", "quantile.py")
        assert "quantile" in table and "interpreted" in errors, errors
        ok("run with SciPy")
        (self.work / "menu.csv").write_text("crème brûlée,pâté\n1,0\n1,2\n", "cp1252")
        (self.work / "menu.toml").write_text(FROM_A_TABLE)
        run("run", "menu.toml", "--out", "menu")
        assert "crème brûlée" in (self.work / "menu" / "machines.csv").read_text("utf-8")
        ok("run on a table")
        assert "0.9200" in run("explain", "miller-comparison", "--history", "1:5 3:0")[0]
        assert "agrees" in run("check", "mine.py", "--against", "epsilon-greedy")[0]
        assert "You" in run("score", "my game é.bandit")[0]
        run("sheet", "miller-comparison", "--out", "sheets")
        pages = [PdfReader(file).pages[0] for file in self.work.glob("sheets/*.pdf")]
        assert pages and all("machine" in page.extract_text() for page in pages)
        ok("explain, check, score and sheet")

    def mark(self):
        (folder := self.work / "class").mkdir()
        shutil.copy(self.work / "mine.py", folder / "a.py")
        (folder / "b.py").write_text(SETTLED)
        (folder / "c.py").write_text("import pandas\ndef choose(): return pandas.pick()\n")
        words = ("mark", "class", "--against", "epsilon-greedy", "--runs", "4", "--json")
        words += ("--seconds", "3600")  # Wine overstates another process's time.
        a, b, c = json.loads(self.computer.run(*words)[0])["submissions"]
        assert a["result"] == "pass" and b["regret"], (a, b)
        assert "this download cannot add it" in c["detail"], c
        ok("mark")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--wine", type=Path, metavar="FOLDER", help="that tools/wine.sh set up")
    args = parser.parse_args()
    pictures = Path("build") / f"bundle-pictures-{'wine' if args.wine else 'linux'}"
    shutil.rmtree(pictures, ignore_errors=True)
    pictures.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        place = Path(folder), args.archive
        with closing(Wine(*place, args.wine) if args.wine else Linux(*place)) as computer:
            student = Student(computer, pictures)
            try:
                student.play()
                student.use_the_lab()
                student.load_policies()
                student.look_around()
                student.open_from_the_file_manager()
                student.use_the_terminal()
                student.mark()
            finally:
                student.photograph("last")
                print(errors := computer.log.read_text(errors="replace"), end="")
            assert "Traceback" not in errors
    print(f"Now look at the pictures in {pictures}.")


if __name__ == "__main__":
    main()
