"""Short forms of the trials that `make soak` runs at length."""

import subprocess
import sys
from pathlib import Path
from runpy import run_path

import pytest

from bandit_core.game.saved import save_game

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent


def test_a_short_random_walk_meets_no_fault():
    command = [sys.executable, HERE / "walk.py", "--actions", "1000"]
    done = subprocess.run(command, capture_output=True, errors="replace", timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "1,000 actions" in done.stdout and "Widgets never on show" in done.stdout


@pytest.mark.parametrize(("leak", "grows"), [(0, False), (0.2, True)])
def test_a_leak_counts_as_growth_and_a_large_experiment_does_not(monkeypatch, leak, grows):
    monkeypatch.syspath_prepend(HERE)
    script = run_path(str(HERE / "walk.py"))
    megabytes = [min(150 + at, 350) + 500 * (800 < at < 950) + leak * at for at in range(1000)]
    assert script["keeps_growing"](script["quarterly_floors"](megabytes)) == grows


@pytest.mark.parametrize("kind", ["play", "duel"])
def test_a_killed_program_leaves_a_whole_game_and_the_next_sweeps_up(kind, tmp_path):
    script = run_path(str(HERE / "kill.py"))
    save_game(script["new_game"](kind), source := tmp_path / "start.bandit")
    for _ in range(2):
        script["kill_once"](source, tmp_path, 0)
    assert len(list(tmp_path.glob("*/*.bandit"))) == 2
    assert len(list(tmp_path.glob("*/*.lock"))) == 1
    assert len(list(tmp_path.glob("*/.*.partial"))) <= 1
