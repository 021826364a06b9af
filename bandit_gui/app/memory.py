"""Hands freed memory back to the system."""

import ctypes
import sys
from functools import partial

from PySide6.QtCore import QTimer

from bandit_gui.jobs.threads import in_background
from bandit_gui.services.context import AppContext

_EVERY_MS = 5000
_M_ARENA_MAX = -8  # from malloc.h


def keep_trimming(context: AppContext) -> None:
    """By itself glibc gives back only what is free at the top of its heap.

    So the results of one large experiment, once dropped, would count against the window for good.
    """
    if sys.platform == "linux":
        glibc = ctypes.CDLL(None)
        # Each thread would get a heap of its own, whose top is never trimmed: up to 64 MB apiece.
        glibc.mallopt(_M_ARENA_MAX, 1)
        trim = partial(glibc.malloc_trim, ctypes.c_size_t(0))
        timer = QTimer(context, interval=_EVERY_MS)
        timer.timeout.connect(lambda: in_background(context, trim))
        context.closing.connect(timer.stop)
        timer.start()
