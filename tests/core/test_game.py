import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_setup
from bandit_core.environment.drift.recipes import MILLER_MACHINES
from bandit_core.environment.drift.spec import Ramp, Walk
from bandit_core.errors import InputError
from bandit_core.explain.round_trace import RoundTrace
from bandit_core.game.agent import PolicyAgent
from bandit_core.game.game import Game
from bandit_core.game.rounds import SAT_OUT, after
from bandit_core.policies import ProblemSpec, make_policy


def miller(*policies, seed=1, **options):
    players = [{"policy": name} for name in policies]
    return Game(Setup.build(machines=MILLER_MACHINES, players=players, seed=seed), **options)


def test_regret_comes_from_means_and_not_from_rewards():
    game = next(g for seed in range(20) if (g := miller(seed=seed)).pull(2) == 5)
    ledger = game.person.ledger
    assert (game.person.regret, ledger.realised_regret, ledger.luck) == (0, -1.5, 1.5)


def test_regret_and_best_share_follow_drift():
    game = Game(load_setup("miller-comparison-drift").changed(players=[]))
    for _ in range(1000):
        game.pull(2)
    assert (game.person.regret, game.person.ledger.best_share) == (1250, 0.5)
    assert game.optimal[-1] == 3000
    assert game.drift_rounds == [500]


def test_tied_machines_all_count_as_best():
    machines = {"kind": "bernoulli", "p": [0.1, 0.3, 0.2], "payout": [3, 1, 1]}
    game = Game(Setup.build(machines=machines))
    for machine in (0, 1, 2, 1):
        game.pull(machine)
    assert game.person.ledger.best_share == 0.75


@given(st.lists(st.sampled_from([0, 0.1, 0.2, -0.3, 5]), min_size=1, max_size=8), st.randoms())
def test_equal_estimates_tie_whatever_the_order_of_rewards(rewards, random):
    agent = PolicyAgent(make_policy("greedy"), ProblemSpec(2, 100, -1, 5))
    pulls = [(a, reward) for a in (0, 1) for reward in random.sample(rewards, len(rewards))]
    assert after(agent, pulls).probabilities(len(pulls) + 1) == [0.5, 0.5]


def test_the_same_pull_pays_everyone_the_same():
    game = miller("uniform", "softmax")
    game.advance(300)
    one, other = (player.ledger for player in game.players[1:])
    same = one.choices == other.choices
    assert 20 < same.sum() < 280
    assert (one.rewards[same] == other.rewards[same]).all()


def test_other_players_and_late_joining_change_nothing():
    alone, crowd = miller("softmax", person=None), miller("ucb1", "uniform")
    alone.advance(700)
    crowd.advance(600)
    late = crowd.add_player(make_policy("softmax"))
    crowd.pull(0)
    assert crowd.backlog == 601
    crowd.advance(99)
    assert (late.ledger.choices == alone.players[0].ledger.choices).all()
    assert (late.ledger.regret == alone.players[0].ledger.regret).all()


def test_a_person_sits_out_while_algorithms_run():
    game = miller("ucb1")
    game.pull(0)
    game.advance(2)
    game.pull(1)
    assert game.person.ledger.choices.tolist() == [0, SAT_OUT, SAT_OUT, 1]
    assert (game.person.regret, game.person.ledger.pulls) == (5, 2)
    assert game.person.n == [1, 1, 0, 0, 0]


def test_the_drift_button_makes_millers_switch_and_then_shuffles():
    game = miller()
    game.pull(0)
    game.drift()
    assert game.means.tolist() == [2.5, 1, 0, 1.5, 1.5]
    assert game.environment.means(1).tolist() == [0.5, 1.5, 3.5, 1, 0.5]
    game.drift()
    assert sorted(game.means) == [0, 1, 1.5, 1.5, 2.5]
    assert game.means.argmax() != 0


def test_pressed_drifts_become_the_schedule_of_an_equal_game():
    game = miller("epsilon-greedy", person=None)
    for drift in (None, Walk(sd=0.05), None, Ramp(after=0, over=900, p=[0.5] * 5), None):
        game.advance(512)
        game.drift(drift)
    game.advance(700)
    again = Game(game.to_setup(), person=None)
    again.advance(game.rounds)
    assert (again.players[0].ledger.regret == game.players[0].ledger.regret).all()


def test_a_game_with_a_call_still_has_an_experiment_once_it_has_drifted():
    game = Game(miller("ucb1").setup.changed(call=0.9))
    assert game.to_setup().call == 0.9
    drift = game.drift()
    assert (game.to_setup().call, game.to_setup().drift) == (None, [drift])


@pytest.mark.parametrize("t", [1, 256, 257, 301, 302, 600])
def test_any_round_is_traced_as_it_was_played(t):
    game = miller("epsilon-greedy", person=None)
    player = game.players[0]
    game.advance(300)
    player.retune(make_policy("epsilon-greedy", {"epsilon": 0.9, "step_size": 0.5}))
    game.advance(300)
    trace = RoundTrace.of(player, t)
    decision, update = trace.decision, trace.update
    assert decision.choice == update.machine == player.ledger.choices[t - 1]
    assert decision.exploration == (0.1 if t <= 300 else 0.9)
    assert update.terms["rate"] == (1 / update.after[update.machine]["n"] if t <= 300 else 0.5)


def test_what_if_branches_and_keeps_the_original():
    game = miller("ucb1", person=None)
    game.advance(400)
    original = game.players[0]
    before = original.ledger.choices.copy()
    other = (int(before[299]) + 1) % 5
    branch = game.what_if(original, 300, machine=other)
    game.catch_up()
    assert branch.ledger.choices[:300].tolist() == [*before[:299], other]
    assert branch.ledger.counts.tolist() == branch.n
    assert (branch.rounds, original.ledger.choices.tolist()) == (400, before.tolist())


def test_a_persons_branch_repeats_their_later_pulls():
    game = miller()
    for machine in (0, 1, 3):
        game.pull(machine)
    branch = game.what_if(game.person, 2, machine=2)
    assert (branch.ledger.choices.tolist(), branch.regret) == ([0, 2, 3], 5.5)


def test_a_copy_goes_its_own_way():
    game, reference = miller("softmax"), miller("softmax")
    game.advance(100)
    copy = game.copy()
    copy.drift()
    copy.advance(100)
    game.advance(50)
    reference.advance(150)
    assert np.array_equal(game.players[1].ledger.regret, reference.players[1].ledger.regret)
    assert copy.players[1].ledger.counts.sum() == 200


def test_limits_end_a_game_and_fill_its_seats():
    game = miller(*["uniform"] * 15, limit=3)
    assert (game.advance(10), game.finished) == (3, True)
    with pytest.raises(InputError, match="ended after round 3"):
        game.pull(0)
    with pytest.raises(InputError, match="at most 16 players"):
        game.add_player(make_policy("ucb1"))
    assert len({player.label for player in game.players}) == 16
