"""How a batch is cut up. It depends on the set-up alone, so threads cannot change a result."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_core.config.setup import Setup
from bandit_core.environment.arrival import arrived
from bandit_core.environment.drift.spec import scheduled
from bandit_core.measures import MEASURES
from bandit_core.numerics.types import Floats

EXACT_ROUNDS = 10_000  # up to here a curve has a point for every round
_EVEN_POINTS, _EARLY_POINTS, _MARKED_DRIFTS = 3000, 600, 200
_SHARE_WORK = 7 * 10**6  # machine-rounds in one share: a few milliseconds
_SHARE_RUNS = 2**15
# Runs are dealt into groups, whose curves show how noise carries over from round to round.
GROUPS = 32
TRACKED_RUNS, MARKS = 256, 160  # runs whose own curves are kept, and the points of those curves
VERDICTS = ("error", "stopped")  # known only as a run ends
_BLOCK_BYTES = 10**6


@dataclass(frozen=True)
class Part:
    """The sums over some runs of one player."""

    runs: range
    sums: Floats  # measures x the sums of a curve, its squares and (if cumulative) cubes x points
    optimal: Floats  # at each point: the best machine's mean
    at_random: Floats  # and the regret of uniform pulls
    groups: Floats  # groups, from that of its first run x measures x points
    totals: Floats  # the measures within the window, then the VERDICTS, x runs
    pulls: Floats  # the sums of the pulls, their squares and their cubes x machines
    counts: Floats  # marks x machines: the pulls so far
    tracks: NDArray[np.float32]  # measures x marks x its tracked runs, as in an Outcome

    @classmethod
    def empty(cls, runs: range, plan: "Plan") -> "Part":
        points, size = len(plan.points), plan.group_size
        groups = min(-(-runs.stop // size) - runs.start // size, GROUPS)
        tracked = max(TRACKED_RUNS - runs.start, 0)
        return cls(
            runs,
            sums=np.zeros((len(MEASURES), 3, points)),
            optimal=np.zeros(points),
            at_random=np.zeros(points),
            groups=np.zeros((groups, len(MEASURES), points)),
            totals=np.zeros((len(MEASURES) + len(VERDICTS), len(runs))),
            pulls=np.zeros((3, plan.spec.size)),
            counts=np.zeros((len(plan.marks), plan.spec.size)),
            tracks=np.zeros((len(MEASURES), len(plan.marks), len(runs[:tracked])), np.float32),
        )


# Plays some runs. It stops once CANCELLED is set among its signals, and counts up ROUNDS_DONE.
RunPlayer = Callable[[range, NDArray[np.int64]], Part]
CANCELLED, ROUNDS_DONE = range(2)


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def gains(totals: NDArray[Any]) -> NDArray[Any]:
    """`np.diff` with 0 prepended, in a tenth of its time."""
    result = totals.copy()
    result[1:] -= totals[:-1]
    return result


class Plan:
    def __init__(self, setup: Setup, machines_of: int | None = None):
        self.setup, self.spec, self.machines_of = setup, setup.spec, machines_of
        self.arrays, self.schedule = scheduled(setup.machines, setup.drift, self.spec.tolerance)
        self.contexts = setup.machines.context_arrays()
        # The most pulls that wait at once for a reward which will arrive.
        arriving = max(arrived(setup.rounds, setup.delay, setup.batch), 1)
        self.slots = min(setup.delay + setup.batch, arriving) if self.spec.late else 0
        self.centre = float(setup.machines.typical_means()[0].max())
        self.group_size = min(2 ** max((setup.runs - 1) // GROUPS, 0).bit_length(), 128)
        first, last = setup.scored
        self.window = first - 1, last
        self.points = self._points()
        self.marks = self._marks()
        self.width = self._width()

    def shares(self) -> list[range]:
        """The runs, in pieces that one thread plays at a time."""
        runs, work = self.setup.runs, self.spec.size * (1 + self.spec.features)
        fitting = min(_SHARE_WORK // (self.setup.rounds * (work + 5)), _SHARE_RUNS)
        step = max(fitting // self.width, 1) * self.width
        first = max(step // self.width // 2, 1) * self.width  # short, so that a curve appears early
        return [range(*ends) for ends in pairwise([0, *range(first, runs, step), runs])]

    def _width(self) -> int:
        """Wide blocks spread the cost of a loop; narrow ones fit the cache and feed more cores."""
        runs, size = self.setup.runs, self.spec.size
        widest = 128 if size <= 12 else 64 if size <= 200 else 32
        while widest > 32 and runs < 4 * widest:
            widest //= 2
        # Waiting rewards and a linear policy's matrices take room in every run.
        room = 32 * self.slots + 8 * size * self.spec.features**2
        while widest > 8 and room * widest > _BLOCK_BYTES:
            widest //= 2
        return min(widest, -(-runs // 8) * 8)  # whole vectors

    def _marks(self) -> NDArray[np.int64]:
        """Of the points: evenly spaced, and denser early on."""
        if (rounds := self.setup.rounds) <= MARKS:
            return self.points
        even, early = np.arange(5, 126) * rounds / 125, MARKS - 121
        wanted = np.concatenate([even[0] ** (np.arange(early) / early), even]).round()
        marks = self.points[self.points.searchsorted(wanted)]
        return marks[gains(marks) > 0]

    def _points(self) -> NDArray[np.int64]:
        """Evenly spaced, and denser early on for a log axis. No point straddles a listed drift."""
        rounds = self.setup.rounds
        if rounds <= EXACT_ROUNDS:
            return np.arange(1, rounds + 1, dtype=np.int64)
        even = np.linspace(0, rounds, _EVEN_POINTS + 1)
        early = np.geomspace(1, rounds / 60, _EARLY_POINTS)
        exact = [*self.window, *(drift.first for drift in self.setup.drift[:_MARKED_DRIFTS])]
        exact += [base**power for base in (2, 10) for power in range(24 if base == 2 else 8)]
        points = np.concatenate([even[even > early[-1]].round(), early.round(), exact])
        return np.unique(points[(points >= 1) & (points <= rounds)]).astype(np.int64)
