"""Kill the real program in the middle of its saves, and check what it leaves on the disk."""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QSettings

from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_preset, load_setup, parse_setup
from bandit_core.duel import match
from bandit_core.duel.ladder import find_challenge
from bandit_core.duel.records import Records
from bandit_core.game.game import Game
from bandit_core.game.hiding import set_hidden
from bandit_core.game.saved import audit, load_game, save_game

MOST_BEHIND = 2.0  # seconds
PATIENCE = 120
FIXTURES = Path(__file__).parents[1] / "fixtures"
# Each program does `act` thirty times a second, and `tell`s what should now be on its way to disk.
WINDOW = """
import os, sys, time, traceback
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from bandit_gui.app.launch import open_window

def tell(mark):
    print(mark, time.time(), flush=True)
%s
def start(context):
    sys.excepthook = lambda *error: (traceback.print_exception(*error), os._exit(1))
    timer = QTimer(context.window, interval=33)
    timer.timeout.connect(lambda: act(context.window, context.window.current))
    timer.start()

open_window(sys.argv[1], screen="lab" if sys.argv[1].endswith(".toml") else "play", start=start)
"""
PULLING = """
def act(window, screen):
    before = (game := screen.current_game()).rounds
    QTest.keyClick(window, Qt.Key.Key_2)
    if game.rounds > before:
        tell(game.rounds)
"""
CALLING = """
from bandit_core.duel import match

def act(window, screen):
    model, game = screen.model, screen.game
    if not match.is_over(game):
        model.set_naming(game.rounds >= 3)
        QTest.keyClick(window, Qt.Key.Key_2)
        if match.is_over(game):
            tell(match.match_id(game))
    elif model.page.name == "DEBRIEF":
        tell("record:" + match.match_id(game))
        screen.open_game(match.rematch(game))
"""
EDITING = """
def act(window, screen):
    screen.document.edit(seed=(seed := screen.document.setup.seed + 1))
    tell(seed)
    if seed % 5 == 0:
        screen.save()
"""
MARKING = """
import contextlib, io, sys, time
from bandit_core.cli.program import run

folder = sys.argv[1]
while True:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        out = ["--csv", f"{folder}/out/code.csv", "--feedback", f"{folder}/out"]
        assert not run(["mark", f"{folder}/code", "--runs", "1", *out], None)
        assert not run(["score", f"{folder}/games", "--csv", f"{folder}/out/games.csv"], None)
    print("marked", time.time(), flush=True)
"""
MACHINES = {
    "contexts": {"kind": "bernoulli", "contexts": ["A", "B"], "p": [[0.2, 0.7], [0.6, 0.1]]},
    "linear": {"kind": "linear", "count": 3, "features": 4},
    "mixed": {"kind": "mixed", "each": [{"kind": k, "mean": 2} for k in ("gaussian", "poisson")]},
}


def new_game(kind, folder=None):
    setup = load_preset("miller-comparison").changed(rounds=5000)
    if kind == "labelled":
        heading, rows = (FIXTURES / "labelled.csv").read_text().split("\n", 1)
        (folder / "plans.csv").write_text(f"{heading}\n{rows * 100}")
        machines = {"kind": "data", "file": str(folder / "plans.csv"), "label": "Plan"}
        setup = Setup.build(machines=machines, players=[{"policy": "linucb"}])
    elif kind in MACHINES:
        players = [{"policy": "explore-then-commit"}, {"policy": "thompson"}]
        setup = Setup.build(machines=MACHINES[kind], players=players, delay=3, batch=4)
    game = match.start_duel(setup) if "duel" in kind else Game(setup)
    if kind in MACHINES:
        set_hidden(game, True)
    if kind == "long play":
        game.advance(100_000)
    for t in range(2000 if kind == "long duel" else 0):
        match.pull(game, t % 5)
    return game


@contextmanager
def killed(program, source, home):
    """Kills it after the block. The list then has each thing it told, and how long before."""
    names = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
    env = os.environ | dict.fromkeys(names, str(home)) | {"QT_QPA_PLATFORM": "offscreen"}
    command, told = [sys.executable, "-c", program, source], []
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            lines = [process.stdout.readline()]
            assert lines[0], "the program ended before it did anything"
            yield told
            assert process.poll() is None, "the program ended by itself"
        finally:
            process.kill()
        now = time.time()
        lines += process.stdout.readlines()
    told += [(mark, now - float(when)) for mark, when in map(str.split, lines)]


def new_files(folder, pattern):
    earlier = set(folder.glob(pattern))
    return lambda: set(folder.glob(pattern)) - earlier


def wait_for(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.0005)


