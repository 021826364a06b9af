"""The worker's side: a thread for each job, so that no job waits for another. No Qt here."""

import faulthandler
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Generator
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import Any, Literal

Request = Literal["run", "prepare", "stop"]
Reply = Literal["progress", "done", "failed", "stopped"]
_FROZEN_SECONDS = 30


def serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A terminal's Ctrl-C is the window's to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    server = _Server(connection)
    with suppress(EOFError, OSError):
        while True:
            server.handle(*connection.recv())
    os._exit(0)


def _end_with_parent() -> None:
    """Exit when the window does, however it ends."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    nowhere = os.open(os.devnull, os.O_WRONLY)
    while parent.is_alive():
        # Code that never lets go of the interpreter would freeze this thread too. This timer
        # needs no interpreter, and ends the process unless it is set again.
        faulthandler.dump_traceback_later(_FROZEN_SECONDS, exit=True, file=nowhere)
        parent.join(1)
    os._exit(0)


class _Server:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._sending = threading.Lock()
        self._stops: dict[int, threading.Event] = {}

    def handle(self, number: int, request: Request, call: bytes) -> None:
        if request == "stop":
            self._stops.get(number, threading.Event()).set()
            return
        self._stops[number] = threading.Event()
        if request == "prepare":
            self._run(number, call)
        else:
            threading.Thread(target=self._run, args=(number, call), daemon=True).start()

    def _run(self, number: int, call: bytes) -> None:
        try:
            result = pickle.loads(call)()
            if isinstance(result, Generator):
                self._stream(number, result)
            else:
                self._send(number, "done", result)
        except BaseException as error:  # Even a sys.exit() in a user's code is only a failed job.
            if not isinstance(error, Exception):
                error = RuntimeError(repr(error))
            error.add_note(f"In the worker:\n{traceback.format_exc()}")
            try:
                self._send(number, "failed", error)
            except (pickle.PicklingError, TypeError, AttributeError):
                self._send(number, "failed", RuntimeError(traceback.format_exc()))
        finally:
            del self._stops[number]

    def _stream(self, number: int, steps: Generator[Any, None, Any]) -> None:
        with closing(steps):
            while not self._stops[number].is_set():
                try:
                    self._send(number, "progress", next(steps))
                except StopIteration as end:
                    self._send(number, "done", end.value)
                    return
        self._send(number, "stopped", None)

    def _send(self, number: int, reply: Reply, value: object) -> None:
        message = number, reply, pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        with self._sending, suppress(OSError):  # The window has gone, and this process is going.
            self._connection.send(message)
