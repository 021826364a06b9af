"""The process of one submission: a host that is trusted with nothing and held to limits.

It guards against accidents. The code still has the user's permissions.
"""

import os
import signal
import site
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Event
from time import monotonic
from typing import IO, Any, Literal, TypeVar

import psutil
from pydantic import TypeAdapter, ValidationError

from bandit_core.custom.errors import PolicyFault
from bandit_core.custom.host import Heartbeat, Host, Request
from bandit_core.process import Kind

_MAX_WRITTEN_BYTES = 100 * 10**6  # in one file, where the system can limit that
_START_SECONDS = 60
_MAX_REPLY_BYTES = 10**6
_LOOK_SECONDS, _LOOKS_A_SEARCH = 0.05, 20  # a search for its children goes through every process
_GARBLED = "its process sent something that is no answer."
_Reply = tuple[int, Literal["progress", "done", "failed"], Any]
# Without these Python may not start, and on Windows matplotlib finds no fonts.
_INHERITED = ("PATH", "LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT", "WINDIR")
# On Windows, a hidden console of its own: it gets no Ctrl-C, and `os.system` opens no window.
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_OWN_FOLDERS = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
T = TypeVar("T")


class Stopped(Exception):
    """The user stopped the marking."""


class SubmissionHost(Host):
    """Runs in `folder`, and answers in JSON. Closing it ends the processes that it started too."""

    def __init__(self, folder: Path, megabytes: int, stop: Event):
        super().__init__("the submission", "bandit_core.homework.child")
        self._folder, self._megabytes, self._stop = folder, megabytes, stop
        self._process: psutil.Process | None = None
        self._children: set[psutil.Process] = set()
        self._looks, self._next_look = 0, 0.0
        self.allow(0)

    def start(self) -> None:
        """No student's code has been read yet, so a failure here is not counted against one."""
        self.allow(_START_SECONDS)
        try:
            self.call(bool, "ready")
        except PolicyFault as fault:
            cause = str(fault).removeprefix(f"{self.file}: ")
            raise ChildProcessError(f"a process for marking cannot start: {cause}") from None
        self._find_children()  # In a virtual environment on Windows, Python is a launcher's child.

    def allow(self, seconds: float) -> None:
        """From now on, so much time on the processor, and as much again of waiting."""
        self._seconds, self._spent = seconds, self._processor_time()
        self._worked = self._waited = 0.0

    @property
    def seconds_used(self) -> float:
        """Since `allow`, as the system counts them."""
        return self._processor_time() - self._spent

    def call(self, answer: type[T], name: str, *arguments: Any) -> T:
        """Call a method of `child.Work`. Raises PolicyFault unless it gives such an answer."""
        request = self.ask(name, *arguments)
        while True:
            if monotonic() >= self._next_look and (excess := self._excess()):
                self.kill(excess)
                raise request.exception() or PolicyFault(f"{self.file}: {excess}")
            try:
                found: T = _adapter(answer).validate_python(request.result(_LOOK_SECONDS))
                return found
            except TimeoutError:
                continue
            except ValidationError:
                raise self.garbled() from None

    def garbled(self) -> PolicyFault:
        return PolicyFault(f"{self.file}: {_GARBLED}")

    def launch(self, **options: Any) -> subprocess.Popen[bytes]:
        process = super().launch(
            cwd=self._folder,
            env=_environment(self._folder),
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=_NO_WINDOW,
        )
        with suppress(psutil.Error):
            self._process = child = psutil.Process(process.pid)
            if hasattr(child, "rlimit"):
                child.rlimit(psutil.RLIMIT_FSIZE, (_MAX_WRITTEN_BYTES,) * 2)
                child.rlimit(psutil.RLIMIT_CORE, (0, 0))
        return process

    def terminate(self, process: subprocess.Popen[bytes]) -> None:
        self._find_children()
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        super().terminate(process)
        for child in self._children:
            with suppress(psutil.Error):
                child.kill()
        with suppress(psutil.Error):  # A kill takes a moment, and their folder is deleted next.
            psutil.wait_procs(self._children, timeout=2)

    def ask_again(self, request: Request) -> None:
        """A new process would know nothing of the runs so far, so the marking starts again."""
        request.set_exception(PolicyFault(f"{self.file}: the computer slept."))

    def replies(self, pipe: IO[bytes]) -> Iterator[tuple[int, Kind, Any]]:
        try:
            while line := pipe.readline(_MAX_REPLY_BYTES):
                number, kind, value = _adapter(_Reply).validate_json(line)
                if kind == "progress":
                    value = _adapter(Heartbeat).validate_python(value)
                yield number, kind, PolicyFault(str(value)) if kind == "failed" else value
        except ValidationError:
            self.kill(_GARBLED)

    def _excess(self) -> str:
        """The limit that it has passed, if any."""
        if self._stop.is_set():
            raise Stopped
        self._looks, self._next_look = self._looks + 1, monotonic() + _LOOK_SECONDS
        before, self._worked = self._worked, self.seconds_used
        # Counted in looks, so that the time for which the computer slept is left out.
        self._waited += _LOOK_SECONDS * (self._worked <= before)
        if self._looks % _LOOKS_A_SEARCH == 0:
            self._find_children()
        memory = 0
        for process in self._processes():
            with suppress(psutil.Error):
                memory += process.memory_info().rss
        if memory > self._megabytes * 10**6:
            return f"stopped for using over {self._megabytes:,} MB of memory."
        if self._worked > self._seconds:
            return f"stopped after {self._seconds:g} seconds of work in all. It is too slow."
        if self._waited > self._seconds:
            return f"stopped after {self._seconds:g} seconds of waiting in all."
        with suppress(psutil.Error):  # A process that it forked keeps the pipe open.
            if self._process and self._process.status() == psutil.STATUS_ZOMBIE:
                return "it froze or ended its process."
        return ""

    def _processes(self) -> list[psutil.Process]:
        return [self._process, *self._children] if self._process else []

    def _processor_time(self) -> float:
        total = 0.0
        for process in self._processes():
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])  # with the children that have ended
        return total

    def _find_children(self) -> None:
        with suppress(psutil.Error):
            found = self._process.children(recursive=True) if self._process else []
            self._children = {*found, *(each for each in self._children if each.is_running())}


def _environment(folder: Path) -> dict[str, str]:
    path = [each for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each]
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys(_OWN_FOLDERS, str(folder)),
        **dict.fromkeys(_THREADS, "1"),
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, path)),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",  # or the order of a set would change a mark
        "PYTHONUTF8": "1",
        "MPLBACKEND": "Agg",
    }
