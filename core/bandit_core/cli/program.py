"""Parses the command line, runs what it asks for, and turns errors into exit statuses."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from bandit_core.cli import COMMANDS, PROGRAM, Launch, add_policy_option, interrupted
from bandit_core.errors import InputError

BAD_INPUT = 2
PIPE_CLOSED = 141  # what a shell reports for SIGPIPE


def run(argv: Sequence[str] | None, open_window: Callable[[Launch], int]) -> int:
    """Run a command or open the window, and return the exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    _set_encodings()
    try:
        outcome = _run_command(*words) if words and words[0] in COMMANDS else _no_command(words)
        status = open_window(outcome) if isinstance(outcome, Launch) else outcome
        print(end="", flush=True)  # With no console on Windows there is no sys.stdout to flush.
    except (InputError, OSError) as error:
        if _is_closed_pipe(error):
            # Python flushes again at exit, and would complain a second time.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return PIPE_CLOSED
        print(f"{PROGRAM}: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return interrupted()
    return status


def _set_encodings() -> None:
    """UTF-8 in a file or a pipe, where Windows would use a code page that has no ε."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            # A terminal that cannot show an ε or a player's name should still get the table.
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")


def _is_closed_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and error.winerror is None
    return isinstance(error, BrokenPipeError)


def _run_command(name: str, *words: str) -> int | Launch:
    command = import_module(f"bandit_core.cli.{name}".replace("-", "_"))
    about = COMMANDS[name]
    parser = argparse.ArgumentParser(f"{PROGRAM} {name}", description=about.capitalize() + ".")
    command.configure(parser)
    outcome: int | Launch = command.main(parser.parse_args(words))
    return outcome


def _no_command(words: list[str]) -> int | Launch:
    if words and words[0][:1].isalpha():
        _refuse_misspelt_command(words[0])
    args = _window_parser().parse_args(words)
    if args.version:
        from importlib.metadata import version

        print(f"Bandit Arcade {version(PROGRAM)}")
        return 0
    return Launch(args.file, args.policy)


def _refuse_misspelt_command(word: str) -> None:
    from bandit_core.config.presets import preset_names

    if not (Path(word).suffix or os.path.lexists(word) or word.casefold() in preset_names()):
        for command in get_close_matches(word.casefold(), COMMANDS, n=1, cutoff=0.65):
            raise InputError(f'{word}: no such command. Did you mean "{command}"?')


def _window_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:12}{about}" for name, about in COMMANDS.items())
    parser = argparse.ArgumentParser(
        PROGRAM,
        usage="%(prog)s [FILE or PRESET] [--policy FILE.py]\n"
        "       %(prog)s --open FILE ...\n"
        "       %(prog)s COMMAND ...",
        description="Learn and teach multi-armed bandits by playing them.\n"
        "With no command, the window opens. --open is for file managers: it opens\n"
        "the window first, and shows there what is wrong with a file.",
        epilog=f"commands (each has its own --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE or PRESET",
        help="a saved game (.bandit), a set-up (.toml) or the name of a preset",
    )
    add_policy_option(parser)
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    return parser
