"""`bandit-arcade score`: replay saved games and rank them."""

import glob
import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.table import Table

from bandit_core.cli import is_watched
from bandit_core.cli.terminal import plain_console, printable, progress_bar, text_table
from bandit_core.config.setup import Setup
from bandit_core.config.toml import table_files
from bandit_core.duel.marking import ClassCurve, Marks, mark_games
from bandit_core.duel.report import (
    CALL_HEADINGS,
    COLUMNS,
    call_cells,
    marks_json,
    save_class_figure,
    save_marks,
)
from bandit_core.duel.sharing import read_challenge
from bandit_core.duel.verification import Replayed, Score
from bandit_core.errors import InputError
from bandit_core.files import check_replaceable
from bandit_core.game.saved import SUFFIX
from bandit_core.numerics.formatting import NOTHING, number, percent, signed
from bandit_core.report.spreadsheet import csv_bytes

_CHECKPOINTS = 5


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
    games = [path for given in args.games for path in _expanded(given)]
    challenge = read_challenge(args.challenge) if args.challenge else None
    inputs = [*games, *([Path(args.challenge), *table_files(challenge)] if challenge else [])]
    if args.csv:
        check_replaceable(args.csv, ".csv", inputs, csv_bytes([COLUMNS[:3]]).rstrip())
    if args.figure:
        check_replaceable(args.figure, args.figure.suffix.lower(), inputs)
    outputs = [os.path.realpath(path) for path in (args.csv, args.figure) if path]
    if len(set(outputs)) < len(outputs):
        raise InputError(f"{args.csv}: --csv and --figure both name it. Give each its own file.")
    marks = _mark(games, challenge)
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
        _print_marks(marks)
    return 0


def _expanded(given: Path) -> list[Path]:
    """The shells of Windows leave `*.bandit` to the program."""
    pattern = str(given).replace("[", "[[]")
    found = [] if os.path.lexists(given) else sorted(glob.glob(pattern))  # noqa: PTH207
    return [*map(Path, found)] or [given]


def _mark(games: list[Path], challenge: Setup | None) -> Marks:
    if not is_watched():
        return mark_games(games, challenge)
    with progress_bar() as show:
        return mark_games(games, challenge, lambda share: show("Replaying", share))


def _print_marks(marks: Marks) -> None:
    console = plain_console()
    if marks.curve:
        console.print(_leaderboard(marks), _curve(marks.curve, marks.algorithms))
    elif marks.ranked:
        console.print(_leaderboard(marks))
    else:
        # With no class to rank, each game's own players are what was asked for.
        console.print(*(_game(game) for game in marks.games if game.players))
    if marks.flagged:
        console.print("Not on a leaderboard:")
    for game in marks.flagged:
        console.print(printable(f"  {game.path}: {game.remarks}"), soft_wrap=True)
    if marks.skipped:
        console.print("Skipped:")
    for each in marks.skipped:
        console.print(printable(f"  {each.path}: {each.reason}"), soft_wrap=True)


def _leaderboard(marks: Marks) -> Table:
    rows = [(g.person, str(g.rank), g.name, g.path.name) for g in marks.ranked if g.person]
    rows += [(algorithm, "", algorithm.label, "(algorithm)") for algorithm in marks.algorithms]
    if not marks.calling:  # The algorithms' calls have no accuracy to rank them by.
        rows.sort(key=lambda row: row[0].regret)
    first = marks.ranked[0]
    title = f"{first.title or 'Leaderboard'}: {len(marks.ranked):,} ranked, {first.rounds:,} rounds"
    headings, figures = (CALL_HEADINGS, call_cells) if marks.calling else (_headings(), _measures)
    cells = ((*words, *figures(score)) for score, *words in rows)
    return text_table(title, ("Rank", "Name", "File"), headings, cells)


def _curve(curve: ClassCurve, algorithms: Sequence[Score]) -> Table:
    places = np.unique(np.linspace(0, len(curve.rounds) - 1, _CHECKPOINTS + 1, dtype=int))[1:]
    lines = [("Class mean", curve.mean), *((a.label, a.curve) for a in algorithms)]
    rows = ((name, *(number(value, 2) for value in line[places])) for name, line in lines)
    return text_table(
        "Regret after round", ("",), [f"{t:,.0f}" for t in curve.rounds[places]], rows
    )


def _game(game: Replayed) -> Table:
    state = "verified" if game.verified else "NOT verified"
    if game.blind:  # Regret, luck and best share would each give the best machine away.
        title = f"{game.file.short}: {state}, and blind until it is finished or revealed"
        won = (
            (p.label, f"{p.pulls:,}", number(p.known_reward, 2)) for p in game.players if p.human
        )
        return text_table(title, ("Player",), ("Pulls", "Winnings"), won)
    title = f"{game.file.short}: {game.rounds:,} rounds, drifts: {len(game.drifts):,}, {state}"
    if game.calling:
        calls = ((p.label, *call_cells(p)) for p in game.players)
        return text_table(title, ("Player",), CALL_HEADINGS, calls)
    # Regret grows with every pull, so someone who sat rounds out does not rank above the rest.
    players = sorted(game.players, key=lambda player: (-player.pulls, player.regret))
    rows = ((p.label, f"{p.pulls:,}", *_measures(p, game.duel)) for p in players)
    return text_table(title, ("Player",), ("Pulls", *_headings(game.duel)), rows)


def _headings(duel: bool = True) -> list[str]:
    return ["Regret", *["Accuracy"] * duel, "Winnings", "Luck", "Best %"]


def _measures(score: Score, duel: bool = True) -> list[str]:
    accuracy = NOTHING if score.accuracy is None else number(score.accuracy, 0)
    amounts = number(score.reward, 2), signed(score.luck, 2), percent(score.best_share)
    return [number(score.regret, 2), *[accuracy] * duel, *amounts]
