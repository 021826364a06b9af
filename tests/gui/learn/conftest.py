import pytest

from bandit_core.config.setup import Setup
from bandit_core.environment.drift.recipes import MILLER_MACHINES


@pytest.fixture
def window(make_window):
    return make_window("learn")


@pytest.fixture
def learn(window):
    return window.current


@pytest.fixture
def open_policy(learn):
    """Follow one policy on Miller's machines, or on others."""

    def start(policy, machines=MILLER_MACHINES, **params):
        players = [{"policy": policy, **params}]
        learn.open_setup(Setup.build(machines=machines, rounds=100, seed=6, players=players))
        return learn.model.replay

    return start
