import os
import shutil
from types import SimpleNamespace

import psutil
import pytest

from bandit_core.compiled.cache import user_folder
from bandit_core.lab import kernels
from bandit_gui.jobs import needs
from bandit_gui.jobs.preparation import Preparation

LONG = 300_000  # a cold compile, at the lowest priority, on a busy computer
OPENING = "miller-epsilon"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A cache that has the opening's kernels, and no receipt."""
    needs.load(OPENING)
    warm = user_folder()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    shutil.copytree(warm, user_folder(), ignore=shutil.ignore_patterns("*.p*", "*.lock"))
    return user_folder()


@pytest.fixture
def prepare(make_window):
    def start():
        context = make_window().context
        preparation = Preparation(context.worker, OPENING)
        context.closing.connect(preparation.close)
        return preparation, context.window

    return start


@pytest.mark.slow
def test_a_later_start_only_loads(qtbot, folder, prepare):
    for extent in ("opening", "all"):
        kernels.receipt(extent).touch()
    preparation, _ = prepare()
    qtbot.waitUntil(lambda: preparation.loaded, timeout=LONG)
    assert (preparation.compiler.pid, preparation.compiler.closed) == (None, False)


@pytest.mark.slow
def test_one_window_compiles_at_a_time_and_its_process_ends_with_it(qtbot, folder, prepare):
    first, window = prepare()
    qtbot.waitUntil(lambda: first.compiler.pid is not None, timeout=LONG)
    process = psutil.Process(first.compiler.pid)
    process.suspend()
    second, _ = prepare()
    qtbot.waitUntil(lambda: second._lock is not None, timeout=LONG)
    assert second.compiler.pid is None
    window.shutdown()
    assert not process.is_running()
    qtbot.waitUntil(lambda: second.loaded, timeout=LONG)
    assert kernels.receipt("opening").exists()


@pytest.mark.slow
def test_a_killed_compiler_gives_up_its_lock_and_leaves_no_receipt(qtbot, folder, prepare):
    preparation, _ = prepare()
    qtbot.waitUntil(lambda: preparation.compiler.pid is not None, timeout=LONG)
    psutil.Process(preparation.compiler.pid).kill()
    qtbot.waitUntil(lambda: not (folder / "preparing.lock").exists(), timeout=LONG)
    assert needs.unprepared() == folder


@pytest.mark.slow
def test_on_battery_only_the_opening_is_compiled_and_the_rest_waits(tmp_path, monkeypatch):
    battery, prepared, lowered = SimpleNamespace(power_plugged=False), [], []
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(psutil, "sensors_battery", lambda: battery)
    monkeypatch.setattr(psutil.Process, "nice", lambda _, level: lowered.append(level))
    monkeypatch.setattr(os, "nice", lowered.append, raising=False)
    monkeypatch.setattr(kernels, "prepare", prepared.extend)
    assert needs.unprepared()
    list(needs.compile_ahead(OPENING))
    assert ([policy.name for _, policy in prepared], len(lowered)) == (["epsilon-greedy"], 1)
    assert not needs.unprepared()
    battery.power_plugged = True
    assert needs.unprepared()
    list(needs.compile_ahead(OPENING))
    assert "oracle" in {policy.name for _, policy in prepared}
    assert not needs.unprepared()
