import pickle
from pathlib import Path

import pytest

from bandit_core.custom import NotReady, host, hosts, renew_players
from bandit_core.explain.round_trace import RoundTrace
from bandit_core.game.agent import agent_for
from bandit_core.game.game import Game
from bandit_core.game.rounds import Feedback
from bandit_core.game.saved import audit, load_game, save_game
from bandit_core.policies import POLICIES

STATEFUL = """
    import random
    step = 1
    turn = 0
    seen = []
    def choose(k):
        global turn
        turn += step
        return (turn + len(seen) + random.randrange(2)) % k
    def update(q, n, machine, reward):
        seen.append(reward)
        n[machine] = 0.5 * n[machine] + 1
        q[machine] = sum(seen[-3:])
"""


def played(setup, policy, rounds=300):
    game = Game(setup, person=None)
    player = game.add_player(policy.build())
    game.advance(rounds)
    return game, player


def test_the_template_learns_sample_averages(own, miller):
    _, player = played(miller, own(), 1000)
    ledger = player.ledger
    assert ledger.best_share > 0.6
    assert player.n == ledger.counts.tolist()
    assert player.q == pytest.approx([ledger.rewards[ledger.choices == a].mean() for a in range(5)])


@pytest.mark.slow
@pytest.mark.parametrize("source", [None, STATEFUL])
def test_every_round_can_be_gone_back_to(own, miller, source):
    game, player = played(miller, own(source), 600)
    for t in (600, 1, 257, 256, 513, 2, 3):
        trace = RoundTrace.of(player, t)
        decision, update = trace.decision, trace.update
        assert decision.choice == update.machine == player.ledger.choices[t - 1]
        assert [each["q"] for each in update.after] == player.agent_at(t).q
    assert player.agent_at(600).q == player.q == pickle.loads(pickle.dumps(player)).q
    assert audit(game) == []


@pytest.mark.slow
def test_an_agent_on_its_own_gives_estimated_probabilities(own, miller):
    agent = agent_for(own().build(epsilon=0.5), miller.spec)
    agent.observe(Feedback(1, 2, 5.0))
    before = agent.snapshot()
    agent.observe(Feedback(2, 2, 0.0))
    assert (agent.q[2], agent.n[2]) == (2.5, 2)
    assert agent.decide(3).probabilities == pytest.approx([0.1, 0.1, 0.6, 0.1, 0.1], abs=0.05)
    agent.restore(before)
    assert (agent.n[2], agent.q[2]) == (1, 5)


@pytest.mark.slow
def test_new_parameters_hold_from_the_next_round_with_what_follows_from_them(own, miller):
    policy = own("""
        half = 0
        double = 2 * half
        def choose(q, extra=0):
            return double + extra
    """)
    game, player = played(miller, policy, 2)
    player.retune(policy.build(half=1, extra=1))
    game.advance(2)
    assert player.ledger.choices.tolist() == [0, 0, 3, 3]
    assert [RoundTrace.of(player, t).decision.choice for t in (3, 2)] == [3, 0]


@pytest.mark.slow
def test_it_meets_a_drift_and_can_be_forced(own, miller):
    game, player = played(miller, own(), 20)
    game.drift()
    game.advance(200)
    branch = game.what_if(player, 10, machine=4)
    game.catch_up()
    assert (branch.ledger.choices[9], branch.rounds) == (4, 220)
    assert audit(game) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 // (t - 4)", "line 4, round 4: ZeroDivisionError"),
        ("return len(q)", "line 4, round 4: choose returned 5, and there is no such machine"),
        ("return -1", "choose returned -1"),
        ("return 1.0", "choose returned 1.0, which is not a machine"),
        ("return float('nan')", "line 4, round 4: choose returned NaN"),
        ("pass", "choose returned nothing"),
        ("return q[7]", "line 4, round 4: IndexError"),
        ("exit()", "line 4, round 4: SystemExit"),
        ("return int(input())", "line 4, round 4: "),
        ("import os; os._exit(3)", "ended its process"),
        ("while True: pass", "line 4, round 4: stopped after 0.3 seconds"),
    ],
)
def test_a_fault_is_named_and_the_game_goes_on(own, miller, monkeypatch, body, message):
    monkeypatch.setattr(host, "LIMIT_SECONDS", 0.3 if "while" in body else 5)
    source = f"def choose(q, t):\n    if t < 4:\n        return 0\n    {body}\n"
    game, player = played(miller, own(source), 3)
    game.advance(5)
    assert "mine.py" in player.fault
    assert message in player.fault
    assert (game.rounds, player.rounds, player.n[0], game.backlog) == (8, 3, 3, 0)

    own()
    assert renew_players(game)
    game.catch_up()
    assert (game.players[0].fault, game.players[0].rounds) == (None, 8)


