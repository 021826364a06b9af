"""What the host is doing, for its heartbeat, its faults and cancelling."""

import sys
import threading
import traceback
from collections.abc import Iterable
from itertools import takewhile
from types import FrameType

import numpy as np
from numpy.typing import NDArray

from bandit_core.custom.child.control import CANCELLED, PULLS, ROUND, RUN
from bandit_core.custom.child.imports import Imports
from bandit_core.custom.errors import Place
from bandit_core.custom.host import Heartbeat
from bandit_core.custom.script import Script


class Activity:
    def __init__(self) -> None:
        self.cancelled = threading.Event()  # of the request under way
        self.script: Script | None = None
        self.calls = self.round = 0
        self.run: int | None = None
        self.control: NDArray[np.int64] | None = None  # of the batch under way
        self.compiled = False  # it runs as machine code, which has no frames to look at

    def pass_on_cancel(self) -> None:
        if self.cancelled.is_set() and (control := self.control) is not None:
            control[CANCELLED] = 1

    def place(self, line: int | None, importing: bool = False) -> Place:
        assert self.script
        code, where = self.script.line(line), self.script.where(line) if line else ""
        return Place(str(self.script.path), line, self.round, self.run, code, where, importing)

    def own_frames(self, frames: Iterable[tuple[FrameType, int]]) -> list[tuple[FrameType, int]]:
        file = self.script and str(self.script.path)
        return [(frame, line) for frame, line in frames if frame.f_code.co_filename == file]

    def heartbeat(self) -> Heartbeat:
        control = self.control
        pulls = 0 if control is None else int(control[PULLS])
        if self.compiled and self.script and control is not None:
            place = Place(str(self.script.path), None, int(control[ROUND]), int(control[RUN]))
            return Heartbeat(place, pulls, pulls)
        innermost = sys._current_frames()[threading.main_thread().ident or 0]
        frames = self.own_frames(traceback.walk_stack(innermost))
        if not frames:
            return Heartbeat(None, self.calls, pulls)
        own, line = frames[0]
        return Heartbeat(self.place(line, _imports_library(own, innermost)), self.calls, pulls)


def _imports_library(own: FrameType, innermost: FrameType) -> bool:
    """Whether the call that `own` waits for is an import, and runs none of the user's modules."""
    stack = (frame for frame, _ in traceback.walk_stack(innermost))
    called = takewhile(lambda frame: frame is not own, stack)
    modules = {frame.f_globals.get("__name__") for frame in called}
    users = Imports.active.found if Imports.active else ()
    return "importlib._bootstrap" in modules and modules.isdisjoint(users)


now = Activity()
