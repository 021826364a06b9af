"""One worker process and its pipe. Threads read and write it, so the window never waits."""

import multiprocessing
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from bandit_gui.jobs.process import Request, serve

GONE = "gone"


class Link:
    """`deliver((link, job number, reply, value))` is called on other threads; the last is GONE."""

    def __init__(self, deliver: Callable[[tuple["Link", int, str, Any]], object]) -> None:
        context = multiprocessing.get_context("spawn")
        self._deliver = deliver
        self._connection, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs,), name="worker", daemon=True)
        self.process.start()
        theirs.close()
        self._writer = ThreadPoolExecutor(1, "worker-writer")
        self._reader = threading.Thread(target=self._read, name="worker-reader", daemon=True)
        self._reader.start()

    def send(self, number: int, request: Request, call: Callable[[], Any] | None = None) -> None:
        self._writer.submit(self._write, number, request, call)

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self._writer.shutdown(cancel_futures=True)
        self._reader.join(1)
        self._connection.close()

    def _write(self, number: int, request: Request, call: object) -> None:
        try:
            pickled = pickle.dumps(call, pickle.HIGHEST_PROTOCOL)
        except Exception as error:
            self._deliver((self, number, "failed", error))
            return
        with suppress(OSError):  # The reader reports a dead worker.
            self._connection.send((number, request, pickled))

    def _read(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                number, reply, pickled = self._connection.recv()
                try:
                    value = pickle.loads(pickled)
                except Exception as error:
                    reply, value = "failed", error
                self._deliver((self, number, reply, value))
        self._deliver((self, 0, GONE, None))
