import re

import pytest

from bandit_core.config.toml import load_setup, parse_setup
from bandit_core.errors import InputError

MACHINES = '[machines]\nkind = "bernoulli"\np = [0.2, 0.8]\n'
UCB = MACHINES + '[[players]]\npolicy = "ucb"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "machines: is missing"),
        ("rouds = 5\n" + MACHINES, 'Did you mean "rounds"?'),
        (MACHINES + "payuot = 2", 'machines: unknown key "payuot". Did you mean "payout"?'),
        (MACHINES.replace("bernoulli", "bernouli"), 'Did you mean "bernoulli"?'),
        (MACHINES.replace("0.8", "70"), "machines.p[2]: a chance lies between 0 and 1, not 70"),
        (MACHINES.replace("0.8", "nan"), "machines.p[2]: must be a finite number"),
        (MACHINES.replace("0.2, 0.8", ""), "machines.p: needs at least 2 entries"),
        (MACHINES.replace("[0.2, 0.8]", "0.5"), "add count"),
        (MACHINES.replace("[0.2, 0.8]", "{normal = [0, 1]}\ncount = 3"), "draw it with uniform"),
        (MACHINES.replace("[0.2, 0.8]", "0.5\ncount = 1001"), "count: must be at most 1,000"),
        (MACHINES + "payout = [1, 1e-320]", "payout[2]: a payout is at least 1e-100"),
        (
            '[machines]\nkind = "discrete"\nvalues = [0, 1e-320]\nweights = [[1, 1], [1, 2]]',
            "machines: their rewards differ by less than 1e-100",
        ),
        (MACHINES + 'names = ["a"]', "names has 1 entries, but there are 2 machines"),
        ("rounds = 10000001\n" + MACHINES, "rounds: must be at most 10,000,000"),
        ("runs = 1000001\n" + MACHINES, "runs: must be at most 1,000,000"),
        ("runs = true\n" + MACHINES, "runs: must be a whole number"),
        ("runs = 1e3\n" + MACHINES, "not 1000.0; write it in digits alone"),
        (MACHINES + '[players]\npolicy = "ucb"', "with [[players]], in double brackets"),
        ("window = [5, 2000]\n" + MACHINES, "window: give [first, last]"),
        (MACHINES + '[[drift]]\nkind = "switch"\nafter = 1\np = [1, 0, 0]', "drift[1]: p has 3"),
        (MACHINES + '[[drift]]\nkind = "switch"\nafter = 1\nmean = [1, 0]', "takes p"),
        (MACHINES + '[[drift]]\nkind = "shuffle"', "needs after"),
        (UCB.replace('"ucb"', '"sofmax"'), 'Did you mean "softmax"?'),
        (UCB + "stepsize = 0.1", 'Did you mean "step_size"?'),
        (UCB + "c = []", "c: the list is empty"),
        (UCB + "c = [1, -1]", "players[1] (ucb): c: must be at least 0, not -1"),
        (UCB + f"c = {[*range(30)]}\ninitial = {[*range(30)]}", "900 players"),
        (UCB + "c = 0,5", "line 6"),
    ],
)
def test_bad_input_is_refused_by_file_and_field(text, message):
    with pytest.raises(InputError, match=f"(?s)^mine.toml: .*{re.escape(message)}"):
        parse_setup(text, "mine.toml")


def test_a_sweep_expands_in_place_with_its_last_key_fastest():
    explicit = '[[players]]\npolicy = "explicit"\nprobabilities = [0.5, 0.5]'
    entrants = parse_setup(UCB + "initial = [0, 9]\nc = [1, 2]\n" + explicit).entrants()
    assert [(e.policy.initial, e.policy.c) for e in entrants[:4]] == [
        (0, 1),
        (0, 2),
        (9, 1),
        (9, 2),
    ]
    assert [e.label for e in entrants[3:]] == ["UCB (c = 2, Q₀ = 9)", "Explicit"]


def test_notepad_and_letter_case_change_nothing(tmp_path):
    path = tmp_path / "setup.toml"
    path.write_bytes(UCB.title().replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_setup(path) == parse_setup(UCB)


def test_missing_and_oversized_files_are_named(tmp_path):
    with pytest.raises(InputError, match='Did you mean "miller-epsilon"'):
        load_setup("miler-epsilon")
    (tmp_path / "big.toml").write_text("#" * 1_000_001)
    with pytest.raises(InputError, match=r"big\.toml: too large.* 1 MB"):
        load_setup(tmp_path / "big.toml")
