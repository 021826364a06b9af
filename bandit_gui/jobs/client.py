"""The window's side of the worker: jobs that can be cancelled, in a process that is restarted."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from time import monotonic, sleep
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from bandit_core.errors import InputError
from bandit_core.process import ChildEnded, ChildProcess, Request
from bandit_gui.jobs.cache import OutcomeCache

_GRACE_MS = 300  # for a cancelled job to stop, before the process is killed
_LAST_WAIT = 30  # seconds
RESTARTED = "The worker process stopped unexpectedly. It has been restarted."
DIED_AGAIN = (
    "The worker process stopped twice on this job, so it was given up. "
    "It may have run out of memory: try fewer players, machines or rounds."
)
Handler = Callable[[Any], object]


class WorkerJob:
    """A function under way in the worker. It reports until dropped, or its owner is deleted."""

    request: Request  # the latest, as a job is sent again after a restart

    def __init__(
        self, worker: Worker, owner: QObject, vital: bool, **handlers: Handler | None
    ) -> None:
        self.vital, self.deaths = vital, 0
        self._worker, self._owner, self._handlers = worker, owner, handlers

    @property
    def wanted(self) -> bool:
        return bool(self._handlers) and isValid(self._owner)

    def drop(self) -> None:
        """Report nothing more. A generator stops at its next yield; a function runs to its end."""
        self._handlers = {}
        self._worker.process.cancel(self.request)

    def cancel(self) -> None:
        """Drop it, and kill the process if it does not stop at once. Other jobs then start over."""
        self.drop()
        QTimer.singleShot(_GRACE_MS, self._worker, partial(self._worker.force_to_stop, self))

    def report(self, reply: str, value: Any) -> None:
        if self.wanted and (handler := self._handlers.get(reply)):
            handler(value)


class _WorkerProcess(ChildProcess):
    """Passes what happens on the pipe's threads to the window's thread."""

    def __init__(self, worker: Worker) -> None:
        super().__init__(concurrent=True)
        self._worker = worker

    def on_progress(self, request: Request, progress: Any) -> None:
        self._worker.later(self._worker.take_progress, request, progress)

    def on_end(self, requests: list[Request], reason: str | None) -> None:
        super().on_end(requests, reason)
        self._worker.later(self._worker.recover, requests, reason is None)


class Worker(QObject):
    """Get it with `context.worker`. The process starts with the first job."""

    died = Signal(str)
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.cache = OutcomeCache()
        self.jobs: dict[Request, WorkerJob] = {}
        self.process = _WorkerProcess(self)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def pid(self) -> int | None:
        return self.process.pid

    def submit(
        self,
        owner: QObject,
        call: Callable[[], Any],
        done: Handler | None = None,
        failed: Handler | None = None,
        progress: Handler | None = None,
        vital: bool = False,
    ) -> WorkerJob:
        """Run `call`, a `partial` of an importable function, on a thread of the worker.

        A generator's yields go to `progress`, and what it returns to `done`. With no `failed`,
        its exception is raised on the window's thread. After a restart it is run again. A `vital`
        job, such as writing a user's files, is waited for when the window closes.
        """
        job = WorkerJob(self, owner, vital, done=done, failed=failed or _raise, progress=progress)
        self._start(job, call)
        return job

    def force_to_stop(self, job: WorkerJob) -> None:
        if job.request in self.process.running:
            self.restart()

    def restart(self) -> None:
        """Kill the process. The jobs that are still wanted start again in a new one."""
        self.process.kill("it was restarted.")

    def close(self) -> None:
        for job in [job for job in self.jobs.values() if not job.vital]:
            job.drop()
        deadline = monotonic() + _LAST_WAIT
        while any(job.vital for job in self.jobs.values()) and monotonic() < deadline:
            sleep(0.02)
            QCoreApplication.sendPostedEvents(self)
        self.jobs.clear()
        self.process.close()

    def later(self, method: Callable[..., None], *arguments: object) -> None:
        """Call a method on the window's thread."""
        self._posted.emit(partial(method, *arguments))

    def take_progress(self, request: Request, progress: object) -> None:
        if job := self.jobs.get(request):
            if not job.wanted:
                job.drop()
            job.report("progress", progress)

    def recover(self, requests: list[Request], crashed: bool) -> None:
        """Start the interrupted jobs again, except those that have now crashed it twice."""
        lost = []
        for job in [self.jobs.pop(request) for request in requests if request in self.jobs]:
            job.deaths += crashed
            if job.deaths > 1:
                lost.append(job)
            elif job.wanted:
                self._start(job, job.request.call)
        if crashed and not lost:
            self.died.emit(RESTARTED)
        for job in lost:
            job.report("failed", InputError(DIED_AGAIN))

    def _start(self, job: WorkerJob, call: object) -> None:
        job.request = self.process.submit(call)
        self.jobs[job.request] = job
        job.request.add_done_callback(partial(self.later, self._finish))

    def _finish(self, request: Request) -> None:
        error = request.exception()
        if not isinstance(error, ChildEnded) and (job := self.jobs.pop(request, None)):
            job.report("failed" if error else "done", error or request.result())

    def _call(self, call: Callable[[], None]) -> None:
        if not self.process.closed:
            call()


def _raise(error: Exception) -> None:
    raise error
