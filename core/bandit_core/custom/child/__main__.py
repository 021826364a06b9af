"""The host process: a server that runs the functions of `requests` on its main thread."""

from threading import Event
from typing import Any

from bandit_core.custom.child import requests
from bandit_core.custom.child.activity import now
from bandit_core.custom.host import HEARTBEAT_SECONDS, Heartbeat
from bandit_core.process import Server


class HostServer(Server):
    concurrent = False
    heartbeat_seconds = HEARTBEAT_SECONDS
    frozen_seconds = 12

    def answer(self, call: tuple[str, tuple[Any, ...]], cancelled: Event) -> Any:
        name, arguments = call
        now.cancelled = cancelled
        return getattr(requests, name)(*arguments)

    def on_cancel(self) -> None:
        now.pass_on_cancel()

    def heartbeat(self) -> Heartbeat:
        return now.heartbeat()


if __name__ == "__main__":
    HostServer().serve()
