"""The two courses' ways to smooth a curve. NumPy alone, as they run at every step of a slider.

Each takes a curve, or a row for each of several.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bandit_core.numerics.types import Floats


def exponential(values: Floats, rounds: NDArray[np.int64], weight: float) -> Floats:
    """s = weight s + (1 - weight) x in each round, from s = the first x."""
    kept = weight ** np.diff(rounds, prepend=0).astype(np.float64)
    kept[0] = 0.0
    smooth, reach = (1 - kept) * values, 1
    # Each pass doubles how far back a point has summed, so 10,000 points take 14 passes.
    while reach < len(rounds) and kept.max() > 1e-17:
        smooth[..., reach:] += kept[reach:] * smooth[..., :-reach]
        kept[reach:] = kept[reach:] * kept[:-reach]
        reach *= 2
    return smooth


def fitting_span(span: int, points: int) -> int:
    return min(span, points - 1 + points % 2)


def savitzky_golay(values: Floats, span: int, order: int) -> Floats:
    """A polynomial fitted around each point. The first and last fits also give the two ends."""
    if values.ndim > 1:
        return np.array([savitzky_golay(row, span, order) for row in values])
    span = fitting_span(span, len(values))
    if span <= order + 1:
        return values
    basis, half = _polynomials(span, order), span // 2
    return np.concatenate(
        [
            basis[:half] @ (values[:span] @ basis),
            np.correlate(values, basis @ basis[half], "valid"),
            basis[half + 1 :] @ (values[-span:] @ basis),
        ]
    )


@lru_cache(8)
def _polynomials(span: int, order: int) -> Floats:
    """Orthonormal columns, so that a least-squares fit is a projection."""
    return np.linalg.qr(np.vander(np.linspace(-1, 1, span), order + 1))[0].astype(np.float64)
