"""The child-process supervisor, with real processes."""

import os
import time
from concurrent.futures import CancelledError
from contextlib import closing
from functools import partial

import pytest

from bandit_core.process import ChildEnded, ChildProcess

FOREVER = partial(time.sleep, 600)


@pytest.fixture
def child():
    with closing(ChildProcess()) as process:
        yield process


def test_an_end_fails_the_running_request_and_the_rest_go_to_a_new_process(child):
    first = child.submit(os.getpid).result()
    stuck, withdrawn, crash, last = map(
        child.submit, [FOREVER, int, partial(os._exit, 1), os.getpid]
    )
    child.cancel(withdrawn)
    child.kill("enough")
    assert last.result() == child.pid != first
    assert withdrawn.cancelled()
    assert [each.exception().args for each in (stuck, crash)] == [("enough",), (None,)]


def test_a_generator_streams_until_it_is_cancelled(child):
    request = child.submit(partial(eval, "(n for n in range(1, 10**12))", {}))
    child.on_progress = lambda request, n: n == 3 and child.cancel(request)
    assert isinstance(request.exception(), CancelledError)


def test_printing_and_large_messages_leave_the_pipe_whole(child, capfd):
    child.submit(partial(print, "hello", flush=True)).result()
    assert child.submit(partial(bytes, big := os.urandom(3_000_000))).result() == big
    assert capfd.readouterr() == ("", f"hello{os.linesep}")


def test_closing_fails_running_waiting_and_later_requests(child):
    requests = [child.submit(FOREVER), child.submit(int)]
    child.close()
    requests.append(child.submit(int))
    assert all(isinstance(request.exception(0), ChildEnded) for request in requests)
    assert child.pid is None
