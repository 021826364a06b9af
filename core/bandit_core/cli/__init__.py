"""The commands that follow `bandit-arcade`.

Each but `duel` is a module here, named as the command with `_` for `-`, holding
`configure(parser)` and `main(args) -> int`. Only the module of the command typed is imported.
"""

import sys
from argparse import ArgumentParser
from pathlib import Path

PROGRAM = "bandit-arcade"
INTERRUPTED = 130  # what a shell reports for SIGINT
COMMANDS = {
    "duel": "open a duel against a set-up's players",
    "run": "run an experiment with no display",
    "explain": "show each player's view of the next round after a history of pulls",
    "score": "replay saved games and rank them",
    "presets": "list the presets",
    "new-policy": "write a template for a policy of your own",
    "check": "compare a policy of your own with a built-in one",
}


def interrupted() -> int:
    print(f"{PROGRAM}: interrupted", file=sys.stderr, flush=True)
    return INTERRUPTED


def add_policy_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--policy",
        action="append",
        default=[],
        type=Path,
        metavar="FILE.py",
        help="load a policy of your own; may be repeated",
    )
