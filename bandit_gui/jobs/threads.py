"""Run a function off the window's thread and get its result back as a signal.

This is for files and short NumPy work. The function must touch no Qt object, and nothing that the
window changes meanwhile. Batches and users' code belong in a worker process, which can be ended.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

THREAD_PREFIX = "background"


class Task(QObject):
    """A function under way. It reports on the window's thread, unless cancelled or deleted."""

    done = Signal(object)
    failed = Signal(object)

    def __init__(self, owner: QObject, future: Future[Any]) -> None:
        super().__init__(owner)
        self.future = future

    def cancel(self) -> None:
        """Report nothing. A function that has already started still runs to its end."""
        _courier().tasks.pop(self.future, None)
        self.future.cancel()
        if isValid(self):
            self.deleteLater()


def in_background(
    owner: QObject,
    function: Callable[[], Any],
    done: Callable[[Any], object] | None = None,
    failed: Callable[[Exception], object] | None = None,
) -> Task:
    """Start `function`. With no `failed`, its exception is raised on the window's thread."""
    courier = _courier()
    task = Task(owner, courier.pool.submit(function))
    if done is not None:
        task.done.connect(done)
    task.failed.connect(failed or _raise)
    courier.tasks[task.future] = task
    task.future.add_done_callback(courier.arrived.emit)
    return task


def finish_background_work() -> None:
    """Wait for every task, and report each before returning."""
    courier = _courier()
    while courier.tasks:
        for future in wait(list(courier.tasks)).done:
            courier.deliver(future)


class _Courier(QObject):
    """The only Qt object that the threads touch, and it lives as long as the program."""

    arrived = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.pool = ThreadPoolExecutor(4, THREAD_PREFIX)
        self.tasks: dict[Future[Any], Task] = {}
        self.arrived.connect(self.deliver, Qt.ConnectionType.QueuedConnection)

    def deliver(self, future: Future[Any]) -> None:
        task = self.tasks.pop(future, None)
        if task is None or not isValid(task):
            return
        task.deleteLater()
        if (error := future.exception()) is None:
            task.done.emit(future.result())
        else:
            task.failed.emit(error)


@cache
def _courier() -> _Courier:
    return _Courier()


def _raise(error: Exception) -> None:
    raise error
