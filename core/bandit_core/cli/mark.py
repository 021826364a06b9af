"""`bandit-arcade mark`: run, check and score the code that a class handed in."""

import json
import math
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bandit_core.cli import interrupted, is_watched
from bandit_core.cli.check import setting
from bandit_core.cli.terminal import plain_console, printable, progress_bar, text_table
from bandit_core.homework.marking import (
    MEGABYTES,
    RUNS,
    Assignment,
    Thresholds,
    load_problems,
    mark_class,
)
from bandit_core.homework.report import Gradebook, shown
from bandit_core.homework.submissions import find_submissions
from bandit_core.numerics.formatting import NOTHING, number

_MOST_COLUMNS = 4  # of regret; the CSV has them all


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "The code runs with your permissions. Exits 0 if the marking worked, whatever the marks."
    )
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="the submissions, as a folder or a zip file")
    add("--against", default="", metavar="POLICY", help="the built-in that they should equal")
    add(
        "--set",
        action="append",
        default=[],
        type=setting,
        metavar="NAME=VALUE",
        help="a parameter of the built-in; it takes the rest from each student's file",
    )
    add("--strict", action="store_true", help="count a convention as a difference")
    add("--setup", default="", metavar="FILE or PRESET", help="the machines to measure regret on")
    add("--runs", type=_positive(int), metavar="N", help=f"by default a file's own, or {RUNS}")

    add = parser.add_argument_group("to pass").add_argument
    add(
        "--max-regret",
        action="extend",
        nargs="+",
        default=[],
        type=_above(-math.inf, float),
        metavar="R",
        help="the most mean regret: one number, or one for each problem",
    )
    add("--max-time", type=_positive(float), metavar="MICROSECONDS", help="the most time a pull")

    add = parser.add_argument_group("output").add_argument
    add("--csv", type=Path, metavar="FILE", help="write the gradebook here")
    add("--feedback", type=Path, metavar="DIR", help="write a file for each student here")
    add("--json", action="store_true", help="print JSON in place of the table")

    add = parser.add_argument_group("each submission").add_argument
    add("--file", default="", metavar="NAME", help="the file to mark, such as 'ucb*.py'")
    add("--class", default="", dest="class_name", metavar="NAME", help="the class to mark")
    add(
        "--provide",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a file of yours that the code imports or reads; may be repeated",
    )
    add("--seconds", type=_positive(float), metavar="S", help="for its runs (10, and 1 ms a pull)")
    add(
        "--memory",
        type=_positive(int),
        default=MEGABYTES,
        metavar="MB",
        help=f"the most that it may use ({MEGABYTES})",
    )


def main(args: Namespace) -> int:
    assignment = Assignment(
        load_problems(args.setup),
        runs=args.runs,
        against=args.against.strip().casefold(),
        params=dict(args.set),
        strict=args.strict,
        pattern=args.file,
        class_name=args.class_name,
        provided=args.provide,
        seconds=args.seconds,
        megabytes=args.memory,
    )
    thresholds = Thresholds(args.max_regret, args.max_time)
    thresholds.check(assignment)
    book = Gradebook(find_submissions(args.folder, args.provide), assignment, thresholds)
    if args.csv:
        book.check_csv(args.csv)
    if args.feedback:
        book.check_feedback(args.feedback)
    finished = _mark(book)
    try:
        if args.csv and book.marks:
            book.save_csv(args.csv)
        if args.feedback and book.marks:
            book.save_feedback(args.feedback)
    finally:  # If saving fails, the marks are at least on the screen.
        if args.json:
            print(json.dumps(book.as_json()))
        else:
            _print(book)
    return 0 if finished else interrupted()


def _mark(book: Gradebook) -> bool:
    """False after Ctrl-C, which keeps the marks so far."""
    submissions = book.handed.submissions
    try:
        with progress_bar() as show, closing(mark_class(submissions, book.assignment)) as marking:
            for marks in marking:
                book.marks |= marks
                show(book.summary, len(book.marks) / len(submissions))
                if marks and not is_watched():
                    print(book.summary, file=sys.stderr, flush=True)
    except KeyboardInterrupt:
        return False
    return True


def _print(book: Gradebook) -> None:
    labels = list(book.assignment.problems)[:_MOST_COLUMNS]
    rows = [
        (
            book.name(mark.student),
            book.judge(mark)[0],
            book.verdict(mark),
            *(shown(book.regrets(mark)[label]) for label in labels),
            NOTHING if mark.microseconds is None else number(mark.microseconds, 0),
        )
        for mark in book.rows
    ]
    numbers = [*(f"Regret {label}".strip() for label in labels), "µs a pull"]
    plain_console().print(text_table(book.title, ("Name", "Result", "Verdict"), numbers, rows))
    for mark in book.rows:
        if remarks := book.remarks(mark):
            print(printable(f"{book.name(mark.student)}: {remarks}"))
    for each in book.handed.skipped:
        print(printable(f"Skipped {each.short}: {each.reason}"))
    print(f"{book.summary}.")


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    return _above(0, kind)


def _above(low: float, kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:  # argparse names the function in its message
        if not low < (value := kind(text)) < math.inf:
            raise ArgumentTypeError(f"give a number{' above 0' * (low == 0)}, not {text}")
        return value

    return number
