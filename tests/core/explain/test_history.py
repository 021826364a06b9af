import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_core.errors import InputError
from bandit_core.explain.history import Motive, review, summary
from bandit_core.explain.history_text import MAX_PULLS, parse_history
from bandit_core.policies import ProblemSpec, make_policy
from bandit_gui.__main__ import main

NAMES = [f"Machine {n}" for n in range(1, 6)]
MILLER = ProblemSpec(5, 1000, 0.0, 5.0, binary=True)
PULLS = [(0, 5.0), (2, -1.5), (1, 0.0)]


@pytest.mark.parametrize(
    "text",
    [
        "1:5 3:-1.5 2:0",
        "1:5, 3:−1.5, 2:0.",
        "1:5,3:-1.5,2:0",
        " 1 : 5 ;  3 : -1,5 ; 2 : 0 ",
        "\ufeff1:+5\r\n\r\n3:-3/2\r\n2:0\r\n",
        "1->5 3→-1.5 2=0",
        "Machine 1: 5, ARM 3: -1.5, a2: 0",
        "A:5 C:-1.5 B:0",
        "(1, 5), (3, -1.5) and (2, 0)",
        "[(1,5),(3,-1.5),(2,0)]",
        "(1; 5) (3; -1,5) (2; 0)",
        "A1 = 1, R1 = 5, A2 = 3, R2 = −1.5, A3 = 2, R3 = 0.",
        "A₁=1, R₁=5, A₂=3, R₂=-1.5, A₃=2, R₃=0",
        "$A_1 = 1$, $R_1 = 5$, $A_{2} = 3$, $R_{2} = -1.5$, $A_3 = 2$, $R_3 = 0$",
        "1,5 3,-1.5 2,0",
        "1 5 3 -1.5 2 0",
        "1, 5, 3, -1.5, 2, 0",
        "1\t5\n3\t-1,5\n2\t0",
        "1,5\n3,-1.5\n,\n2,0\n",
        "History: 1:5 3:-1.5 2:0",
        "1 1 5\n2 3 -1.5\n3 2 0",
        "Exercise 2.2\n\n1:5 3:-1.5 2:0",
        "Week 3 homework\nMachine;Reward\n1;5\n3;-1,5\n2;0",
        '"Round","Reward","Arm"\n"1","5","1"\n"2","-1.5","3"\n"3","0","2"',
        'machine,reward\n1,5\n3,"-1,5"\n2,0',
        "machine, reward\n1,5\n3, -1.5\n2,0",
        "| machine | reward |\n|---|---|\n| 1 | 5 |\n| 3 | -1.5 |\n| 2 | 0 |",
        "t\t1\t2\t3\nAction\t1\t3\t2\nReward\t5\t-1.5\t0",
        "actions: 1, 3, 2\nrewards: 5, -1.5, 0",
        "arms = [1, 3, 2]\nrewards = [5, -1.5, 0]",
    ],
)
def test_histories_as_people_write_them(text):
    assert parse_history(text, NAMES) == PULLS


def test_machines_may_go_by_their_names():
    assert parse_history("red ad:1, 李雷:0, 1:1", ["Blue", "Red ad", "李雷"]) == [
        (1, 1),
        (2, 0),
        (0, 1),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0:5", "pull 1: there is no machine 0; they count from 1 to 5"),
        ("1:5 6:0", "pull 2: there is no machine 6"),
        ("1:5 3", 'pull 2: cannot read "3"'),
        ("1:5 3 2:0", "pull 2"),
        ("1:five", "pull 1"),
        ("round,reward\n1,5\n2,0", "no machine column"),
        ("Step;Arm\n1;3\n2;3", "no reward column"),
        ("1:nan", "pull 1"),
        ("1:1e99", "too large"),
        ("1:5/0", "not a number"),
        ("1:1,000", "could be 1000 or 1.000"),
        ("1.5:2", '"1.5" is not a machine'),
        ("1 5 3", "pull 2"),
        ("1 2 2 3\n5 0 0 5", "not a machine and a reward"),
        ("actions 1 2 3\nrewards 5 0", "3 machines but 2 rewards"),
        ("machine,reward\n1,2,5", "does not fit"),
        ("machine,reward\n1,", "lacks its machine or its reward"),
        ("A1=1 R2=5", "give each A its own R"),
        ("(1,5) 3 (2,0)", "outside the brackets"),
        ("rde ad,1\n1,5", "pull 1"),
        ("9:x\n1:5", "pull 1"),
    ],
)
def test_a_bad_history_says_where(text, message):
    with pytest.raises(InputError, match=message):
        parse_history(text, NAMES)


