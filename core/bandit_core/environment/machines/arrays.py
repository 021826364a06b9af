"""A row of machines as plain numbers, for the live game and the compiled batch alike.

A machine is its *level* and its parameters. The level is what drift changes: the mean, in the
machine's *unit*. A Bernoulli machine's level is its chance, and its unit its payout.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from bandit_core.numerics.portable_math import Real, Whole
from bandit_core.numerics.rng import normal, uniform
from bandit_core.numerics.types import Floats

FIXED, UNIFORM, NORMAL = range(3)
Bounds = tuple[float, float]


class MachineArrays(NamedTuple):
    levels: Floats  # or, when drawn, the lower end or the centre
    parameters: Floats  # machines x the kind's other parameters
    unit: int = 0  # which of them, from 1, is the unit, or 0 if the level is the mean
    dealing: int = FIXED  # how each run's levels are drawn
    spread: float = 0.0  # the width or the standard deviation of that draw
    reflection: Bounds = (-inf, inf)  # where a drifting level turns back
    table: Floats = np.zeros(0)  # whatever else the kind's sampler looks up
    rows: Floats = np.zeros((0, 0))  # recorded levels, rounds x machines, if they are replayed

    @property
    def units(self) -> Floats:
        return self.parameters[:, self.unit - 1] if self.unit else np.ones(len(self.levels))


def dealt_level(dealing: int, level: Real, spread: float, bits: Whole) -> Real:
    if dealing == UNIFORM:
        return level + spread * uniform(bits)
    if dealing == NORMAL:
        return level + spread * normal(bits)
    return level
