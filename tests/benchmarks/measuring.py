"""What the benchmarks share: one line for each figure, stopwatches, and a window of their own."""

import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter, sleep

FRAME, ACTION = 0.016, 0.1  # the seconds for which each may hold the window
HEAVY = ("numba", "scipy", "matplotlib")  # never in the window's process
MAIN = str(Path(__file__).parents[2] / "main.py")


def report(what, figure, target="", met=None):
    verdict = "" if met is None else "met" if met else "MISSED"
    print(f"{what:64}{figure:>12}  {target:14}{verdict}".rstrip(), flush=True)


def duration(seconds):
    return f"{seconds:,.2f} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def report_time(what, seconds, limit=None):
    if limit is None:
        report(what, duration(seconds))
    else:
        report(what, duration(seconds), f"< {duration(limit)}", seconds < limit)


def timed(action, clock=perf_counter):
    began = clock()
    action()
    return clock() - began


def longest_pause(busy):
    """The longest that a key press would have waited while `busy()`, in seconds."""
    from PySide6.QtWidgets import QApplication

    longest = 0.0
    while busy():
        longest = max(longest, timed(QApplication.processEvents))
        sleep(0.0005)
    return longest


@contextmanager
def scratch_home():
    """Keeps the user's games and settings out of it. Without a display, Qt draws offscreen."""
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as home:
        for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            os.environ[name] = home
        yield Path(home)


@contextmanager
def idle_window(seconds=2):
    """The program as a user meets it, a moment after it has opened."""
    from bandit_gui.app.application import running_application

    with running_application("play") as (_, window):
        window.resize(1280, 720)
        ready = perf_counter() + seconds
        longest_pause(lambda: perf_counter() < ready)
        yield window
