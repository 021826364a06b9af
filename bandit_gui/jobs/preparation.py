"""Gets the worker ready for the Lab while the user is elsewhere."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QTimer

from bandit_core.process import ChildProcess, Request
from bandit_gui.jobs import needs
from bandit_gui.jobs.client import Worker

_RETRY_MS = 3000  # while another window compiles
_STALE_MS = 600_000  # for a lock from another computer; one whose process has gone is stale at once


class Preparation(QObject):
    """Has the worker load the kernels of the `opening` preset.

    What the cache lacks is compiled in a process of its own, because a priority once lowered
    cannot be raised, nor the compiler's memory freed. A job never waits for that process: it
    compiles whatever it does not yet find. A failure here is left for a job to meet and report.
    """

    def __init__(self, worker: Worker, opening: str) -> None:
        super().__init__(worker)
        self._worker, self._opening = worker, opening
        self._lock: QLockFile | None = None
        self.compiler = _Compiler(worker, self)
        self.loaded = False
        self._ask()

    def close(self) -> None:
        self.compiler.close()
        if self._lock:
            self._lock.unlock()

    def load(self) -> None:
        self._worker.submit(self, partial(needs.load, self._opening), self._note_loaded, _ignore)

    def _note_loaded(self, _: None) -> None:
        self.loaded = True

    def _ask(self) -> None:
        if not self.compiler.closed:
            self._worker.submit(self, needs.unprepared, self._compile, _ignore)

    def _compile(self, folder: Path | None) -> None:
        if folder is None:
            self.load()
            return
        self._lock = QLockFile(str(folder / "preparing.lock"))
        self._lock.setStaleLockTime(_STALE_MS)
        if self._lock.tryLock(0):
            request = self.compiler.submit(partial(needs.compile_ahead, self._opening))
            # On the pipe's thread, so that the window does not wait for the process to go.
            request.add_done_callback(lambda _: self.close())
        elif self._lock.error() == QLockFile.LockError.LockFailedError:
            QTimer.singleShot(_RETRY_MS, self, self._ask)


class _Compiler(ChildProcess):
    def __init__(self, worker: Worker, preparation: Preparation) -> None:
        super().__init__()
        self._opening_compiled = partial(worker.later, preparation.load)

    def on_progress(self, request: Request, progress: Any) -> None:
        self._opening_compiled()


def _ignore(_: Exception) -> None:
    pass
