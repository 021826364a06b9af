"""The keyed stand-ins for `random` and `numpy.random` follow the distributions that they name."""

import math

import numpy as np
import pytest
from scipy import stats

from bandit_core.custom.child import script_random
from bandit_core.custom.child.modules import GENERATOR, NUMPY_RANDOM, RANDOM


def samples(draw, count=3000):
    found = []
    for t in range(count):
        script_random.cursor[:] = 12345, t, script_random.CHOOSING
        found.append(draw())
    return np.ravel(found)


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        (lambda: RANDOM.uniform(2, 5), stats.uniform(2, 3)),
        (lambda: RANDOM.gauss(1, 2), stats.norm(1, 2)),
        (lambda: RANDOM.betavariate(4, 8), stats.beta(4, 8)),
        (lambda: RANDOM.betavariate(0.5, 0.5), stats.beta(0.5, 0.5)),
        (lambda: RANDOM.expovariate(2), stats.expon(scale=0.5)),
        (lambda: NUMPY_RANDOM.gamma(3, 2, size=2), stats.gamma(3, scale=2)),
        (lambda: NUMPY_RANDOM.rand(2, 2), stats.uniform()),
        (lambda: GENERATOR.normal(np.ones(2), 3), stats.norm(1, 3)),
        (lambda: GENERATOR.gumbel(), stats.gumbel_r()),
    ],
)
def test_continuous(draw, law):
    assert stats.kstest(samples(draw), law.cdf).pvalue > 1e-3


def shuffled_first():
    RANDOM.shuffle(order := [0, 1, 2, 3])
    return order[0]


@pytest.mark.parametrize(
    ("draw", "chances"),
    [
        (lambda: RANDOM.randint(1, 2), [0, 0.5, 0.5]),
        (lambda: RANDOM.randrange(0, 3, 2), [0.5, 0, 0.5]),
        (lambda: RANDOM.choices(range(3), [1, 0, 3])[0], [0.25, 0, 0.75]),
        (lambda: RANDOM.sample(range(2), 1)[0], [0.5, 0.5]),
        (shuffled_first, [0.25] * 4),
        (lambda: NUMPY_RANDOM.randint(2), [0.5, 0.5]),
        (lambda: GENERATOR.integers(1, 3, size=2), [0, 0.5, 0.5]),
        (lambda: GENERATOR.integers(1, 2, endpoint=True), [0, 0.5, 0.5]),
        (lambda: GENERATOR.choice(3, p=[0.1, 0.2, 0.7]), [0.1, 0.2, 0.7]),
    ],
)
def test_discrete(draw, chances):
    found = samples(draw)
    assert np.bincount(found) / len(found) == pytest.approx(chances, abs=0.035)


def gamma_from_single_draws(alpha):
    d = alpha - 1 / 3
    while True:
        x = RANDOM.gauss(0.0, 1.0)
        root = 1.0 + x / math.sqrt(9.0 * d)
        if (v := root * root * root) > 0:
            bar = 0.5 * x * x + d - d * v + d * math.log(v)
            if math.log(1.0 - RANDOM.random()) < bar:
                return d * v


def test_gamma_draws_from_blocks_have_the_bits_that_saved_games_depend_on():
    quick = samples(lambda: [RANDOM.gammavariate(a, 1.0) for a in (1, 1, 7.5) * 5], 300)
    plain = samples(lambda: [gamma_from_single_draws(a) for a in (1, 1, 7.5) * 5], 300)
    assert quick.tolist() == plain.tolist()


@pytest.mark.parametrize("d", [2 / 3, 0.7, 1, 5, 1e3, 1e6, 1e9])
def test_the_squeeze_accepts_only_what_the_logarithms_would(d):
    near = np.geomspace(1e-9, 0.1, 1000)
    x = np.r_[np.linspace(-2.4, 2.4, 100_001), near, -near]
    x = x[script_random.squeeze(x, d) < 1]
    root = 1.0 + x / math.sqrt(9.0 * d)
    v = root * root * root
    assert all(np.log(1.0 - script_random.squeeze(x, d)) < 0.5 * x * x + d - d * v + d * np.log(v))
