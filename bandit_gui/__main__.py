"""The entry point. Qt is loaded only if the command line asks for the window."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bandit_core.cli import Launch, program

OPEN = "--open"  # A file manager's command. The window opens first, so that an error is seen.


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if words and words[0] == OPEN:
        return program.run([], partial(_open_window, files=[Path(word) for word in words[1:]]))
    return program.run(words, _open_window)


def _open_window(launch: Launch, files: Sequence[Path] = ()) -> int:
    from bandit_gui.app.launch import open_window

    if files:
        return open_window(start=lambda context: context.open_files(files))
    return open_window(**launch._asdict())
