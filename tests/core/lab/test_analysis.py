from dataclasses import replace
from math import inf, isnan, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

from bandit_core import Setup, lai_robbins, load_setup, paired_difference, ranking, run_experiment
from bandit_core.lab import Means, smoothing
from bandit_core.lab.lai_robbins import obstacle
from bandit_core.lab.recovery import abrupt_drifts, recovery
from bandit_core.numerics.intervals import t95
from bandit_core.report import words

TWO = {"kind": "bernoulli", "p": [0.25, 0.5]}


def setup_of(machines=TWO, **keys):
    return Setup.build(machines=machines, **keys)


@pytest.mark.parametrize("runs", [*range(2, 13), 50, 2000, 10**6])
def test_t95_is_students(runs):
    assert t95(runs) == pytest.approx(stats.t.ppf(0.975, runs - 1), rel=5e-5)


curves = st.lists(st.floats(-10, 10), min_size=1, max_size=80).map(np.array)


@given(curves, st.sampled_from([0, 0.5, 0.9, 0.999]))
def test_exponential_smoothing_is_millers_loop(values, weight):
    expected = [values[0]]
    for value in values[1:]:
        expected.append(weight * expected[-1] + (1 - weight) * value)
    smooth = smoothing.exponential(values, np.arange(1, len(values) + 1), weight)
    np.testing.assert_allclose(smooth, expected, atol=1e-12)


def test_exponential_smoothing_forgets_by_rounds_not_by_points():
    smooth = smoothing.exponential(np.array([1.0, 0.0]), np.array([1, 11]), 0.9)
    assert smooth[1] == pytest.approx(0.9**10)


@pytest.mark.parametrize(("span", "order"), [(31, 1), (5, 2), (11, 0), (199, 3)])
def test_savitzky_golay_is_scipys(span, order):
    values = np.random.default_rng(1).normal(size=199)
    expected = signal.savgol_filter(values, span, order)
    np.testing.assert_allclose(smoothing.savitzky_golay(values, span, order), expected, atol=1e-9)


@given(curves)
def test_savitzky_golay_takes_a_curve_shorter_than_its_window(values):
    assert smoothing.savitzky_golay(values, 31, 1).shape == values.shape


@pytest.mark.parametrize(
    ("machines", "rate"),
    [
        (TWO, 0.25 / (0.25 * log(0.5) + 0.75 * log(1.5))),
        (TWO | {"payout": 5}, 1.25 / (0.25 * log(0.5) + 0.75 * log(1.5))),
        ({"kind": "bernoulli", "p": [0, 0.5]}, 0.5 / log(2)),
        ({"kind": "bernoulli", "p": [0.5, 1]}, 0),
        ({"kind": "bernoulli", "p": [0.5, 0.5], "payout": [1, 4]}, 0),
        ({"kind": "gaussian", "mean": [0, 1, 1, 0.5], "sd": 2}, 8 / 1 + 8 / 0.5),
        ({"kind": "poisson", "mean": [1, 2]}, 1 / (1 - log(2))),
        ({"kind": "exponential", "mean": [1, 2]}, 1 / (log(2) - 0.5)),
    ],
)
def test_lai_robbins_by_hand(machines, rate):
    assert lai_robbins(setup_of(machines)) == pytest.approx(rate)


@pytest.mark.parametrize(
    ("preset", "why"), [("leiden", "every run"), ("play-musical-chairs", "drift")]
)
def test_lai_robbins_says_where_it_does_not_apply(preset, why):
    assert lai_robbins(load_setup(preset)) is None
    assert why in obstacle(load_setup(preset))


def test_a_paired_difference_is_students_interval_on_its_short_side():
    results = run_experiment("miller-comparison", runs=12, rounds=100)
    one, other = (results[place].per_run["regret"] for place in (0, 2))
    low, high = stats.ttest_rel(one, other).confidence_interval()
    found = paired_difference(results[0], results[2])
    assert min(found.mean - found.low, found.high - found.mean) == pytest.approx(
        (high - low) / 2, 1e-4
    )
    assert (found.high - high > low - found.low) == (stats.skew(one - other) > 0)


