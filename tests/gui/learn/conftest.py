import re
from pathlib import Path

import pytest

from bandit_core.config.setup import Setup
from bandit_core.environment.drift.recipes import MILLER_MACHINES


@pytest.fixture
def window(make_window):
    """Past the list of lessons that greets a newcomer."""
    window = make_window("learn")
    window.current.tabs.guide.page.explore.click()
    window.current.model.follow(0)
    window.current.model.go(1)
    return window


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


@pytest.fixture
def take(window, learn, tmp_path):
    def begin(text):
        (path := tmp_path / "mine.toml").write_text(text, "utf-8")
        window.context.open_files([path])
        return learn.tabs.guide

    return begin


@pytest.fixture
def manual():
    """The complete lesson of the manual."""
    page = (Path(__file__).parents[3] / "docs" / "lessons.md").read_text("utf-8")
    return re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]
