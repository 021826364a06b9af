"""`bandit-arcade run`: an experiment with no display."""

import json
import math
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from bandit_core.cli import add_policy_option, interrupted, is_watched
from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_setup
from bandit_core.environment.machines import DataMachines
from bandit_core.errors import InputError
from bandit_core.lab import PlayerResult, Progress, Results, run_experiment
from bandit_core.lab.reported import reported_totals, reports_stopping


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE or PRESET", help="a set-up (.toml) or the name of a preset")
    for key in ("runs", "rounds", "seed"):
        add(f"--{key}", type=int, metavar="N", help=f"in place of the set-up's {key}")
    add("--window", type=int, nargs=2, metavar=("FIRST", "LAST"), help="score only these rounds")
    add_policy_option(parser)
    add("--out", type=Path, metavar="DIR", help="write the figures, CSV and set-up there")
    add(
        "--format",
        action="append",
        type=str.lower,
        choices=["png", "svg", "pdf"],
        help="of the figures (default: png); may be repeated",
    )
    add("--force", action="store_true", help="let --out replace earlier results")
    add("--json", action="store_true", help="print JSON in place of the table")


def main(args: Namespace) -> int:
    if not args.out and (args.format or args.force):
        raise InputError("--format and --force are for files: add --out DIR.")
    setup, formats = _setup(args), args.format or ["png"]
    inputs = [Path(args.file), *args.policy]
    if args.out:
        from bandit_core.report import export

        export.prepare_folder(setup, args.out, formats, args.force, inputs)
    try:
        results = _play(setup)
    except InputError as error:
        raise InputError(f"{args.file}: {error}") from None
    if args.json:
        print(json.dumps(_as_json(results), allow_nan=False))
    else:
        from bandit_core.cli.run_tables import print_results

        print_results(results)
    if args.out:
        sys.stdout.flush()
        for path in export.writing_results(results, args.out, formats, args.force, inputs=inputs):
            print(f"Wrote {path}", file=sys.stderr)
    return 0


def _setup(args: Namespace) -> Setup:
    _refuse_other_files(Path(args.file))
    if args.policy:
        from bandit_core.custom import load_setup_with

        setup = load_setup_with(args.file, args.policy)
    else:
        setup = load_setup(args.file)
    given = {key: getattr(args, key) for key in ("runs", "rounds", "seed", "window")}
    changes = {key: value for key, value in given.items() if value is not None}
    try:
        setup = setup.rescaled(**changes)
    except InputError as error:
        options = ", ".join(f"--{key}" for key in changes)
        raise InputError(f"{args.file} with {options}: {error}") from None
    for key, value in changes.items():
        if kept := sum(getattr(problem.setup, key) != value for problem in setup.each_problem()):
            print(
                f"--{key} does not apply where a problem sets its own: {kept} of them.",
                file=sys.stderr,
            )
    if setup.window and "rounds" in changes and "window" not in changes:
        print("Scoring rounds {:,} to {:,}.".format(*setup.window), file=sys.stderr)
    return setup


def _refuse_other_files(path: Path) -> None:
    if path.suffix.lower() == ".py":
        raise InputError(
            f"{path}: this is a policy, not a set-up. To race it: "
            f'bandit-arcade run miller-comparison --policy "{path}"'
        )
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError(
            f"{path}: this is a table, not a set-up. Import it in the window (Ctrl+I), or run a "
            f'.toml file that names it:\n\n[machines]\nkind = "data"\n'
            f'file = "{path.as_posix()}"\n\n[[players]]\npolicy = "thompson"'
        )


def _play(setup: Setup) -> Results:
    def leave(*_: object) -> None:
        # An orderly exit would wait for the compiler. Nothing has been written yet, so just go.
        stack.close()
        os._exit(interrupted())

    with ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, leave))
        if not is_watched():
            return run_experiment(setup)
        from bandit_core.cli.terminal import progress_bar

        show = stack.enter_context(progress_bar())
        return run_experiment(setup, progress=lambda now: show(_doing(now), now.fraction))


def _doing(now: Progress) -> str:
    return f"Compiling {now.compiling}" if now.compiling else "Playing"


def _as_json(results: Results) -> dict[str, Any]:
    stopping = reports_stopping(results.setup)
    if not results.problems:
        return _problem(results, stopping)
    return {
        "problems": [
            {"label": p.label, "value": p.value} | _problem(p, stopping) for p in results.problems
        ]
    }


def _problem(results: Results, stopping: bool) -> dict[str, Any]:
    found: dict[str, Any] = {"players": _players(results, stopping)}
    machines = results.setup.machines
    if isinstance(machines, DataMachines) and (labelled := machines.observed.labelled):
        found["notes"] = labelled.notes
    return found


def _players(results: Results, stopping: bool) -> list[dict[str, Any]]:
    players = {player.label: _player(player, stopping) for player in results}
    if results.setup.machines.kind == "data":
        from bandit_core.tables.gain import gains

        for gain in gains(results):
            ends = {"mean": gain.mean, "low": gain.low, "high": gain.high}
            players[gain.label]["gain"] = {k: None if math.isnan(x) else x for k, x in ends.items()}
    return list(players.values())


def _player(player: PlayerResult, stopping: bool) -> dict[str, Any]:
    """A single run has no standard error, which is null: JSON has no NaN."""
    return {
        "label": player.label,
        "policy": player.policy.name,
        "params": player.policy.params,
        **{
            measure: {key: None if math.isnan(x) else x for key, x in vars(total).items()}
            for measure, total in reported_totals(player, stopping).items()
        },
    }
