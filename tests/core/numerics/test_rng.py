import math
from functools import cache

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bandit_core.compiled import replacements
from bandit_core.compiled.translate import compile_entry
from bandit_core.numerics import portable_math, rng
from bandit_core.numerics.ties import ties_with

KEY = rng.run_key(1, "test", 0)
F, N = numba.float64, numba.int64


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


@cache
def compiled(function, *arguments):
    """The function as a kernel calls it."""
    function = replacements.REPLACEMENTS.get(function, function)
    return compile_entry(function, {}, F(*arguments)).ctypes


def part_of_split(x, part):
    return portable_math.split(x)[part]


def test_compiled_exp():
    exp = compiled(math.exp, F)
    for x in np.concatenate([np.linspace(-707, 708, 999), np.linspace(-1, 1, 999)]):
        assert exp(x) == pytest.approx(math.exp(x), rel=1e-15, abs=0)
    assert (exp(0.0), exp(-1e4), exp(-math.inf)) == (1, 0, 0)


def test_compiled_log():
    log = compiled(math.log, F)
    near_one = 1 + np.linspace(-0.6, 1, 999)
    for x in np.concatenate([np.geomspace(1e-300, 1e300, 999), near_one, [1 - 2**-53, 2**-33]]):
        assert log(x) == pytest.approx(math.log(x), rel=1e-15, abs=0)
    assert log(1.0) == compiled(math.log, N)(1) == 0


extremes = st.sampled_from([0, -1, 2**63 - 1, -(2**63), 2**32 - 1, 2**32, 2**11])


@pytest.mark.parametrize("function", [rng.lower, rng.uniform])
@settings(deadline=None)
@given(bits=extremes | st.integers(-(2**63), 2**63 - 1))
def test_compiled_draws_have_the_same_bits(function, bits):
    assert compiled(function, N)(bits) == function(bits)


@settings(deadline=None)
@given(st.floats(-(2.0**50), 2.0**50), st.floats(1e-300, 1e300))
def test_compiled_floor_and_split_are_exact(x, positive):
    assert compiled(math.floor, F)(x) == math.floor(x)
    part = compiled(part_of_split, F, N)
    assert (part(positive, 0), part(positive, 1)) == math.frexp(positive)


@settings(deadline=None)
@given(st.floats(allow_nan=False), st.floats(-2e-11, 2e-11), st.sampled_from([4e-15, 1e-11]))
def test_compiled_ties_are_the_same(top, apart, tolerance):
    ties = compiled(ties_with, F, F, F)
    for value in (top * (1 + apart), top * (1 - tolerance), top * (1 + tolerance), top, -top):
        assert ties(value, top, tolerance) == ties_with(value, top, tolerance)