def test_ranking_tells_apart_only_those_that_differ():
    players = [{"policy": name} for name in ("uniform", "ucb1", "ucb1", "oracle")]
    standings = ranking(run_experiment(setup_of(players=players, runs=200)))
    assert [(s.player.policy.name, s.level_with) for s in standings] == [
        ("oracle", ()),
        ("ucb1", (3,)),
        ("ucb1", (2,)),
        ("uniform", ()),
    ]
    assert standings[3].behind.mean == pytest.approx(125, abs=1.5)
    assert words.verdict(standings).startswith("Oracle beats UCB1")
    assert "equal regret in every run" in words.verdict(standings[1:])


def test_one_run_tells_nobody_apart():
    standings = ranking(run_experiment("miller-comparison", runs=1))
    assert isnan(standings[1].behind.margin)
    assert standings[0].level_with == (2, 3, 4)
    assert "One run cannot tell" in words.verdict(standings)


def test_abrupt_drifts_hold_until_the_next():
    drift = [
        {"kind": "walk", "sd": 0.1},
        {"kind": "ramp", "after": 100, "over": 50, "p": [1, 0]},
        {"kind": "shuffle", "after": 400, "every": 300},
    ]
    assert abrupt_drifts(setup_of(drift=drift)) == [(149, 400, 1), (400, 700, 1), (700, 1000, 1)]
    restless = setup_of(drift=[{"kind": "shuffle", "every": 1}], rounds=10**7)
    assert abrupt_drifts(restless)[-1] == (200, 201, -1)


@pytest.mark.parametrize(
    ("after_the_drift", "rounds"),
    [
        ([0, 0.2, 0.4, 0.6, 0.8, 1], 3),
        ([0, 0.9, 0, 0, 1, 1], 4),  # one lucky round is no recovery
        ([1, 1, 1, 1, 1, 1], 0),
        ([0, 0.1, 0.2, 0.3, 0.4, 0.45], inf),
    ],
)
def test_recovery_by_hand(after_the_drift, rounds):
    outcome = run_experiment(setup_of(players=[{"policy": "oracle"}], rounds=10, runs=2))[0]
    shares = np.array([1, 1, 1, 1, *after_the_drift], float)
    curve = Means(shares, np.zeros(10), shares, shares)
    outcome = replace(outcome, curves={"best_share": curve}, own_levels={-1: 1.0})
    assert recovery(outcome, [(4, 10, -1)], 4).rounds == (rounds,)


@pytest.mark.parametrize("rounds", [1000, 20_000])
def test_recovery_of_real_players(rounds):
    players = [{"policy": name} for name in ("oracle", "uniform", "epsilon-greedy")]
    players.append({"policy": "epsilon-greedy", "step_size": 0.1})
    drift = [{"kind": "switch", "after": rounds * 3 // 4, "p": [0.5, 0.25]}]
    results = run_experiment(setup_of(players=players, drift=drift, rounds=rounds, runs=300))
    found = {
        s.player.entry: s.recovery and words.recovery_text(s.recovery) for s in ranking(results)
    }
    assert [found[0], found[1], found[2]] == ["0", None, "never"]
    assert 10 < int(found[3]) < 150


def test_softmax_recovers_although_it_never_gets_half_the_pulls():
    results = run_experiment("miller-comparison-drift", runs=500)
    softmax = next(s for s in ranking(results) if s.player.policy.name == "softmax")
    # At the new means 2.5, 1, 0, 1.5 and 1.5, softmax gives the best machine 49%.
    assert softmax.player.own_levels == {0: pytest.approx(0.49, abs=0.03)}
    assert softmax.player.best_share_curve.mean[520:].max() < 0.5
    assert 0 < softmax.recovery.mean < 500


def test_recovery_is_unsure_on_too_few_runs():
    drift = [{"kind": "switch", "after": 20, "p": [0.5, 0.25]}]
    players = [{"policy": "epsilon-greedy", "step_size": 0.1}]
    found = [
        ranking(run_experiment(setup_of(players=players, drift=drift, runs=1, seed=seed)))[0]
        for seed in range(10)
    ]
    assert "never" not in {words.recovery_text(s.recovery) for s in found if s.recovery}
