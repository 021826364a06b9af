"""Feed the parsers mutations of valid input, under a cap on processor time and memory.

Each input must give an InputError, or a result that can be used. It is made from the seed, its
target and its number alone, so `fuzz.py game --first 812 --inputs 1` repeats one.
"""

import argparse
import base64
import copy
import csv
import io
import json
import random
import re
import signal
import sys
import tempfile
import time
import tomllib
import traceback
import warnings
import zlib
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import psutil
import tomlkit
import xlsxwriter

import bandit_resources
from bandit_core import InputError, load_setup, save_setup
from bandit_core.config.setup import Setup
from bandit_core.duel import codes, match
from bandit_core.duel.debrief import debrief
from bandit_core.duel.marking import mark_games
from bandit_core.duel.sharing import check_fits
from bandit_core.explain.formulas import worked
from bandit_core.explain.history import review, summary
from bandit_core.explain.history_text import parse_history
from bandit_core.explain.history_visitors import split_visitors
from bandit_core.explain.narration import narrate
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.game.game import Game
from bandit_core.game.known import known_totals, outlook
from bandit_core.game.saved import audit, load_game, save_game
from bandit_core.lab import run_experiment
from bandit_core.lessons.catalogue import read_lesson
from bandit_core.lessons.marking import is_done
from bandit_core.lessons.placeholders import fill_in
from bandit_core.lessons.scene import scene_at
from bandit_core.lessons.screen_state import ScreenState
from bandit_core.numerics.formatting import editable
from bandit_core.policies.registry import BUILT_IN
from bandit_core.report.plots import make_plot
from bandit_core.tables.guess import guess
from bandit_core.tables.table import open_tables
from bandit_gui.widgets.numbers.bounds import Bounds, parse_list

SECONDS, BYTES = 5, 10**9  # for one input, and its use
TESTS, RESOURCES = Path(__file__).parents[1], Path(bandit_resources.__file__).parent
FIXTURES, FILLED = TESTS / "fixtures", 12  # rounds that a result is used for
NUMBERS = [0, 1, 2, 3, -1, 29, 100, 1000, 10**6, 10**7, 2**63 - 1, 10**400, 0.0, 0.5, 1.0, -0.5]
NUMBERS += [1 - 1e-16, 1e-12, 1e-200, 5e-324, 1e12, -1e12, 1e308, float("nan"), float("inf")]
WORDS = ["", " ", "\0", "\ud800", "İß", "²", "٣", "{0}", "{q 1}", "{regret 2}", "$\\", "x" * 999]
ODD = [*NUMBERS, *WORDS, None, True, [], [1], [[]], {}, {"kind": 1}]
SCRAPS = [*WORDS, *"0159,.;:|\t\n\r\"'()[]{}%/^-−=e$€_#", "1,234", "1.234", "1e999", "1e-999"]
SCRAPS += ["9" * 30, "1e12", "5e-324", "nan", "yes", "Total", "Mean", "N/A", "->", "a1=", "r1="]


# Mutations. `dice` is a random.Random.


