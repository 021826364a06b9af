"""A seeded random walk over the whole window.

Exits 1 after any exception, warning or hang, or if memory keeps growing. It needs no display,
keeps every file in a temporary folder, and opens no other program. After a fault that folder stays,
with every action in trail.txt, and for each fault a picture, the set-up and the user's files.
"""

import argparse
import faulthandler
import gc
import os
import shutil
import sys
import tempfile
import threading
import traceback
import warnings
from collections import Counter, deque
from functools import partial, wraps
from inspect import isfunction
from itertools import pairwise
from pathlib import Path
from time import monotonic, sleep, thread_time

import psutil
from materials import copy_folder, lay_out

HANG_SECONDS = 60
BLOCKING_MS = 100
# Memory may rise by this much from the third quarter of a walk to the fourth. A walk of fewer
# actions is still building pages and loading fonts, and is not judged.
GROWTH_MB, GROWTH_ACTIONS = 25, 20_000
# The offscreen platform says the first of any dialog, and QTest the second of a click that misses.
HARMLESS = ("This plugin does not support", "Mouse event at")
OVERRIDES = ("Event", "event", "eventFilter", "Hint", "heightForWidth")


class Log:
    """What the walk did, and what went wrong."""

    def __init__(self, home):
        self.home, self.window = home, None
        self.actions = 0
        self.trail = deque(maxlen=20)
        self.megabytes = []  # every hundred actions
        self.faults, self.places, self.blocks = Counter(), Counter(), {}
        self.unkept = None  # the folder for a fault's evidence, until that is written
        self.began = monotonic()
        self.early = Counter()  # the census after a quarter of the walk

    def note(self, place, words):
        self.actions += 1
        self.places[place] += 1
        self.trail.append(f"{place}: {words}")
        with (self.home / "trail.txt").open("a", encoding="utf-8") as file:
            print(self.actions, self.trail[-1], file=file)

    def fault(self, text):
        if text not in self.faults:
            trail = "\n  ".join(self.trail)
            print(f"\nFAULT at action {self.actions:,}, after\n  {trail}\n{text}", flush=True)
            self.unkept = self.home / f"fault-{self.actions}"
        self.faults[text] += 1

    def keep_evidence(self, top):
        """Between actions, as a fault may come in the middle of a paint."""
        from reach import setup_on_show

        from bandit_core.config.toml import save_setup
        from bandit_gui import theme

        folder, self.unkept, window = self.unkept, None, self.window
        window.context.autosaver.flush(quietly=True)
        window.context.settings.sync()
        for name in ("data", "config"):
            (self.home / name).mkdir(exist_ok=True)
            copy_folder(self.home / name, folder / name, dirs_exist_ok=True)
        top.grab().save(str(folder / "window.png"))
        if setup := setup_on_show(window):
            save_setup(setup, folder / "set-up.toml")
        size = f"{window.width()} x {window.height()}"
        print(f"At {size}, {theme.name()}, scale {theme.scale()}. See {folder}", flush=True)

    def exception(self, error):
        self.fault("".join(traceback.format_exception(error)))

    def took(self, seconds):
        if self.trail and seconds * 1000 > BLOCKING_MS:
            self.blocks.setdefault(self.trail[-1], []).append(round(seconds * 1000))

    def memory(self):
        """In MB, less the Lab's cache of results, which has a limit of its own and fills slowly."""
        cached = self.window.context.worker.cache._outcomes.values()
        return (psutil.Process().memory_info().rss - sum(each.nbytes for each in cached)) / 1e6

    def check_growth(self):
        floors = quarterly_floors(self.megabytes)
        print("\nLeast memory in each quarter:", ", ".join(f"{mb:.0f} MB" for mb in floors))
        if self.actions >= GROWTH_ACTIONS and keeps_growing(floors):
            self.fault(f"Memory grew by over {GROWTH_MB} MB from the third quarter to the fourth.")

    def sample(self, widgets):
        megabytes = psutil.Process().memory_info().rss / 1e6
        print(
            f"{self.actions:>8,} actions {monotonic() - self.began:6.0f} s "
            f"{thread_time():6.0f} s of CPU {megabytes:6.0f} MB "
            f"({self.memory():.0f} without the cache) {widgets:6,} widgets "
            f"{sys.getallocatedblocks():>10,} Python blocks",
            flush=True,
        )

    def report(self):
        print("\nActions by place:", ", ".join(f"{p} {n:,}" for p, n in self.places.most_common()))
        count = sum(map(len, self.blocks.values()))
        print(f"\n{count} actions took the window's thread over {BLOCKING_MS} ms of CPU:")
        for action, times in sorted(self.blocks.items(), key=lambda item: -max(item[1]))[:40]:
            print(f"{max(times):7} ms {len(times):4}x  {action}")
        print(f"\n{self.faults.total()} faults, of {len(self.faults)} kinds", flush=True)


