"""`bandit-arcade check`: compare a user's policy with a built-in one."""

import argparse
import tomllib
from pathlib import Path
from typing import Any

from rich.table import Column, Table

from bandit_core.cli.terminal import plain_console
from bandit_core.custom import PolicyFault, check_policy, load_policy, reference_for, report
from bandit_core.custom.comparison import ROUNDS

EXIT_CODES = {"agrees": 0, "differs": 1, "unsure": 3}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits 0 if it agrees, 1 if it differs, 2 if it fails and 3 if unsure."
    parser.add_argument("file", type=Path, metavar="FILE.py", help="your policy")
    parser.add_argument(
        "--against", required=True, metavar="POLICY", help="a built-in policy, such as ucb1"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        type=_setting,
        metavar="NAME=VALUE",
        help="a parameter of the built-in, as in explore=others; it takes the rest from your file",
    )
    parser.add_argument(
        "--rounds",
        type=int,
        default=ROUNDS,
        metavar="N",
        help=f"the length of the longest game (default {ROUNDS:,})",
    )


def main(args: argparse.Namespace) -> int:
    policy = load_policy(args.file).build()
    reference = reference_for(policy, args.against, dict(args.set))
    try:
        verdict = check_policy(policy, reference, args.rounds)
    except PolicyFault:
        print(report.failure(policy), flush=True)
        raise
    print(report.headline(policy, reference, verdict))
    print(report.finding(verdict))
    if (difference := verdict.difference) is None:
        return EXIT_CODES[verdict.outcome]
    table = Table(*(Column(title, justify="right") for title in report.COLUMNS), box=None)
    for row in report.rows(difference):
        table.add_row(*row)
    print(f"\n{report.situation(difference)}")
    plain_console().print(table)
    print(report.footnote(difference))
    return EXIT_CODES[verdict.outcome]


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f'write NAME=VALUE, as in epsilon=0.2, not "{text}"')
    try:
        return name.strip().casefold(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return name.strip().casefold(), value
