"""The window's speed: opening, frames, autosaving, memory and restyling. Takes three minutes.

It uses the display if there is one, and otherwise draws offscreen.
"""

import os
import subprocess
import sys
from functools import partial
from statistics import median
from time import perf_counter, sleep

import numpy as np
import psutil
from measuring import (
    ACTION,
    FRAME,
    HEAVY,
    idle_window,
    longest_pause,
    report,
    report_time,
    scratch_home,
    timed,
)

LONG_GAME = int(os.environ.get("ROUNDS", 10**6))
PLAYERS = ("epsilon-greedy", "ucb1", "softmax", "optimistic", "epsilon-decreasing", "ucb")

# Both children speak, and leave, as soon as their first frame has been painted.
ANNOUNCE = f"""
import os, sys
def announce_first_frame(window):
    from PySide6.QtCore import QEvent, QObject, QTimer
    def leave():
        print(*[name for name in {HEAVY} if name in sys.modules], flush=True)
        os._exit(0)
    class Watcher(QObject):
        def eventFilter(self, _, event):
            if event.type() == QEvent.Type.Paint:
                QTimer.singleShot(0, leave)
            return False
    window.installEventFilter(Watcher(window))
"""
BARE = """
import pyqtgraph
app = pyqtgraph.mkQApp()
window = pyqtgraph.PlotWidget()
window.plot([1, 3, 2])
announce_first_frame(window.viewport())
window.show()
app.exec()
"""
OURS = """
import bandit_gui.__main__
from bandit_gui.app.launch import open_window
open_window(start=lambda context: announce_first_frame(context.window))
"""


def time_to_first_frame(script):
    began = perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", ANNOUNCE + script], stdout=subprocess.PIPE
    ) as child:
        line = child.stdout.readline()
        seconds = perf_counter() - began
    assert line, "the window did not open"
    return seconds, line.decode().split()


def opening():
    """The first pair is not counted: it writes the bytecode that an installation comes with."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    pairs = [(time_to_first_frame(BARE), time_to_first_frame(OURS)) for _ in range(8)][1:]
    bare, ours = (median(pair[side][0] for pair in pairs) for side in (0, 1))
    heavy = pairs[-1][1][1]
    report_time("A bare pyqtgraph window", bare)
    report_time("The first window", ours)
    report("  against the bare one", f"{ours / bare:.2f}x", "<= 1.5x", ours <= 1.5 * bare)
    report(
        "  of Numba, SciPy and matplotlib, it imports", " ".join(heavy) or "none", "none", not heavy
    )


def frame_times(window, speed, seconds=3.0):
    """The seconds for which each frame held the window, from its tick to its last paint."""
    from PySide6.QtCore import QEventLoop

    driver, times = window.current.model.driver, []
    ticked = False

    def tick():
        nonlocal ticked
        ticked = True

    loop, stop = QEventLoop(), perf_counter() + seconds
    driver.advanced.connect(tick)
    driver.speed = speed
    driver.run()
    while perf_counter() < stop:
        began = perf_counter()
        loop.processEvents()  # The tick,
        loop.processEvents()  # and the paint that it asked for.
        if ticked:
            times.append(perf_counter() - began)
        else:
            sleep(0.0005)
        ticked = False
    driver.pause()
    driver.advanced.disconnect(tick)
    return np.array(times)


def playing(context):
    from bandit_gui.jobs.driver import FLAT_OUT
    from bandit_gui.services.autosave import DELAY_MS

    window = context.window
    play, game = window.current, window.current.game
    for name in PLAYERS:
        play.players.add_by_name(name)
    play.model.remove(game.person)
    game.advance(500)
    play.drift()
    game.advance(410)
    early = frame_times(window, 60)
    report_time("A frame with six players, at round 1,000", median(early), FRAME)
    before = game.rounds
    flat_out = frame_times(window, FLAT_OUT)
    report_time("  flat out", median(flat_out), FRAME)
    report("  rounds a second, flat out", f"{(game.rounds - before) / 3:,.0f}")

    game.advance(LONG_GAME - 1000 - game.rounds)
    play.step()
    context.autosaver.flush()
    late = frame_times(window, 60, seconds=6)
    growth = median(late) / median(early)
    report_time(f"A frame at round {game.rounds:,}", median(late), FRAME)
    report("  against round 1,000", f"{growth:.2f}x", "<= 1.5x", growth <= 1.5)
    report_time("  the slowest, while autosaving twice a second", late.max(), 0.033)
    megabytes = psutil.Process().memory_info().rss / 1e6
    report("  memory", f"{megabytes:.0f} MB", "< 600 MB", megabytes < 600)
    context.autosave(game)
    began = perf_counter()
    context.autosaver.flush()
    lag = perf_counter() - began + DELAY_MS / 1000
    report_time("  the autosave trails by", lag, 2)
    reopening(context, game)


def reopening(context, game):
    from bandit_core.game.saved import save_game
    from bandit_gui.services.folders import data_folder

    play, file = context.window.current, data_folder().parent / "long.bandit"
    save_game(game, file)
    began = perf_counter()
    context.open_files([file])
    pause = longest_pause(lambda: play.game is game)
    report_time("Opening that game: on show after", perf_counter() - began)
    pause = max(pause, longest_pause(lambda: play.game.backlog))
    report_time("  every player has caught up after", perf_counter() - began)
    report_time("  the window's longest pause meanwhile", pause, ACTION)


def restyling(window):
    """With every screen built, and on each of them in turn."""
    look, context = window.look, window.context

    def longest(action):
        until = perf_counter() + 1  # by when the hidden widgets have been restyled too
        first = timed(action) + timed(window.repaint)
        return max(first, longest_pause(lambda: perf_counter() < until))

    screens = ("duel", "learn", "lab", "play")
    for name in screens[:-1]:
        pause = longest(partial(window.show_screen, name))
        report_time(f"First sight of {name.title()}", pause, ACTION)
    for what, change, values in (
        ("theme", look.set_light, (True, False)),
        ("zoom", look.set_zoom, (1.25, 1.0)),
        ("presentation mode", context.set_presenting, (True, False)),
    ):
        pauses = []
        for name in screens:
            window.show_screen(name)
            pauses += [longest(partial(change, value)) for value in values]
        report_time(f"A change of {what}, at worst", max(pauses), ACTION)


def main():
    with scratch_home():
        opening()
        with idle_window() as window:
            playing(window.context)
            restyling(window)


if __name__ == "__main__":
    main()