@pytest.mark.slow
def test_too_many_pulls_are_refused():
    with pytest.raises(InputError, match="limit"):
        parse_history("1:0 " * (MAX_PULLS + 1), NAMES)


@settings(derandomize=True, max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 4), st.floats(-1e6, 1e6))),
    st.sampled_from(["{}:{}", "({}, {})"]),
    st.sampled_from([" ", ", ", "\n", ";", ","]),
)
def test_a_written_history_reads_back(pulls, pair, between):
    text = between.join(pair.format(machine + 1, reward) for machine, reward in pulls)
    assert parse_history(text, NAMES) == pulls


@settings(derandomize=True, max_examples=300)
@given(st.text('0123456789:,;.-=/()[] \t\n|"arRe²', max_size=20))
def test_any_text_is_read_or_refused(text):
    with suppress(InputError):
        assert all(0 <= machine < 5 for machine, _ in parse_history(text, NAMES))


def reviewed(name, text, spec=MILLER, **params):
    return review(make_policy(name, params), spec, parse_history(text, NAMES))


def test_sutton_and_barto_exercise_2_2():
    found = reviewed("epsilon-greedy", "1:-1 2:1 2:-2 2:2 3:0", ProblemSpec(4, 5, -9.0, 9.0))
    assert found.next.decision.q == pytest.approx([-1, 1 / 3, 0, 0])
    assert found.next.decision.probabilities == pytest.approx([0.025, 0.925, 0.025, 0.025])
    assert summary(found) == "Must have explored: rounds 4, 5. May have explored: rounds 1, 2, 3."


def test_exploring_among_the_others_cannot_land_on_a_lone_leader():
    found = reviewed("epsilon-greedy", "1:5 1:5 2:0", explore="others")
    assert [past.motive for past in found.past] == [Motive.EITHER, Motive.GREEDY, Motive.EXPLORED]


def test_a_pull_that_the_policy_cannot_make_is_named():
    assert reviewed("greedy", "1:5 2:0 1:0").rounds(Motive.IMPOSSIBLE) == [2]


def test_a_reward_out_of_range_is_refused_only_where_the_range_matters():
    assert reviewed("ucb1", "1:7").next.decision.q[0] == 7
    with pytest.raises(InputError, match=r"pull 2: the reward is 7, but Thompson .* 0 or 5"):
        reviewed("thompson", "1:5 1:7")
    with pytest.raises(InputError, match="Gittins"):
        reviewed("gittins", "1:2.5")


def test_explain_prints_json(capsys):
    assert main(["explain", "miller-comparison", "--history", "1:5 3:0", "--json"]) == 0
    players = json.loads(capsys.readouterr().out)["players"]
    assert players[0]["probabilities"] == pytest.approx([0.92, 0.02, 0.02, 0.02, 0.02])
    assert players[-1] == {
        "label": "UCB1",
        "policy": "ucb1",
        "q": [5, 0, 0, 0, 0],
        "n": [1, 0, 1, 0, 0],
        "scores": [pytest.approx(6.17741), "inf", pytest.approx(1.17741), "inf", "inf"],
        "probabilities": [0, 1, 0, 0, 0],
        "explored": [],
        "impossible": [2],
    }


def test_explain_reads_a_file_and_prints_its_working(tmp_path, capsys):
    (path := tmp_path / "pulls.csv").write_bytes(b"\xef\xbb\xbfMachine;Reward\r\n1;5\r\n3;0\r\n")
    assert main(["explain", "miller-comparison", "--history-file", str(path)]) == 0
    assert "5.00 + √(2 ln(2) / 1) = 5.00 + 1.18 = 6.18" in capsys.readouterr().out


def test_explain_refuses_a_bad_history(capsys):
    assert main(["explain", "miller-comparison", "--history", "7:1", "--json"]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert "miller-comparison: history, pull 1: there is no machine 7" in err
