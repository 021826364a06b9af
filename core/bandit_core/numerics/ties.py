"""When two numbers count as equal."""

import numpy as np
from numpy.typing import ArrayLike

from bandit_core.numerics.portable_math import Real

# Both are relative. Rounding leaves mathematically equal estimates up to about 1e-13 apart, after
# a million updates. A true mean comes from a few operations, and so is much closer.
TOLERANCE = 1e-11
MEAN_TOLERANCE = 4e-15


def ties_with(value: Real, top: Real, tolerance: float = TOLERANCE) -> Real:
    """Whether `value` is as high as `top`, whatever the sign, infinity included."""
    return (value >= top * (1.0 - tolerance)) | (value >= top * (1.0 + tolerance))


def is_best(mean: Real, top: Real) -> Real:
    """Whether a true mean is as high as the highest."""
    return ties_with(mean, top, MEAN_TOLERANCE)


def tolerance_for(means: ArrayLike, spreads: ArrayLike) -> float:
    """TOLERANCE, or less where that would blur a spread or a gap within a row of these means."""
    ordered = np.sort(means)
    size = float(np.abs(ordered).max())
    gaps = np.concatenate([np.diff(ordered).ravel(), spreads])
    finest = gaps[gaps > MEAN_TOLERANCE * size].min(initial=np.inf)
    return float(np.clip(1e-3 * finest / size, MEAN_TOLERANCE, TOLERANCE)) if size else TOLERANCE
