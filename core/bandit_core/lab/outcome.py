"""What a batch found for one player, and the running sums that it comes from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import inf, nan

import numpy as np
from numpy.typing import NDArray

from bandit_core.compiled.plan import GROUPS, TRACKED_RUNS, VERDICTS, Part, Plan, gains
from bandit_core.measures import MEASURES
from bandit_core.numerics.intervals import margins, skewness, t95
from bandit_core.numerics.portable_math import Real
from bandit_core.numerics.types import Floats

KEPT_RUNS = 2**15  # runs whose own totals are kept, so that memory does not grow with runs
_REGRET = list(MEASURES).index("regret")  # by which runs are ordered
_TOTALS = [*MEASURES, *VERDICTS]
_SHARES = [place for place, measure in enumerate(MEASURES.values()) if measure.share]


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
        below, above = margins(se, _skew_of(sample), runs)
        return cls(mean, se, float(mean - below), float(mean + above))


def _skew_of(samples: Floats) -> Real:
    """Along the last axis."""
    size = samples.shape[-1]
    apart = samples - samples.sum(-1, keepdims=True) / size
    squares = apart * apart
    return skewness(squares.sum(-1) / size, (squares * apart).sum(-1) / size, size)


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
    # Of each measure in a run, within the window; a share is 0 to 1. Then `error` and `stopped`.
    totals: Mapping[str, Mean]
    rounds: NDArray[np.int64]  # the last of each point of a curve
    # A point is the mean over the rounds since the point before, or else a running total.
    curves: Mapping[str, Means]
    groups: Mapping[str, Groups]
    optimal_curve: Floats  # the best machine's mean reward
    regret_at_random: float  # what uniform pulls would lose within the window
    own_levels: Mapping[int, float]  # see `recovery.fresh_starts`
    pulls: Means  # of each machine, over the whole run
    marks: NDArray[np.int64]  # some of `rounds`, denser early on
    shares: Floats  # machines x marks: the share of the pulls since the mark before
    tracked: NDArray[np.float32]  # see `tracks`; each less `centres` a round, to keep its digits
    centres: Floats
    # Each measure's total in each of the first KEPT_RUNS runs.
    per_run: dict[str, Floats]
    # By regret, counted from 0. The median is that of the kept runs.
    best_run: int
    median_run: int
    worst_run: int

    @property
    def reward(self) -> Mean:
        return self.totals["reward"]

    @property
    def regret(self) -> Mean:
        return self.totals["regret"]

    @property
    def best_share(self) -> Mean:
        return self.totals["best_share"]

    @property
    def error(self) -> Mean:
        """The share of runs that recommend a machine which is not best in the last round."""
        return self.totals["error"]

    @property
    def stopped(self) -> Mean:
        """The rounds before it stopped, or all of them."""
        return self.totals["stopped"]

    def tracks(self, measure: str) -> Floats:
        """Runs x marks: the measure's running total in each of the first TRACKED_RUNS runs."""
        place = list(MEASURES).index(measure)
        return np.asarray(self.tracked[place].T + self.centres[place] * self.marks)

    @property
    def reward_curve(self) -> Means:
        return self.curves["reward"]

    @property
    def regret_curve(self) -> Means:
        return self.curves["regret"]

    @property
    def best_share_curve(self) -> Means:
        return self.curves["best_share"]

    @property
    def nbytes(self) -> int:
        """About how much memory it holds."""
        curves = (4 * len(self.curves) + 2) * self.rounds.nbytes + 4 * self.pulls.mean.nbytes
        totals = sum(array.nbytes for array in self.per_run.values())
        groups = sum(each.means.nbytes for each in self.groups.values())
        return curves + groups + totals + self.shares.nbytes + self.tracked.nbytes + 4000


