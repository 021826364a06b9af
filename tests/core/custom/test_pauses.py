"""A computer that sleeps blames no policy for it."""

import json
import subprocess
import sys
import time

import psutil
import pytest

from bandit_core.game.game import Game

pytestmark = pytest.mark.slow

PROGRAM = "import sys; from bandit_core.cli.program import run; sys.exit(run(None, None))"
SETUP = "rounds = 10\nruns = 1\n[machines]\nkind = 'bernoulli'\np = [0.2, 0.8]\n"
POLICY = """
import os, time
def choose(t):
    if t == 5 and not os.path.exists({flag!r}):
        open({flag!r}, "w").close()
        time.sleep(3)
    return 0
"""
PLAY = """
from bandit_core import Game, load_setup
from bandit_core.custom import load_policy
game = Game(load_setup("s.toml"), person=None)
player = game.add_player(load_policy("al.py").build())
game.advance(10)
print(player.ledger.choices.tolist())
"""


def test_a_game_and_a_marking_outlast_a_pause(tmp_path):
    """Both at once, because the pause must be longer than a host may freeze."""
    programs = {
        tmp_path / "play": [PLAY],
        tmp_path / "mark": [PROGRAM, "mark", "al.py", "--setup", "s.toml", "--json"],
    }
    started, paused = [], []
    try:
        for folder, words in programs.items():
            folder.mkdir()
            (folder / "s.toml").write_text(SETUP)
            (folder / "al.py").write_text(POLICY.format(flag=str(folder / "flag")), "utf-8")
            command = [sys.executable, "-c", *words]
            started.append(program := psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE))
            while not (folder / "flag").exists():
                assert program.poll() is None
                time.sleep(0.02)
            for process in (program, *program.children(recursive=True)):
                process.suspend()
                paused.append(process)
        time.sleep(13)
    finally:
        for process in paused:
            process.resume()
        played, marked = (json.loads(program.communicate()[0]) for program in started)
    assert played == [0] * 10
    assert marked["submissions"][0]["regret"]["mean"] == pytest.approx(6)


def test_a_policy_that_freezes_is_still_stopped(own, miller):
    policy = own("def choose():\n    return 10**10**10")
    game = Game(miller, person=None)
    player = game.add_player(policy.build())
    game.advance(1)
    assert "it froze" in player.fault
