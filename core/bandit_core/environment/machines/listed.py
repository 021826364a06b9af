"""Machines that pay from a list of outcomes: typed in, or recorded in a table."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    Field,
    InstanceOf,
    ValidationInfo,
    model_validator,
)

from bandit_core.environment import payouts
from bandit_core.environment.machines.base import Machines, Reward, Row, Size
from bandit_core.environment.payouts import Bank
from bandit_core.errors import InputError
from bandit_core.limits import MAX_REWARD
from bandit_core.numerics.types import Floats
from bandit_core.schema import Many, match_keys
from bandit_core.tables.observed import Observed


class DiscreteMachines(Machines):
    """All pay from the same `values`, each with its own row of `weights`."""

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

    def bank(self) -> Bank:
        return _table_bank([np.array(self.values)] * self.size, list(np.array(self.weights)))


class DataMachines(Machines):
    """Machines that pay what a table recorded. The table is read unless `observed` is given."""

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
        return None if self.observed.rows is None else len(self.observed.rows)

    def bank(self) -> Bank:
        bank = _table_bank(self.observed.values, self.observed.counts)
        if self.observed.rows is None:
            return bank
        return bank._replace(kind=payouts.REPLAY, rows=np.array(self.observed.rows, order="C"))


def _table_bank(values: Sequence[Floats], weights: Sequence[Floats]) -> Bank:
    sums = [np.cumsum(row, dtype=np.float64) for row in weights]
    means = [(v * w).sum() / total[-1] for v, w, total in zip(values, weights, sums, strict=True)]
    return Bank(
        kind=payouts.TABLE,
        dealing=payouts.FIXED,
        levels=np.array(means, dtype=np.float64),
        spread=0.0,
        scales=np.arange(len(values), dtype=np.float64),
        starts=np.cumsum([0, *map(len, values)], dtype=np.int64),
        outcomes=np.concatenate(values, dtype=np.float64),
        cumulative=np.concatenate([total / total[-1] for total in sums]),
        rows=np.zeros((0, 0)),
    )
