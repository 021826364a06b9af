"""What a batch found for one player, and the running sums that it comes from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import inf, nan, sqrt

import numpy as np
from numpy.typing import NDArray

from bandit_core.compiled import plan as columns
from bandit_core.compiled.plan import GROUPS, Part, Plan
from bandit_core.numerics.intervals import margins, skewness, t95
from bandit_core.numerics.types import Floats

KEPT_RUNS = 2**15  # runs whose own totals are kept, so that memory does not grow with runs
MEASURES = ("reward", "regret", "best_share")


@dataclass(frozen=True)
class Mean:
    """A mean over runs, its standard error and its 95% interval. One run leaves those NaN."""

    mean: float
    se: float
    low: float
    high: float

    @classmethod
    def of(cls, mean: float, se: float, sample: Floats, runs: int) -> "Mean":
        """`sample` has some or all of the runs, and gives the skew."""
        apart = sample - sample.mean()
        skew = skewness(np.mean(apart**2), np.mean(apart * apart * apart), len(sample))
        below, above = margins(se, skew, runs)
        return cls(mean, se, float(mean - below), float(mean + above))


@dataclass(frozen=True)
class Means:
    """As a Mean, for an array of them."""

    mean: Floats
    se: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Groups:
    """The mean curves of separate groups of runs, each less the mean curve of all."""

    means: NDArray[np.float32]  # groups x points
    sizes: NDArray[np.int64]

    def margin(self, transform: Callable[[Floats], Floats]) -> Floats:
        """The 95% margin of a linear transform of the mean curve, such as a smoothing."""
        if (count := len(self.sizes)) < 2:
            return np.full(self.means.shape[1], nan)
        variance = self.sizes @ transform(self.means.astype(np.float64)) ** 2 / (count - 1)
        margin: Floats = t95(count) * np.sqrt(variance / self.sizes.sum())
        return margin


@dataclass(frozen=True)
class Outcome:
    runs: int  # finished so far
    # Totals of a run within the set-up's window. `best_share` is 0 to 1.
    reward: Mean
    regret: Mean
    best_share: Mean
    # Curves. A point is the mean over the rounds since the point before; regret is cumulative.
    rounds: NDArray[np.int64]
    reward_curve: Means
    regret_curve: Means
    best_share_curve: Means
    optimal_curve: Floats  # the best machine's mean reward
    reward_groups: Groups
    best_share_groups: Groups
    regret_at_random: float  # what uniform pulls would lose within the window
    own_levels: Mapping[int, float]  # see `recovery.fresh_starts`
    pulls: Means  # of each machine, over the whole run
    # Each measure's total in each of the first KEPT_RUNS runs.
    per_run: dict[str, Floats]
    # By regret, counted from 0. The median is that of the kept runs.
    best_run: int
    median_run: int
    worst_run: int

    @property
    def nbytes(self) -> int:
        """About how much memory it holds."""
        curves = 14 * self.rounds.nbytes + 4 * self.pulls.mean.nbytes
        totals = sum(array.nbytes for array in self.per_run.values())
        return curves + 2 * self.reward_groups.means.nbytes + totals + 4000


class Tally:
    """Adds up one player's parts. They must come in run order."""

    def __init__(self, plan: Plan):
        self.runs = 0
        self._plan = plan
        self.own_levels: dict[int, float] = {}
        self._sums = np.zeros((len(plan.points), columns.COLUMNS))
        self._groups = np.zeros((len(plan.points), GROUPS, 2))
        self._pulls = np.zeros((3, plan.spec.size))
        self._mean, self._squares = np.zeros(3), np.zeros(3)
        self._kept = np.zeros((3, min(plan.setup.runs, KEPT_RUNS)))
        self._best, self._worst = (inf, 0), (-inf, 0)

    def add(self, part: Part) -> None:
        totals, start, count = part.totals, part.runs.start, len(part.runs)
        totals[2] /= self._plan.window[1] - self._plan.window[0]
        self._sums += part.sums
        self._pulls += part.pulls
        for place in range(part.groups.shape[1]):
            group = (start // self._plan.group_size + place) % GROUPS
            self._groups[:, group] += part.groups[:, place]
        room = self._kept[:, start : start + count]
        room[:] = totals[:, : room.shape[1]]
        best, worst = int(totals[1].argmin()), int(totals[1].argmax())
        self._best = min(self._best, (totals[1, best], start + best))
        self._worst = max(self._worst, (totals[1, worst], start + worst))
        # Chan's merge of means and squared deviations, which loses nothing to a large mean.
        mean = totals.mean(axis=1)
        shift, weight = mean - self._mean, count / (self.runs + count)
        self._squares += ((totals - mean[:, None]) ** 2).sum(axis=1) + shift**2 * self.runs * weight
        self._mean += shift * weight
        self.runs += count

    def outcome(self) -> Outcome:
        runs, points, kept = self.runs, self._plan.points, self._kept[:, : self.runs]
        reward, regret, share = (
            Mean.of(float(mean), sqrt(squares / (runs - 1) / runs) if runs > 1 else nan, each, runs)
            for mean, squares, each in zip(self._mean, self._squares, kept, strict=True)
        )
        sums, (first, last) = self._sums.T, self._plan.window
        # The cube of a share in one round, which is 0 or 1, is itself.
        best_3 = sums[columns.BEST] if len(points) == points[-1] else None
        curves = [
            self._means(sums[columns.REWARD], sums[columns.REWARD_2], None, self._plan.centre),
            self._means(sums[columns.REGRET], sums[columns.REGRET_2], sums[columns.REGRET_3]),
            self._means(sums[columns.BEST], sums[columns.BEST_2], best_3),
        ]
        scored = (points > first) & (points <= last)
        middle = kept.shape[1] // 2
        return Outcome(
            runs=runs,
            reward=reward,
            regret=regret,
            best_share=share,
            rounds=points,
            reward_curve=curves[0],
            regret_curve=curves[1],
            best_share_curve=curves[2],
            optimal_curve=sums[columns.OPTIMAL] / (runs * np.diff(points, prepend=0)),
            reward_groups=self._grouped(0),
            best_share_groups=self._grouped(1),
            regret_at_random=float(sums[columns.AT_RANDOM, scored].sum() / runs),
            own_levels=self.own_levels,
            pulls=self._means(*self._pulls),
            per_run=dict(zip(MEASURES, kept, strict=True)),
            best_run=self._best[1],
            median_run=int(np.argpartition(kept[1], middle)[middle]),
            worst_run=self._worst[1],
        )

    def _means(
        self, sums: Floats, squares: Floats, cubes: Floats | None, centre: float = 0.0
    ) -> Means:
        runs = self.runs
        mean = sums / runs
        second = np.maximum(squares / runs - mean**2, 0)
        se = np.sqrt(second / (runs - 1)) if runs > 1 else np.full_like(mean, nan)
        third = 0 * mean if cubes is None else cubes / runs - mean * (3 * second + mean**2)
        below, above = margins(se, skewness(second, third, runs), runs)
        mean += centre
        return Means(mean, se, mean - below, mean + above)

    def _grouped(self, measure: int) -> Groups:
        size = self._plan.group_size
        laps, rest = divmod(self.runs, size * GROUPS)
        sizes = laps * size + (rest - size * np.arange(GROUPS)).clip(0, size)
        sizes = sizes[sizes > 0]
        sums = self._groups[:, : len(sizes), measure].T
        apart = sums / sizes[:, None] - sums.sum(axis=0) / self.runs
        return Groups(apart.astype(np.float32, order="C"), sizes)
