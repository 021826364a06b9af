"""One player's pulls and running totals: its winnings, regret and best share."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_core.environment.environment import Environment
from bandit_core.game.rounds import SAT_OUT
from bandit_core.numerics.ties import is_best
from bandit_core.numerics.types import Floats

_CHUNK = 256  # pulls that are turned into Python's numbers at once


def due_rewards(environment: Environment, choices: NDArray[np.int16]) -> Floats:
    """What these choices pay in rounds 1, 2, ..."""
    return np.where(choices == SAT_OUT, 0.0, environment.pay_all(choices))


class Column:
    """An array that only grows, so a view of it stays true and can be shared without copying."""

    def __init__(self, values: NDArray[np.generic]):
        self._store = self.values = values

    def extend(self, more: ArrayLike) -> None:
        more = np.asarray(more)
        start, stop = len(self.values), len(self.values) + len(more)
        if stop > len(self._store):
            self._store = np.empty(max(2 * stop, 256), self._store.dtype)
            self._store[:start] = self.values
        self._store[start:stop] = more
        self.values = self._store[:stop]

    def accumulate(self, steps: NDArray[np.generic]) -> None:
        """Extend a running total. It adds in round order, however the steps are batched."""
        self.extend(np.cumsum(np.concatenate((self.values[-1:], steps)))[1:])


class Ledger:
    """`choices[t - 1]` and `rewards[t - 1]` belong to round t.

    The totals start with a 0, so `regret[t]` is the regret after round t.
    """

    def __init__(self, machines: int):
        self._choices, self._rewards = Column(np.zeros(0, np.int16)), Column(np.zeros(0))
        self._winnings, self._regret = Column(np.zeros(1)), Column(np.zeros(1))
        self._optimal, self._best = Column(np.zeros(1)), Column(np.zeros(1, np.int32))
        self.counts = np.zeros(machines, np.int64)  # pulls of each machine
        self.last_rewards = np.full(machines, np.nan)  # NaN until it has been pulled
        self.packed: dict[int, bytes] = {}  # finished stretches, as a saved game holds them

    @property
    def rounds(self) -> int:
        return len(self._choices.values)

    @property
    def pulls(self) -> int:
        """Fewer than `rounds` if a person sat some out."""
        return int(self.counts.sum())

    @property
    def choices(self) -> NDArray[np.int16]:
        return self._choices.values.view(np.int16)

    @property
    def rewards(self) -> Floats:
        return self._rewards.values.view(np.float64)

    @property
    def winnings(self) -> Floats:
        return self._winnings.values.view(np.float64)

    @property
    def regret(self) -> Floats:
        return self._regret.values.view(np.float64)

    @property
    def optimal(self) -> Floats:
        """What the best machine was expected to pay, over the rounds with a pull."""
        return self._optimal.values.view(np.float64)

    @property
    def best_pulls(self) -> NDArray[np.int32]:
        return self._best.values.view(np.int32)

    @property
    def realised_regret(self) -> float:
        return float(self.optimal[-1] - self.winnings[-1])

    @property
    def luck(self) -> float:
        """winnings = optimal - regret + luck."""
        return float(self.regret[-1]) - self.realised_regret

    @property
    def best_share(self) -> float:
        return int(self.best_pulls[-1]) / max(self.pulls, 1)

    def since(self, rounds: int) -> Iterator[tuple[int, float]]:
        """The machine and the reward of each round after that one."""
        while rounds < self.rounds:
            span = slice(rounds, rounds := min(rounds + _CHUNK, self.rounds))
            yield from zip(self.choices[span].tolist(), self.rewards[span].tolist(), strict=True)

    def record(self, environment: Environment, choices: ArrayLike, rewards: ArrayLike) -> None:
        """Add the next rounds."""
        start = self.rounds
        self._choices.extend(choices)
        self._rewards.extend(rewards)
        for span, page in environment.pages(start, self.rounds):
            machines, paid = self.choices[span], self.rewards[span]
            pulled = machines != SAT_OUT
            rows = np.arange(len(machines))
            means, best = page.means[rows, machines], page.is_best[rows, machines]
            self._winnings.accumulate(paid)
            level = is_best(means, page.best) & is_best(page.best, means)
            self._regret.accumulate(np.where(pulled & ~level, page.best - means, 0.0))
            self._optimal.accumulate(page.best * pulled)
            self._best.accumulate(best & pulled)
            self._count(machines[pulled], paid[pulled])

    def sit_out(self, rounds: int) -> None:
        """Add rounds with no pull. Every total stays where it is."""
        self._choices.extend(np.full(rounds, SAT_OUT, np.int16))
        self._rewards.extend(np.zeros(rounds))
        for total in (self._winnings, self._regret, self._optimal, self._best):
            total.extend(np.broadcast_to(total.values[-1], rounds))

    def rescored(self, environment: Environment) -> "Ledger":
        """The same pulls and rewards, against these machines' best."""
        other = Ledger(len(self.counts))
        other.record(environment, self.choices, self.rewards)
        return other

    def up_to(self, rounds: int) -> "Ledger":
        """An independent ledger of the first rounds. It shares their memory."""
        copy = Ledger(len(self.counts))
        for name, column in vars(self).items():
            if isinstance(column, Column):
                surplus = max(self.rounds - rounds, 0)
                setattr(copy, name, Column(column.values[: len(column.values) - surplus]))
        if rounds >= self.rounds:
            copy.counts, copy.last_rewards = self.counts.copy(), self.last_rewards.copy()
        else:
            pulled = copy.choices != SAT_OUT if self.pulls < self.rounds else slice(None)
            copy._count(copy.choices[pulled], copy.rewards[pulled])
        return copy

    def _count(self, machines: NDArray[np.int16], rewards: Floats) -> None:
        self.counts += np.bincount(machines, minlength=len(self.counts))
        self.last_rewards[machines] = rewards  # of repeated indices, the last one stands
