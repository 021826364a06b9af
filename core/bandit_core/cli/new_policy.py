"""`bandit-arcade new-policy`: write a working policy to start from."""

import argparse
import os
from pathlib import Path

from bandit_core.cli import command_line
from bandit_core.custom import write_template
from bandit_core.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.py", help="where to write it")


def main(args: argparse.Namespace) -> int:
    path: Path = args.file
    if path.name and not path.suffix and not os.path.isdir(path):  # noqa: PTH112 (never raises)
        path = path.with_suffix(".py")
    if os.path.lexists(path):
        raise InputError(f"{path}: it exists already, and is unchanged. Choose another name.")
    if path.suffix.casefold() != ".py":
        raise InputError(f"{path}: a policy is a Python file, so end its name in .py.")
    write_template(path)
    print(f"Wrote {path}. Edit it, and try it with:")
    for words in (
        ("--policy", str(path)),
        ("run", "miller-comparison", "--policy", str(path)),
        ("check", str(path), "--against", "epsilon-greedy"),
    ):
        print(f"  {command_line(*words)}")
    return 0
