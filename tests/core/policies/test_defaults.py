"""Defaults must suit rewards of any scale and sign, and every parameter must act."""

from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, stats

from bandit_core import InputError, Setup, run_experiment
from bandit_core.duel.codes import decode, encode
from bandit_core.policies import make_policy
from bandit_core.policies.posteriors import student_chances
from bandit_core.tables.observed import Observed

FIVE = ["thompson", "optimistic", "discounted-thompson", "sliding-window-ucb", "discounted-ucb"]
FOUR_CHANGES = Path(__file__).parents[2] / "cases" / "field-four-changes.toml"
MEANS = np.array([0, 5, 10, 2, 1])


def regret(machines, policy, runs=400, **keys):
    player = policy if isinstance(policy, dict) else {"policy": policy}
    setup = Setup.build(machines=machines, players=[player], runs=runs, **keys)
    return run_experiment(setup)[0].regret.mean


def gaussian(scale=1, shift=0):
    return {"kind": "gaussian", "mean": (MEANS * scale + shift).tolist(), "sd": 10 * scale}


def amounts(outlier=False):
    quantiles = stats.norm.ppf(np.linspace(0.005, 0.995, 400))
    columns = [mean + 5 * quantiles for mean in (50, 52, 54)]
    columns[0][-1] += 500 * outlier
    observed = Observed(("A", "B", "C"), tuple(columns), (np.ones(400),) * 3)
    return {"kind": "data", "file": "amounts.csv", "observed": observed}


@pytest.mark.parametrize(
    ("machines", "expected"),
    [
        (gaussian(), 527),
        ({"kind": "exponential", "mean": [10, 15, 20, 12]}, 710),
        ({"kind": "poisson", "mean": [20, 22, 25, 21]}, 183),
        (amounts(), 152),
    ],
)
def test_thompson_learns_the_noise(machines, expected):
    assert regret(machines, "thompson", runs=1000) == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("policy", FIVE)
def test_a_shift_or_a_scale_changes_nothing(policy):
    usual = regret(gaussian(), policy, runs=64)
    assert usual < 0.6 * regret(gaussian(), "uniform", runs=64)
    for scale, shift in [(0.001, 0), (1000, 0), (1, 100), (1, -1e6), (1, 9e11)]:
        found = regret(gaussian(scale, shift), policy, runs=64)
        assert found / scale == pytest.approx(usual, rel=0.1 if shift > 1e6 else 0.01)


@pytest.mark.parametrize("policy", FIVE)
def test_one_outlier_in_a_table_does_little_harm(policy):
    assert regret(amounts(outlier=True), policy) < 1.3 * regret(amounts(), policy)


def test_the_default_discount_suits_the_horizon():
    players = [{"policy": "discounted-thompson"}]
    [player] = run_experiment(FOUR_CHANGES, players=players, runs=64)
    assert player.regret.mean < 187


def test_unknown_noise_by_hand(after):
    agent = after("1:1 1:3 2:10 2:14", "thompson", size=2, top=None)
    # The pooled variance is (2 + 8) / 2, so v is (2 + 10) / 3 and (8 + 10) / 3.
    shapes = [(t["centre"], t["spread"] ** 2, t["freedom"]) for t in agent.decide().terms]
    assert shapes == [pytest.approx((2, 2, 3)), pytest.approx((12, 3, 3))]
    assert after("1:1 1:3 2:10", "thompson", top=None).probabilities() == [0, 0.5, 0.5]


def test_students_chances_are_the_integral():
    shapes = [(0, 1, 3), (0.5, 0.01, 900), (-2, 4, 1.2)]
    laws = [stats.t(freedom, centre, spread) for centre, spread, freedom in shapes]
    exact, _ = integrate.quad(lambda x: laws[1].pdf(x) * laws[0].cdf(x) * laws[2].cdf(x), 0.4, 0.6)
    assert student_chances(shapes, 1e-11)[1] == pytest.approx(exact, abs=1e-4)


def test_optimistic_starts_at_the_highest_reward_so_far(after):
    agent = after("1:-100 2:-90 1:-110", "optimistic", top=None)
    # As if from -90: machine 1 goes to -91, then to -92.9.
    assert agent.q == pytest.approx([-92.9, -90, -90])
    assert agent.choose() == 2


@pytest.mark.parametrize(
    ("policy", "params", "floor"),
    [
        ("softmax", {"decay": 0.9}, 0),
        ("softmax", {"decay": 0.9, "tau": 5}, 1),
        ("softmax", {"decay": 0.9, "floor": 1}, 1),
        ("epsilon-decreasing", {"epsilon": 0.1, "decay": 0.9}, 0),
        ("epsilon-decreasing", {"epsilon": 0.5, "decay": 0.9}, 0.1),
    ],
)
def test_the_default_floor_gives_way_to_a_decay(policy, params, floor):
    assert make_policy(policy, params).floor == floor
    setup = Setup.build(machines=gaussian(), players=[{"policy": policy, **params}])
    assert decode(encode(setup)).entrants()[0].policy.floor == floor


def test_a_prior_mean_alone_counts_as_one_pull(after):
    agent = after("1:2", "thompson", top=None, noise=1, prior_mean=10)
    assert [terms["centre"] for terms in agent.decide().terms] == [6, 10, 10]
    with pytest.raises(InputError, match="prior_mean belongs to a Normal"):
        after("", "thompson", posterior="beta", prior_mean=10)


def test_a_new_code_keeps_the_new_defaults():
    setup = Setup.build(machines=gaussian(), players=[{"policy": name} for name in FIVE])
    assert decode(encode(setup)).players == setup.players


def test_a_small_gap_between_huge_means_is_seen():
    machines = {"kind": "gaussian", "mean": [1e12 - 5, 1e12]}
    found = [regret(machines, name, rounds=100) for name in ("oracle", "uniform", "ucb1")]
    assert found == [0, pytest.approx(250, rel=0.02), pytest.approx(5, abs=0.5)]
