"""What every kind of machine has, and the numbers that describe one."""

import math
from abc import abstractmethod
from typing import Annotated, ClassVar, TypeVar

from pydantic import (
    AfterValidator,
    Field,
)

from bandit_core.environment.payouts import Bank, true_mean
from bandit_core.errors import InputError
from bandit_core.limits import MAX_MACHINES, MAX_REWARD, MIN_MACHINES
from bandit_core.numerics.types import Floats
from bandit_core.schema import Many, Model


def _chance(p: float) -> float:
    if not 0 <= p <= 1:
        mend = f"; for {p:g}% write {p / 100:g}" if 1 < p <= 100 else ""
        raise InputError(f"a chance lies between 0 and 1, not {p:g}{mend}")
    return p


T = TypeVar("T")
Chance = Annotated[float, AfterValidator(_chance)]
Reward = Annotated[float, Field(ge=-MAX_REWARD, le=MAX_REWARD)]
Size = Annotated[float, Field(ge=0, le=MAX_REWARD)]
Payout = Annotated[float, Field(gt=0, le=MAX_REWARD)]
Row = Annotated[list[T], Field(min_length=MIN_MACHINES, max_length=MAX_MACHINES)]
Pair = Annotated[list[Reward], Field(min_length=2, max_length=2)]


class Machines(Model):
    """A row of machines of one kind."""

    level_key: ClassVar[str | None] = None  # what a switch or a ramp sets: "p" or "mean"
    level_bounds: ClassVar[tuple[float, float]] = (-math.inf, math.inf)

    kind: str
    names: Many[Annotated[str, Field(max_length=500)]] | None = None

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of machines."""

    @property
    @abstractmethod
    def reward_range(self) -> tuple[float, float]:
        """The lowest and the highest possible reward; either may be infinite."""

    @abstractmethod
    def bank(self) -> Bank: ...

    def typical_means(self) -> tuple[Floats, float]:
        """The machines' means before any drift, and how much they vary from run to run."""
        bank = self.bank()
        return true_mean(bank.kind, bank.levels, bank.scales), bank.spread

    @property
    def labels(self) -> list[str]:
        return self.names or [f"Machine {number}" for number in range(1, self.size + 1)]

    @property
    def last_round(self) -> int | None:
        """The number of rows, if the machines replay a table."""
        return None

    def check_length(self, key: str, values: object) -> None:
        if isinstance(values, list) and len(values) != self.size:
            raise InputError(
                f"{key} has {len(values)} entries, but there are {self.size} machines; "
                "give one for each"
            )
