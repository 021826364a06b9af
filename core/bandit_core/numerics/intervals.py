"""95% intervals of means, without SciPy, which the window never loads."""

from math import nan

import numpy as np

from bandit_core.numerics.portable_math import Real

Z95 = 1.959963984540054
_FEW = (nan, 12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912)
# A gamma distribution would call for 1. A sample shows less skew than there is, and least of all
# when it has missed the rare runs. With 3, coverage is 94% for UCB1 at 100 runs.
_STRETCH = 3.0


def t95(size: int) -> float:
    """Standard errors on each side of a mean of so many values. NaN for a single one."""
    freedom, z = size - 1, Z95
    if freedom < len(_FEW):
        return _FEW[freedom]
    # The Cornish-Fisher expansion in 1 / freedom (Abramowitz and Stegun, 26.7.5).
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / float(freedom) ** power for power, term in enumerate(terms, 1))


def margins(se: Real, skew: Real, size: int) -> tuple[Real, Real]:
    """How far the interval reaches below and above a mean of so many values.

    It is Student's, with the side of the longer tail stretched. On that side the spread grows with
    the mean, so the end is the mean m for which the sample's lies t se(m) away, as in Wilson's.
    """
    t = t95(size)
    lean = _STRETCH * t * skew / (2 * np.sqrt(size))
    reach = np.sqrt(1 + lean * lean)
    return t * se * np.maximum(reach - lean, 1), t * se * np.maximum(reach + lean, 1)


def skewness(second: Real, third: Real, size: int) -> Real:
    """From the central moments. It is 0 for values that are all alike."""
    spread = second * np.sqrt(np.maximum(second, 0))
    skew = np.divide(third, spread, out=np.zeros(np.shape(third)), where=spread > 0)
    return np.clip(skew, -np.sqrt(size), np.sqrt(size))  # beyond this, it is rounding
