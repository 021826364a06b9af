"""Open the window and run it until it closes."""

from __future__ import annotations

import builtins
import gc
import os
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from bandit_core.errors import InputError
from bandit_gui.app.system import check_system

if TYPE_CHECKING:
    from bandit_core.config.setup import Setup
    from bandit_core.game.game import Game
    from bandit_gui.services.context import AppContext, ScreenName


def open_window(
    file: str | None = None,
    policies: Sequence[Path] = (),
    screen: ScreenName = "play",
    document: Game | Setup | None = None,
    start: Callable[[AppContext], object] | None = None,
) -> int:
    """Open `file` (or a preset) or else `document`, call `start`, and seat `policies`."""
    gc.disable()  # From here on, the application collects garbage itself.
    # The search for pydantic's plug-ins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")

    from bandit_core.game.game import Game
    from bandit_gui.services.documents import is_document, read_document

    _prepare_policies(policies)
    # Bad input is refused before any window opens. Other kinds of file wait for the features.
    if file and is_document(Path(file)):
        document = read_document(file)
    check_system()
    _import_qt()

    from bandit_gui.app.application import running_application

    with running_application(screen) as (app, window):
        context = window.context
        if file and Path(file).suffix.lower() in context.file_openers:
            context.open_files([Path(file)])
        elif file:
            window.opener.show(read_document(file) if document is None else document, Path(file))
        elif screen == "learn" and isinstance(document, Game):
            context.open_game("learn", document, document.rounds + 1)
        elif document is not None:
            window.opener.show(document)
        if start is not None:
            start(context)
        for policy in policies:
            context.policy_requested.emit(policy)
        return app.exec()


def _import_qt() -> None:
    """Without PySide's import hook, which reads the source of every module imported after it.

    The hook serves `from __feature__ import`, which nothing here uses.
    """
    plain = builtins.__import__
    import_module("PySide6.QtCore")
    builtins.__import__ = plain


def _prepare_policies(policies: Sequence[Path]) -> None:
    """Before the window, so that a bad one is refused and a set-up can name a good one."""
    for policy in policies:
        from bandit_core.custom.loading import file_and_class, load_policy

        if not (file := file_and_class(policy)[0]).is_file():
            raise InputError(f"{file}: no such file. `bandit-arcade new-policy` writes one.")
        load_policy(policy)
