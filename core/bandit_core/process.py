"""A child process that answers requests, can be killed at any time, and ends with its parent.

`ChildProcess` is the parent's side and `Server` the child's. They exchange pickled
(number, kind, payload) messages on the child's standard streams. The payload is pickled
separately, so that one which cannot be read fails only its own request. Unpickling can run code,
so for a child that is not trusted, override `Server.encode` and `ChildProcess.replies`.

This is not multiprocessing, which would rerun a user's script in the child, and whose daemons
cannot have children. Run as a program, it is a server that calls whatever it is sent.
"""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import closing, suppress
from itertools import count
from queue import SimpleQueue
from typing import IO, Any, Literal

from bandit_core.errors import InputError

# In a bundle `sys.executable` is the program itself, which takes Python's `-P -m module`.
BUNDLED: bool = getattr(sys, "frozen", False)
Kind = Literal["run", "cancel", "progress", "done", "failed"]
_numbers = count(1)


class ChildEnded(Exception):
    """The process ended before it answered."""


class Request(Future[Any]):
    """A call sent to a child process, and its answer."""

    def __init__(self, call: object):
        super().__init__()
        self.number, self.call = next(_numbers), call
        self.progress: Any = None  # the latest that the child reported


class ChildProcess:
    """Runs `python -m module`. It starts with the first request, and again after it has ended.

    Unless it is `concurrent`, it is sent one request at a time, so that its end fails only that
    one. No method waits for the child to read or answer. The `on_` methods run on any thread.
    """

    def __init__(self, module: str = __name__, *, concurrent: bool = False):
        self._module, self._concurrent = module, concurrent
        self._waiting: deque[Request] = deque()
        self._running: dict[int, Request] = {}
        self._connection: _Connection | None = None
        self._lock = threading.RLock()
        self.closed = False

    @property
    def pid(self) -> int | None:
        connection = self._connection
        return connection.process.pid if connection else None

    @property
    def running(self) -> list[Request]:
        with self._lock:
            return list(self._running.values())

    def submit(self, call: object) -> Request:
        request = Request(call)
        with self._lock:
            self._waiting.append(request)
            self._dispatch()
        return request

    def cancel(self, request: Request) -> None:
        """Withdraw a waiting request, or ask the child to stop one that is running."""
        with self._lock:
            if not request.cancel() and self._connection and request.number in self._running:
                self._connection.send(request.number, "cancel")

    def fail_waiting(self, error: Exception) -> None:
        with self._lock:
            while self._waiting:
                if (request := self._waiting.popleft()).set_running_or_notify_cancel():
                    request.set_exception(error)

    def kill(self, reason: str) -> None:
        """The running requests fail. Those that are waiting go to a new process."""
        self._end(self._connection, reason)

    def close(self) -> None:
        """Kill it for good: every unanswered or later request fails."""
        with self._lock:
            self.closed = True
            self._dispatch()
        self.kill("it was closed.")

    def launch(self, **options: Any) -> subprocess.Popen[bytes]:
        """Start the process, with any further options of `Popen`."""
        options.setdefault("stderr", None if sys.stderr else subprocess.DEVNULL)
        # -P keeps a student's own random.py or numpy.py from standing in for the real one.
        command = [sys.executable, "-P", "-m", self._module]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)

    def terminate(self, process: subprocess.Popen[bytes]) -> None:
        process.kill()

    def replies(self, pipe: IO[bytes]) -> Iterator[tuple[int, Kind, Any]]:
        """What the child sends. When they run out, it is ended."""
        for number, kind, payload in _messages(pipe):
            try:
                value = pickle.loads(payload)
            except Exception as error:
                kind, value = "failed", error
            yield number, kind, value

    def on_progress(self, request: Request, progress: Any) -> None:
        request.progress = progress

    def on_end(self, requests: list[Request], reason: str | None) -> None:
        """Fail the requests that were left unanswered. With no reason, the child ended itself."""
        for request in requests:
            request.set_exception(ChildEnded(reason))

    def _dispatch(self) -> None:
        while self._waiting and (self.closed or self._concurrent or not self._running):
            if not (request := self._waiting.popleft()).set_running_or_notify_cancel():
                continue
            if self.closed:
                self.on_end([request], "it was closed.")
                continue
            try:
                if self._connection is None:
                    self._connection = _Connection(self, self._receive, self._end)
            except OSError as error:
                request.set_exception(error)
            else:
                self._running[request.number] = request
                self._connection.send(request.number, "run", request.call)

    def _receive(self, number: int, kind: Kind, value: Any) -> None:
        with self._lock:
            if (request := self._running.get(number)) is None:
                return
            if kind != "progress":
                del self._running[number]
                self._dispatch()
        if kind == "progress":
            self.on_progress(request, value)
        elif kind == "done":
            request.set_result(value)
        else:
            request.set_exception(value)

    def _end(self, connection: "_Connection | None", reason: str | None = None) -> None:
        with self._lock:
            if connection is None or connection is not self._connection:
                return
            unanswered, self._running, self._connection = self.running, {}, None
            self._dispatch()
        connection.close()
        self.on_end(unanswered, reason)


