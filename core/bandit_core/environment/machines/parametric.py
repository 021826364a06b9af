"""The base of machines with a named distribution, whose level is typed in or drawn at random."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Discriminator, Field, Tag, model_validator

from bandit_core.environment.machines.arrays import FIXED, NORMAL, UNIFORM, Bounds, MachineArrays
from bandit_core.environment.machines.base import Machine, Machines, Pair, Row, T
from bandit_core.errors import InputError
from bandit_core.limits import MAX_MACHINES, MIN_MACHINES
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
    """Machines whose level can drift freely. Each further field is a number for each machine."""

    level_key: ClassVar[str]  # the field that a switch or a ramp sets: "p" or "mean"
    unit_key: ClassVar[str | None] = None  # mean = level * this field, unless the level is the mean
    level_bounds: ClassVar[Bounds]  # what a set-up may state
    reflection: ClassVar[Bounds]  # where a drifting level turns back

    count: Annotated[int, Field(ge=MIN_MACHINES, le=MAX_MACHINES)] | None = None

    @classmethod
    def _lacking(cls) -> list[str]:
        if lacking := super()._lacking():
            return lacking
        if cls.level_key not in {"p", "mean"} & cls.model_fields.keys():
            return ['a field "p" or "mean" that level_key names']
        if cls.unit_key not in (None, *cls.parameter_keys()):
            return [f'the field "{cls.unit_key}" that unit_key names']
        keys = cls.level_key, *cls.parameter_keys()
        return [f'a title for "{key}"' for key in keys if not cls.model_fields[key].title]

    @classmethod
    def parameter_keys(cls) -> list[str]:
        others = {*LevelMachines.model_fields, cls.level_key}
        return [key for key in cls.model_fields if key not in others]

    @classmethod
    def title_of(cls, key: str) -> str:
        return str(cls.model_fields[key].title)

    @abstractmethod
    def divergence(self, machine: Machine, mean: float) -> float:
        """The Kullback-Leibler divergence of a machine from the same one with a higher mean."""

    def search_steps(self, level: float) -> float:
        """About how many steps the sampler takes at this level, if that grows with the level."""
        return 0.0

    @property
    def levels(self) -> list[float] | float | Random:
        levels: list[float] | float | Random = getattr(self, self.level_key)
        return levels

    @property
    def size(self) -> int:
        return self.count or (len(self.levels) if isinstance(self.levels, list) else 0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.size:
            raise InputError(f"add count, or give {self.level_key} as a list, one for each machine")
        for key in (self.level_key, *self.parameter_keys(), "names"):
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

    def arrays(self) -> MachineArrays:
        dealing, levels, spread = FIXED, self.levels, 0.0
        if isinstance(levels, Random) and levels.uniform:
            low, high = levels.uniform
            dealing, levels, spread = UNIFORM, low, high - low
        elif isinstance(levels, Random):
            assert levels.normal
            dealing, (levels, spread) = NORMAL, levels.normal
        each, keys = np.ones(self.size), self.parameter_keys()
        parameters = np.zeros((self.size, len(keys)))
        for column, key in enumerate(keys):
            parameters[:, column] = getattr(self, key)
        unit = keys.index(self.unit_key) + 1 if self.unit_key else 0
        low, high = map(float, self.reflection)
        return MachineArrays(each * levels, parameters, unit, dealing, spread, (low, high))
