import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bandit_core.config.setup import Setup
from bandit_core.environment.drift.spec import Shuffle, Switch, Walk
from bandit_core.environment.environment import PAGE, Environment
from bandit_core.environment.machines import GaussianMachines

MILLER = {"kind": "bernoulli", "p": [0.1, 0.3, 0.7, 0.2, 0.1], "payout": 5}
TWO = {"kind": "gaussian", "mean": [0, 10]}


def environment(machines, *drift, seed=1, run=0):
    setup = Setup.build(machines=machines, drift=list(drift))
    return Environment(setup.machines, setup.drift, seed, run)


def history(environment, rounds):
    return np.concatenate([page.means for _, page in environment.pages(0, rounds)])


@pytest.mark.parametrize(
    ("machines", "mean", "variance"),
    [
        ({"kind": "bernoulli", "p": [0.9, 0.3], "payout": [1, 5]}, 1.5, 5.25),
        ({"kind": "gaussian", "mean": [0, -2], "sd": 3}, -2, 9),
        ({"kind": "exponential", "mean": [1, 4]}, 4, 16),
        ({"kind": "poisson", "mean": [1, 3]}, 3, 3),
        ({"kind": "poisson", "mean": [1, 400.5]}, 400.5, 400.5),
        ({"kind": "discrete", "values": [-1, 7, 3], "weights": [[1, 1, 1], [1, 0, 3]]}, 2, 3),
    ],
)
def test_payouts_have_the_stated_mean_and_variance(machines, mean, variance):
    w, pulls = environment(machines), 40_000
    rewards = w.pay_all(np.ones(pulls, np.int16))
    assert w.means(1)[1] == pytest.approx(mean)
    assert rewards.mean() == pytest.approx(mean, abs=4 * (variance / pulls) ** 0.5)
    assert rewards.var() == pytest.approx(variance, rel=0.06)
    assert [w.pay(t, 1) for t in range(1, 50)] == rewards[:49].tolist()


def test_a_large_poisson_mean_has_poisson_chances():
    rewards = environment({"kind": "poisson", "mean": [20, 0]}).pay_all(np.zeros(40_000, np.int16))
    for count in (12, 19, 20, 21, 28):
        assert (rewards <= count).mean() == pytest.approx(stats.poisson.cdf(count, 20), abs=0.01)


def test_random_machines_are_dealt_anew_for_each_run():
    machines = {"kind": "gaussian", "count": 1000, "mean": {"normal": [4, 2]}}
    first, again, second = (environment(machines, run=run).means(1) for run in (0, 0, 1))
    assert (first == again).all()
    assert not (first == second).any()
    assert stats.kstest(first, stats.norm(4, 2).cdf).pvalue > 0.001


@pytest.mark.parametrize("after", [0, 5, PAGE - 1, PAGE, PAGE + 1])
def test_a_switch_holds_from_the_next_round(after):
    means = history(environment(TWO, {"kind": "switch", "after": after, "mean": [3, 4]}), after + 3)
    assert means.tolist() == [[0, 10]] * after + [[3, 4]] * 3


def test_a_ramp_moves_linearly_and_arrives():
    w = environment(TWO, {"kind": "ramp", "after": 2, "over": 4, "mean": [8, 2]})
    assert history(w, 7).tolist() == [[0, 10], [0, 10], [2, 8], [4, 6], [6, 4], [8, 2], [8, 2]]


def test_a_second_ramp_starts_from_where_the_first_had_got_to():
    first = {"kind": "ramp", "after": 0, "over": 4, "mean": [8, 2]}
    second = {"kind": "ramp", "after": 2, "over": 2, "mean": [0, 0]}
    assert history(environment(TWO, first, second), 5).tolist() == [
        [2, 8],
        [4, 6],
        [2, 3],
        [0, 0],
        [0, 0],
    ]