def kill_in_autosave(act, source, home, seconds):
    """What it told, the games that it left, whether a save was cut short, and the stray files."""
    folder = home / "bandit-arcade"
    games, partial = new_files(folder, "*.bandit"), new_files(folder, ".*.partial")
    litter = [path for path in folder.glob("*") if path.suffix not in (".bandit", ".ini", ".jsonl")]
    with killed(WINDOW % act, source, home) as told:
        wait_for(games, PATIENCE)
        time.sleep(seconds)
        wait_for(partial, 3)
    opened = [load_game(path, catch_up=False) for path in games()]
    assert not any(audit(game, choices=False) or match.call_problem(game) for game in opened)
    return told, opened, bool(partial()), sum(path.exists() for path in litter)


# Each of these returns how far behind the disk is, whether a save was cut short, and how many
# stray files of earlier kills are still among the autosaved games.


def kill_once(source, home, seconds):
    told, [game], *rest = kill_in_autosave(PULLING, source, home, seconds)
    return max((age for t, age in told if int(t) > game.rounds), default=0), *rest


def kill_calls(source, home, seconds):
    """A duel's record must be on the disk by the time that its debrief is shown."""
    told, games, *rest = kill_in_autosave(CALLING, source, home, 4 * seconds)
    records = Records(home / "bandit-arcade" / "records.jsonl").entries()
    kept = {f"record:{entry.match}" for entry in records}
    assert all(mark in kept for mark, _ in told if mark.startswith("record:"))
    kept |= {match.match_id(game) for game in games if match.is_over(game)}
    return max((age for mark, age in told if mark not in kept), default=0), *rest


def kill_lab(source, home, seconds):
    """The set-up's own file, and the copy that the Lab keeps between sittings."""
    partial = new_files(source.parent, ".*.partial")
    with killed(WINDOW % EDITING, source, home) as told:
        time.sleep(2 + seconds)
        wait_for(partial, 3)
    assert source.read_text().startswith("# Mine")
    settings = QSettings(str(home / "bandit-arcade" / "settings.ini"), QSettings.Format.IniFormat)
    seed = min(load_setup(source).seed, parse_setup(settings.value("lab/setup")).seed)
    return max((age for mark, age in told if int(mark) > seed), default=0), bool(partial()), 0


def kill_marks(source, home, seconds):
    """Marks are written over earlier ones, which must stay whole until the new ones are."""
    name = random.Random(seconds).choice(["code.csv", "games.csv", "*.txt"])
    partial = new_files(out := source / "out", f".{name}.*.partial")
    with killed(MARKING, source, home):
        wait_for(partial, PATIENCE)
    for table, student in (("code.csv", "ada"), ("games.csv", "duel")):
        rows = list(csv.reader((out / table).read_text("utf-8-sig").splitlines()))
        assert student in str(rows) and len(set(map(len, rows))) == 1
    [feedback] = out.glob("*.txt")
    assert "Time a pull" in feedback.read_text("utf-8")
    return 0, bool(partial()), 0


def prepare(kind, home):
    """The function that kills this kind, and what the program is given."""
    if kind == "lab":
        (source := home / "mine.toml").write_text(
            f"# Mine\n{(FIXTURES / 'varied.toml').read_text()}"
        )
        return kill_lab, source
    if kind == "marks":
        for folder in ("code", "games", "out"):
            (home / folder).mkdir()
        (home / "code" / "ada.py").write_bytes((FIXTURES / "mine.py").read_bytes())
        (home / "games" / "duel.bandit").write_bytes((FIXTURES / "duel-call.bandit").read_bytes())
        return kill_marks, home
    if kind == "calls":
        game = match.start_duel(find_challenge("call-it").deal(), challenge="call-it")
    else:
        game = new_game(kind, home)
    save_game(game, source := home / "start.bandit")
    return kill_calls if kind == "calls" else kill_once, source


def trial(kind, kills):
    dice = random.Random(kind)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        kill, source = prepare(kind, Path(home))
        results = [kill(source, Path(home), dice.uniform(0, 2)) for _ in range(kills)]
    behind, cut, stray = zip(*results, strict=True)
    print(
        f"{kind:11} {kills} kills, {sum(cut)} in mid-write; every file opens, at most "
        f"{max(behind):.2f} s behind; at most {max(stray)} stray files",
        flush=True,
    )
    return max(behind) <= MOST_BEHIND and not any(stray)


def main():
    kinds = ["short play", "short duel", "long play", "long duel", *MACHINES, "labelled"]
    kinds += ["calls", "lab", "marks"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=kinds, help=", ".join(kinds))
    parser.add_argument("--kills", type=int, default=10, help="of each kind")
    args = parser.parse_args()
    with ThreadPoolExecutor(2) as pool:
        return not all(list(pool.map(trial, args.kinds, [args.kills] * len(args.kinds))))


if __name__ == "__main__":
    sys.exit(main())
