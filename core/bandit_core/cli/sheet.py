"""`bandit-arcade sheet`: exercise sheets and their keys, as PDF."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path

from bandit_core.cli import is_watched
from bandit_core.cli.terminal import printable, progress_bar
from bandit_core.config.toml import load_setup
from bandit_core.exercises.sheets import MAX_VARIANTS, write_sheets


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE or PRESET", help="a set-up, or a preset's name")
    parser.add_argument(
        "--variants",
        type=int,
        default=1,
        metavar="N",
        help=f"how many different sheets, up to {MAX_VARIANTS} (default: 1)",
    )
    parser.add_argument(
        "--seed",
        type=int,
        metavar="N",
        help="the same seed gives the same sheets (default: the set-up's)",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")


def main(args: Namespace) -> int:
    writing = write_sheets(load_setup(args.file), args.out, args.variants, args.seed)
    with progress_bar() if is_watched() else nullcontext(lambda *_: None) as show:
        try:
            while True:
                show("Writing the sheets", next(writing))
        except StopIteration as finished:
            notes = finished.value.notes
    for note in notes:
        print(printable(note), file=sys.stderr)
    what = "a sheet and its key" if args.variants == 1 else f"{args.variants} sheets and their keys"
    print(f"Wrote {what} to {printable(str(args.out))}")
    return 0
