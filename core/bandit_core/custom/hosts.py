"""The hosts of games and of batches, and waiting for their answers."""

import atexit
import threading
from concurrent.futures import wait
from functools import cache
from queue import LifoQueue

from bandit_core.compiled.plan import cores
from bandit_core.custom.host import Host, Request
from bandit_core.custom.policy import OwnPolicy

MOST_BATCH_HOSTS = 4  # each holds its own copy of the compiler
_game_hosts: dict[type[OwnPolicy], Host] = {}
_batch_hosts: list[Host] = []
_lock = threading.Lock()
_this_thread = threading.local()


def game_host(policy: type[OwnPolicy]) -> Host:
    """One for each version of a file, so that an endless loop in one holds up no other."""
    with _lock:
        if policy not in _game_hosts:
            _game_hosts[policy] = Host(str(policy.script.path))
        return _game_hosts[policy]


def close_game_hosts(name: str) -> None:
    """For when a file is loaded anew. A version that still plays somewhere gets another host."""
    with _lock:
        hosts = [_game_hosts.pop(policy) for policy in list(_game_hosts) if policy.name == name]
    for host in hosts:
        host.close()


def idle_batch_hosts() -> LifoQueue[Host]:
    """The one last used comes first, being the likeliest to have started and compiled."""
    with _lock:
        return _pool()


def set_blocking(blocking: bool) -> None:
    """Whether this thread waits for a host's answers, as it does unless told otherwise.

    If not, a player trails its game and an agent raises NotReady, until the answer has come.
    """
    _this_thread.blocking = blocking


def arrives(request: Request, seconds: float) -> bool:
    """Wait for an answer: until it comes on a blocking thread, and otherwise for that long."""
    timeout = None if getattr(_this_thread, "blocking", True) else seconds
    return request.done() or bool(wait([request], timeout).done)


@atexit.register
def close_hosts() -> None:
    """End every host. New ones start if they are needed again."""
    with _lock:
        hosts = [*_game_hosts.values(), *_batch_hosts]
        _game_hosts.clear()
        _batch_hosts.clear()
        _pool.cache_clear()
    for host in hosts:
        host.close()


@cache
def _pool() -> LifoQueue[Host]:
    pool: LifoQueue[Host] = LifoQueue()
    _batch_hosts.extend(Host() for _ in range(min(cores(), MOST_BATCH_HOSTS)))
    for host in _batch_hosts:
        pool.put(host)
    return pool
