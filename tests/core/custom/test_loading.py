import pickle

import pytest

from bandit_core.custom import load_policy, load_setup_with
from bandit_core.errors import InputError
from bandit_core.policies import POLICIES, grouped

CHOOSE = "def choose(q, n, t):\n    return 0\n"


def test_loading_runs_none_of_the_file(own, tmp_path):
    policy = own(f"open({str(tmp_path / 'ran')!r}, 'w')\n{CHOOSE}")
    assert grouped()["Your own"] == [policy]
    assert not (tmp_path / "ran").exists()


def test_numbers_become_parameters(own):
    policy = own("""
        epsilon = 0.1  # The chance of exploring, 0 to 1.
        window: int = 50
        shift = -2.5
        hopeful = True
        _private = 3
        title = 4
        pulls = 0
        def choose(q, c=2.0):
            global pulls
            return 0
    """)
    found = {p.name: p for p in policy.parameters()}
    assert {name: (p.kind, p.default) for name, p in found.items()} == {
        "epsilon": ("number", 0.1),
        "window": ("whole", 50),
        "shift": ("number", -2.5),
        "hopeful": ("flag", True),
        "c": ("number", 2.0),
    }
    assert (found["epsilon"].symbol, found["epsilon"].slider) == ("ε", (0, 1))
    with pytest.raises(InputError, match="epsilon: must be at most 1"):
        policy.build(epsilon=1.5)


def test_a_file_named_after_a_built_in_leaves_it_in_place(own):
    built_in = POLICIES["ucb1"]
    assert own(CHOOSE, name="UCB1").name == "my-ucb1"
    assert POLICIES["ucb1"] is built_in


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ndef choose(q)\n    return 0", r"mine.py, line 2: SyntaxError"),
        ("return 1", r"line 1: SyntaxError: 'return' outside"),
        ("", "no function choose"),
        ("\0", "null bytes|cannot read"),
        ("def choose(q, horizn): pass", 'asks for "horizn".*Did you mean "horizon"'),
        (CHOOSE + "def update(q, n, reward): pass", 'line 3: update needs.*"machine"'),
        (CHOOSE + "def update(q, machine, rewrd): pass", 'Did you mean "reward"'),
    ],
)
def test_a_file_of_the_wrong_shape_is_refused_by_line(own, source, message):
    with pytest.raises(InputError, match=message):
        own(source)
    assert "mine" not in POLICIES


def test_a_file_saved_by_notepad_is_the_same_code(own, tmp_path):
    clean = own()
    path = tmp_path / "notepad.py"
    path.write_bytes(clean.script.source.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_policy(path).code() == clean.code()


def test_a_policy_joins_a_setup_unless_it_is_named_there(own, tmp_path):
    file = own().script.path
    assert load_setup_with("miller-epsilon", [file]).players[-1].policy == "mine"
    setup = tmp_path / "sweep.toml"
    setup.write_text(
        '[machines]\nkind = "bernoulli"\np = [0.2, 0.8]\n'
        '[[players]]\npolicy = "mine"\nepsilon = [0.1, 0.2]'
    )
    assert [e.policy.epsilon for e in load_setup_with(setup, [file]).entrants()] == [0.1, 0.2]


def test_a_policy_also_joins_the_problems_that_list_their_own_players(own, tmp_path):
    (setup := tmp_path / "problems.toml").write_text(
        'machines = { kind = "bernoulli", p = [0.2, 0.8] }\nplayers = [{ policy = "ucb1" }]\n'
        '[[problems]]\nrounds = 10\n[[problems]]\nplayers = [{ policy = "uniform" }]\n'
        '[[problems]]\nplayers = [{ policy = "mine", epsilon = 0.3 }]'
    )
    problems = load_setup_with(setup, [own().script.path]).each_problem()
    names = [[entry.policy for entry in problem.setup.players] for problem in problems]
    assert names == [["ucb1", "mine"], ["uniform", "mine"], ["mine"]]


def test_a_pickle_carries_its_code_but_does_not_displace_a_later_version(own):
    old = own().build(epsilon=0.3)
    data = pickle.dumps(old)
    del POLICIES["mine"]
    assert pickle.loads(data) == old
    assert POLICIES["mine"] is type(old)
    new = own(CHOOSE)
    pickle.loads(data)
    assert POLICIES["mine"] is new


def test_a_setup_that_names_an_unloaded_policy_says_how_to_load_it(tmp_path):
    setup = tmp_path / "setup.toml"
    setup.write_text('machines = {kind = "bernoulli", p = [0, 1]}\nplayers = [{policy = "ours"}]')
    with pytest.raises(InputError, match=r'unknown policy "ours".*--policy FILE.py'):
        load_setup_with(setup)
