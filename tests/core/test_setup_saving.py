import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_core import load_setup, save_setup
from bandit_core.config.presets import preset_names, preset_text
from bandit_core.config.toml import parse_setup, setup_text

TEXT = """\
# Week 3
Title = 'Coins'
description = '''
[[players]]
is only text here'''
rounds   = 1_000  # a lecture's worth

[machines]  # from the notes
kind = "bernoulli"
p = [
  0.10,  # poor
  0.70,  # good
]

# ---- Players ----

# The baseline
[[players]]
policy = "epsilon-greedy"
epsilon = 0.10  # as in the book
# step_size = 0.1

[[drift]]
kind = "shuffle"
after = 500

# The favourite
[[players]]
policy = "ucb1"

# The end
"""
BASELINE = TEXT[TEXT.index("\n# The baseline") : TEXT.index("\n[[drift]]")]
GREEDY, UCB1 = {"policy": "epsilon-greedy", "epsilon": 0.1}, {"policy": "ucb1"}


@pytest.fixture
def saved(tmp_path):
    def save(text=TEXT, **changes):
        (path := tmp_path / "a.toml").write_bytes(text.encode())
        setup = load_setup(path).changed(**changes)
        save_setup(setup, path)
        assert setup_text(load_setup(path)) == setup_text(setup)
        return path.read_bytes().decode()

    return save


@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({}, "", ""),
        ({"rounds": 900}, "1_000", "900"),
        ({"title": "Dice"}, "'Coins'", '"Dice"'),
        ({"seed": 7}, "worth\n", "worth\nseed = 7\n"),
        ({"machines": {"kind": "bernoulli", "p": [0.1, 0.8]}}, "0.70", "0.8"),
        ({"players": [GREEDY | {"epsilon": 0.2}, UCB1]}, "0.10  # as", "0.2  # as"),
        ({"players": [UCB1]}, BASELINE, ""),
        ({"drift": []}, '\n[[drift]]\nkind = "shuffle"\nafter = 500\n', ""),
        (
            {"players": [GREEDY, UCB1, {"policy": "uniform"}]},
            '"ucb1"\n',
            '"ucb1"\n\n[[players]]\npolicy = "uniform"\n',
        ),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_only_what_changed_is_rewritten(saved, changes, old, new, ending):
    expected = TEXT.replace(old, new).replace("\n", ending)
    assert saved(TEXT.replace("\n", ending), **changes) == expected


def test_players_written_inline_stay_inline(saved):
    text = (
        'players = [{ policy = "ucb", c = 1.0 }] # one\n'
        'machines = { kind = "bernoulli", p = [0.1, 0.2] }\n'
    )
    assert saved(text, players=[{"policy": "ucb", "c": 2.0}]) == text.replace("1.0", "2.0")


def test_a_default_is_written_once_it_would_mean_something_else(saved, tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n" + "1,2\n" * 20)
    text = '[machines]\nkind = "data" # mine\nfile = "./t.csv"\nreplay = true\n'
    assert saved(text) == text
    machines = {"kind": "data", "file": str(tmp_path / "t.csv")}
    assert "# mine" in saved(text, machines=machines, rounds=20)


def test_a_broken_file_is_replaced_whole(tmp_path):
    (path := tmp_path / "a.toml").write_text("rounds = = 3")
    save_setup(load_setup("leiden"), path)
    assert load_setup(path) == load_setup("leiden")


@pytest.mark.slow
@settings(max_examples=40, deadline=None, derandomize=True)
@given(*[st.sampled_from(preset_names())] * 2, st.text(st.characters(codec="utf-8"), max_size=9))
def test_any_setup_can_be_saved_over_any_other(tmp_path_factory, first, second, title):
    path = tmp_path_factory.mktemp("over") / "a.toml"
    setup = load_setup(second).changed(title=f"{title}\x1b\\e")
    save_setup(setup, path, layout=f"# Mine\n\n{preset_text(first)}")
    assert load_setup(path) == setup == parse_setup(setup_text(setup))
    assert path.read_text("utf-8").startswith("# Mine\n")
