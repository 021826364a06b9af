import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bandit_core.compiled import primitives
from bandit_core.compiled.translate import compile_entry
from bandit_core.numerics import portable_math, rng

KEY = rng.run_key(1, "test", 0)


def test_draw_is_splitmix64():
    # The published first outputs of SplitMix64 from state 0.
    outputs = [rng.draw(0, 0, slot) % 2**64 for slot in (1, 2, 3)]
    assert outputs == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]


@given(st.integers(-(2**63), 2**63 - 1), st.integers(0, 10**7), st.integers(0, 2**24 - 1))
def test_arrays_and_ints_give_the_same_bits(key, t, slot):
    one, many = rng.draw(key, t, slot), rng.draw(key, np.array([t]), slot)
    for shape in (rng.uniform, rng.upper, rng.lower, rng.normal, rng.exponential):
        assert shape(one) == shape(many)[0]


@pytest.mark.parametrize(
    ("shape", "name"),
    [(rng.uniform, "uniform"), (rng.normal, "norm"), (rng.exponential, "expon")],
)
def test_draws_follow_their_distribution(shape, name):
    assert stats.kstest(shape(rng.draw(KEY, np.arange(200_000), 0)), name).pvalue > 0.001


def test_rounds_slots_runs_and_streams_are_uncorrelated():
    t = np.arange(100_000)
    others = rng.run_key(1, "test", 1), rng.run_key(1, "other", 0), rng.run_key(2, "test", 0)
    bits = [rng.draw(KEY, t + 1, 0), rng.draw(KEY, t, 1), *(rng.draw(k, t, 0) for k in others)]
    base = rng.draw(KEY, t, 0)
    correlations = np.corrcoef([rng.upper(base), rng.lower(base), *map(rng.upper, bits)])[0, 1:]
    assert np.abs(correlations).max() < 4 / math.sqrt(len(t))


@given(st.floats(1e-300, 1e300))
def test_logarithm(x):
    assert portable_math.logarithm(x) == pytest.approx(math.log(x), rel=1e-15, abs=1e-300)


@given(st.floats(-math.pi / 2, math.pi / 2))
def test_sine(x):
    assert portable_math.sine(x) == pytest.approx(math.sin(x), abs=1e-15)


def test_compiled_exp():
    exp = compile_entry(primitives.exp, {})
    for x in np.concatenate([np.linspace(-707, 708, 999), np.linspace(-1, 1, 999)]):
        assert exp(x) == pytest.approx(math.exp(x), rel=1e-15, abs=0)
    assert (exp(0.0), exp(-1e4), exp(-math.inf)) == (1, 0, 0)
