"""`bandit-arcade check`: compare a user's policy with a built-in one."""

import argparse
import json
import tomllib
from pathlib import Path
from typing import Any

from bandit_core.cli import Launch, command_line
from bandit_core.custom import PolicyFault, check_policy, load_policy, reference_for, report
from bandit_core.custom.comparison import ROUNDS, CheckResult, given_arguments
from bandit_core.custom.exposure import game_of_history
from bandit_core.errors import InputError

EXIT_CODES = {"agrees": 0, "differs": 1, "unsure": 3}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits 0 if it agrees, 1 if it differs, 2 if it fails and 3 if unsure."
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE.py",
        help="your policy; FILE.py:Class names a class, and a notebook will do",
    )
    parser.add_argument(
        "--against", required=True, metavar="POLICY", help="a built-in policy, such as ucb1"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        type=setting,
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
    parser.add_argument(
        "--lenient", action="store_true", help="exit 0 if it differs only by convention"
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON in place of the report")
    output.add_argument(
        "--learn", action="store_true", help="open the history that shows a mistake in Learn"
    )


def main(args: argparse.Namespace) -> int | Launch:
    try:
        policy = load_policy(args.file, like=args.against).build()
    except InputError as error:
        _print_failure(args, error, "")
        raise
    reference = reference_for(policy, args.against, dict(args.set))
    policy = given_arguments(policy, reference)
    try:
        found = check_policy(policy, reference, args.rounds)
    except PolicyFault as fault:
        _print_failure(args, fault, report.failure(policy))
        raise
    verdict = found.verdict(args.lenient)
    if args.json:
        print(json.dumps({"verdict": verdict, **_as_json(found)}))
        return EXIT_CODES[verdict]
    print(report.as_text(policy, reference, found))
    if found.difference and args.learn:
        named = f"{policy.script.path}:{policy.script.class_name}".removesuffix(":")
        game = game_of_history(policy, reference, found.difference)
        return Launch(None, [Path(named)], "learn", game)
    if found.difference:
        print(f"\nTo step through it in Learn: {_learn_command(args)}")
    elif verdict == "differs":
        print("With --lenient, this counts as agreeing.")
    return EXIT_CODES[verdict]


def _print_failure(args: argparse.Namespace, error: InputError, headline: str) -> None:
    failed = {"verdict": "fails", "conventions": (), "detail": str(error), "difference": None}
    if text := json.dumps(failed) if args.json else headline:
        print(text, flush=True)


def _as_json(found: CheckResult) -> dict[str, Any]:
    difference = None
    if shown := found.difference:
        difference = {
            "machines": shown.spec.size,
            "history": shown.pulls,
            "yours": shown.yours.probabilities,
            "built_in": shown.theirs.probabilities,
            "hint": shown.hint,
        }
    detail = report.detail(found)
    return {"conventions": found.conventions, "detail": detail, "difference": difference}


def _learn_command(args: argparse.Namespace) -> str:
    words = ["check", str(args.file), "--against", args.against]
    for name, value in args.set:
        words += ["--set", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    words += ["--rounds", str(args.rounds)] * (args.rounds != ROUNDS)
    return command_line(*words, "--learn")


def setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f'write NAME=VALUE, as in epsilon=0.2, not "{text}"')
    try:
        return name.strip().casefold(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return name.strip().casefold(), value