def test_a_walk_steps_between_rounds_until_it_is_stopped():
    w = environment(TWO, {"kind": "walk", "sd": 0.5}, {"kind": "walk", "sd": 0, "after": 5000})
    means = history(w, 5003)
    assert means[0].tolist() == [0, 10]
    assert np.diff(means[:5000], axis=0).std() == pytest.approx(0.5, rel=0.03)
    assert (means[4999:] == means[4999]).all()


def test_a_walk_moves_the_mean_and_is_reflected():
    means = history(environment(MILLER, {"kind": "walk", "sd": 0.02}), 100_000)
    assert 0 < means.min() < 0.01
    assert 4.99 < means.max() < 5
    assert np.diff(means, axis=0).std() == pytest.approx(0.02, rel=0.02)


@pytest.mark.slow
@given(st.lists(st.integers(0, 3), min_size=2, max_size=7), st.integers(0, 99))
def test_a_shuffle_permutes_and_unseats_as_many_best_machines_as_it_can(means, seed):
    w = environment({"kind": "gaussian", "mean": means}, {"kind": "shuffle", "every": 2}, seed=seed)
    rows = history(w, 8)
    assert (rows[0::2] == rows[1::2]).all()
    for before, after in zip(rows[1:-1:2], rows[2::2], strict=True):
        assert sorted(after) == sorted(means)
        best, still = before == max(means), after == max(means)
        assert (best & still).sum() == max(0, 2 * best.sum() - len(means))


def test_a_shuffle_moves_whole_distributions():
    machines = {"kind": "discrete", "values": [1, 9], "weights": [[1, 0], [0, 1]]}
    w = environment(machines, {"kind": "shuffle", "after": 1})
    assert [w.pay(1, 0), w.pay(1, 1), w.pay(2, 0), w.pay(2, 1)] == [1, 9, 9, 1]


def test_rounds_can_be_asked_for_in_any_order():
    drift = {"kind": "walk", "sd": 0.1}, {"kind": "shuffle", "every": 700}
    forwards, jumping = history(environment(MILLER, *drift), 9000), environment(MILLER, *drift)
    for t in (9000, 1, 4097, 4096, 8999, 701):
        assert (jumping.means(t) == forwards[t - 1]).all()


def test_distributions_describe_the_machines():
    millers = environment(MILLER)
    best = millers.machines_at(1)[2]
    assert millers.best(1).tolist() == [False, False, True, False, False]
    assert millers.means(1)[2] == 3.5
    assert millers.machines.density(best).heights == pytest.approx([0.3, 0.7])


def test_drifts_after_one_round_act_in_file_order():
    machines, switch = GaussianMachines(mean=[0, 1]), Switch(after=2, mean=[5, 6])
    assert Environment(machines, [switch, Shuffle(every=2)], 1).means(3).tolist() == [6, 5]
    assert Environment(machines, [Shuffle(every=2), switch], 1).means(3).tolist() == [5, 6]


def test_a_late_drift_among_frequent_ones_leaves_the_same_means_as_a_planned_one():
    machines, drifts = GaussianMachines(mean=[0, 1, 2]), [Shuffle(every=1), Walk(sd=0.1)]
    late, added = Environment(machines, drifts, 1), Shuffle(after=100)
    late.means(300)
    late.reschedule([*drifts, added], 100)
    planned = Environment(machines, [*drifts, added], 1)
    assert all((late.means(t) == planned.means(t)).all() for t in range(300, 0, -1))


@pytest.mark.parametrize(
    "machines",
    [
        {"kind": "gaussian", "mean": [0, 5e-324], "sd": [5e-324, 1]},
        {"kind": "exponential", "mean": [5e-324, 1]},
        {"kind": "gaussian", "count": 2, "mean": {"normal": [5e-324, 1]}, "sd": 5e-324},
    ],
)
def test_a_spread_too_small_to_draw_is_one_certain_reward(machines):
    assert environment(machines).densities(1)[0].heights.tolist() == [1]
