"""Machines that pay from a list of outcomes: typed in, or recorded in a table."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, InstanceOf, ValidationInfo, model_validator

from bandit_core.environment.machines.arrays import (
    LABELLED,
    ContextArrays,
    MachineArrays,
    fixed_levels,
    ranked_levels,
)
from bandit_core.environment.machines.base import (
    POINTS,
    ContextColumn,
    Density,
    Machine,
    Machines,
    Reward,
    Row,
    Sampler,
    Size,
)
from bandit_core.errors import InputError
from bandit_core.limits import MAX_REWARD
from bandit_core.numerics.rng import uniform
from bandit_core.numerics.types import Floats
from bandit_core.schema import Many, match_keys
from bandit_core.tables.observed import Observed


def outcome_table(lists: Sequence[tuple[Floats, Floats]]) -> tuple[list[float], Floats]:
    """The mean of each list of rewards and weights, and the table that `sample` searches.

    It holds the count of all outcomes, where each list of cumulative chances starts, those lists,
    and then the rewards.
    """
    sums = [np.cumsum(weights, dtype=np.float64) for _, weights in lists]
    means = [(v * w).sum() / total[-1] for (v, w), total in zip(lists, sums, strict=True)]
    starts = np.cumsum([len(lists) + 2, *map(len, sums)])
    parts = [starts[-1:] - starts[0], starts, *(total / total[-1] for total in sums)]
    return means, np.concatenate([*parts, *(rewards for rewards, _ in lists)], dtype=np.float64)


class ListedMachines(Machines):
    """A machine is its mean and the number of its list of outcomes."""

    @abstractmethod
    def outcomes(self, row: int) -> tuple[Floats, Floats]:
        """One machine's rewards and their weights."""

    def arrays(self) -> MachineArrays:
        return self.arrays_with([])

    def arrays_with(self, later: Sequence[Self]) -> MachineArrays:
        lists = [each.outcomes(row) for each in (self, *later) for row in range(self.size)]
        means, table = outcome_table(lists)
        rows = np.arange(len(lists), dtype=np.float64).reshape(-1, 1)
        return MachineArrays(fixed_levels(means[: self.size]), rows, table=table)

    @property
    def samples_arrays(self) -> bool:
        return False

    @staticmethod
    def sample(machine: Machine, bits: int, table: Floats) -> float:
        """The first outcome whose cumulative chance exceeds a uniform draw, by bisection."""
        row, u = int(machine[1]), uniform(bits)
        low, high = int(table[row + 1]), int(table[row + 2]) - 1
        while low < high:
            middle = (low + high) // 2
            if table[middle] > u:
                high = middle
            else:
                low = middle + 1
        return float(table[low + int(table[0])])

    def density(self, machine: Machine) -> Density:
        rewards, weights = self.outcomes(int(machine[1]) % self.size)
        if len(rewards) > POINTS:
            weights, edges = np.histogram(rewards, POINTS // 2, weights=weights)
            rewards = (edges[:-1] + edges[1:]) / 2
        return Density(rewards, weights / weights.sum(), continuous=False)


class DiscreteMachines(ListedMachines):
    """All pay from the same `values`, each with its own row of `weights`."""

    title = "A list of prizes (discrete)"

    kind: Literal["discrete"] = "discrete"
    values: Annotated[Many[Reward], Field(min_length=1)]
    weights: Row[Many[Size]]

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.check_length("names", self.names)
        for number, row in enumerate(self.weights, 1):
            if len(row) != len(self.values):
                raise InputError(
                    f"weights[{number}] has {len(row)} entries, but there are "
                    f"{len(self.values)} values; give one weight for each"
                )
            if not any(row):
                raise InputError(f"weights[{number}] is all zeros; make one of them positive")
        return self

    @property
    def size(self) -> int:
        return len(self.weights)

    @property
    def reward_range(self) -> tuple[float, float]:
        return min(self.values), max(self.values)

    @property
    def binary(self) -> bool:
        return len(set(self.values)) <= 2

    @property
    def switchable(self) -> tuple[str, ...]:
        return ("weights",)

    def outcomes(self, row: int) -> tuple[Floats, Floats]:
        return np.array(self.values), np.array(self.weights[row])


class DataMachines(ListedMachines):
    """Machines that pay what a table recorded. The table is read unless `observed` is given."""

    title = "From a table of results"

    kind: Literal["data"] = "data"
    file: str
    machine: str | None = None
    reward: str | None = None
    trials: str | None = None
    successes: str | None = None
    failures: str | None = None
    replay: bool = False
    columns: list[str] | None = None
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    sheets: list[str] | None = None
    blank: Literal[0, "skip"] | None = None
    label: str | None = None
    features: list[str] | None = None
    edges: Many[Reward] | None = None
    observed: InstanceOf[Observed] = Field(exclude=True, repr=False)

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, data: Any, validate: Any, info: ValidationInfo) -> Any:
        if not isinstance(data, Mapping) or "observed" in data:
            return validate(data)
        from bandit_core.tables import read_table  # its readers are slow to import

        unread = validate({**data, "observed": Observed((), (), ())})
        path = (Path((info.context or {}).get("folder", "")) / unread.file).absolute()
        options = unread.model_dump(exclude={"kind", "names", "file"})
        read = {"file": str(path), "observed": read_table(path, **options)}
        return validate(match_keys(data, cls.model_fields) | read)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.size:
            self.check_length("names", self.names)
            if max(map(abs, self.reward_range)) > MAX_REWARD:
                raise InputError(f"rewards may be at most {MAX_REWARD:g} in size; rescale them")
        return self

    def essentials(self) -> dict[str, Any]:
        """The other keys say how to read the table, so what was read stands for them all."""
        return {"observed": self.observed.digest}

    @property
    def size(self) -> int:
        return len(self.observed.names)

    @property
    def labels(self) -> list[str]:
        return self.names or list(self.observed.names)

    @property
    def reward_range(self) -> tuple[float, float]:
        values = self.observed.values
        return float(min(row[0] for row in values)), float(max(row[-1] for row in values))

    def typical_means(self) -> tuple[Floats, float]:
        return self.observed.means, 0.0

    @property
    def last_round(self) -> int | None:
        rows = labelled.labels if (labelled := self.observed.labelled) else self.observed.rows
        return None if rows is None else len(rows)

    @property
    def feature_names(self) -> list[str]:
        return self.observed.labelled.feature_names if self.observed.labelled else []

    @property
    def context_columns(self) -> tuple[ContextColumn, ...]:
        columns = self.observed.labelled.columns if self.observed.labelled else ()
        return tuple(ContextColumn(c.name, tuple(c.words), c.mean, c.sd) for c in columns)

    def context_arrays(self) -> ContextArrays:
        if not (labelled := self.observed.labelled):
            return ContextArrays()
        return ContextArrays(LABELLED, rows=labelled.features, labels=labelled.labels)

    def describe_visitor(self, row: int) -> list[tuple[str, str]]:
        """Each feature's column and its cell, in the table's own words and never with the label."""
        return self.observed.labelled.describe(row) if self.observed.labelled else []

    @property
    def replayed(self) -> bool:
        return self.observed.rows is not None

    @property
    def binary(self) -> bool:
        ends = set(self.reward_range)
        return all(len(values) <= 2 and set(values) <= ends for values in self.observed.values)

    def outcomes(self, row: int) -> tuple[Floats, Floats]:
        return self.observed.values[row], self.observed.counts[row]

    def arrays_with(self, later: Sequence[Self]) -> MachineArrays:
        if (rows := self.observed.rows) is not None:  # There is no list of outcomes to search.
            places = np.arange(self.size, dtype=np.float64).reshape(-1, 1)
            rows = np.require(rows, requirements=["C", "W"])
            return MachineArrays(fixed_levels(self.observed.means), places, rows=rows)
        arrays = super().arrays_with(later)
        if self.observed.labelled:
            return arrays._replace(dealing=ranked_levels(self.size))
        return arrays

    @property
    def sampler(self) -> Sampler:
        return _recorded if self.last_round else self.sample

    @property
    def samples_arrays(self) -> bool:
        return self.last_round is not None

    def density(self, machine: Machine) -> Density:
        return Density.certain(machine[0]) if self.last_round else super().density(machine)


def _recorded(machine: Machine, bits: int, table: Floats) -> float:
    """Where each round takes a row, a machine's level is what that row says it pays."""
    return machine[0]