def quarterly_floors(samples):
    """The least of each quarter, since a large experiment takes memory only while it is open."""
    ends = [len(samples) * quarter // 4 for quarter in range(5)]
    return [min(samples[start:end]) for start, end in pairwise(ends) if end > start]


def keeps_growing(floors):
    return floors[3] - floors[2] > GROWTH_MB


def census(window):
    """Live objects by type, Python's and Qt's."""
    from PySide6.QtCore import QObject

    gc.collect()
    names = [f"Qt {child.metaObject().className()}" for child in window.findChildren(QObject)]
    return Counter(names) + Counter(type(thing).__name__ for thing in gc.get_objects())


def confine(home):
    """Returns the folder that file dialogs use. The kernel cache alone stays the user's."""
    os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parents[2] / ".numba_cache"))
    os.environ.update(QT_QPA_PLATFORM="offscreen", HOME=str(home), USERPROFILE=str(home))
    os.environ.update(XDG_DATA_HOME=str(home / "data"), XDG_CONFIG_HOME=str(home / "config"))
    os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = str(home / "data")
    from PySide6.QtCore import QCoreApplication, Qt
    from PySide6.QtGui import QDesktopServices

    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QDesktopServices.openUrl = staticmethod(lambda _url: True)
    return lay_out(home / "files")


def listen(log, context):
    from PySide6.QtCore import qInstallMessageHandler

    from bandit_core.errors import InputError

    def uncaught(_kind, error, _trace):
        context.error(error) if isinstance(error, InputError) else log.exception(error)

    def qt_said(_kind, _context, text):
        if not text.startswith(HARMLESS):
            log.fault(f"Qt: {text}")

    sys.excepthook = uncaught
    sys.unraisablehook = threading.excepthook = lambda info: log.exception(info.exc_value)
    warnings.showwarning = lambda text, _kind, file, line, *_: log.fault(f"{file}:{line}: {text}")
    qInstallMessageHandler(qt_said)


def watch_overrides(log, kind):
    """Report what a widget's handlers raise, as they raise it.

    Within a QTest call PySide holds such an error back, and may crash while it rewords it.
    """
    from bandit_core.errors import InputError

    def watched(method):
        @wraps(method)
        def call(*arguments):
            try:
                return method(*arguments)
            except Exception as error:
                if not isinstance(error, InputError):
                    log.exception(error)
                raise

        return call

    for name, method in list(vars(kind).items()):
        if isfunction(method) and name.endswith(OVERRIDES):
            setattr(kind, name, watched(method))


def walk(log, options, folder):
    from PySide6.QtCore import QThread, QTimer
    from reach import Reach
    from walker import Walker

    from bandit_gui.app.application import running_application

    with running_application("play") as (app, window):
        listen(log, window.context)
        walker, clock, acting = Walker(window, options.seed, folder), thread_time(), []
        log.window, reach = window, Reach(window, partial(watch_overrides, log))

        def step():
            nonlocal clock
            # A click runs the event loop once. Only a menu that waits in its own needs more steps.
            if acting and QThread.currentThread().loopLevel() <= acting[-1]:
                return
            log.took(thread_time() - clock)
            if log.actions >= options.actions or monotonic() - log.began > 60 * options.minutes:
                app.exit()
                return
            if log.unkept:
                log.keep_evidence(walker.top())
            if walker.is_waiting():
                sleep(0.005)
                clock = thread_time()
                return
            if log.actions % 10 == 0:
                faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            try:
                reach.look()
            except Exception as error:  # which would otherwise end this step, and every later one
                log.exception(error)
            if log.actions % 100 == 0:
                log.megabytes.append(log.memory())
            if log.actions % max(options.actions // 40, 100) == 0:
                log.sample(len(app.allWidgets()))
            if log.actions == options.actions // 4:
                log.early = census(window)
            acting.append(QThread.currentThread().loopLevel())
            QTimer.singleShot(0, perform)  # This timer could not fire within its own slot.
            clock = thread_time()

        def perform():
            nonlocal clock
            try:
                log.took(thread_time() - clock)
                top = walker.top()
                place = window.current_name if top is window else type(top).__name__
                words, act = walker.plan()
                log.note(place, words)
                clock = thread_time()
                act()
            finally:
                acting.pop()

        timer = QTimer(window, interval=0)
        timer.timeout.connect(step)
        timer.start()
        app.exec()
        timer.stop()
        log.sample(len(app.allWidgets()))
        grown = (census(window) - log.early).most_common(16)
        print("\nGrown since the first quarter:", ", ".join(f"{k} +{n:,}" for k, n in grown))
        log.check_growth()
        reach.report(walker.used)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=600, help="stop early after this long")
    options, home = parser.parse_args(), Path(tempfile.mkdtemp(prefix="walk-"))
    sys.stdout.reconfigure(errors="backslashreplace")  # A pipe on Windows cannot take "ε".
    print(f"Seed {options.seed}, in {home}", flush=True)
    faulthandler.enable()
    walk(log := Log(home), options, confine(home))
    log.report()
    if not log.faults:
        shutil.rmtree(home)
    return bool(log.faults)


if __name__ == "__main__":
    sys.exit(main())
