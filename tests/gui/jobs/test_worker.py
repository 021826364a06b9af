import operator
import os
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from bandit_core import InputError, load_setup, run_experiment
from bandit_gui.jobs.batch import Batch
from bandit_gui.jobs.cache import OutcomeCache, outcome_keys

LONG = 90_000  # a cold compile on a busy computer
SMALL = load_setup("miller-comparison").changed(runs=64, rounds=50)
ENDLESS = SMALL.changed(runs=10**6, rounds=10_000)


@pytest.fixture
def worker(window):
    return window.context.worker


@pytest.fixture
def answer(qtbot, window, worker):
    def ask(call):
        found = []
        worker.submit(window, call, found.append, found.append)
        qtbot.waitUntil(lambda: bool(found), timeout=LONG)
        return found[0]

    return ask


def finish(qtbot, batch, setup):
    with qtbot.waitSignal(batch.finished, timeout=LONG) as finished:
        batch.run(setup)
    return finished.args[0]


def test_one_process_starts_with_the_first_job_and_errors_come_back(worker, answer):
    assert worker.pid is None
    assert answer(os.getpid) == worker.pid != os.getpid()
    assert isinstance(answer(partial(load_setup, "nothing")), InputError)
    assert isinstance(answer(partial(sys.exit, 1)), RuntimeError)
    assert isinstance(answer(lambda: "cannot be pickled"), Exception)
    assert answer(os.getpid) == worker.pid


def test_a_job_that_will_not_stop_is_killed_and_others_go_on(qtbot, window, worker, answer):
    first, reports = answer(os.getpid), []
    stuck = worker.submit(window, partial(time.sleep, 600), reports.append)
    until_restarted = partial(exec, f"import os, time\nif os.getpid() == {first}: time.sleep(600)")
    worker.submit(window, until_restarted, lambda _: reports.append("other"))
    assert answer(partial(operator.add, 1, 2)) == 3
    stuck.cancel()
    qtbot.waitUntil(lambda: bool(reports), timeout=LONG)
    assert reports == ["other"]
    assert not psutil.pid_exists(first)


def test_a_job_that_kills_the_worker_is_tried_twice_and_then_reported(worker, answer):
    notes = []
    worker.died.connect(notes.append)
    assert "stopped twice" in str(answer(partial(os._exit, 1)))
    assert len(notes) == 1
    assert answer(partial(operator.add, 1, 2)) == 3


@pytest.mark.slow
def test_only_the_changed_player_runs_again(qtbot, window, worker):
    batch = Batch(window.context.worker, window)
    before = finish(qtbot, batch, SMALL)
    assert [p.regret for p in before] == [p.regret for p in run_experiment(SMALL)]
    players = [{"policy": "epsilon-greedy", "epsilon": 0.3}, *SMALL.players[1:]]
    after = finish(qtbot, batch, SMALL.changed(players=players))
    reused = [old.reward_curve is new.reward_curve for old, new in zip(before, after, strict=True)]
    assert reused == [False, True, True, True]
    batch.run(SMALL.changed(title="Renamed"))
    assert not batch.busy
    assert not worker.jobs


@pytest.mark.slow
def test_clients_share_the_worker_and_stale_work_is_dropped(qtbot, window, worker):
    slow, quick = Batch(window.context.worker, window), Batch(window.context.worker, window)
    with qtbot.waitSignal(slow.advanced, timeout=LONG) as advanced:
        slow.run(ENDLESS)
    assert 0 < advanced.args[0][0].runs < ENDLESS.runs
    assert finish(qtbot, quick, SMALL).setup is SMALL
    assert slow.busy
    assert finish(qtbot, slow, SMALL.changed(seed=2)).setup.seed == 2
    qtbot.waitUntil(lambda: not worker.jobs)


def test_closing_waits_for_a_users_files(window, worker, tmp_path):
    worker.submit(window, partial((tmp_path / "a").write_text, "kept"), vital=True)
    window.close()
    assert (tmp_path / "a").read_text() == "kept"


@pytest.mark.slow
def test_the_worker_ends_when_the_window_is_killed(qtbot):
    code = """
import functools, time
from bandit_core.process import ChildProcess
child = ChildProcess(concurrent=True)
child.submit(functools.partial(exec, "while True: pass", {}))
child.submit(int).result()
print(child.pid, flush=True)
time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    def ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    qtbot.waitUntil(ended)


def test_every_key_that_changes_an_outcome_changes_its_key():
    policy = SMALL.entrants()[0].policy
    changes = [{}, {"runs": 2}, {"rounds": 2}, {"seed": 2}, {"window": [1, 2]}]
    changes += [{"drift": [{"kind": "shuffle", "after": 1}]}]
    changes += [{"machines": SMALL.machines.changed(payout=1)}]
    keys = [outcome_keys(SMALL.changed(**change), [policy])[0] for change in changes]
    assert len(set(keys)) == len(changes)


def test_the_cache_forgets_what_was_used_longest_ago():
    outcome = run_experiment(SMALL)[0]
    cache = OutcomeCache(int(2.5 * outcome.nbytes))
    for key in "aba":
        cache.put(key, cache.get(key) or outcome)
    cache.put("c", outcome)
    assert [cache.get(key) is not None for key in "abc"] == [True, False, True]