@pytest.mark.slow
def test_the_rounds_before_an_endless_loop_are_kept(own, miller, monkeypatch):
    monkeypatch.setattr(host, "LIMIT_SECONDS", 0.3)
    game = Game(miller, person=None)
    game.advance(100)
    player = game.add_player(own("def choose(t):\n    while t == 50: pass\n    return 0").build())
    game.catch_up()
    assert "round 50: stopped" in player.fault
    assert player.rounds == player.n[0] == 49


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "blamed"), [("site-packages", "importing a library"), ("helpers", "endless loop")]
)
def test_a_loop_is_blamed_only_in_the_users_modules(
    own, miller, monkeypatch, tmp_path, folder, blamed
):
    monkeypatch.setattr(host, "LIMIT_SECONDS", 0.5)
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "slow.py").write_text("import time\ntime.sleep(60)")
    source = f"import sys\nsys.path.append({str(tmp_path / folder)!r})\ndef choose(): import slow"
    _, player = played(miller, own(source), 1)
    assert blamed in player.fault


@pytest.mark.slow
def test_nan_in_an_estimate_is_named(own, miller):
    source = "def choose(q): return 1\ndef update(q, n, machine): q[machine] /= n[machine]"
    _, player = played(miller, own(source), 3)
    assert "line 2, round 1: update left NaN (not a number) in q[1]" in player.fault
    assert player.q == [0] * 5


def test_a_non_blocking_thread_is_not_held_up(own, miller, tmp_path):
    gate = tmp_path / "gate"
    source = f"""
        import os
        def choose():
            while not os.path.exists({str(gate)!r}): pass
            return 1
    """
    game = Game(miller)
    player = game.add_player(own(source).build())
    hosts.set_blocking(False)
    try:
        game.pull(0)
        game.pull(0)
        assert (game.rounds, player.rounds) == (2, 0)
        with pytest.raises(NotReady):
            RoundTrace.of(player, 1)
    finally:
        hosts.set_blocking(True)
    gate.touch()
    game.catch_up()
    assert player.ledger.choices.tolist() == [1, 1]


@pytest.mark.slow
def test_a_restarted_host_is_told_everything_again(own, miller):
    policy = own(STATEFUL)
    _, whole = played(miller, policy, 40)
    game, player = played(miller, policy, 20)
    hosts.close_hosts()
    assert RoundTrace.of(player, 20).decision.choice == player.ledger.choices[19]
    game.advance(20)
    assert player.ledger.choices.tolist() == whole.ledger.choices.tolist()


def test_a_saved_game_opens_without_the_file_and_goes_on_with_it(own, miller, tmp_path):
    game, player = played(miller, own(STATEFUL), 50)
    save_game(game, path := tmp_path / "game.bandit")
    del POLICIES["mine"]
    save_game(load_game(path), path)
    opened = load_game(path)
    absent = opened.players[0]
    assert "not loaded" in absent.fault
    assert (absent.q, absent.n, absent.regret) == (player.q, player.n, player.regret)
    assert audit(opened) == []

    own(STATEFUL + "    # only a comment is new")
    assert renew_players(opened)
    assert opened.players[0].rounds == 50
    for each in (game, opened):
        each.advance(10)
    assert opened.players[0].ledger.choices.tolist() == player.ledger.choices.tolist()
    assert load_game(path).players[0].fault is None


@pytest.mark.slow
def test_other_code_of_the_same_name_does_not_claim_a_saved_player(own, miller, tmp_path):
    game, player = played(miller, own(STATEFUL), 50)
    save_game(game, path := tmp_path / "game.bandit")
    own()
    opened = load_game(path).players[0]
    assert "version" in opened.fault
    assert opened.q == player.q


def test_an_edited_number_takes_effect_unless_its_control_was_moved(own, miller):
    source = "a = {}\nb = {}\ndef choose(): return a + b"
    game = Game(miller, person=None)
    game.add_player(own(source.format(0, 0)).build(a=0, b=2))
    own(source.format(1, 1))
    renew_players(game)
    assert game.players[0].policy.model_dump() == {"a": 1, "b": 2}
    assert not renew_players(game)


@pytest.mark.slow
def test_a_list_named_like_scores_is_shown_as_the_scores(own, miller):
    source = "def choose(k):\n    best_score = 9\n    UCB = list(range(k))\n    return k - 1\n"
    agent = Game(miller, person=None).add_player(own(source).build()).agent_at(0)
    assert agent.decide(1).scores == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("loaded_first", [True, False])
def test_a_game_of_format_1_keeps_the_luck_that_was_named_after_the_file(
    own, tmp_path, loaded_first
):
    here = Path(__file__).parent
    source = (here.parents[1] / "fixtures" / "mine.py").read_text()
    if loaded_first:
        own(source, "ada")
    game = load_game(here / "saved" / "ada.bandit")
    if not loaded_first:
        own(source, "ada")
        assert renew_players(game)
    game.advance(40)
    save_game(game, tmp_path / "again.bandit")
    for each in (game, load_game(tmp_path / "again.bandit")):
        assert (each.algorithms[0].rounds, each.algorithms[0].fault, audit(each)) == (120, None, [])