def places(value, name=""):
    """Each container and key in it, with the key that the container is under."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(min(len(value), 4)):
            yield value, key, name
            yield from places(value[key], key if isinstance(key, str) else name)


@cache
def documents(kind):
    if kind == "game":
        return [json.loads(members["game.json"]) for members in games()]
    patterns = ["lessons/*.toml"] if kind == "lesson" else ["presets/*.toml", "cases/*.toml"]
    paths = [p for root in (RESOURCES, TESTS) for each in patterns for p in sorted(root.glob(each))]
    found = [tomllib.loads(path.read_text("utf-8")) for path in paths]
    return found if kind == "lesson" else found + [each["setup"] for each in documents("game")]


@cache
def donors():
    """Every key and value that valid documents have, by the key that they are under."""
    found = defaultdict(list)
    for document in [*documents("setup"), *documents("game"), *documents("lesson")]:
        for parent, key, name in places(document):
            found[name].append((key, parent[key]))
    return found


def mutated(dice, document):
    document = copy.deepcopy(document)
    for _ in range(dice.choice([1, 1, 2, 3])):
        if not (found := list(places(document))):
            break
        parent, key, name = dice.choice(found)
        value, way = parent[key], dice.random()
        alike = [(k, v) for k, v in donors()[name] if type(k) is type(key)]
        if way < 0.35 and alike:
            other, value = dice.choice(alike)
            parent[other if isinstance(key, str) else key] = copy.deepcopy(value)
        elif way < 0.45:
            del parent[key]
        elif way < 0.55:
            parent[key] = copy.deepcopy(dice.choice(ODD))
        elif isinstance(value, list):
            parent[key] = dice.choice([value[:1], value[::-1], value * 2, value[:1] * 100])
        elif isinstance(value, str):
            parent[key] = dice.choice([garbled(dice, value), dice.choice(BUILT_IN).name])
        else:
            parent[key] = dice.choice([n for n in NUMBERS if type(n) is type(value)] or NUMBERS)
    return document


def garbled(dice, text):
    for _ in range(dice.choice([1, 1, 2, 4])):
        start = dice.randint(0, len(text))
        stop = start + dice.choice([0, 0, 1, 3, 9])
        scrap = dice.choice([dice.choice(SCRAPS)] * 3 + ["", text[start:stop]])
        times = dice.choice([1] * 30 + [3, 50_000 // (len(scrap) + 1)])
        text = text[:start] + scrap * times + text[stop:]
    return text


def written(path, text):
    path.write_bytes(text.encode(errors="surrogatepass"))
    return path


def toml_file(dice, kind, folder):
    for table in FIXTURES.glob("*.csv"):
        (folder / table.name).write_bytes(table.read_bytes())
    try:
        text = tomlkit.dumps(mutated(dice, dice.choice(documents(kind))))
    except TypeError:  # TOML has no None
        text = garbled(dice, tomlkit.dumps(dice.choice(documents(kind))))
    return written(folder / "input.toml", text)


@cache
def games():
    def members(path):
        with ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    return list(map(members, sorted(FIXTURES.glob("*.bandit"))))


# Uses. Only `refusable` steps may raise an InputError.


class Refused(Exception):
    pass


@contextmanager
def refusable(name=""):
    try:
        yield
    except InputError as error:
        assert str(error).strip() and name in str(error), error
        raise Refused from None


def explain(trace):
    assert not np.isnan(trace.decision.scores).any()
    for phase in Phase if trace.update or trace.arrivals else [Phase.SCORE, Phase.SELECT]:
        assert narrate(trace, phase) and worked(trace, phase) is not None


def use_game(game, folder):
    if game.rounds < 1000:
        game.advance(FILLED)
        for act in (lambda: game.pull(0), game.drift, game.to_setup):
            with suppress(InputError):  # as when it has ended
                act()
        for player in game.players[:4]:
            assert np.isfinite(known_totals(game, player)).all() and outlook(game, player)
            explain(RoundTrace.of(player, max(player.rounds, 1)))
        assert game.environment.densities(1)
    save_game(game, folder / "again.bandit")
    again = load_game(folder / "again.bandit", catch_up=False)
    assert [p.winnings for p in again.players] == [p.winnings for p in game.players]
    "".join([game.setup.title, *(player.label for player in game.players)]).encode()
    return again


def use_setup(setup, folder):
    save_setup(setup, folder / "again.toml")
    assert load_setup(folder / "again.toml").digest() == setup.digest()
    setup = setup.each_problem()[-1].setup
    with suppress(InputError):
        code = codes.encode(setup)
        assert codes.decode(code) == codes.shareable(setup)
    entrants, short = setup.entrants()[:2], min(setup.rounds, FILLED)
    game = Game(setup.changed(players=[]))
    for entrant in entrants:
        game.add_player(entrant.policy)
    assert not audit(use_game(game, folder))
    players = [match.entry_for(entrant.policy, entrant.label) for entrant in entrants]
    if players:
        results = run_experiment(setup.rescaled(players=players, rounds=short, runs=3))
        assert all(np.isfinite(player.regret.mean) for player in results)
        for view in setup.figures[:1]:
            with suppress(InputError):
                make_plot(results, view)


# Targets.


def fuzz_setup(dice, folder):
    path = toml_file(dice, "setup", folder)
    with refusable(path.name):
        setup = load_setup(path)
    use_setup(setup, folder)


def fuzz_code(dice, folder):
    text = json.dumps(mutated(dice, dice.choice(documents("setup")))).encode()
    packer = zlib.compressobj(wbits=-15)
    data = bytes([dice.choice([0, 15])]) + packer.compress(text) + packer.flush()
    code = base64.b32encode(data + codes._check(text)).decode().translate(codes._WRITE)
    with refusable():
        setup = codes.decode(garbled(dice, code) if dice.random() < 0.05 else code)
        check_fits(setup)
    game = match.start_duel(setup.first_problem().rescaled(rounds=min(setup.rounds, FILLED)))
    while not game.finished and game.rounds < FILLED:
        match.pull(game, game.rounds % 2)
    if game.setup.call:
        match.call(game, 0)
    assert debrief(game).verdict.headline
    assert not audit(use_game(game, folder))


def fuzz_game(dice, folder):
    members = dict(dice.choice(games()))
    if (name := dice.choice(["game.json"] * 20 + list(members))) == "game.json":
        members[name] = json.dumps(mutated(dice, json.loads(members[name])))
    else:
        data = bytearray(zlib.decompress(members[name]))
        number = np.array(dice.choice(NUMBERS[12:]), "<f8").tobytes()
        scrap = dice.choice([number, number, b"\0\0", b"\2\0", b"\xff\x7f", b""])
        end = len(data) - (len(scrap) or 1) * dice.randrange(len(data) // (len(scrap) or 1))
        data[end - (len(scrap) or 1) : end] = scrap
        members[name] = zlib.compress(data)
    with ZipFile(path := folder / "input.bandit", "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    with refusable(path.name):
        game = load_game(path, catch_up=False)
    if game.rounds < 1000:
        assert mark_games([path]).games[0].players or not game.players
        if match.is_duel(game) and game.catch_up() and match.is_over(game):
            with suppress(InputError):
                debrief(game)
    use_game(game, folder)


def fuzz_lesson(dice, folder):
    if not (lesson := (found := read_lesson(toml_file(dice, "lesson", folder))).lesson):
        assert found.name in found.problem
        raise Refused
    for number, step in enumerate(lesson.steps[:15]):
        if (scene := scene_at(lesson, number)).settled(step).round > 300 or scene.round > 300:
            continue
        for replay in (scene.replay(), scene.settled(step).replay()):
            replay.game.catch_up()
            sliders = [each.first_value(step.setups(scene.setup)) for each in step.sliders]
            now = ScreenState(replay, replay.trace(), sliders=sliders)
            fill_in("\n".join(step.words), None, now).encode()
            assert not step.task or is_done(step.task, now, bool(step.figure)) in (True, False)


def grid(dice):
    """A table's rows, and the keys that read it."""
    count, names = dice.choice([3, 12, 40]), ["Red", "Blue", "Ad 3"]
    style = dice.choice(["{:.0f}", "{:.2f}", "${:,.2f}", "{:.1f}%", "{:,.3f}", "{!r}"])
    marks, top = str.maketrans(",.", dice.choice([",.", ",.", ".,"])), dice.choice([1, 5000])

    def amounts(size):
        return [style.format(dice.random() * top).translate(marks) for _ in range(size)]

    def counts():
        return [str(dice.randint(50, 900)), str(dice.randint(0, 50))]

    counted, turns = {"trials": "views", "successes": "clicks"}, (names * count)[:count]
    match dice.randrange(5):
        case 0:
            return [names[:], *(amounts(3) for _ in turns)], {"replay": dice.random() < 0.5}
        case 1:
            rows = [[str(t), name, *amounts(1)] for t, name in enumerate(turns)]
            return [["t", "arm", "reward"], *rows], {"machine": "arm", "reward": "reward"}
        case 2:
            rows = [[name, *counts()] for name in turns]
            return [["ad", "views", "clicks"], *rows], counted | {"machine": "ad"}
        case 3:
            sideways = zip(["views", "clicks"], counts(), counts(), counts(), strict=True)
            return [["", *names], *map(list, sideways)], counted
    rows = [[*amounts(2), dice.choice("xyz"), name] for name in turns]
    keys = dice.choice([{"label": "class"}, {"label": "age", "edges": [top / 2]}])
    return [["age", "spend", "town", "class"], *rows], keys


