"""The `[[drift]]` tables of a set-up. `after = n` leaves rounds 1 to n alone."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from bandit_core.environment.drift import dynamics
from bandit_core.environment.machines import Chance, LevelMachines, Machines, Reward, Size
from bandit_core.errors import InputError
from bandit_core.limits import MAX_BATCH_ROUNDS, MAX_PILED_DRIFTS, MAX_REPEATING_DRIFTS
from bandit_core.schema import Many, Model

After = Annotated[int, Field(ge=0, le=MAX_BATCH_ROUNDS)]
Span = Annotated[int, Field(ge=1, le=MAX_BATCH_ROUNDS)]


class Drift(Model):
    kind: str

    @property
    def first(self) -> int:
        """The round after which it first acts."""
        return int(getattr(self, "after", 0))

    def rounds_up_to(self, last: int) -> range:
        """Every round, up to `last`, after which it acts or starts."""
        return range(self.first, min(self.first, last) + 1)

    def check(self, machines: Machines) -> None:
        """Refuse machines that this drift cannot change."""
        if not isinstance(machines, LevelMachines):
            raise InputError(
                f"a {self.kind} needs a chance or a mean to change, which {machines.kind} "
                'machines lack; use kind = "shuffle"'
            )


class Retarget(Drift):
    """Drift towards given chances or means."""

    after: After
    p: Many[Chance] | None = None
    mean: Many[Reward] | None = None

    @property
    def levels(self) -> list[float]:
        return self.p or self.mean or []

    def check(self, machines: Machines) -> None:
        super().check(machines)
        assert isinstance(machines, LevelMachines)
        key = machines.level_key
        if getattr(self, key) is None or (self.p is not None and self.mean is not None):
            raise InputError(f"a {self.kind} of {machines.kind} machines takes {key}, and only it")
        machines.check_length(key, getattr(self, key))
        machines.check_levels(self.levels)


class Switch(Retarget):
    """The new levels hold from round `after` + 1."""

    kind: Literal["switch"] = "switch"


class Ramp(Retarget):
    """The levels move linearly, and arrive in round `after` + `over`."""

    kind: Literal["ramp"] = "ramp"
    over: Span


class Walk(Drift):
    """Adds Normal(0, `sd`) to each mean between rounds. A later walk replaces it; sd 0 stops it."""

    kind: Literal["walk"] = "walk"
    sd: Size
    after: After = 0


class Shuffle(Drift):
    """Permutes the machines so that the best one changes: once, or `every` so many rounds."""

    kind: Literal["shuffle"] = "shuffle"
    after: After | None = None
    every: Span | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.after is None and self.every is None:
            raise InputError("a shuffle needs after = ROUND or every = ROUNDS")
        return self

    @property
    def first(self) -> int:
        return self.after if self.after is not None else self.every or 0

    def rounds_up_to(self, last: int) -> range:
        return range(self.first, last + 1, self.every) if self.every else super().rounds_up_to(last)

    def check(self, machines: Machines) -> None:
        """Any machines can change places."""


DRIFT_KINDS: dict[str, type[Drift]] = {
    "switch": Switch,
    "ramp": Ramp,
    "walk": Walk,
    "shuffle": Shuffle,
}


def drift_rounds(drifts: Sequence[Drift], last: int) -> list[int]:
    """The rounds, up to `last`, after which a drift acts or starts, in order."""
    return sorted(after for drift in drifts for after in drift.rounds_up_to(last))


def check_repeats(drifts: Sequence[Drift]) -> None:
    count = sum(type(drift) is Shuffle and drift.every is not None for drift in drifts)
    if count > MAX_REPEATING_DRIFTS:
        raise InputError(
            f"drift: {count:,} shuffles have `every`, and the limit is {MAX_REPEATING_DRIFTS}; "
            "one with every = 1 already shuffles after each round"
        )


def check_piles(drifts: Sequence[Drift], machines: int) -> None:
    """All of a round's drifts are worked out before it can be shown."""
    piled = len(drifts) - len({drift.first for drift in drifts})
    if piled * machines > MAX_PILED_DRIFTS:
        raise InputError(
            f"drift: {piled:,} drifts come after the same round as another, and with {machines:,} "
            f"machines the limit is {MAX_PILED_DRIFTS // machines:,}; keep one for each round"
        )


def schedule(drifts: Sequence[Drift], machines: int, tolerance: float) -> dynamics.Schedule:
    check_repeats(drifts)
    timing = np.zeros((len(drifts), 4), np.int64)
    values = np.zeros((len(drifts), machines))
    for row, drift in enumerate(drifts):
        code, every, over = dynamics.SHUFFLE, 0, 1
        if isinstance(drift, Retarget):
            code, over, values[row] = dynamics.RAMP, getattr(drift, "over", 1), drift.levels
        elif isinstance(drift, Walk):
            code, values[row] = dynamics.WALK, drift.sd
        elif isinstance(drift, Shuffle):
            every = drift.every or 0
        timing[row] = code, drift.first, every, over
    single, repeating = np.flatnonzero(timing[:, 2] == 0), np.flatnonzero(timing[:, 2])
    once = np.append(
        np.sort(timing[single, 1] * dynamics.ROWS + single), dynamics.NEVER * dynamics.ROWS
    )
    return dynamics.Schedule(timing, values, once, np.append(repeating, dynamics.ROWS), tolerance)
