"""Machines that pay Normal(`mean`, `sd`)."""

from math import inf, sqrt, tau
from typing import Literal

import numpy as np
from pydantic import Field

from bandit_core.environment.machines.base import POINTS, Density, Machine, Reward, Size
from bandit_core.environment.machines.levels import Levels, PerMachine
from bandit_core.environment.machines.parametric import LevelMachines
from bandit_core.limits import MIN_SCALE
from bandit_core.numerics.portable_math import Real, Whole
from bandit_core.numerics.rng import normal
from bandit_core.numerics.types import Floats


def bell(mean: float, sd: float) -> Density:
    if sd < MIN_SCALE:
        return Density.certain(mean)
    z = np.linspace(-3.5, 3.5, POINTS + 1)
    return Density(mean + sd * z, np.exp(-z * z / 2) / (sd * sqrt(tau)), continuous=True)


class GaussianMachines(LevelMachines):
    title = "Bell curve (Gaussian)"
    level_key = "mean"
    level_bounds = reflection = (-inf, inf)

    kind: Literal["gaussian"] = "gaussian"
    mean: Levels[Reward] = Field(title="Mean")
    sd: PerMachine[Size] = Field(default=1.0, title="SD")

    @property
    def reward_range(self) -> tuple[float, float]:
        return -inf, inf

    @staticmethod
    def sample(machine: Machine, bits: Whole, table: Floats) -> Real:
        mean, sd = machine
        return mean + sd * normal(bits)

    def density(self, machine: Machine) -> Density:
        return bell(*machine)

    def divergence(self, machine: Machine, mean: float) -> float:
        variance = machine[1] ** 2
        return (mean - machine[0]) ** 2 / (2 * variance) if variance else inf
