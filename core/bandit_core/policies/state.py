"""What a policy is told, and what its functions can see: its `state`, and that of each `machine`.

In a game these are plain objects. In a batch they are views of one run within a block of runs.
"""

from collections.abc import Mapping, MutableSequence, Sequence
from dataclasses import dataclass, field
from math import floor, log10, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from bandit_core.environment.machines.base import ContextColumn
from bandit_core.numerics.ties import TOLERANCE
from bandit_core.numerics.types import Floats


@dataclass(frozen=True)
class ProblemSpec:
    """All that a policy is told about the machines."""

    size: int  # the number of machines
    horizon: int
    low: float  # the reward range; either end may be infinite
    high: float
    binary: bool = False  # every reward is `low` or `high`
    observed_range: bool = False  # `low` and `high` are only the extremes that a table recorded
    tolerance: float = TOLERANCE  # scores this close, relative to their size, tie
    family: str = ""  # "gaussian", "poisson" or "exponential", if all machines are of that kind
    sd: tuple[float, ...] = ()  # as stated for each Gaussian machine
    delay: int = 0
    batch: int = 1
    features: int = 0  # the numbers in a context
    named_contexts: bool = False  # a context is then one-hot
    columns: tuple[ContextColumn, ...] = ()  # what its features stand for

    def visitor(self, context: Floats) -> dict[str, float | str | None]:
        """A context in its own words and units. A missing word is None; a number, the mean."""
        found: dict[str, float | str | None] = {}
        place = self.features - sum(len(column.words) or 1 for column in self.columns)
        for name, words, mean, sd in self.columns:
            own = context[place : (place := place + (len(words) or 1))]
            if words:
                found[name] = words[int(own.argmax())] if own.any() else None
            else:  # rounded, so that a 5 in the table is 5 again
                found[name] = round(
                    float(mean + sd * own[0]), 12 - floor(log10(max(abs(mean), sd)))
                )
        return found

    @property
    def late(self) -> bool:
        """Whether a reward can arrive after the next pull."""
        return self.delay > 0 or self.batch > 1

    @property
    def bounded(self) -> bool:
        return self.high - self.low < float("inf")

    @property
    def scale_known(self) -> bool:
        """Whether the range tells how much rewards vary. In a table, one outlier can set it."""
        return self.binary or (self.bounded and not self.observed_range)


@dataclass(frozen=True)
class State:
    """The numbers that a policy keeps, beyond each machine's q and n. All start at 0."""

    per_machine: tuple[str, ...] = ()
    per_run: tuple[str, ...] = ()
    # NumPy arrays. Each dimension names a whole-number setting, such as "size".
    arrays: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        return *self.per_machine, *self.per_run, *self.arrays


class _Declared:
    """Also has the numbers that its policy declares, as attributes."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> float: ...
        def __setattr__(self, name: str, value: object) -> None: ...


class MachineState(_Declared):
    index: int  # from 0
    q: float
    n: float
    weight: float  # in this round's selection
    true_mean: float  # only for a policy that `sees_means`
    dropped: float  # 1 once a policy that `stops` has taken it out of play

    @property
    def inverse_root_n(self) -> float:
        """1 / √N. A batch works it out at each update, and not for every score."""
        return sqrt(1.0 / self.n)


class Settings(_Declared):
    """The numbers that are the same in every run: these, and the policy's parameters."""

    t: int  # the round being played, from 1
    size: int
    horizon: int
    low: float
    span: float  # high - low
    tolerance: float
    delay: int
    batch: int
    features: int
    exploration: float  # the chance of exploring in this round
    others: int  # 1 if exploring avoids the favourite
    table: Sequence[float]  # `Policy.table`, read only


class PolicyState(Settings):
    """The settings, and what belongs to one run."""

    total: float  # the sum of the machines' weights
    key: int  # of the player's own random stream
    stopped: float  # the rounds before it stopped, or 0 if it has not
    answer: float  # the machine that it then recommended
    context: Floats  # this round's, for a policy that `reads_context`
    attempt: int  # how often this round's sample has been rejected
    machines: Sequence[MachineState]
    notes: MutableSequence[float]  # `Policy.notes_size` numbers, at first zero


class ArrayState(PolicyState):
    """An ArrayPolicy's state. It also has the declared arrays, and every Q and N at once."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    @property
    def q(self) -> Floats:
        return self._each("q")

    @property
    def n(self) -> Floats:
        return self._each("n")

    def _each(self, name: str) -> Floats:
        values = np.array([getattr(machine, name) for machine in self.machines])
        values.flags.writeable = False
        return values


SETTING_NAMES = {*Settings.__annotations__, "notes_size", "select"}
# The last few are the compiled steps' own.
RUN_NAMES = {*PolicyState.__annotations__, *MachineState.__annotations__}
RUN_NAMES |= {"pick", "reward", "top", "mark", "coin", "explorer", "running", "inverse_root_n"}
