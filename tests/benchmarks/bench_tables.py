"""How long tables take to read and to be refused, and whether the import dialog stays live."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import xlsxwriter
from measuring import report, report_time, timed

from bandit_core.config.setup import Setup
from bandit_core.errors import InputError
from bandit_core.lab import run_experiment
from bandit_core.tables import read_table

ROWS = 10**6
LOG = {"machine": "item", "reward": "reward"}
COUNTS = {"machine": "item", "trials": "n", "successes": "wins"}
LARGEST = 199 * 10**6
READ_ALONE = """
import re, time
from bandit_core.tables import read_table
read_table({path!r}, **{keys})
print(time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
RANDOM = np.random.default_rng(1)


def write_log(path, rewards, separator=","):
    items = RANDOM.integers(34, size=len(rewards)).tolist()
    with path.open("w", encoding="utf-8") as file:
        file.write(separator.join(["", "time", "item", "position", "reward", "score\n"]))
        for row, (item, reward) in enumerate(zip(items, rewards, strict=True)):
            cells = [row, f"2024-03-01 10:00:00.{row:06}", f"item {item}", 3, reward, "1\n"]
            file.write(separator.join(map(str, cells)))
    return path


def write_wide(path, rows, machines):
    names = ",".join(f"m{machine}" for machine in range(machines))
    np.savetxt(path, RANDOM.random((rows, machines)) < 0.1, "%d", ",", header=names, comments="")
    return path


def write_workbook(path, clicks):
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["item", "reward"])
        for row, click in enumerate(clicks, 1):
            sheet.write_row(row, 0, [f"item {row % 34}", click])
    return path


def reading(path, **keys):
    return timed(lambda: read_table(path, **keys))


def refusing(path, **keys):
    def attempt():
        with suppress(InputError):
            read_table(path, **keys)
            raise AssertionError(f"{path.name} was not refused")

    return timed(attempt)


def longest_pause(path):
    """The longest that the event loop is kept waiting, from the file's choice to its preview."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from bandit_gui import theme
    from bandit_gui.features.table_import.dialog import TableImportDialog

    app = QApplication.instance() or QApplication([])
    theme.apply()
    gc.disable()  # as in the program
    dialog, loop, ticks = TableImportDialog(), QEventLoop(), []
    dialog.show()
    app.processEvents()

    def tick():
        ticks.append(time.perf_counter())
        if dialog.use.isEnabled() or dialog.page.outcome.problem.text():
            QTimer.singleShot(100, loop.quit)

    timer = QTimer(dialog, interval=5)
    timer.timeout.connect(tick)
    timer.start()
    QTimer.singleShot(20, lambda: dialog.open_file(path))
    loop.exec()
    timer.stop()
    dialog.machines()  # raises unless the table was read
    dialog.close()
    gc.enable()
    return float(np.diff(ticks).max())


def labelled_figures(folder):
    features = RANDOM.normal(size=(5000, 50))
    labels = (features @ RANDOM.normal(size=(50, 3))).argmax(axis=1)
    path, names = folder / "labelled.csv", ",".join([*(f"x{n}" for n in range(50)), "y"])
    np.savetxt(path, np.column_stack([features, labels]), "%.5g", ",", header=names, comments="")
    yield "Labelled, 5,000 rows x 50", reading(path, label="y"), None
    machines = {"kind": "data", "file": str(path), "label": "y"}
    for policy in ("linucb", "linear-thompson"):
        keys = {"machines": machines, "runs": 20, "players": [{"policy": policy}]}
        run_experiment(Setup.build(**keys).changed(rounds=10))  # compiles it, once on a computer
        seconds = timed(lambda keys=keys: run_experiment(Setup.build(**keys)))
        yield f"Read it and play 20 runs of {policy}", seconds, 10


def figures(folder):
    """Each is a name, seconds, and the target in seconds if there is one."""
    yield from labelled_figures(folder)
    clicks = (RANDOM.random(ROWS) < 0.05).astype(int).tolist()
    amounts = RANDOM.gamma(2, 2000, ROWS).tolist()
    euros = [f"{amount:,.2f} €".translate(str.maketrans(",.", ".,")) for amount in amounts]
    log = write_log(folder / "clicks.csv", clicks)
    yield "Log, 10^6 rows of clicks", reading(log, **LOG), 3
    distinct = write_log(folder / "amounts.csv", amounts)
    yield "Log, 10^6 distinct amounts", reading(distinct, **LOG), 3
    dressed = write_log(folder / "euros.csv", euros, ";")
    yield "Log, 10^6 amounts like 1.234,56 €", reading(dressed, **LOG), 3
    book = write_workbook(folder / "clicks.xlsx", clicks)
    yield "Log, 10^6 rows of clicks, xlsx", reading(book, **LOG), 3
    wide = write_wide(folder / "wide.csv", 10_000, 100)
    yield "Wide, 10^4 rows x 100", reading(wide, replay=True), None
    yield "Wide, 10^4 rows x 1,000", reading(write_wide(folder / "w.csv", 10_000, 1000)), None
    yield "Refuse a log of 10^6 machines", refusing(log, machine="time", reward="reward"), 0.5
    yield "Refuse 5,000 columns", refusing(write_wide(folder / "w.csv", 1000, 5000)), 0.5
    yield "Dialog's longest pause, log of 10^6", longest_pause(distinct), 0.1
    yield "Dialog's longest pause, xlsx of 10^6", longest_pause(book), 0.1
    yield "Dialog's longest pause, 100 machines", longest_pause(wide), 0.1


def report_largest(folder):
    """Tables at the limit of size, each read by a process of its own. It needs Linux."""
    shapes = {
        "wide, clicks": ("a,b,c,d,e", "0,0,{click},0,1", {}),
        "wide, amounts": ("a,b,c", "{x:.4f},{y:.4f},{n}", {"decimal": "."}),
        "log, clicks": ("item,reward", "{item},{click}", LOG),
        "log, quoted with decimal commas": ("item;reward", '"Ad {item}";"{n},{item}5"', LOG),
        "counts": ("item,n,wins", "Ad {item},{n},{item}", COUNTS),
        "labelled": ("a,b,c,y", "{x:.15f},{y:.15f},{n},class {click}", {"label": "y"}),
    }
    for name, (heading, row, keys) in shapes.items():
        block = "".join(
            row.format(x=x, y=y, n=int(10**5 * y) + 9, item=int(9 * z), click=int(x < 0.1)) + "\n"
            for x, y, z in RANDOM.random((200_000, 3)).tolist()
        )
        (path := folder / "largest.csv").write_text(f"{heading}\n{block * (LARGEST // len(block))}")
        command = [sys.executable, "-c", READ_ALONE.format(path=str(path), keys=keys)]
        seconds, kilobytes = map(float, subprocess.check_output(command).split())
        size = f"{path.stat().st_size / 1e6:.0f} MB"
        report(
            f"{size}, {name}: processor time, peak", f"{seconds:.1f} s, {kilobytes / 1e6:.1f} GB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        report_largest(Path(folder))
        for figure in figures(Path(folder)):
            report_time(*figure)
