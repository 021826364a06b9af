"""Faults that are common in bandit software, each with the right value."""

import pytest
from pytest import approx

from bandit_core.config.setup import Setup
from bandit_core.game.game import Game
from bandit_core.lab import run_experiment

MILLER = {"kind": "bernoulli", "p": [0.1, 0.3, 0.7, 0.2, 0.1], "payout": 5}


def test_ties_do_not_go_to_the_first_machine(after):
    assert after("", "epsilon-greedy", size=5).probabilities() == approx([0.2] * 5)


def test_exploration_reaches_the_last_machine(after):
    pulls = [after("1:1", "epsilon-greedy", 5, key=key, epsilon=1).choose() for key in range(2000)]
    assert [pulls.count(machine) for machine in range(5)] == approx([400] * 5, abs=80)


@pytest.mark.parametrize("late", [{}, {"batch": 4}, {"delay": 3}], ids=str)
def test_the_weights_of_exp3s_add_up_to_one_however_late_the_rewards(late):
    game = Game(Setup.build(machines=MILLER, players=[{"policy": "exp3s"}], **late), person=None)
    game.advance(300)
    assert sum(game.players[0].agent.scores(301)) == approx(1, abs=1e-12)


def test_regret_comes_from_means_not_rewards():
    game = Game(Setup.build(machines=MILLER))
    while not game.players[0].winnings:
        game.pull(2)
    assert game.players[0].regret == 0


def test_regret_and_best_share_follow_the_drift():
    setup = Setup.build(
        machines=MILLER,
        drift=[{"kind": "switch", "after": 500, "p": [0.5, 0.2, 0, 0.3, 0.3]}],
        players=[{"policy": "explicit", "probabilities": [0, 0, 1, 0, 0]}],
    )
    player = run_experiment(setup, runs=3)[0]
    assert (player.regret.mean, player.best_share.mean) == approx((1250, 0.5))


def test_an_idle_machines_bonus_does_not_go_stale(after):
    decision = after("1:0 " + "2:1 " * 99, "ucb1", size=2).decide()
    assert decision.terms[0]["bonus"] == approx(3.035, abs=5e-4)


def test_softmax_does_not_overflow(after):
    agent = after("1:1000 2:999", "softmax", size=2, top=None)
    assert agent.probabilities() == approx([0.7311, 0.2689], abs=5e-5)


def test_pulls_are_not_counted_as_failures(after):
    decision = after("1:5 " * 3 + "1:0 " * 7, "thompson", top=5).decide()
    assert decision.beliefs[0].label == "Beta(4, 8)"


@pytest.mark.parametrize(
    "name",
    [
        *("thompson", "discounted-thompson", "bayes-ucb", "gittins", "kl-ucb", "ucb-tuned", "moss"),
        *("exp3", "exp3s", "sliding-window-ucb", "discounted-ucb", "glr-kl-ucb"),
        "win-stay-lose-shift",
    ],
)
def test_the_size_of_the_payout_changes_no_choice(name):
    choices = []
    for payout in (1, 5, 49, 0.001):
        setup = Setup.build(machines=MILLER | {"payout": payout}, players=[{"policy": name}])
        game = Game(setup, person=None)
        game.advance(600)
        choices.append(game.players[0].ledger.choices.tolist())
    assert choices == [choices[0]] * 4


def test_the_posterior_allows_for_the_noise(after):
    decision = after("1:3 1:-9 1:20 1:2", "thompson", top=None, noise=10).decide()
    belief = decision.beliefs[0]
    assert (belief.mean, belief.sd**2) == approx((4, 25))


@pytest.mark.parametrize("name", ["discounted-thompson", "discounted-ucb"])
def test_idle_machines_are_discounted_too(after, name):
    assert after("1:1 " + "2:0 " * 10, name, discount=0.9).n[0] == approx(0.3487, abs=5e-5)


def test_threads_neither_share_nor_reorder_seeds():
    gaussian = {"kind": "gaussian", "mean": [0, 0.5]}
    setup = Setup.build(machines=gaussian, players=[{"policy": "thompson"}], runs=1000)
    one, four = (run_experiment(setup, threads=n)[0].per_run["reward"].tolist() for n in (1, 4))
    assert one == four
    assert len(set(one)) == 1000
