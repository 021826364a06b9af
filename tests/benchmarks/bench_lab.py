"""The Lab through the window, the command line and Python. Takes about two minutes.

It uses the display if there is one, and otherwise draws offscreen.
"""

import os
import subprocess
import sys
from functools import partial
from statistics import median
from time import perf_counter, sleep

import psutil
from measuring import ACTION, HEAVY, MAIN, idle_window, report, report_time, scratch_home
from PySide6.QtWidgets import QApplication


class Bench:
    def __init__(self, window):

        self.window, self.worker, self.longest = window, window.context.worker, 0.0

    def pump(self, action=lambda: None):
        """One turn of the event loop, painting included."""
        began = perf_counter()
        action()
        QApplication.processEvents()
        self.longest = max(self.longest, perf_counter() - began)

    def time(self, action, ready=None):
        """From an action until its result has been painted."""
        began = perf_counter()
        self.pump(action)
        while not (ready() if ready else self.lab.model.up_to_date):
            assert not self.lab.model.problem, self.lab.model.problem
            sleep(0.0005)
            self.pump()
        self.pump()
        return perf_counter() - began

    @property
    def lab(self):
        return self.window.stack.screens["lab"]

    def opening(self):
        cold = self.time(lambda: self.window.show_screen("lab"), lambda: self.lab.plot.lines.series)
        report_time("First curve, nothing compiled", cold, 10)
        self.time(lambda: None)
        report_time("  longest pause of the window", self.longest, ACTION)
        self.worker.restart()
        warm = self.time(lambda: self.lab.sidebar.edit(seed=2))
        report_time("Four curves from a new worker, compiled before", warm)

    def slider(self):
        slider = self.lab.sidebar.players.form.fields["epsilon"].single.widget.slider
        times = [self.time(lambda at=at: slider.setValue(at)) for at in range(20, 50)]
        report_time("Slider to new curve, 2,000 x 1,000: median", median(times), ACTION)
        report_time("  slowest of 30", max(times), ACTION)
        curves = []
        self.lab.model.answered.connect(lambda: curves.append(1))
        began = perf_counter()
        for at in range(50, 100):
            due = perf_counter() + 1 / 60
            self.time(lambda at=at: slider.setValue(at), lambda due=due: perf_counter() > due)
        report("  curves a second while dragging", f"{len(curves) / (perf_counter() - began):.0f}")

    def sweep(self):
        from bandit_core import load_setup

        gaps = {"gap": [n / 40 for n in range(1, 21)]}
        setup = load_setup("miller-comparison").changed(vary=gaps, runs=1000, figures=[])
        self.time(lambda: self.lab.open_setup(setup))
        slider = self.lab.sidebar.players.form.fields["epsilon"].single.widget.slider

        def whole_curve():
            answer = self.lab.model.answer
            return answer.results.setup is self.lab.model.setup and len(answer.results) == 80

        first, last = [], []
        for at in range(20, 30):
            first.append(self.time(lambda at=at: slider.setValue(at), whole_curve))
            last.append(first[-1] + self.time(lambda: None))
        report_time("Slider to a whole curve of 20 gaps, 1,000 x 1,000: median", median(first))
        report_time("  until all its runs are in", median(last))

    def millers_six(self):
        from bandit_core import load_setup, preset_names

        setups = [load_setup(name).changed(seed=3) for name in preset_names() if "miller" in name]
        total = sum(self.time(lambda setup=setup: self.lab.open_setup(setup)) for setup in setups)
        report_time("Miller's six presets, opened, run and drawn", total)

    def cancel(self):
        self.time(
            lambda: self.lab.sidebar.edit(rounds=10**7),
            lambda: self.lab.status.bar.value() > 0 or self.lab.status.doing.text().endswith("%"),
        )
        took = self.time(self.lab.model.stop, lambda: not self.worker.jobs)
        report_time("Cancelling 2,000 x 10^7, until the worker is idle", took, 0.5)

    def crowd(self):
        from bandit_core import load_setup

        sweep = {
            "epsilon": [n / 50 for n in range(50)],
            "step_size": [n / 10 for n in range(1, 11)],
        }
        players = [{"policy": "epsilon-greedy", **sweep}]
        setup = load_setup("miller-epsilon").changed(players=players, runs=500)
        self.longest = 0.0
        took = self.time(lambda: self.lab.open_setup(setup), lambda: self.lab.ranking.table.players)
        took += self.time(lambda: None)
        for _ in range(6):
            due = perf_counter() + 0.4
            self.time(self.lab.step, lambda due=due: perf_counter() > due)
        report_time("500 players, 500 x 1,000", took)
        report_time("  longest pause of the window, through every plot", self.longest, ACTION)
        memory = (
            psutil.Process().memory_info().rss + psutil.Process(self.worker.pid).memory_info().rss
        )
        report("  memory of window and worker", f"{memory / 1e6:,.0f} MB")


def after_playing(seconds):
    """A first start, in which the window compiles ahead."""
    with scratch_home() as home:
        os.environ["NUMBA_CACHE_DIR"] = str(home / "kernels")
        with idle_window(seconds) as window:
            bench = Bench(window)
            show = partial(window.show_screen, "lab")
            took = bench.time(show, lambda: bench.lab.plot.lines.series)
            what = f"First curve of a first start, after {seconds} s in Play"
            report_time(what, took, 1 if seconds >= 30 else None)


def time_process(what, *words):
    began = perf_counter()
    subprocess.run([sys.executable, *words], check=True, capture_output=True)
    report_time(what, perf_counter() - began)


def without_the_window(folder):
    time_process("presets", MAIN, "presets")
    time_process("run miller-comparison --json", MAIN, "run", "miller-comparison", "--json")
    time_process("run miller-comparison", MAIN, "run", "miller-comparison")
    time_process("run miller-comparison --out", MAIN, "run", "miller-comparison", "--out", folder)
    time_process("Python: import bandit_core", "-c", "import bandit_core")
    code = "import bandit_core; bandit_core.run_experiment('miller-comparison')"
    time_process("Python: run_experiment, from starting Python", "-c", code)


def main():
    for seconds in ("3", "30"):
        subprocess.run([sys.executable, __file__, seconds], check=True)
    os.environ["BANDIT_ARCADE_PREPARE"] = "0"
    with scratch_home() as home:
        os.environ["NUMBA_CACHE_DIR"] = str(home / "kernels")
        with idle_window() as window:
            bench = Bench(window)
            for part in ("opening", "slider", "sweep", "millers_six", "cancel", "crowd"):
                getattr(bench, part)()
        heavy = [name for name in HEAVY if name in sys.modules]
        report("Heavy libraries in the window", ", ".join(heavy) or "none", "none", not heavy)
        without_the_window(str(home / "out"))


if __name__ == "__main__":
    after_playing(int(sys.argv[1])) if sys.argv[1:] else main()