def table_file(dice, rows, folder):
    for _ in range(dice.choice([0, 1, 2, 4])):
        row, scrap = dice.choice([rows[0], rows[-1], dice.choice(rows)]), dice.choice(SCRAPS)
        column = dice.randrange(len(row) + 1)
        match dice.randrange(6):
            case 0:
                rows.insert(dice.randint(0, len(rows)), dice.choice([row[:], [], [scrap]]))
            case 1:
                del row[column : column + 1]
            case 2:
                for each in rows[dice.randrange(2) :]:
                    each[column : column + dice.randrange(2)] = [scrap]
            case 3:
                row[column : column + 1] = [garbled(dice, "".join(row[column : column + 1]))]
            case _:
                row[column : column + 1] = [scrap]
    if dice.random() < 0.1:
        with xlsxwriter.Workbook(folder / "input.xlsx", {"strings_to_numbers": True}) as book:
            for sheet in (book.add_worksheet() for _ in range(dice.choice([1, 1, 2]))):
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, [re.sub("[=\ud800]", "", cell) for cell in row])
        return folder / "input.xlsx"
    csv.writer(text := io.StringIO(), delimiter=dice.choice(",;\t")).writerows(rows)
    text = garbled(dice, text.getvalue()) if dice.random() < 0.2 else text.getvalue()
    encoding = dice.choice(["utf-8"] * 5 + ["utf-8-sig", "utf-16", "cp1252"])
    (folder / "input.csv").write_bytes(text.encode(encoding, "replace"))
    return folder / "input.csv"


