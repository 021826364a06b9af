"""Machines that pay an exponential amount with the given `mean`."""

from math import inf
from typing import Literal

import numpy as np
from pydantic import Field

from bandit_core.environment.machines.base import POINTS, Density, Machine, Size
from bandit_core.environment.machines.levels import Levels
from bandit_core.environment.machines.parametric import LevelMachines
from bandit_core.environment.machines.poisson import poisson_divergence
from bandit_core.limits import MAX_REWARD, MIN_SCALE
from bandit_core.numerics.portable_math import Real, Whole
from bandit_core.numerics.rng import exponential
from bandit_core.numerics.types import Floats


class ExponentialMachines(LevelMachines):
    title = "Long tail (exponential)"
    level_key = "mean"
    level_bounds, reflection = (0.0, MAX_REWARD), (0.0, inf)

    kind: Literal["exponential"] = "exponential"
    mean: Levels[Size] = Field(title="Mean")

    @property
    def reward_range(self) -> tuple[float, float]:
        return 0.0, inf

    @staticmethod
    def sample(machine: Machine, bits: Whole, table: Floats) -> Real:
        return machine[0] * exponential(bits)

    def density(self, machine: Machine) -> Density:
        mean, z = machine[0], np.linspace(0, 5, POINTS)
        if mean < MIN_SCALE:
            return Density.certain(0)
        return Density(mean * z, np.exp(-z) / mean, continuous=True)

    def divergence(self, machine: Machine, mean: float) -> float:
        """The Poisson divergence the other way round, rescaled."""
        return poisson_divergence(mean, machine[0]) / mean if machine[0] else inf