class _Connection:
    """One process, a thread that writes to it and a thread that reads from it."""

    def __init__(
        self,
        owner: ChildProcess,
        receive: Callable[[int, Kind, Any], None],
        ended: Callable[["_Connection"], None],
    ):
        self.process = owner.launch()
        self._owner, self._receive, self._ended = owner, receive, ended
        self._outbox: SimpleQueue[tuple[int, Kind, object] | None] = SimpleQueue()
        self._threads = [
            _thread(self._write, self.process.stdin),
            _thread(self._read, self.process.stdout),
        ]

    def send(self, number: int, kind: Kind, value: object = None) -> None:
        self._outbox.put((number, kind, value))

    def close(self) -> None:
        self._owner.terminate(self.process)
        self.process.wait()
        self._outbox.put(None)
        for thread in self._threads:
            if thread is not threading.current_thread():
                thread.join(1)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # The reader reports a dead process.
            while message := self._outbox.get():
                try:
                    data = _encode(*message)
                except Exception as error:
                    self._receive(message[0], "failed", error)
                else:
                    pipe.write(data)
                    pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            for reply in self._owner.replies(pipe):
                self._receive(*reply)
        self._ended(self)


class Server:
    """The child's side. A generator's yields are sent as progress, and a cancel stops it at one."""

    concurrent = True  # a thread for each request; otherwise all run on the main thread
    heartbeat_seconds = 1.0
    frozen_seconds = 30  # for which code may hold the interpreter lock, as 10**10**10 does

    def __init__(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
        self._in, self._out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        # print() goes to standard error, and input() finds nothing to read.
        self._null = os.open(os.devnull, os.O_RDWR)
        os.dup2(self._null, 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._inbox: SimpleQueue[tuple[int, bytes]] = SimpleQueue()
        self._cancelled: dict[int, threading.Event] = {}  # of each unanswered request
        self._writing, self._importing = threading.Lock(), threading.Lock()

    def serve(self) -> None:
        _thread(self._listen)
        _thread(self._watch)
        while True:
            if self.concurrent:
                _thread(self._run, *self._inbox.get())
            else:
                self._run(*self._inbox.get())

    def answer(self, call: Any, cancelled: threading.Event) -> Any:
        return call()

    def on_cancel(self) -> None:
        """Called on the listening thread, once a request's `cancelled` is set."""

    def on_orphaned(self) -> None:
        """Called once the parent has ended, just before this process does."""

    def encode(self, number: int, kind: Kind, value: object) -> bytes:
        return _encode(number, kind, value)

    def heartbeat(self) -> object:
        """The progress to report at intervals while a request runs, or None."""

    def _listen(self) -> None:
        for number, kind, payload in _messages(self._in):
            if kind == "run":
                self._cancelled[number] = threading.Event()
                self._inbox.put((number, payload))
            elif cancelled := self._cancelled.get(number):
                cancelled.set()
                self.on_cancel()
        try:
            self.on_orphaned()
        finally:
            os._exit(0)

    def _watch(self) -> None:
        while True:
            # This timer needs no interpreter lock, and ends the process unless it is set again.
            faulthandler.dump_traceback_later(self.frozen_seconds, exit=True, file=self._null)
            time.sleep(self.heartbeat_seconds)
            for number in list(self._cancelled):
                if (heartbeat := self.heartbeat()) is not None:
                    self._send(number, "progress", heartbeat)

    def _run(self, number: int, payload: bytes) -> None:
        try:
            # Unpickling imports, and two threads that enter one package at once can both fail.
            with self._importing:
                call = pickle.loads(payload)
            result = self.answer(call, self._cancelled[number])
            if isinstance(result, Generator):
                result = self._stream(number, result)
            self._send(number, "done", result)
        except BaseException as error:  # Even sys.exit() only fails the request.
            if not isinstance(error, Exception):
                error = RuntimeError(repr(error))
            if not isinstance(error, InputError):
                error.add_note(f"In the child process:\n{traceback.format_exc()}")
            try:
                self._send(number, "failed", error)
            except (pickle.PicklingError, TypeError, AttributeError):
                self._send(number, "failed", RuntimeError(traceback.format_exc()))
        finally:
            del self._cancelled[number]

    def _stream(self, number: int, steps: Generator[Any, None, Any]) -> Any:
        with closing(steps):
            while not self._cancelled[number].is_set():
                try:
                    self._send(number, "progress", next(steps))
                except StopIteration as end:
                    return end.value
        raise CancelledError

    def _send(self, number: int, kind: Kind, value: object) -> None:
        data = self.encode(number, kind, value)
        with self._writing, suppress(OSError):  # The listener notices a dead parent.
            self._out.write(data)
            self._out.flush()


def _encode(number: int, kind: Kind, value: object) -> bytes:
    return pickle.dumps((number, kind, pickle.dumps(value, pickle.HIGHEST_PROTOCOL)))


def _messages(pipe: IO[bytes]) -> Generator[tuple[int, Kind, bytes], None, None]:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def _thread(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread


if __name__ == "__main__":
    Server().serve()