def fuzz_table(dice, folder):
    rows, keys = grid(dice)
    path = table_file(dice, rows, folder)
    with refusable():
        found = guess(open_tables(path)[0])
        offered = [each.keys for each in (*found.layouts, *found.defaults.values())]
        keys = dice.choice([keys, dice.choice([{}, *offered])])
        keys |= dice.choice([{}, {}, {}, {"blank": 0}, {"blank": "skip"}, {"decimal": ","}])
        setup = Setup.build(machines={"kind": "data", "file": str(path), **keys})
    policy = "linucb" if setup.spec.features else "thompson"
    use_setup(setup.changed(players=[{"policy": policy}]), folder)


HISTORIES = [
    "1:5 2:0 1:0",
    "Week 3\nMachine;Reward\n1;5\n2;-1,5\n2;0",
    "(1, 1), (2, 0) and (2, 1/2)",
    "$A_1 = 1$, $R_1 = 1$, A₂=2, R₂=0, A3 = 2, R3 = 1.",
    "t\t1\t2\t3\nAction\t1\t2\t2\nReward\t1\t0\t0",
    "| arm | reward |\n|---|---|\n| A | 1 |\n| B | 0 |\n| A | 0 |",
    "1 1 1\n2 2 0\n3 2 1",
    "1,1 2,0 2,1",
]
VISITED = [
    ({"kind": "bernoulli", "p": [0.2, 0.6]}, ""),
    ({"kind": "gaussian", "mean": [0, 1, 2]}, ""),
    ({"kind": "poisson", "mean": [1, 2]}, ""),
    ({"kind": "gaussian", "contexts": ["a", "b c"], "mean": [[0, 1], [1, 0]]}, "a, b c, a, a"),
    ({"kind": "linear", "count": 2, "features": 2}, "(1, 0) (0.5, 2) (1, 1) (0, 1)"),
]


