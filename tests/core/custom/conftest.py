"""Users' files, written for a test and unloaded after it."""

from textwrap import dedent

import pytest

from bandit_core.config.toml import load_preset
from bandit_core.custom import load_policy, write_template
from bandit_core.custom.hosts import close_hosts


@pytest.fixture(autouse=True, scope="module")
def hosts_end_with_the_module():
    yield
    close_hosts()


@pytest.fixture
def own(tmp_path, unloading):
    """`own(source)` loads that text as mine.py, and `own()` the template."""

    def load(source=None, name="mine"):
        path = tmp_path / f"{name}.py"
        if source is None:
            write_template(path)
        else:
            path.write_text(dedent(source).lstrip("\n"), encoding="utf-8")
        return load_policy(path)

    return load


@pytest.fixture
def miller():
    return load_preset("miller-epsilon").changed(players=[], rounds=300, runs=40)
