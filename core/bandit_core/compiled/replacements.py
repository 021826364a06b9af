"""What compiled code calls in place of functions that are slow or stop a loop vectorising.

`log`, `exp` and the sums of products may differ in the last bits. The others give the same bits.
"""

import math
from typing import Any

import numpy as np

from bandit_core.compiled.primitives import bits_of, float_of
from bandit_core.numerics import portable_math, rng, ties, vectors
from bandit_core.numerics.types import Floats

_LN2_HEAD = float(np.float32(portable_math.LN2))  # short, so that its whole multiples are exact
_LN2_TAIL = -1.904654299957768e-09
_ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest whole number in the low bits
_FROM_ROOT_HALF = (1023 << 52) - int(np.float64(portable_math.ROOT_HALF).view(np.int64))
# Both are interpolated at Chebyshev nodes. With z = r², tanh(r / 2) is r times the ratio of two
# quadratics in z. With z = s², _LOG is (ln((1 + s) / (1 - s)) / s - 2) / z in powers of z.
_ODD = 15132.252529669868, 420.2916872306048  # and 1
_EVEN = 2 * _ODD[0], 3362.6254627394364, 30.01457973901365
_LOG = (
    0.666666666666667,
    0.39999999999899505,
    0.28571428625975487,
    0.2222221113479508,
    0.18182889125261723,
    0.15331721600556042,
    0.14616449685043403,
)


def _small_float(whole: int) -> float:
    """For 0 <= whole < 2^52."""
    return float(float_of(whole | (1075 << 52)) - 2.0**52)


def split(x: float) -> tuple[float, float]:
    bits = bits_of(x)
    exponent = _small_float(bits >> 52 & 0xFFF) - 1022
    return float_of((bits & 0xFFFFFFFFFFFFF) | (1022 << 52)), exponent


def lower(bits: int) -> float:
    """In a float of about 2^20, the last 32 bits are the fraction."""
    return float(float_of((bits & 0xFFFFFFFF) | (1043 << 52)) - (2.0**20 - 2.0**-33))


def uniform(bits: int) -> float:
    """The upper 32 bits less a half, then the next 21 plus a half."""
    high = float_of(((bits >> 32) & 0xFFFFFFFF) | (1043 << 52)) - (2.0**20 + 0.5)
    return float(high + float_of(((bits >> 11) & 0x1FFFFF) | (1022 << 52)))


def floor(x: float) -> int:
    """For |x| < 2^51."""
    return int(bits_of(np.floor(x) + _ROUNDER) - bits_of(_ROUNDER))


def lowest_tie(top: float, tolerance: float) -> float:
    return top * (1.0 - math.copysign(tolerance, top)) if tolerance else top


def ties_with(value: float, top: float, tolerance: float = ties.TOLERANCE) -> bool:
    return value >= lowest_tie(top, tolerance)


def root(x: float) -> float:
    return math.sqrt(x)


def log(x: float) -> float:
    """x = 2^k m with m within √2 of 1, and a fitted polynomial for ln m; good to 3e-16."""
    bits = bits_of(float(x))
    exponent = (bits + _FROM_ROOT_HALF) >> 52 & 0xFFF  # k + 1023
    m = float_of(bits - (exponent << 52) + (1023 << 52))
    s = (m - 1.0) / (m + 1.0)
    z = s * s
    w = z * z
    even = _LOG[0] + w * (_LOG[2] + w * (_LOG[4] + w * _LOG[6]))
    odd = _LOG[1] + w * (_LOG[3] + w * _LOG[5])
    return float(
        (_small_float(exponent) - 1023.0) * portable_math.LN2 + s * (2.0 + z * even + w * odd)
    )


def exp(x: float) -> float:
    """e^x = 2^k e^r with |r| <= ln 2 / 2, and a fitted ratio for e^r; good to 3e-16."""
    held = x if x < 709.0 else 709.0
    rounded = held * (1 / portable_math.LN2) + _ROUNDER
    k = rounded - _ROUNDER
    r = held - k * _LN2_HEAD - k * _LN2_TAIL
    z = r * r
    even, odd = _EVEN[0] + z * (_EVEN[1] + z * _EVEN[2]), _ODD[0] + z * (_ODD[1] + z)
    value: float = float_of(bits_of((even + r * odd) / (even - r * odd)) + (bits_of(rounded) << 52))
    return value if x > -708.0 else 0.0


def dot(one: Floats, other: Floats) -> float:
    total = 0.0
    for place in range(len(one)):
        total += one[place] * other[place]
    return total


def length_of_product(matrix: Floats, vector: Floats) -> float:
    squares = 0.0
    for row in range(len(matrix)):
        entry = 0.0
        for place in range(len(vector)):
            entry += matrix[row, place] * vector[place]
        squares += entry * entry
    return math.sqrt(squares)


def multiply(matrix: Floats, vector: Floats, out: Floats) -> None:
    for row in range(len(out)):
        entry = 0.0
        for place in range(len(vector)):
            entry += matrix[row, place] * vector[place]
        out[row] = entry


def add_scaled(target: Floats, scale: float, vector: Floats) -> None:
    for place in range(len(target)):
        target[place] += scale * vector[place]


def add_outer(matrix: Floats, scale: float, one: Floats, other: Floats) -> None:
    for row in range(len(one)):
        factor = scale * one[row]
        for place in range(len(other)):
            matrix[row, place] += factor * other[place]


VECTOR_LOOPS = dot, length_of_product, multiply, add_scaled, add_outer
REPLACEMENTS: dict[Any, Any] = {
    portable_math.split: split,
    portable_math.root: root,
    math.log: log,
    math.exp: exp,
    rng.lower: lower,
    rng.uniform: uniform,
    math.floor: floor,
    ties.ties_with: ties_with,
}
REPLACEMENTS |= {getattr(vectors, loop.__name__): loop for loop in VECTOR_LOOPS}
