"""The host process: it answers requests on its standard streams, and dies with its owner."""

import faulthandler
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from queue import SimpleQueue
from typing import Any

from bandit_core.custom.child import requests
from bandit_core.custom.child.activity import now
from bandit_core.custom.errors import Forgotten
from bandit_core.custom.host import PULSE_SECONDS
from bandit_core.errors import InputError

FROZEN_SECONDS = 12  # without a turn for the pulse, as in 10**10**10


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the owner to act on
    Server().serve()


class Server:
    def __init__(self) -> None:
        self._in, self._out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        # The user's print() goes to standard error, and input() finds nothing to read.
        self._nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(self._nowhere, 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._requests: SimpleQueue[tuple[int, str, tuple[Any, ...]]] = SimpleQueue()
        self._lock, self._busy = threading.Lock(), False

    def serve(self) -> None:
        for job in (self._listen, self._pulse):
            threading.Thread(target=job, daemon=True).start()
        while True:
            number, name, arguments = self._requests.get()
            now.request, self._busy = number, True
            try:
                reply = getattr(requests, name)(*arguments)
            except (InputError, Forgotten) as error:
                reply = error
            except Exception:
                reply = RuntimeError(traceback.format_exc())
            with self._lock:
                self._busy = False
                self._write(reply)

    def _listen(self) -> None:
        try:
            while True:
                if isinstance(message := pickle.load(self._in), int):
                    now.cancelled = message
                    now.pass_on_cancel()
                else:
                    self._requests.put(message)
        finally:
            os._exit(0)

    def _pulse(self) -> None:
        while True:
            # Its timer needs no interpreter lock, so it works when no Python thread can.
            faulthandler.dump_traceback_later(FROZEN_SECONDS, exit=True, file=self._nowhere)
            time.sleep(PULSE_SECONDS)
            with self._lock:
                if self._busy:
                    self._write(now.pulse())

    def _write(self, message: object) -> None:
        try:
            self._out.write(pickle.dumps(message))
            self._out.flush()
        except OSError:
            os._exit(0)


if __name__ == "__main__":
    main()
