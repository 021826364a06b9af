"""Machines of a named distribution: Bernoulli, Gaussian, Poisson and exponential."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import (
    Discriminator,
    Field,
    Tag,
    model_validator,
)

from bandit_core.environment import payouts
from bandit_core.environment.machines.base import (
    Chance,
    Machines,
    Pair,
    Payout,
    Reward,
    Row,
    Size,
    T,
)
from bandit_core.environment.payouts import Bank
from bandit_core.errors import InputError
from bandit_core.limits import MAX_MACHINES, MAX_POISSON_MEAN, MAX_REWARD, MIN_MACHINES
from bandit_core.schema import Model


class Random(Model):
    """Levels drawn anew for each run: `uniform = [low, high]` or `normal = [mean, sd]`."""

    uniform: Pair | None = None
    normal: Pair | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.uniform is None) == (self.normal is None):
            raise InputError("give either uniform = [low, high] or normal = [mean, sd]")
        if self.uniform and self.uniform[0] > self.uniform[1]:
            raise InputError("uniform = [low, high] needs the lower number first")
        if self.normal and self.normal[1] < 0:
            raise InputError("normal = [mean, sd] needs an sd of at least 0")
        return self


def _shape(value: Any) -> str:
    if isinstance(value, Mapping | Random):
        return "<random>"
    return "<each>" if isinstance(value, list) else "<all>"


def _each_or_all(value: Any) -> str:
    return "<each>" if isinstance(value, list) else "<all>"


PerMachine = Annotated[
    Annotated[Row[T], Tag("<each>")] | Annotated[T, Tag("<all>")], Discriminator(_each_or_all)
]
Levels = Annotated[
    Annotated[Row[T], Tag("<each>")]
    | Annotated[T, Tag("<all>")]
    | Annotated[Random, Tag("<random>")],
    Discriminator(_shape),
]


class LevelMachines(Machines):
    """Machines of a named distribution, whose chance or mean can drift freely."""

    code: ClassVar[int]
    scale_key: ClassVar[str | None] = None

    count: Annotated[int, Field(ge=MIN_MACHINES, le=MAX_MACHINES)] | None = None

    @property
    def levels(self) -> list[float] | float | Random:
        levels: list[float] | float | Random = getattr(self, str(self.level_key))
        return levels

    @property
    def size(self) -> int:
        return self.count or (len(self.levels) if isinstance(self.levels, list) else 0)

    @property
    def reward_range(self) -> tuple[float, float]:
        return self.level_bounds[0], math.inf

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.size:
            raise InputError(f"add count, or give {self.level_key} as a list, one for each machine")
        for key in filter(None, (self.level_key, self.scale_key, "names")):
            self.check_length(key, getattr(self, key))
        if isinstance(self.levels, Random):
            self.check_levels(self.levels.uniform or [-math.inf, math.inf])
        return self

    def check_levels(self, levels: Sequence[float]) -> None:
        low, high = self.level_bounds
        if min(levels) < low or max(levels) > high:
            raise InputError(
                f"{self.level_key} must stay between {low:g} and {high:g} on {self.kind} machines"
                + ("; draw it with uniform = [low, high]" if math.isinf(min(levels)) else "")
            )

    def bank(self) -> Bank:
        dealing, levels, spread = payouts.FIXED, self.levels, 0.0
        if isinstance(levels, Random) and levels.uniform:
            low, high = levels.uniform
            dealing, levels, spread = payouts.UNIFORM, low, high - low
        elif isinstance(levels, Random):
            assert levels.normal
            dealing, (levels, spread) = payouts.NORMAL, levels.normal
        scales = getattr(self, self.scale_key) if self.scale_key else 0.0
        each = np.ones(self.size)
        no_table = np.zeros(1, np.int64), np.zeros(0), np.zeros(0), np.zeros((0, 0))
        return Bank(self.code, dealing, each * levels, spread, each * scales, *no_table)


class BernoulliMachines(LevelMachines):
    """Each pays `payout` with chance `p`, and otherwise nothing."""

    code = payouts.BERNOULLI
    level_key = "p"
    scale_key = "payout"
    level_bounds = (0.0, 1.0)

    kind: Literal["bernoulli"] = "bernoulli"
    p: Levels[Chance]
    payout: PerMachine[Payout] = 1.0

    @property
    def reward_range(self) -> tuple[float, float]:
        return 0.0, float(np.max(self.payout))


class GaussianMachines(LevelMachines):
    code = payouts.GAUSSIAN
    level_key = "mean"
    scale_key = "sd"

    kind: Literal["gaussian"] = "gaussian"
    mean: Levels[Reward]
    sd: PerMachine[Size] = 1.0


class PoissonMachines(LevelMachines):
    code = payouts.POISSON
    level_key = "mean"
    level_bounds = (0.0, MAX_POISSON_MEAN)

    kind: Literal["poisson"] = "poisson"
    mean: Levels[Annotated[float, Field(ge=0, le=MAX_POISSON_MEAN)]]


class ExponentialMachines(LevelMachines):
    code = payouts.EXPONENTIAL
    level_key = "mean"
    level_bounds = (0.0, MAX_REWARD)

    kind: Literal["exponential"] = "exponential"
    mean: Levels[Size]