class Tally:
    """Adds up one player's parts. They must come in run order."""

    def __init__(self, plan: Plan):
        self.runs = 0
        self._plan = plan
        self.own_levels: dict[int, float] = {}
        count, points = len(MEASURES), len(plan.points)
        self._sums = np.zeros((count, 3, points))
        self._groups: list[Floats] = []  # each measures x points
        self._optimal, self._at_random = np.zeros(points), np.zeros(points)
        self._pulls = np.zeros((3, plan.spec.size))
        self._counts = np.zeros((len(plan.marks), plan.spec.size))
        self._centres = np.array([plan.centre * each.centred for each in MEASURES.values()])
        tracked = count, len(plan.marks), min(plan.setup.runs, TRACKED_RUNS)
        self._tracked = np.zeros(tracked, np.float32)
        self._mean, self._squares = np.zeros(len(_TOTALS)), np.zeros(len(_TOTALS))
        self._kept = np.zeros((len(_TOTALS), min(plan.setup.runs, KEPT_RUNS)))
        self._best, self._worst = (inf, 0), (-inf, 0)

    def add(self, part: Part) -> None:
        totals, start, count = part.totals, part.runs.start, len(part.runs)
        totals[_SHARES] /= self._plan.window[1] - self._plan.window[0]
        self._sums += part.sums
        self._pulls += part.pulls
        self._counts += part.counts
        if part.tracks.shape == self._tracked.shape:  # a copy would show in a short batch's time
            self._tracked = part.tracks
        else:
            self._tracked[..., start : start + part.tracks.shape[2]] = part.tracks
        self._optimal += part.optimal
        self._at_random += part.at_random
        for group, sums in enumerate(part.groups, start // self._plan.group_size):
            if group % GROUPS < len(self._groups):
                self._groups[group % GROUPS] += sums
            else:
                self._groups.append(sums)
        room = self._kept[:, start : start + count]
        room[:] = totals[:, : room.shape[1]]
        best, worst = int(totals[_REGRET].argmin()), int(totals[_REGRET].argmax())
        self._best = min(self._best, (totals[_REGRET, best], start + best))
        self._worst = max(self._worst, (totals[_REGRET, worst], start + worst))
        # Chan's merge of means and squared deviations, which loses nothing to a large mean.
        mean = totals.mean(axis=1)
        shift, weight = mean - self._mean, count / (self.runs + count)
        self._squares += ((totals - mean[:, None]) ** 2).sum(axis=1) + shift**2 * self.runs * weight
        self._mean += shift * weight
        self.runs += count

    def mean(self, measure: str) -> float:
        """Of its total, without the cost of a whole outcome."""
        return float(self._mean[_TOTALS.index(measure)])

    def outcome(self) -> Outcome:
        runs, points, kept = self.runs, self._plan.points, self._kept[:, : self.runs]
        curves = {}
        for place, (name, measure) in enumerate(MEASURES.items()):
            sums, squares, cubes = self._sums[place]
            if measure.cumulative:
                curves[name] = self._means(sums, squares, cubes)
                continue
            # The cube of a share in one round, which is 0 or 1, is itself.
            cubes = sums if measure.share and len(points) == points[-1] else None
            curves[name] = self._means(sums, squares, cubes, self._centres[place])
        marks, pulls = self._plan.marks, gains(self._counts).T
        first, last = self._plan.window
        scored = (points > first) & (points <= last)
        middle = kept.shape[1] // 2
        return Outcome(
            runs=runs,
            totals=self._totals(kept),
            rounds=points,
            curves=curves,
            groups=self._grouped(),
            optimal_curve=self._optimal / (runs * gains(points)),
            regret_at_random=float(self._at_random[scored].sum() / runs),
            own_levels=self.own_levels,
            pulls=self._means(*self._pulls),
            marks=marks,
            shares=pulls / (runs * gains(marks)),
            tracked=self._tracked[..., :runs],
            centres=self._centres,
            per_run=dict(zip(_TOTALS, kept, strict=True)),
            best_run=self._best[1],
            median_run=int(np.argpartition(kept[_REGRET], middle)[middle]),
            worst_run=self._worst[1],
        )

    def _totals(self, kept: Floats) -> dict[str, Mean]:
        runs, mean = self.runs, self._mean
        se = np.sqrt(self._squares / (runs - 1 or nan) / runs)
        below, above = margins(se, _skew_of(kept), runs)
        columns = (each.tolist() for each in (mean, se, mean - below, mean + above))
        return dict(zip(_TOTALS, map(Mean, *columns), strict=True))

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

    def _grouped(self) -> dict[str, Groups]:
        size = self._plan.group_size
        laps, rest = divmod(self.runs, size * GROUPS)
        sizes = laps * size + (rest - size * np.arange(len(self._groups))).clip(0, size)
        mean = self._sums[:, 0] / self.runs
        apart = np.empty((len(MEASURES), len(sizes), mean.shape[1]), np.float32)
        for group, sums in enumerate(self._groups):
            apart[:, group] = sums * (1 / sizes[group]) - mean
        return {name: Groups(means, sizes) for name, means in zip(MEASURES, apart, strict=True)}
