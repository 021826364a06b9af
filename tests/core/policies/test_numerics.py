"""The short cuts that make policies quick, each against a slow and plain calculation."""

from math import isnan, log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, optimize, special, stats

from bandit_core.numerics.rng import draw
from bandit_core.policies import glr
from bandit_core.policies.bayes_ucb import beta_quantile
from bandit_core.policies.gittins import value_of_learning
from bandit_core.policies.gittins_solver import solve
from bandit_core.policies.kl_ucb import kl_bound
from bandit_core.policies.posteriors import Beta, Normal, beta_chances, log_beta, normal_chances
from bandit_core.policies.thompson import try_beta


def kl(p, q):
    return special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q)


@pytest.mark.parametrize("p", [0, 1e-7, 1e-3, 0.03, 0.2, 0.5, 0.8, 0.99, 1 - 1e-7, 1])
def test_the_kl_bound_against_a_root_finder(p):
    assert kl_bound(p, 0) == p
    for allowance in np.geomspace(1e-7, 300, 60):
        root = 1.0
        if p < 1 and kl(p, 1 - 1e-16) > allowance:
            root = optimize.brentq(lambda q, d: kl(p, q) - d, p, 1 - 1e-16, (allowance,), 1e-17)
        assert kl_bound(p, allowance) == approx(root, abs=1e-12)


@pytest.mark.parametrize("t", [2, 3, 5, 10, 30, 100, 1000, 10**5, 10**7])
def test_the_beta_quantile(t):
    for n in {0, 1, t // 100, t // 10, t // 2, t - 1}:
        for wins in {0, min(1, n), 0.01 * n, 0.3 * n, 0.5 * n, 0.9 * n, n}:
            a, b = 1 + wins, 1 + n - wins
            exact = stats.beta.isf(1 / t, a, b)
            assert beta_quantile(a, b, log_beta(a, b), t) == approx(exact, abs=1e-8)


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (1.01, 1.5), (4, 8), (3e6, 7e6)])
def test_beta_samples_have_the_right_distribution(shape):
    tries = [try_beta(*shape, draw(5, t, 0), draw(5, t, 1)) for t in range(20_000)]
    samples = [x for x in tries if not isnan(x)]
    assert len(samples) > 0.9 * len(tries)
    assert stats.kstest(samples, stats.beta(*shape).cdf).pvalue > 1e-3


def chance_of_highest(one, others):
    def beaten(u):
        return np.prod([other.cdf(one.ppf(u)) for other in others])

    steps = [one.cdf(other.ppf(u)) for other in others for u in (1e-6, 0.5, 1 - 1e-6)]
    steps = [u for u in steps if 1e-9 < u < 1 - 1e-9]
    return integrate.quad(beaten, 0, 1, points=steps or None, epsabs=1e-8, epsrel=0)[0]


@pytest.mark.parametrize(
    ("chances", "family", "shapes"),
    [
        (beta_chances, stats.beta, [(4, 8), (1, 1), (2.5, 1)]),
        (beta_chances, stats.beta, [(700_000, 300_000), (2, 3), (650, 310)]),
        (beta_chances, stats.beta, [(1, 1e6), (3, 2e6)]),
        (beta_chances, stats.beta, [(1e6, 1), (40, 1)]),
        (normal_chances, stats.norm, [(0, 1), (0.5, 1e-3), (-3, 100)]),
    ],
)
def test_the_chance_of_drawing_highest(chances, family, shapes):
    beliefs = [family(*shape) for shape in shapes]
    exact = [chance_of_highest(one, [b for b in beliefs if b is not one]) for one in beliefs]
    assert chances(shapes) == approx(exact, abs=2e-6)


def test_the_chances_of_a_hundred_machines():
    # Beta(a, 1) is the highest of a uniform draws, so it wins in proportion to a.
    counts = np.geomspace(1, 1e6, 100)
    assert beta_chances([(a, 1) for a in counts]) == approx(counts / counts.sum(), abs=1e-6)
    assert normal_chances([(1e9, 0.01)] * 100) == approx([0.01] * 100)


