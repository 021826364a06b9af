"""Noticing that this process was paused, as when a laptop's lid is closed."""

from threading import Event, Thread
from time import time

_TICK_SECONDS = 1.0
_PAUSE_SECONDS = 6.0  # between two ticks; a busy computer does not keep a thread waiting so long


class PauseWatch:
    """Watches from now until `stop`. It reads the wall clock, as no other runs during all sleep."""

    def __init__(self) -> None:
        self._stopping, self._paused, self._last = Event(), False, time()
        self._thread = Thread(target=self._tick, daemon=True)
        self._thread.start()

    def stop(self) -> bool:
        """Whether there was a pause."""
        self._stopping.set()
        self._thread.join()
        return self._paused

    def _tick(self) -> None:
        stopping = False
        while not stopping:
            stopping = self._stopping.wait(_TICK_SECONDS)
            before, self._last = self._last, time()
            self._paused |= self._last - before > _PAUSE_SECONDS
