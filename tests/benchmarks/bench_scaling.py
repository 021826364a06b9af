"""Ten times the rounds, runs, machines or players: how much more time and memory each job takes."""

import tempfile
import time
import tracemalloc
from pathlib import Path

from measuring import duration, report, timed

from bandit_core import Game, Setup, run_experiment
from bandit_core.duel.marking import mark_games
from bandit_core.explain.history import review
from bandit_core.explain.history_text import parse_history
from bandit_core.explain.trace_table import trace_rows
from bandit_core.game.saved import load_game, save_game
from bandit_core.report.export import SHEETS, save_sheet
from bandit_core.report.spreadsheet import write_csv

USUAL = {"rounds": 1000, "runs": 2000, "machines": 10, "players": 1}
PROPORTIONAL, FLAT = 13, 2  # the most growth allowed; a square law would give 100


def setup_of(rounds, runs, machines, players):
    return Setup.build(
        rounds=rounds,
        runs=runs,
        machines={"kind": "bernoulli", "count": machines, "p": {"uniform": [0, 1]}},
        drift=[{"kind": "shuffle", "every": 250}],
        players=[{"policy": "ucb", "c": [0.5 + 0.1 * n for n in range(players)]}],
    )


def played(setup):
    game = Game(setup, person=None)
    game.advance(setup.rounds)
    return game


# Each makes ready, and returns the job to be measured.


def experiment(setup, path):
    return lambda: run_experiment(setup, threads=1)


def sheets(setup, path):
    results = run_experiment(setup)
    return lambda: [save_sheet(results, name, path.with_suffix(".csv")) for name in SHEETS]


def game(setup, path):
    return lambda: played(setup)


def save_and_open(setup, path):
    game = played(setup)
    return lambda: (save_game(game, path), load_game(path))


def score(setup, path):
    save_game(played(setup), path)
    return lambda: mark_games([path])


def trace(setup, path):
    player = played(setup).players[0]
    return lambda: write_csv(path.with_suffix(".csv"), trace_rows(player))


def explain(setup, path):
    text = " ".join(f"{t % setup.machines.size + 1}:{t % 2}" for t in range(setup.rounds))
    policy, spec, names = setup.entrants()[0].policy, setup.spec, setup.machines.labels
    return lambda: review(policy, spec, parse_history(text, names))


JOBS = {
    experiment: ("rounds", "runs", "machines", "players"),
    sheets: ("rounds", "runs", "machines", "players"),
    game: ("rounds", "machines", "players"),
    save_and_open: ("rounds", "machines", "players"),
    score: ("rounds", "machines", "players"),
    trace: ("rounds", "machines"),
    explain: ("rounds", "machines"),
}


def cost(action):
    """Seconds of processor time, and the peak of bytes allocated."""
    seconds = min(timed(action, time.process_time) for _ in range(3))
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def main(path):
    for job, sizes in JOBS.items():
        seconds, peak = cost(job(setup_of(**USUAL), path))
        name = job.__name__.replace("_", " ").capitalize()
        report(f"{name}, at the usual size ({peak / 1e6:.1f} MB)", duration(seconds))
        for size in sizes:
            more, higher = cost(job(setup_of(**USUAL | {size: 10 * USUAL[size]}), path))
            slower, larger = more / seconds, higher / peak
            report(
                f"  10 x the {size}: time, memory",
                f"{slower:.1f}x {larger:.1f}x",
                f"< {PROPORTIONAL}x",
                max(slower, larger) < PROPORTIONAL,
            )
    # Each run's own totals are kept only up to a limit, and curves are thinned past another.
    for size in ("runs", "rounds"):
        small = USUAL | {"rounds": 10, "runs": 8}
        low, high = (
            cost(experiment(setup_of(**small | {size: n}), path))[1] for n in (10**5, 10**6)
        )
        what = f"Experiment, 10^6 {size} against 10^5: memory"
        report(what, f"{high / low:.1f}x", f"< {FLAT}x", high / low < FLAT)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "scratch.bandit"))
