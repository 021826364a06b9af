"""Every interval against a known truth, by simulation."""

import numpy as np
import pytest

from bandit_core import Setup, ranking, run_experiment
from bandit_core.config.figure_spec import FigureSpec
from bandit_core.lab import Mean
from bandit_core.lab.ranking import gap
from bandit_core.report.plots import make_plot

MILLER = {"kind": "bernoulli", "p": [0.1, 0.3, 0.7, 0.2, 0.1], "payout": 5}


def coverage(population, size):
    samples, truth = np.random.default_rng(1).choice(population, (2000, size)), population.mean()
    found = [Mean.of(s.mean(), s.std(ddof=1) / size**0.5, s, size) for s in samples]
    return np.mean([each.low <= truth <= each.high for each in found])


@pytest.mark.parametrize(
    ("policy", "runs", "least", "most"),
    [
        ("ucb1", 100, 0.92, 0.97),  # Student's covers 76%
        ("ucb", 100, 0.93, 0.99),
        ("epsilon-greedy", 30, 0.94, 0.99),
        ("uniform", 100, 0.94, 0.97),
    ],
)
def test_the_interval_covers_the_true_regret(policy, runs, least, most):
    setup = Setup.build(machines=MILLER, players=[{"policy": policy}], runs=30_000)
    assert least < coverage(run_experiment(setup)[0].per_run["regret"], runs) < most


@pytest.mark.slow
@pytest.mark.parametrize("smoothing", ["exponential", "savitzky-golay"])
@pytest.mark.parametrize("plot", ["reward", "best-share"])
def test_a_smoothed_band_is_as_wide_as_the_curve_really_varies(plot, smoothing):
    setup = Setup.build(machines=MILLER, players=[{"policy": "epsilon-greedy"}], rounds=150)
    view = FigureSpec(plot=plot, smoothing=smoothing)
    lines = [
        make_plot(run_experiment(setup, runs=150, seed=seed), view).lines[0] for seed in range(150)
    ]
    y, low, high = (
        np.array([getattr(line, part) for line in lines]) for part in ("y", "low", "high")
    )
    truth = y.mean(axis=0)
    assert 0.92 < ((low <= truth) & (truth <= high)).mean() < 0.975


def test_a_band_keeps_its_width_on_a_large_mean():
    machines = {"kind": "gaussian", "mean": [1e12, 1e12], "sd": 2}
    [player] = run_experiment(Setup.build(machines=machines, players=[{"policy": "uniform"}]))
    assert player.reward_curve.se.mean() == pytest.approx(2 / 2000**0.5, rel=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("runs", [3, 10, 100])
def test_rare_stuck_runs_do_not_make_the_worse_player_a_clear_winner(runs):
    """UCB1's regret is 31 in the median and 45.6 on average. The other's is always near 40."""
    steady = {"policy": "explicit", "probabilities": [0, 0.02, 0.98, 0, 0]}
    setup = Setup.build(machines=MILLER, players=[{"policy": "ucb1"}, steady], runs=runs)
    gaps = [gap(*run_experiment(setup, seed=seed)) for seed in range(150)]
    assert sum(each.clear and each.mean < 0 for each in gaps) <= 3


@pytest.mark.slow
def test_among_many_equal_players_none_is_a_clear_loser():
    machines = {"kind": "bernoulli", "p": [0.2, 0.8]}
    # Each of these pulls uniformly, with draws of its own.
    players = [
        {"policy": "uniform"},
        {"policy": "explicit", "probabilities": [0.5, 0.5]},
        {"policy": "epsilon-greedy", "epsilon": 1},
        {"policy": "epsilon-first"},
        {"policy": "exp3", "gamma": 1},
    ]
    setup = Setup.build(machines=machines, players=players, rounds=4, runs=3000)
    found = [ranking(run_experiment(setup, seed=seed)) for seed in range(100)]
    assert sum(any(s.behind.clear for s in standings) for standings in found) <= 8
