"""The entry point. Qt is loaded only if the command line asks for the window."""

from collections.abc import Sequence

from bandit_core.cli import Launch, program


def main(argv: Sequence[str] | None = None) -> int:
    return program.run(argv, _open_window)


def _open_window(launch: Launch) -> int:
    from bandit_gui.app.launch import open_window

    return open_window(**launch._asdict())
