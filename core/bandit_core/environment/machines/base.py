"""What every kind of machine has, and the numbers that describe one."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np
from pydantic import AfterValidator, Field

from bandit_core.environment.machines.arrays import ContextArrays, MachineArrays, typical_spread
from bandit_core.errors import InputError
from bandit_core.limits import MAX_MACHINES, MAX_REWARD, MIN_MACHINES, MIN_SCALE
from bandit_core.numerics.portable_math import Real, Whole
from bandit_core.numerics.types import Floats
from bandit_core.schema import Many, Model


def _chance(p: float) -> float:
    if not 0 <= p <= 1:
        mend = f"; for {p:g}% write {p / 100:g}" if 1 < p <= 100 else ""
        raise InputError(f"a chance lies between 0 and 1, not {p:g}{mend}")
    return p


def _payout(payout: float) -> float:
    if payout < MIN_SCALE:
        raise InputError(f"a payout is at least {MIN_SCALE:g}, not {payout:g}; use a smaller unit")
    return payout


T = TypeVar("T")
Chance = Annotated[float, AfterValidator(_chance)]
Reward = Annotated[float, Field(ge=-MAX_REWARD, le=MAX_REWARD)]
Size = Annotated[float, Field(ge=0, le=MAX_REWARD)]
Payout = Annotated[float, Field(gt=0, le=MAX_REWARD), AfterValidator(_payout)]
Row = Annotated[list[T], Field(min_length=MIN_MACHINES, max_length=MAX_MACHINES)]
Pair = Annotated[list[Reward], Field(min_length=2, max_length=2)]
Machine = Sequence[float]  # its level, then its parameters in the order of their fields
Sampler = Callable[[Any, Whole, Floats], Real]
POINTS = 48  # about how many a drawn density has


class Density(NamedTuple):
    """A reward distribution as points to draw."""

    rewards: Floats
    heights: Floats  # chances, or a density if `continuous`
    continuous: bool

    @classmethod
    def certain(cls, reward: float) -> "Density":
        return cls(np.array([float(reward)]), np.ones(1), continuous=False)


class ContextColumn(NamedTuple):
    """One fact about a visitor: a feature for each of its words, or else (number - mean) / sd."""

    name: str
    words: tuple[str, ...] = ()
    mean: float = 0.0
    sd: float = 1.0


class Machines(Model):
    """A row of machines of one kind. A subclass that names its `kind` must be complete."""

    title: ClassVar[str]  # in the window's list of kinds
    cosmetic = ("names",)

    kind: str
    names: Many[Annotated[str, Field(max_length=500)]] | None = None

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if not cls.model_fields["kind"].is_required() and (lacking := cls._lacking()):
            raise TypeError(f"{cls.__name__} is incomplete: it lacks {', '.join(lacking)}")

    @classmethod
    def _lacking(cls) -> list[str]:
        unset = {name for name in cls.__class_vars__ if not hasattr(cls, name)}
        return sorted(unset | cls.__abstractmethods__)

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of machines."""

    @property
    @abstractmethod
    def reward_range(self) -> tuple[float, float]:
        """The lowest and the highest possible reward; either may be infinite."""

    @property
    def binary(self) -> bool:
        """Whether every reward is known to be one of the two ends of the range."""
        return False

    @abstractmethod
    def arrays(self) -> MachineArrays: ...

    def arrays_with(self, later: Sequence[Self]) -> MachineArrays:
        """With further rows of parameters, for the machines that switches will bring."""
        arrays = self.arrays()
        rows = [arrays.parameters, *(machines.arrays().parameters for machines in later)]
        return arrays._replace(parameters=np.concatenate(rows))

    def context_arrays(self) -> ContextArrays:
        return ContextArrays()

    @property
    def feature_names(self) -> list[str]:
        """Of the numbers in a context. A named context has a 1 at its name, and 0 elsewhere."""
        return []

    @property
    def context_columns(self) -> tuple[ContextColumn, ...]:
        """What a context's last features stand for. Any before them are constant."""
        if self.named_contexts:
            return (ContextColumn("name", tuple(self.feature_names)),)
        return tuple(map(ContextColumn, self.feature_names))

    @property
    def named_contexts(self) -> bool:
        return False

    @property
    def switchable(self) -> tuple[str, ...]:
        """The keys that a switch may give."""
        return ()

    @staticmethod
    @abstractmethod
    def sample(machine: Machine, bits: Whole, table: Floats) -> Real:
        """What a machine pays on 64 random bits. Batches compile this same function.

        Saved games depend on its every bit, so it uses `numerics.rng` and not a library's samplers.
        """

    @property
    def sampler(self) -> Sampler:
        return self.sample

    @property
    def samples_arrays(self) -> bool:
        """Whether the sampler is a formula that also takes arrays, and not a search."""
        return True

    @abstractmethod
    def density(self, machine: Machine) -> Density:
        """What Reveal draws."""

    def typical_means(self) -> tuple[Floats, float]:
        """The machines' means before any drift, and how much they vary from run to run."""
        arrays = self.arrays()
        return arrays.levels * arrays.units, typical_spread(arrays.dealing)

    @property
    def labels(self) -> list[str]:
        return self.names or [f"Machine {number}" for number in range(1, self.size + 1)]

    @property
    def last_round(self) -> int | None:
        """The number of rows, if each round takes a row of a table."""
        return None

    @property
    def replayed(self) -> bool:
        """Whether round t pays a table's row t, in every run."""
        return False

    def check_length(self, key: str, values: object) -> None:
        if isinstance(values, list) and len(values) != self.size:
            raise InputError(
                f"{key} has {len(values)} entries, but there are {self.size} machines; "
                "give one for each"
            )
