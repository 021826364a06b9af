"""The commands that follow `bandit-arcade`.

Each is a module here, named as the command with `_` for `-`, holding `configure(parser)` and
`main(args)`, which returns an exit status or a `Launch`. `program.py` imports only the one typed.
"""

from __future__ import annotations

import re
import shlex
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from bandit_core.config.setup import Setup
    from bandit_core.game.game import Game

PROGRAM = "bandit-arcade"
INTERRUPTED = 130  # what a shell reports for SIGINT
COMMANDS = {
    "duel": "open a duel against a set-up's players",
    "run": "run an experiment with no display",
    "explain": "show each player's view of the next round after a history of pulls",
    "score": "replay saved games and rank them",
    "sheet": "write exercise sheets and their keys, as PDF",
    "presets": "list the presets",
    "new-policy": "write a template for a policy of your own",
    "check": "compare a policy of your own with a built-in one",
    "mark": "run, check and score the code that a class handed in",
}


def interrupted() -> int:
    print(f"{PROGRAM}: interrupted", file=sys.stderr, flush=True)
    return INTERRUPTED


def is_watched() -> bool:
    """Whether progress would be seen. With no console on Windows there is no standard error."""
    return sys.stderr is not None and sys.stderr.isatty()


def command_line(*words: str) -> str:
    """The program with these arguments, for the user to copy. Command Prompt keeps a ' as it is."""
    if sys.platform != "win32":
        return shlex.join([PROGRAM, *words])
    escaped = (word.replace('"', '\\"') for word in (PROGRAM, *words))
    return " ".join(
        word if re.fullmatch(r"[\w.:=/\\-]+", word) else f'"{word}"' for word in escaped
    )


class Launch(NamedTuple):
    """A request to open the window on a file or preset, or else on a game or set-up."""

    file: str | None = None
    policies: Sequence[Path] = ()
    screen: Literal["play", "duel", "learn"] = "play"
    document: Game | Setup | None = None


def add_policy_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--policy",
        action="append",
        default=[],
        type=Path,
        metavar="FILE.py",
        help="load a policy of your own; may be repeated",
    )
