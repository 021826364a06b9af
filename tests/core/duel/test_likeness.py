from collections import Counter
from math import log

import numpy as np
import pytest

from bandit_core.config.setup import Setup
from bandit_core.duel import models
from bandit_core.duel.likeness import fit_history
from bandit_core.duel.models import History
from bandit_core.game.game import Game
from bandit_core.policies import ProblemSpec, make_policy
from tests.core.duel import known_players as known

SIMULATED = {
    "Random": (known.at_random, {}),
    "ε-greedy": (known.epsilon_greedy(0.25), {"ε": 0.25}),
    "Softmax": (known.softmax(0.2), {"τ": 0.2}),
    "UCB with noise": (known.ucb(1.0, 0.1), {"c": 1.0, "ε": 0.1}),
    "Win-stay, lose-shift": (known.win_stay(0.9, 0.7), {"stay": 0.9, "shift": 0.7}),
}


def history(rule, run=0, rounds=200, payout=1, **manner):
    machines = {"kind": "bernoulli", "p": [0.2, 0.35, 0.5, 0.65, 0.8], "payout": payout}
    game = Game(Setup.build(machines=machines, rounds=rounds), person=None, run=run)
    return known.play(game, rule, np.random.default_rng(run), **manner)


def verdicts(rule, runs=10, **keys):
    found = (fit_history(history(rule, run, **keys)) for run in range(runs))
    return Counter(each.fits[0].name if each.clear else each.headline for each in found)


def by_hand(choices, rewards=None, size=2):
    rewards = np.array(rewards or [0] * len(choices), float)
    return History(ProblemSpec(size, len(choices), 0, 1, True), np.array(choices), rewards)


@pytest.mark.slow
@pytest.mark.parametrize("name", SIMULATED)
def test_simulated_players_are_recovered(name):
    assert verdicts(SIMULATED[name][0])[name] >= 8


@pytest.mark.slow
@pytest.mark.parametrize("name", SIMULATED)
def test_their_parameters_are_recovered(name):
    rule, parameters = SIMULATED[name]
    fit = fit_history(history(rule, rounds=1500)).fits[0]
    assert fit.parameters == pytest.approx(parameters, rel=0.2)


@pytest.mark.parametrize("tries", [1, 3])
def test_trying_each_machine_and_then_being_greedy_is_called_greedy(tries):
    assert verdicts(known.epsilon_greedy(0), rounds=60, tries=tries) == {"Greedy": 10}


@pytest.mark.slow
def test_a_few_slips_do_not_make_that_ucb():
    assert not verdicts(known.epsilon_greedy(0.1), rounds=60, tries=1)["UCB with noise"]


def test_strict_win_stay_lose_shift_is_not_taken_for_greed_with_a_short_memory():
    assert verdicts(known.win_stay(1, 1), runs=3, rounds=60) == {"Win-stay, lose-shift": 3}


def test_untried_machines_may_come_first_after_a_ragged_start():
    def rule(random, q, n, choices, _):
        return 0 if len(choices) < 2 else n.argmin() if not n.all() else known.highest(random, q)

    assert not verdicts(rule, runs=3, rounds=60)["UCB with noise"]


@pytest.mark.slow
@pytest.mark.parametrize("step", [0.35, 1.0])
def test_a_step_size_and_a_stay_bonus_are_found_without_drift(step):
    found = fit_history(history(known.softmax(0.3, bonus=1.5), rounds=1000, step=step))
    assert found.fits[0].parameters == pytest.approx(
        {"τ": 0.3, "stay bonus": 1.5, "α": step}, rel=0.2
    )
    assert "recent rewards" in found.sentence and "stay where you were" in found.sentence


@pytest.mark.parametrize(
    ("fit", "policy", "keys"),
    [
        (models.fit_epsilon_greedy, "epsilon-greedy", {"ε": "epsilon"}),
        (models.fit_softmax, "softmax", {"τ": "tau"}),
        (models.fit_win_stay, "win-stay-lose-shift", {"stay": "stay", "shift": "shift"}),
    ],
)
def test_the_search_climbs_the_engines_own_likelihood(fit, policy, keys):
    pulls = history(known.softmax(0.3), rounds=80)
    values, likelihood = fit(pulls, False)
    agents = pulls.agents(make_policy(policy, {keys[key]: values[key] for key in keys}))
    chances = [agent.probabilities(t)[pulls.choices[t - 1]] for t, agent in agents]
    assert likelihood == pytest.approx(np.log(chances).sum())


def test_likelihoods_worked_by_hand():
    """After round 1, three pulls in four go to the favourite, and three in four repeat."""
    pulls = by_hand([0, 0, 0, 0, 1], [1, 1, 1, 1, 0])
    best = pytest.approx(log(0.75**3 * 0.25), abs=1e-3)
    assert models.fit_epsilon_greedy(pulls, False) == ({"ε": pytest.approx(0.5, abs=0.02)}, best)
    assert models.fit_random(pulls, True) == ({"stay bonus": pytest.approx(log(3), abs=0.05)}, best)


@pytest.mark.parametrize(
    ("start", "opening"),
    [("0", 1), ("120", 3), ("01201201", 8), ("001122", 6), ("0012", 1), ("21", 2)],
)
def test_the_opening(start, opening):
    assert by_hand([*map(int, start + start[-1] * 20)], size=3).opening == opening


def test_the_unit_of_money_makes_no_difference():
    small, large = (fit_history(history(known.epsilon_greedy(0.25), payout=p)) for p in (1, 1000))
    assert [fit.bic for fit in small.fits] == pytest.approx([fit.bic for fit in large.fits])


@pytest.mark.parametrize("pulls", [[0], [0, 1, 2, 2]])
def test_it_says_so_when_there_are_too_few_pulls(duel, pulls):
    found = fit_history(History.of(duel(pulls)))
    assert (found.headline, found.fits) == ("Too few pulls to tell", [])


@pytest.mark.parametrize("mean", [[0, 0], [-1e12, 1e12], [1e-9, 2e-9]])
def test_extreme_rewards_still_give_finite_fits(duel, mean):
    pulls = np.random.default_rng(1).integers(2, size=30).tolist()
    game = duel(pulls, machines={"kind": "gaussian", "mean": mean, "sd": 0})
    assert sum(fit.weight for fit in fit_history(History.of(game)).fits) == pytest.approx(1)


@pytest.mark.parametrize("pulls", [[0] * 60, [0, 1, 2] * 20, [0] * 30 + [1] * 30 + [2] * 30])
def test_play_that_ignores_rewards_gets_no_policy_and_no_percentages(duel, pulls):
    found = fit_history(History.of(duel(pulls, machines={"kind": "bernoulli", "p": [0.4] * 3})))
    assert (found.headline, found.fits) == ("No policy describes you", [])


def test_a_long_opening_is_said_to_be_left_out(duel):
    game = duel([0, 1] * 7 + [1] * 16, machines={"kind": "gaussian", "mean": [1, 2], "sd": 0})
    ledger = game.person.ledger
    found = fit_history(History(game.spec, ledger.choices, ledger.rewards))
    assert found.fits[0].name == "Greedy" and "omits your first 14 pulls" in found.sentence
