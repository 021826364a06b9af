"""`bandit-arcade score`: replay saved games and rank them."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from bandit_core.cli.terminal import printable, progress_bar
from bandit_core.config.setup import Setup
from bandit_core.config.toml import table_files
from bandit_core.duel.marking import Marks, mark_games
from bandit_core.duel.report import COLUMNS, marks_json, save_class_figure, save_marks
from bandit_core.duel.sharing import read_challenge
from bandit_core.errors import InputError
from bandit_core.files import check_replaceable
from bandit_core.game.saved import SUFFIX
from bandit_core.report.spreadsheet import csv_bytes


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "games", nargs="+", type=Path, metavar="GAME", help="a saved game, or a folder or zip file"
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the leaderboard here")
    parser.add_argument(
        "--figure", type=Path, metavar="FILE", help="draw the class's regret: .png, .svg or .pdf"
    )
    parser.add_argument(
        "--challenge",
        metavar="CODE or FILE",
        help="the challenge that counts; by default, the one that most games played",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")


def main(args: Namespace) -> int:
    if args.csv and args.csv.suffix.lower() == SUFFIX:
        # `--csv *.bandit`, with the name forgotten, would overwrite the first student's game.
        raise InputError(f"--csv {args.csv}: that is a saved game. Name a file such as marks.csv.")
    challenge = read_challenge(args.challenge) if args.challenge else None
    inputs = [*args.games, *([Path(args.challenge), *table_files(challenge)] if challenge else [])]
    if args.csv:
        check_replaceable(args.csv, ".csv", inputs, csv_bytes([COLUMNS]))
    if args.figure:
        check_replaceable(args.figure, args.figure.suffix.lower(), inputs)
    outputs = [os.path.realpath(path) for path in (args.csv, args.figure) if path]
    if len(set(outputs)) < len(outputs):
        raise InputError(f"{args.csv}: --csv and --figure both name it. Give each its own file.")
    marks = _mark(args.games, challenge)
    skipped = [each for each in marks.skipped if os.path.realpath(each.path) not in outputs]
    marks = replace(marks, skipped=skipped)
    damaged = [f"{g.path}: {g.flags[0].detail}" for g in marks.games if g.challenge is None]
    unread = [*map(printable, damaged + [f"{s.path}: Skipped. {s.reason}" for s in skipped])]
    if len(damaged) == len(marks.games):
        raise InputError("\n".join(["no saved game could be read.", *unread]))
    if args.csv:
        save_marks(marks, args.csv)
    if args.figure:
        save_class_figure(marks, args.figure)
    if args.json:
        print(json.dumps(marks_json(marks)))
        for line in unread:
            print(line, file=sys.stderr)
    else:
        from bandit_core.cli.score_tables import print_marks

        print_marks(marks)
    return 0


def _mark(games: list[Path], challenge: Setup | None) -> Marks:
    if not sys.stderr.isatty():
        return mark_games(games, challenge)
    with progress_bar() as show:
        return mark_games(games, challenge, lambda share: show("Replaying", share))
