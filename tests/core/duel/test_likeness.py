from collections import Counter
from math import log

import numpy as np
import pytest

from bandit_core.config.setup import Setup
from bandit_core.duel import models
from bandit_core.duel.likeness import CHOICE_MODELS, fit_history
from bandit_core.duel.models import History, NoisyUCB
from bandit_core.game.game import Game
from bandit_core.policies import ProblemSpec, make_policy

SIMULATED = {
    "Random": make_policy("uniform"),
    "ε-greedy": make_policy("epsilon-greedy", {"epsilon": 0.25}),
    "Softmax": make_policy("softmax", {"tau": 0.2}),
    "UCB with noise": NoisyUCB(c=1.0, epsilon=0.1),
    "Win-stay, lose-shift": make_policy("win-stay-lose-shift", {"stay": 0.9, "shift": 0.7}),
}


def history(policy, run=0, rounds=200, payout=1, drift=()):
    machines = {"kind": "bernoulli", "p": [0.2, 0.35, 0.5, 0.65, 0.8], "payout": payout}
    game = Game(Setup.build(machines=machines, drift=list(drift)), person=None, run=run)
    player = game.add_player(policy)
    game.advance(rounds)
    return History.of(game, player)


@pytest.mark.parametrize("name", SIMULATED)
def test_simulated_players_are_recovered(name):
    found = (fit_history(history(SIMULATED[name], run)) for run in range(10))
    assert Counter(each.fits[0].name for each in found if each.clear)[name] >= 8


@pytest.mark.parametrize("name", SIMULATED)
def test_their_parameters_are_recovered(name):
    fit = fit_history(history(SIMULATED[name], rounds=1500)).fits[0]
    for key, value in SIMULATED[name].params.items():
        assert getattr(fit.policy, key) == pytest.approx(value, rel=0.2)


@pytest.mark.parametrize("account", CHOICE_MODELS, ids=lambda account: account.name)
@pytest.mark.parametrize("name", SIMULATED)
def test_the_search_climbs_the_engines_own_likelihood(account, name):
    pulls = history(SIMULATED[name], rounds=80)
    policy, likelihood = account.fit(pulls)
    assert likelihood == pytest.approx(np.log(pulls.chances(policy)).sum())


def test_a_likelihood_worked_by_hand():
    """After a win on machine 1, the favourite is pulled three times in four: 1 - ε/2 = 3/4."""
    pulls = History(
        ProblemSpec(2, 5, 0, 1, True), np.array([0, 0, 0, 0, 1]), np.array([1, 1, 1, 1, 0.0])
    )
    policy, likelihood = models.fit_epsilon_greedy(pulls)
    assert policy.epsilon == pytest.approx(0.5)
    assert likelihood == pytest.approx(log(0.5 * 0.75**3 * 0.25))
    fit = next(fit for fit in fit_history(pulls).fits if fit.name == "ε-greedy")
    assert fit.bic == pytest.approx(log(5) - 2 * likelihood)


def test_the_unit_of_money_makes_no_difference():
    small, large = (fit_history(history(SIMULATED["ε-greedy"], payout=p)) for p in (1, 1000))
    assert [fit.bic for fit in small.fits] == pytest.approx([fit.bic for fit in large.fits])


def test_under_drift_forgetting_is_fitted_too():
    policy = make_policy("softmax", {"tau": 0.15, "step_size": 0.35})
    fit = fit_history(history(policy, drift=[{"kind": "shuffle", "every": 40}])).fits[0]
    assert (fit.name, fit.parameters["α"]) == ("Softmax", 0.35)


def test_it_says_so_when_the_data_cannot_tell(duel):
    assert fit_history(History.of(duel([0, 1, 2, 2]))).headline == "Too few pulls to tell"
    stuck = fit_history(History.of(duel([2] * 50)))
    assert not stuck.clear and "cannot tell" in stuck.sentence


@pytest.mark.parametrize("mean", [[0, 0], [-1e12, 1e12], [1e-9, 2e-9]])
def test_extreme_rewards_still_give_finite_fits(duel, mean):
    game = duel([0, 1, 1] * 10, machines={"kind": "gaussian", "mean": mean, "sd": 0})
    assert sum(fit.weight for fit in fit_history(History.of(game)).fits) == pytest.approx(1)


@pytest.mark.parametrize("pulls", [[0] * 60, [0, 1, 2] * 20, [0, 1, 2] * 10 + [1] * 70])
def test_play_that_ignores_rewards_is_not_called_win_stay(duel, pulls):
    found = fit_history(History.of(duel(pulls, machines={"kind": "bernoulli", "p": [0.4] * 3})))
    assert (found.clear, found.headline) == (False, "No policy describes you")
