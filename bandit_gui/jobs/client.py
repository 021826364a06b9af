"""The window's side of the worker: jobs that can be cancelled, in a process that is restarted."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from time import monotonic, sleep
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from bandit_core.errors import InputError
from bandit_gui.jobs.cache import OutcomeCache
from bandit_gui.jobs.link import GONE, Link
from bandit_gui.jobs.process import Request

_GRACE_MS = 300  # for a cancelled job to stop, before the process is killed
_LAST_WAIT = 30  # seconds
RESTARTED = "The worker process stopped unexpectedly. It has been restarted."
DIED_AGAIN = (
    "The worker process stopped twice on this job, so it was given up. "
    "It may have run out of memory: try fewer players, machines or rounds."
)
Handler = Callable[[Any], object]


class Job:
    """A function under way in the worker. It reports until dropped, or its owner is deleted."""

    def __init__(
        self, worker: Worker, owner: QObject, call: Callable[[], Any], **handlers: Handler | None
    ) -> None:
        self.number = next(worker.numbers)
        self.call = call
        self.deaths = 0
        self.vital = False
        self._worker, self._owner, self._handlers = worker, owner, handlers

    @property
    def wanted(self) -> bool:
        return bool(self._handlers) and isValid(self._owner)

    def drop(self) -> None:
        """Report nothing more. A generator stops at its next yield; a function runs to its end."""
        self._handlers = {}
        self._worker.ask_to_stop(self)

    def cancel(self) -> None:
        """Drop it, and kill the process if it does not stop at once. Other jobs then start over."""
        self.drop()
        QTimer.singleShot(_GRACE_MS, self._worker, partial(self._worker.force_to_stop, self))

    def report(self, reply: str, value: Any) -> None:
        if self.wanted and (handler := self._handlers.get(reply)):
            handler(value)


class Worker(QObject):
    """Get it with `context.worker`. The process starts with the first job."""

    died = Signal(str)
    _arrived = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.cache = OutcomeCache()
        self.numbers = count(1)
        self.jobs: dict[int, Job] = {}
        self._preparations: dict[str, Callable[[], Any]] = {}
        self._link: Link | None = None
        self._closed = False
        self._arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    @property
    def pid(self) -> int | None:
        return self._link.process.pid if self._link else None

    def submit(
        self,
        owner: QObject,
        call: Callable[[], Any],
        done: Handler | None = None,
        failed: Handler | None = None,
        progress: Handler | None = None,
        vital: bool = False,
    ) -> Job:
        """Run `call`, a `partial` of an importable function, on a thread of the worker.

        A generator's yields go to `progress`, and what it returns to `done`. With no `failed`,
        its exception is raised on the window's thread. After a restart it is run again. A `vital`
        job, such as writing a user's files, is waited for when the window closes.
        """
        job = Job(self, owner, call, done=done, failed=failed or _raise, progress=progress)
        job.vital = vital
        self.jobs[job.number] = job
        self._send(job.number, "run", call)
        return job

    def prepare(self, name: str, call: Callable[[], Any]) -> None:
        """Run `call` before any later job, in this process and each restarted one."""
        self._preparations[name] = call
        if self._link:
            self._send(0, "prepare", call)

    def ask_to_stop(self, job: Job) -> None:
        if job.number in self.jobs:
            self._send(job.number, "stop")

    def force_to_stop(self, job: Job) -> None:
        if job.number in self.jobs:
            self.restart()

    def restart(self) -> None:
        """Kill the process. The jobs that are still wanted start again in a new one."""
        link, self._link = self._link, None
        if link:
            link.end()
        self.jobs = {number: job for number, job in self.jobs.items() if job.wanted}
        for job in self.jobs.values():
            self._send(job.number, "run", job.call)

    def close(self) -> None:
        for job in [job for job in self.jobs.values() if not job.vital]:
            job.drop()
        deadline = monotonic() + _LAST_WAIT
        while any(job.vital for job in self.jobs.values()) and monotonic() < deadline:
            sleep(0.02)
            QCoreApplication.sendPostedEvents(self)
        self._closed = True
        self.jobs.clear()
        self.restart()

    def _send(self, number: int, request: Request, call: Callable[[], Any] | None = None) -> None:
        if self._closed:
            return
        if self._link is None:
            self._link = Link(self._arrived.emit)
            for preparation in self._preparations.values():
                self._link.send(0, "prepare", preparation)
        self._link.send(number, request, call)

    def _receive(self, message: tuple[Link, int, str, Any]) -> None:
        link, number, reply, value = message
        if link is not self._link:
            return
        if reply == GONE:
            self._recover()
        elif job := self.jobs.get(number):
            if reply != "progress":
                del self.jobs[number]
            elif not job.wanted:
                job.drop()
            job.report(reply, value)

    def _recover(self) -> None:
        for job in self.jobs.values():
            job.deaths += 1
        lost = [self.jobs.pop(job.number) for job in list(self.jobs.values()) if job.deaths > 1]
        self.restart()
        if not lost:
            self.died.emit(RESTARTED)
        for job in lost:
            job.report("failed", InputError(DIED_AGAIN))


def _raise(error: Exception) -> None:
    raise error
