"""Each stated limit is refused by name, before any memory is spent on it."""

import tracemalloc

import pytest

from bandit_gui.__main__ import main
from bandit_gui.jobs.threads import finish_background_work

TWO = '[machines]\nkind = "bernoulli"\np = [0.1, 0.9]\n'
COUNT = '[machines]\nkind = "gaussian"\nmean = 0\ncount = {}\n'
SWEEP = '[[players]]\npolicy = "epsilon-greedy"\nepsilon = {0}\ninitial = {0}\nstep_size = {0}\n'
PAST = {
    "one machine": (COUNT.format(1), "count: must be at least 2"),
    "machines": (COUNT.format(10**9), "count: must be at most 1,000"),
    "rounds": (f"rounds = {10**7 + 1}\n{TWO}", "rounds: must be at most 10,000,000"),
    "runs": (f"runs = {10**6 + 1}\n{TWO}", "runs: must be at most 1,000,000"),
    "players": (TWO + SWEEP.format([0.5] * 1000), "1,000,000,000 players, and the limit is 500"),
    "shuffles": (TWO + '[[drift]]\nkind = "shuffle"\nevery = 1\n' * 11, "the limit is 10"),
    "set-up": (TWO + "#" * 10**6, "a set-up is 1 MB"),
    "table": ('[machines]\nkind = "data"\nfile = "huge.csv"', "200 MB"),
    "game": (None, "a saved game is 200 MB"),
}


@pytest.fixture(params=PAST)
def past(request, tmp_path):
    text, message = PAST[request.param]
    path = tmp_path / ("past.toml" if text else "past.bandit")
    if text:
        path.write_text(text)
    if "200" in message:
        with (tmp_path / "huge.csv" if text else path).open("wb") as file:
            file.truncate(200 * 10**6 + 1)
    tracemalloc.start()
    yield path, message
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * 10**6


def test_the_command_line_refuses_it(past, capsys):
    path, message = past
    for command in [[], ["duel"], ["run"]] if path.suffix == ".toml" else [[]]:
        assert main([*command, str(path)]) == 2
        assert message in capsys.readouterr().err


def test_the_window_refuses_it(window, past, messages):
    path, message = past
    window.context.open_files([path])
    finish_background_work()
    [text] = messages()
    assert path.name in text and message in text
