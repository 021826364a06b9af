"""What a policy's functions can see: `state`, the player, and its notes on each `machine`.

In a live game these are plain objects. In a batch they are views of one run within a block.
"""

from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bandit_core.numerics.ties import TOLERANCE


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

    @property
    def bounded(self) -> bool:
        return self.high - self.low < float("inf")

    @property
    def scale_known(self) -> bool:
        """Whether the range tells how much rewards vary. In a table, one outlier can set it."""
        return self.binary or (self.bounded and not self.observed_range)


class Open:
    """Also has the numbers that its policy declares, as attributes."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> float: ...
        def __setattr__(self, name: str, value: object) -> None: ...


class MachineState(Open):
    index: int  # from 0
    q: float
    n: float
    weight: float  # in this round's selection


class PolicyState(Open):
    t: int  # the round being played, from 1
    size: int
    horizon: int
    low: float
    span: float  # high - low
    tolerance: float
    exploration: float  # the chance of exploring in this round
    others: int  # 1 if exploring avoids the favourite
    total: float  # the sum of the machines' weights
    key: int  # of the player's own random stream
    attempt: int  # how often this round's sample has been rejected
    machines: Sequence[MachineState]
    notes: MutableSequence[float]  # `Policy.notes_size` numbers, at first zero
    table: Sequence[float]  # `Policy.table`, read only
