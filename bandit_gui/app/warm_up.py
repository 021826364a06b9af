"""Work done while the new window is idle, so that a first visit to a screen only builds it."""

import gc
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from importlib.resources import files

from PySide6.QtCore import QObject, QTimer

from bandit_core.config.toml import load_preset
from bandit_core.policies import policy_class
from bandit_gui.app.window import MainWindow
from bandit_gui.services.context import AppContext

_FIRST_MS, _GAP_MS = 400, 20
# The Lab and Learn come in parts, as either whole could hold the window for a tenth of a second.
_MODULES = (
    "lab.model",
    "lab.screen",
    "learn.model",
    "learn.stage",
    "learn.lessons.guide",
    "learn.screen",
    "duel.screen",
    "play.screen",
)


def warm_up(window: MainWindow) -> None:
    lessons = (files("bandit_resources") / "lessons").iterdir()
    chores: list[Callable[[], object]] = [
        *(partial(import_module, f"bandit_gui.screens.{name}") for name in _MODULES),
        # A model's validator is built when first used.
        partial(load_preset, "miller-comparison"),
        policy_class("thompson").build,
        *(partial(_read_lesson, file.name.removesuffix(".toml")) for file in lessons),
        gc.collect,
        gc.freeze,  # All this stays, so full collections need not walk through it.
    ]
    if os.environ.get("BANDIT_ARCADE_PREPARE") != "0":
        chores.append(partial(_prepare_kernels, window.context))
    QTimer.singleShot(_FIRST_MS, window, partial(_do_first, window, chores))


def _read_lesson(stem: str) -> None:
    from bandit_core.lessons.catalogue import built_in_lesson

    built_in_lesson(stem)


def _prepare_kernels(context: AppContext) -> None:
    from bandit_gui.jobs.preparation import Preparation
    from bandit_gui.screens.lab.document import FIRST_PRESET

    context.closing.connect(Preparation(context.worker, FIRST_PRESET).close)


def _do_first(window: QObject, chores: list[Callable[[], object]]) -> None:
    """One at a time, with a turn for the user's keys in between."""
    with suppress(Exception):  # It is reported if the user goes there.
        chores[0]()
    if chores[1:]:
        QTimer.singleShot(_GAP_MS, window, partial(_do_first, window, chores[1:]))
