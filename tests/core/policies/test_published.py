"""Figures from the literature."""

import math
from pathlib import Path

import pytest
from pytest import approx

from bandit_core.config.setup import Setup
from bandit_core.lab import run_experiment

CASES = Path(__file__).parents[2] / "cases"
FOUR_CHANGES = CASES / "field-four-changes.toml"


@pytest.mark.parametrize(
    ("wins", "losses", "index"),
    [
        (0, 0, 0.7029),
        (1, 0, 0.8001),
        (2, 0, 0.8452),
        (0, 1, 0.5001),
        (1, 1, 0.6346),
        (0, 2, 0.3796),
    ],
)
def test_gittins_indices(after, wins, losses, index):
    agent = after("1:5 " * wins + "1:0 " * losses, "gittins", top=5)
    assert agent.decide().scores[0] == approx(index, abs=5e-5)


def test_bayes_optimal_expects_jackos_wins_and_gets_them(after):
    assert after("", "bayes-optimal", size=2, horizon=60).decide().scores == approx(
        [38.562343] * 2, abs=5e-7
    )
    machines = {"kind": "bernoulli", "count": 2, "p": {"uniform": [0, 1]}}
    players = [{"policy": name} for name in ("bayes-optimal", "gittins", "thompson", "greedy")]
    best, *others = run_experiment(
        Setup.build(machines=machines, players=players, rounds=60, runs=40_000)
    )
    # The better of two uniform chances averages 2/3, so the best machine would win 40.
    assert best.regret.mean == approx(40 - 38.562343, abs=4.5 * best.regret.se)
    assert all(best.regret.mean < other.regret.mean for other in others)


@pytest.mark.parametrize(("name", "mean", "sd"), [("kl-ucb", 270, 76), ("thompson", 493, 175)])
def test_bessons_regret_under_four_changes(name, mean, sd):
    regret = run_experiment(FOUR_CHANGES, players=[{"policy": name}])[0].regret
    assert regret.mean == approx(mean, abs=4.5 * math.hypot(regret.se, sd / math.sqrt(1000)))


def test_glr_does_at_least_as_well_as_besson_reports():
    """He gives 74 for local restarts, and 37 for a kl-UCB that is told of each change."""
    players = [{"policy": "glr-kl-ucb", "c": [0, 3], "delta": 0.0041, "alpha": 0.0071}]
    for player in run_experiment(FOUR_CHANGES, players=players, runs=200):
        assert 37 < player.regret.mean < 74
