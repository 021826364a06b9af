"""Computes a plot or a ranking: at once if that is quick, and otherwise off the window's thread."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from bandit_gui.jobs.threads import Task, in_background
from bandit_gui.screens.lab.model import LabResults

_QUICK = 150_000  # points and runs, over all players: with smoothing, some 25 milliseconds
_EACH_PLAYER = 1000  # what a player costs besides, in the same unit


class Preparer:
    """Only the latest request is ever shown."""

    def __init__(self, owner: QObject) -> None:
        self._owner = owner
        self._task: Task | None = None

    def prepare(
        self,
        answer: LabResults | None,
        work: Callable[[], Any],
        show: Callable[[Any], object],
        *,
        slow: bool = False,
    ) -> None:
        if self._task:
            self._task.cancel()
        players = answer.results.players if answer else []
        size = sum(_EACH_PLAYER + len(p.rounds) + len(p.per_run["regret"]) for p in players)
        if size <= _QUICK and not slow:
            self._task = None
            show(work())
        else:
            self._task = in_background(self._owner, work, show)
