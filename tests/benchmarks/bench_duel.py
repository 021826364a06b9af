"""Duel's timings."""

import subprocess
import sys
from time import perf_counter

import numpy as np
from measuring import ACTION, FRAME, MAIN, idle_window, report_time, scratch_home, timed
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_setup
from bandit_core.duel import match
from bandit_core.duel.ladder import find_challenge
from bandit_core.duel.marking import mark_games
from bandit_core.game.saved import save_game

RANDOM = np.random.default_rng(5)
CLASS_SETUP = load_setup("miller-comparison").changed(rounds=200)


def write_class(folder, setup, students):
    folder.mkdir()
    for student in range(students):
        game = match.start_duel(setup, name=f"Student {student}")
        for machine in RANDOM.integers(game.spec.size, size=game.limit).tolist():
            match.pull(game, machine)
        save_game(game, folder / f"{student}.bandit")
    return folder


def time_scoring(home):
    folder = write_class(home / "class", CLASS_SETUP, 300)
    report_time("Score 300 games of 200 rounds: Python", timed(lambda: mark_games([folder])), 3)
    command = [sys.executable, MAIN, "score", folder]
    command += ["--csv", home / "marks.csv"]
    seconds = timed(lambda: subprocess.run(command, check=True, capture_output=True))
    report_time("Score 300 games of 200 rounds: command, with CSV", seconds, 3)
    return folder


class Watch:
    """Runs the window's events, and keeps the longest time that any held it up."""

    def __init__(self):
        self.longest = 0.0

    def do(self, action=lambda: None):
        self.longest = max(self.longest, timed(action), timed(QApplication.processEvents))

    def wait(self, ready):
        start, loop = perf_counter(), QEventLoop()
        while not ready():
            assert perf_counter() - start < 120, "it never finished"
            QTimer.singleShot(2, loop.quit)
            self.do(loop.exec)
        return perf_counter() - start

    def report(self, name):
        report_time(f"{name}: longest pause", self.longest, ACTION)
        self.longest = 0.0


def time_duel(watch, screen, name, setup):

    watch.do(lambda: screen.open_setup(setup))
    worker = screen.context.worker
    watch.wait(lambda: worker.jobs)
    watch.wait(lambda: not worker.jobs)  # A person would be playing meanwhile.
    watch.report(f"{name}, starting")
    pulls = RANDOM.integers(setup.machines.size, size=setup.rounds).tolist()
    times = [timed(lambda m=m: watch.do(lambda: screen.pull(m))) for m in pulls]
    report_time(f"{name}: a pull, drawn (median)", np.median(times), FRAME)
    seconds = watch.wait(lambda: screen.page is screen.debrief and screen.debrief.complete)
    report_time(f"{name}: last pull to whole debrief", seconds + times[-1], 1)
    for _ in range(3):
        watch.do(screen.debrief.show_next_tab)
    watch.report(f"{name}, match and debrief")


def time_window(window, home, folder):
    watch = Watch()
    watch.do(lambda: window.show_screen("duel"))
    watch.report("Opening the lobby")
    screen = window.current
    crowd = [{"policy": "epsilon-greedy", "epsilon": [n / 20 for n in range(11)]}]
    hundred = {"kind": "gaussian", "count": 100, "mean": {"normal": [0, 1]}}
    for name, setup in {
        "Surprise": find_challenge("surprise").deal(1),
        "The index": find_challenge("the-index").deal(1),
        "Perfect play": find_challenge("perfect-play").deal(1),
        "1,000 rounds, 4 opponents": load_setup("miller-comparison-drift"),
        "100 machines, 11 opponents": Setup.build(machines=hundred, rounds=200, players=crowd),
    }.items():
        time_duel(watch, screen, name, setup)
    watch.do(lambda: screen.debrief.save_picture(home / "debrief.png"))
    watch.wait((home / "debrief.png").exists)
    watch.report("Saving the picture")
    watch.do(lambda: window.context.open_files([folder]))
    report_time(
        "Score 300 games of 200 rounds: window", watch.wait(lambda: screen.results.marks), 3
    )
    watch.do()
    watch.report("Scoring")


def timings():
    with scratch_home() as home:
        folder = time_scoring(home)
        with idle_window() as window:
            time_window(window, home, folder)


if __name__ == "__main__":
    timings()
