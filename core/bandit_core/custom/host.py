"""A process that runs users' code, as its owner sees it."""

import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from typing import Any, NamedTuple

from bandit_core.custom.errors import Forgotten, Place, PolicyFault

PULSE_SECONDS = 0.1
LIMIT_SECONDS = 5.0  # for one call of the user's function
LOADING_FACTOR = 4  # a file may import something large
_numbers = count(1)


class Heartbeat(NamedTuple):
    """A busy host's sign of life."""

    place: Place | None  # None while the engine's own code is at work
    calls: int  # stands still while one call goes on
    pulls: int  # played so far in a batch


class Request(Future[Any]):
    """A call of a function of `inside.requests`."""

    def __init__(self, name: str, arguments: tuple[Any, ...]):
        super().__init__()
        self.number, self.name, self.arguments = next(_numbers), name, arguments
        self.pulls = 0


class Host:
    """Serves requests in order. It starts when first asked, and again after it has been ended."""

    def __init__(self, file: str = "your policy") -> None:
        self.file = file  # named if the process dies without a word
        self.stuck_seconds = 0.0  # how long the call now under way has lasted
        self.place: Place | None = None
        self._requests: SimpleQueue[Request | None] = SimpleQueue()
        self._process: subprocess.Popen[bytes] | None = None
        self._thread: threading.Thread | None = None
        self._lock, self._writing = threading.Lock(), threading.Lock()
        self._verdict: str | None = None  # why the process was ended
        self._closed, self._stopped_before = False, 0

    def ask(self, name: str, *arguments: Any) -> Request:
        request = Request(name, arguments)
        with self._lock:
            if self._closed:
                request.set_exception(Forgotten())
                return request
            self._requests.put(request)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="host", daemon=True)
                self._thread.start()
        return request

    def cancel(self, request: Request) -> None:
        """Withdraw a request, or ask a batch under way to stop at its next round."""
        if not request.cancel() and not request.done():
            with suppress(OSError, ValueError):
                self._send(request.number)

    def stop(self) -> None:
        """The request under way fails with the place that it had reached, and those waiting too."""
        self._stopped_before = next(_numbers)
        self._end("you stopped it here.")

    def close(self) -> None:
        """What is unanswered is Forgotten, so that whoever still wants it asks another host."""
        with self._lock:
            self._closed = True
            self._requests.put(None)
            self._end("it was closed.")
        if self._thread is not None:
            self._thread.join()

    def _end(self, verdict: str) -> None:
        if (process := self._process) is not None:
            self._verdict = verdict
            process.kill()

    def _serve(self) -> None:
        while request := self._requests.get():
            if request.set_running_or_notify_cancel():
                try:
                    request.set_result(self._answer(request))
                except Exception as error:
                    request.set_exception(error)
        self._bury()

    def _answer(self, request: Request) -> Any:
        if request.number < self._stopped_before:
            raise PolicyFault(f"{self.file}: you stopped it.")
        try:
            process = self._start()
            self._send((request.number, request.name, request.arguments))
            assert process.stdout
            calls = -1
            while isinstance(reply := pickle.load(process.stdout), Heartbeat):
                self._feel(reply, moved=reply.calls != calls)
                calls, request.pulls = reply.calls, reply.pulls
        except (EOFError, OSError, pickle.UnpicklingError):
            raise (Forgotten() if self._closed else self._obituary()) from None
        finally:
            self.stuck_seconds, self.place = 0.0, None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _feel(self, pulse: Heartbeat, moved: bool) -> None:
        # Counted in pulses, so that a laptop that slept through a call does not convict it.
        self.place = pulse.place
        self.stuck_seconds = 0.0 if moved or not pulse.place else self.stuck_seconds + PULSE_SECONDS
        limit = LIMIT_SECONDS * (1 if pulse.place and pulse.place.round else LOADING_FACTOR)
        if self.stuck_seconds >= limit:
            self._end(f"stopped after {limit:g} seconds in one call. Is this an endless loop?")

    def _start(self) -> "subprocess.Popen[bytes]":
        if self._verdict or (self._process and self._process.poll() is not None):
            self._bury()
        with self._lock:
            if self._closed:
                raise Forgotten
            # Not multiprocessing: a daemon could not start it, and it would rerun a user's script.
            # -P keeps a student's own random.py or numpy.py from standing in for the real one.
            self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-m", "bandit_core.custom.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if sys.stderr else subprocess.DEVNULL,
            )
            return self._process

    def _send(self, message: object) -> None:
        data = pickle.dumps(message)
        with self._writing:
            if (process := self._process) and process.stdin:
                process.stdin.write(data)
                process.stdin.flush()

    def _obituary(self) -> PolicyFault:
        problem = self._verdict or "it froze or ended its process."
        self._bury()
        return self.place.fault(problem) if self.place else PolicyFault(f"{self.file}: {problem}")

    def _bury(self) -> None:
        process, self._process, self._verdict = self._process, None, None
        if process is not None:
            process.kill()
            with suppress(OSError), process:  # closes its pipes, and waits for it
                pass
