"""A host is a child process that runs users' code. This is its parent's side."""

import subprocess
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from bandit_core.custom.errors import Forgotten, Place, PolicyFault
from bandit_core.custom.pauses import PauseWatch
from bandit_core.process import ChildProcess
from bandit_core.process import Request as Request

HEARTBEAT_SECONDS = 0.1
LIMIT_SECONDS = 5.0  # for one call of the user's function
LOADING_FACTOR = 4  # a file may import something large


class Heartbeat(NamedTuple):
    """What a busy host reports at intervals."""

    place: Place | None  # None while the engine's own code is at work
    calls: int  # stands still while one call goes on
    pulls: int  # played so far in a batch


class Host(ChildProcess):
    """Answers requests in order, and is killed if one call of the user's code lasts too long."""

    def __init__(self, file: str = "your policy", module: str = "bandit_core.custom.child") -> None:
        super().__init__(module)
        self.file = file  # named in a fault that has no place
        self.on_fault: Callable[[str], object] = lambda message: None
        """Called, on any thread, when a player of this host's policy stops with a fault."""
        self._stuck_seconds = 0.0
        self.was_paused = False
        """Whether the computer slept during the life of the process that ended last."""
        self._watches: dict[subprocess.Popen[bytes], PauseWatch] = {}

    @property
    def place(self) -> Place | None:
        """Where the user's code is running, if it is."""
        return next(map(_place_of, self.running), None)

    @property
    def stuck_seconds(self) -> float:
        """How long the call now under way has lasted."""
        return self._stuck_seconds if self.place else 0.0

    def ask(self, name: str, *arguments: Any) -> Request:
        """Call a function of `child.requests`."""
        return self.submit((name, arguments))

    def stop(self) -> None:
        """The request under way fails with the place that it had reached, and those waiting too."""
        self.fail_waiting(PolicyFault(f"{self.file}: you stopped it."))
        self.kill("you stopped it here.")

    def launch(self, **options: Any) -> subprocess.Popen[bytes]:
        process = super().launch(**options)
        self._watches[process] = PauseWatch()
        return process

    def terminate(self, process: subprocess.Popen[bytes]) -> None:
        super().terminate(process)
        self.was_paused = self._watches.pop(process).stop()

    def ask_again(self, request: Request) -> None:
        """Have a new process answer it."""

        def pass_on(answer: Future[Any]) -> None:
            if error := answer.exception():
                request.set_exception(error)
            else:
                request.set_result(answer.result())

        again = self.submit(request.call)
        request.number = again.number  # for `cancel`
        again.add_done_callback(pass_on)

    def on_progress(self, request: Request, progress: Heartbeat) -> None:
        previous, request.progress = request.progress, progress
        if not (progress.place and previous and previous.calls == progress.calls):
            self._stuck_seconds = 0.0
            return
        # Counted in heartbeats, so that the time for which the computer slept is left out.
        self._stuck_seconds += HEARTBEAT_SECONDS
        limit = LIMIT_SECONDS * (1 if progress.place.round else LOADING_FACTOR)
        if self._stuck_seconds >= limit:
            doing = "in one call. Is this an endless loop?"
            if progress.place.importing:
                doing = "of importing a library."
            self.kill(f"stopped after {limit:g} seconds {doing}")

    def on_end(self, requests: list[Request], reason: str | None) -> None:
        problem = reason or "it froze or ended its process."
        for request in requests:
            if self.closed:  # Whoever still wants the answer asks another host.
                request.set_exception(Forgotten())
            elif self.was_paused and not reason:  # A child takes a long pause for a freeze.
                self.ask_again(request)
            elif place := _place_of(request):
                request.set_exception(place.fault(problem))
            else:
                request.set_exception(PolicyFault(f"{self.file}: {problem}"))


def _place_of(request: Request) -> Place | None:
    return request.progress.place if request.progress else None
