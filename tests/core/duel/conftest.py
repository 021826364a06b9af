import pytest

from bandit_core.config.setup import Setup
from bandit_core.duel import match


@pytest.fixture
def duel():
    """`duel([0, 1, ...], **set_up)` plays those pulls. By default machine 3 always pays 5."""

    def play(pulls, *, name="You", practice=False, **keys):
        machines = {"kind": "gaussian", "mean": [1, 2, 5], "sd": 0}
        keys = {"machines": machines, "rounds": len(pulls), "players": [{"policy": "ucb1"}]} | keys
        game = match.start_duel(Setup.build(**keys), name=name, practice=practice)
        for machine in pulls:
            match.pull(game, machine)
        return game

    return play