def fuzz_history(dice, folder):
    machines, visitors = dice.choice(VISITED)
    setup = Setup.build(machines=machines, rounds=20, delay=dice.choice([0, 0, 1]))
    text = garbled(dice, dice.choice(HISTORIES) + f"\nvisitors: {visitors}" * bool(visitors))
    written(folder / "input.txt", text)
    with refusable():
        text, contexts = split_visitors(text, setup.machines)
        pulls = parse_history(text, setup.machines.labels)[:100]
    for kind in dice.sample(BUILT_IN, 8):
        with suppress(InputError):
            found = review(kind.build(), setup.spec, pulls, 1, setup.environment(), contexts)
            assert summary(found)
            explain(found.next)


def fuzz_number(dice, folder):
    text = garbled(dice, dice.choice(["0.1", "1,000", "7%", "1/128", "2^-7", "1e-3", "1; 2,5 3"]))
    written(folder / "input.txt", text)
    bounds = Bounds(whole=dice.random() < 0.5)
    with refusable():
        numbers = parse_list(text, bounds)
    assert parse_list(" ".join(map(editable, numbers)), bounds) == numbers


# How many inputs each gets in a full run.
TARGETS = {
    "number": (fuzz_number, 30_000),
    "history": (fuzz_history, 10_000),
    "table": (fuzz_table, 3000),
    "setup": (fuzz_setup, 2000),
    "code": (fuzz_code, 2000),
    "game": (fuzz_game, 3000),
    "lesson": (fuzz_lesson, 500),
}


def attempt(target, number, folder, seed=1):
    """Whether the input was accepted. Any exception is a fault."""
    try:
        TARGETS[target][0](random.Random(f"{seed} {target} {number}"), folder)
    except Refused:
        return False
    return True


class TooSlow(BaseException):
    pass


@contextmanager
def capped():
    """This thread's time alone counts, which leaves out the compiler's. It needs Linux."""
    import resource

    def check(*_):
        if time.thread_time() > deadline:
            raise TooSlow

    deadline, limits = time.thread_time() + SECONDS, resource.getrlimit(resource.RLIMIT_DATA)
    most = psutil.Process().memory_info().data + BYTES
    resource.setrlimit(resource.RLIMIT_DATA, (most, limits[1]))
    signal.signal(signal.SIGPROF, check)
    signal.setitimer(signal.ITIMER_PROF, SECONDS, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        resource.setrlimit(resource.RLIMIT_DATA, limits)


def trial(target, numbers, seed):
    """Prints each kind of fault once, and keeps the folder with its input."""
    accepted, faults, began = 0, Counter(), time.process_time()
    for number in numbers:
        with tempfile.TemporaryDirectory() as folder:
            try:
                with capped():
                    accepted += attempt(target, number, Path(folder), seed)
            except (Exception, TooSlow) as error:
                frames = traceback.extract_tb(error.__traceback__)
                own = [each for each in frames if str(TESTS.parent) in each.filename]
                faults[kind := (type(error), own[-1].filename, own[-1].lineno)] += 1
                if faults[kind] == 1:
                    kept = Path(folder).rename(f"{folder}-{target}-{number}")
                    print(f"{target} {number}, kept in {kept}: {error!r:.300}")
                    print(*traceback.format_list(own[-3:]), sep="", flush=True)
    print(
        f"{target:8}{len(numbers):7,} inputs, {accepted:,} accepted and used, "
        f"{faults.total()} faults, {time.process_time() - began:.0f} s",
        flush=True,
    )
    return not faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--inputs", type=int, help="for each target")
    args = parser.parse_args()
    warnings.simplefilter("error")
    ends = {name: args.first + (args.inputs or TARGETS[name][1]) for name in args.targets}
    passed = [trial(name, range(args.first, end), args.seed) for name, end in ends.items()]
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main())
