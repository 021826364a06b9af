"""What a machine pays, for every kind of machine.

A machine is two numbers. Its *level* is what drift changes: the chance of a Bernoulli machine and
the mean of any other. Its *scale* is the payout (Bernoulli), the standard deviation (Gaussian) or
its row of the outcome table (discrete and data machines).
"""

from math import exp, lgamma, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_core.numerics.portable_math import Real, Whole
from bandit_core.numerics.rng import exponential, normal, uniform
from bandit_core.numerics.types import Floats

BERNOULLI, GAUSSIAN, EXPONENTIAL, REPLAY, POISSON, TABLE = range(6)
FIXED, UNIFORM, NORMAL = range(3)


class Bank(NamedTuple):
    """A row of machines as plain numbers, for the live game and the compiled batch alike."""

    kind: int
    dealing: int  # how each run's levels are drawn: FIXED, UNIFORM or NORMAL
    levels: Floats  # or, when drawn, the lower end or the centre
    spread: float  # the width or the standard deviation of that draw
    scales: Floats
    starts: NDArray[np.int64]  # table row i is outcomes[starts[i] : starts[i + 1]]
    outcomes: Floats
    cumulative: Floats  # the chance of each outcome or an earlier one in its row
    rows: Floats  # replayed payouts, rounds x machines


def dealt_level(dealing: int, level: Real, spread: float, bits: Whole) -> Real:
    if dealing == UNIFORM:
        return level + spread * uniform(bits)
    if dealing == NORMAL:
        return level + spread * normal(bits)
    return level


def true_mean(kind: int, level: Real, scale: Real) -> Real:
    return level * scale if kind == BERNOULLI else level


def formula_payout(kind: int, level: Real, scale: Real, bits: Whole) -> Real:
    """The payout of the kinds that need no search. It also takes arrays."""
    if kind == BERNOULLI:
        return scale * (uniform(bits) < level)
    if kind == GAUSSIAN:
        return level + scale * normal(bits)
    if kind == EXPONENTIAL:
        return level * exponential(bits)
    return level


def payout(bank: Bank, level: float, scale: float, bits: int) -> Real:
    if bank.kind == POISSON:
        return poisson(level, uniform(bits))
    if bank.kind == TABLE:
        return table_outcome(bank, int(scale), uniform(bits))
    return formula_payout(bank.kind, level, scale, bits)


def table_outcome(bank: Bank, row: int, u: float) -> float:
    """The first outcome whose cumulative chance exceeds u, by bisection."""
    low, high = bank.starts[row], bank.starts[row + 1] - 1
    while low < high:
        middle = (low + high) // 2
        if bank.cumulative[middle] > u:
            high = middle
        else:
            low = middle + 1
    return float(bank.outcomes[low])


def poisson(mean: float, u: float) -> float:
    """Inversion. Large means are searched outwards from the mode, in about sqrt(mean) steps."""
    up = down = 0.0 if mean < 16.0 else float(int(mean))
    p_up = p_down = exp(-mean) if up == 0.0 else exp(up * log(mean) - mean - lgamma(up + 1.0))
    u -= p_up
    while u >= 0.0 and p_up > 1e-18:
        if down > 0.0:
            p_down *= down / mean
            down -= 1.0
            u -= p_down
            if u < 0.0:
                return down
        up += 1.0
        p_up *= mean / up
        u -= p_up
    return up