@pytest.mark.parametrize("belief", [Beta(1, 1), Beta(1, 40), Beta(7e5, 3e5), Normal(-3, 0.2)])
def test_a_posterior_curve_is_its_density(belief):
    x, density = belief.curve()
    assert np.trapezoid(density, x) == approx(1, abs=2e-3)
    assert np.trapezoid(x * density, x) == approx(belief.mean, abs=2e-3)


def calibrated_index(a, b, discount):
    """The sure payout at which pulling is no better than retiring on it."""

    def advantage(sure):
        depth = int(10 / (1 - discount))
        ahead = np.zeros(depth + 2)
        for n in range(depth, -1, -1):
            p = (a + np.arange(n + 1)) / (a + b + n)
            pulling = p - sure + discount * (p * ahead[1:] + (1 - p) * ahead[:-1])
            ahead = pulling.clip(0)
        return pulling[0]

    return optimize.brentq(advantage, 0, 1, xtol=1e-8)


@pytest.mark.parametrize(
    ("discount", "error"), [(0.33, 1e-5), (0.9, 2e-5), (0.967, 1e-4), (0.99, 3e-5)]
)
def test_the_gittins_table_at_any_discount_and_count(after, discount, error):
    state = after("", "gittins", discount=discount).state
    for a, b in [(1, 1), (1, 3), (63, 1), (1, 64), (33, 32), (2, 900), (700, 300), (10**6, 5)]:
        index = a / (a + b) + value_of_learning(state, a, a + b)
        assert index == approx(calibrated_index(a, b, discount), abs=error)


def test_the_solver_that_writes_the_table():
    assert solve(3, 5, 0.8) == approx(calibrated_index(3, 5, 0.8), abs=1e-6)


def restarts_by_trying_every_split(rewards, delta):
    restarts = [0]
    for t in range(1, len(rewards) + 1):
        sums = np.cumsum(rewards[restarts[-1] : t])
        n, s = len(sums), np.arange(1, len(sums))
        before, later = sums[:-1] / s, ((sums[-1] - sums[:-1]) / (n - s)).clip(0, 1)
        ratios = s * kl(before, sums[-1] / n) + (n - s) * kl(later, sums[-1] / n)
        if ratios.max(initial=0) >= log(3 * n * sqrt(n) / delta):
            restarts.append(t)
    return restarts[1:]


def restarts_of(agent, rewards):
    for t, reward in enumerate(rewards.tolist(), 1):
        agent.observe(1, reward)
        if agent.n[1] == 0:
            yield t


@pytest.mark.parametrize("coins", [1, 3])
@pytest.mark.parametrize("seed", range(4))
def test_glr_finds_what_trying_every_split_finds(after, seed, coins):
    rng = np.random.default_rng(seed)
    rewards = rng.binomial(coins, rng.random(12).repeat(150)) / coins
    expected = restarts_by_trying_every_split(rewards, 0.05)
    assert expected
    assert list(restarts_of(after("", "glr-kl-ucb", delta=0.05), rewards)) == expected


def test_glr_with_a_full_hull_still_finds_a_change(after):
    # Rewards that creep upwards make every point a corner.
    rewards = np.concatenate([np.linspace(0.1, 0.11, 10 * glr.CORNERS), np.ones(20)])
    expected = restarts_by_trying_every_split(rewards, 0.05)
    assert expected
    assert list(restarts_of(after("", "glr-kl-ucb", delta=0.05), rewards)) == expected


PULLS = st.tuples(st.integers(0, 2), st.sampled_from([0.0, 0.1, -0.3, 0.2, 1e3]))


@given(pulls=st.lists(PULLS, max_size=60), window=st.integers(1, 12))
def test_the_sliding_window_averages_exactly_the_last_rounds(after, pulls, window):
    history = " ".join(f"{machine + 1}:{reward}" for machine, reward in pulls)
    agent = after(history, "sliding-window-ucb", top=None, window=window)
    kept = [[reward for a, reward in pulls[-window:] if a == machine] for machine in range(3)]
    assert agent.n == [len(rewards) for rewards in kept]
    assert agent.q == approx([sum(rewards) / max(len(rewards), 1) for rewards in kept], abs=1e-11)
