"""What each player would have gained over an even A/B split of the same rounds."""

from dataclasses import dataclass
from math import floor, hypot, isnan, log10, nan, sqrt
from statistics import NormalDist

import numpy as np

from bandit_core.config.players import PlayerEntry
from bandit_core.config.setup import Setup
from bandit_core.environment.machines import DataMachines
from bandit_core.lab import Outcome, PlayerResult, Results, paired_difference, run_experiment
from bandit_core.numerics.intervals import Z95, t95
from bandit_core.numerics.types import Floats
from bandit_core.tables.estimates import is_rate
from bandit_core.tables.observed import Observed
from bandit_core.tables.words import fold

EVEN_SPLIT = "uniform"
CAVEAT = (
    "A gain takes the table at its word, which flatters a small one. "
    "Its 95% interval allows for chance in the table as well as in the runs."
)
_NOUNS = {"click": "clicks", "clicked": "clicks", "converted": "conversions"}


@dataclass(frozen=True)
class Gain:
    """Reward per run beyond the even split's, on machines that pay as the table did.

    `low` and `high` bound, at 95%, the gain on the real machines that the table is a sample of.
    They are NaN for a single run, or if no machine was observed twice.
    """

    label: str
    mean: float
    low: float
    high: float
    relative: float  # as a share of the even split's reward; NaN unless that is clear of 0


class Sample:
    """A table as a sample of real machines, and what its errors do to a gain per round."""

    def __init__(self, observed: Observed) -> None:
        pairs = list(zip(observed.values, observed.counts, strict=True))
        sizes = np.array([counts.sum() for _, counts in pairs])
        self.means = np.array([values @ counts for values, counts in pairs]) / sizes
        squares = np.array([(v - m) ** 2 @ n for (v, n), m in zip(pairs, self.means, strict=True)])
        count, freedom = len(sizes), int(sizes.sum()) - len(sizes)
        pooled = squares.sum()
        if len({value for values, _ in pairs for value in values[:3]}) <= 2:
            # As in the score test of rates: 3 of 3 against 0 of 3 is not free of chance.
            pooled += (self.means - np.average(self.means, weights=sizes)) ** 2 @ sizes
        # A machine that has missed the rare large rewards looks steadier than it is.
        variances = np.maximum(squares / np.maximum(sizes - 1, 1), pooled / max(freedom, 1))
        self.errors = variances / sizes  # the squared standard error of each mean
        self.t = t95(freedom + 1)
        # The winner's curse: any machine might have led by chance, so they share the 5%.
        self.t_picked = self.t / Z95 * NormalDist().inv_cdf(1 - 0.05 / count)
        self.rows = observed.rows

    @property
    def is_clear_of_zero(self) -> bool:
        """Whether the even split's reward can bear a percentage."""
        margin = self.t * sqrt(self.errors.sum()) / len(self.means)
        return bool(self.means.min() >= 0 and self.means.mean() > 2 * margin)

    def interval(
        self, gain: float, luck: float, shares: Floats, rounds: int
    ) -> tuple[float, float]:
        """From the gain per round, its margin over the runs, and each machine's share of pulls."""
        if isnan(luck + self.t):
            return nan, nan
        if self.rows is not None:
            # A replay never sees a row before it pulls, so its errors add up round by round.
            even = self.rows.mean(axis=1)
            spread = np.array([(column - even).var(ddof=1) for column in self.rows.T])
            variance = max(spread @ shares, spread.mean())
            margin = hypot(luck, t95(len(self.rows)) * sqrt(variance / rounds))
            return gain - margin, gain + margin
        # What the same pulls would gain on the real machines...
        count = len(self.means)
        margin = hypot(luck, self.t_picked * sqrt((shares - 1 / count) ** 2 @ self.errors))
        low, high = gain - margin, gain + margin
        # ...and what a learner would, which pulls otherwise if the gaps are otherwise.
        leads = self.means - self.means.mean()
        se = np.sqrt(self.errors * (1 - 2 / count) + self.errors.sum() / count**2)
        if low > 0:
            low = min(low, _rescaled(gain - luck, leads.max(), (leads - self.t_picked * se).max()))
        if gain + luck > 0:
            high = max(high, _rescaled(gain + luck, leads.max(), (leads + self.t * se).max()))
        return low, high


def _rescaled(gain: float, lead: float, real_lead: float) -> float:
    """The gain if the best machine led the average by `real_lead` and not by `lead`.

    A player captures a share of the lead. The odds of that share are taken to grow in proportion
    to the lead, so a gain is quadratic in small leads and linear in large ones.
    """
    if real_lead <= 0:
        return 0.0
    share = gain / max(lead, gain)
    return float(real_lead**2 * share / (lead * (1 - share) + real_lead * share))


def gains(results: Results) -> list[Gain]:
    """The gain of every player but the even split, in the players' order.

    The baseline is the results' own `uniform` player. If there is none, one is run now, on the
    same luck. Machines with contexts are no A/B test, and have no gains.
    """
    if results.setup.machines.feature_names:
        return []
    splits = [player for player in results if player.policy.name == EVEN_SPLIT]
    baseline = splits[0] if splits else _run_even_split(results.setup)
    others = [player for player in results if player.policy.name != EVEN_SPLIT]
    machines = results.setup.machines
    sample = Sample(machines.observed) if isinstance(machines, DataMachines) else None
    return [_gain(player, baseline, results.setup, sample) for player in others]


def with_even_split(setup: Setup) -> Setup:
    """The set-up with a `uniform` player, added last if it has none and gains need one."""
    if setup.machines.feature_names or any(entry.policy == EVEN_SPLIT for entry in setup.players):
        return setup
    split = PlayerEntry.build(policy=EVEN_SPLIT, label="Even A/B split")
    return setup.changed(players=[*setup.players, split])


def reward_noun(setup: Setup) -> str:
    """What a gain is counted in: "clicks", where the table says so."""
    machines = setup.machines
    if not isinstance(machines, DataMachines) or not is_rate(machines.observed):
        return "in reward"
    name = (machines.successes or machines.reward or "").replace("_", " ").strip().lower()
    return _NOUNS.get(fold(name), name if name.endswith("s") and name != "success" else "successes")


def sentence(gain: Gain, setup: Setup) -> str:
    first, last = setup.scored
    span = f"In rounds {first:,} to {last:,}" if setup.window else f"In {last:,} rounds"
    noun, decimals = reward_noun(setup), _decimals(gain)
    if isnan(gain.low):
        return (
            f"{span}, {gain.label} differs from an even split by {gain.mean:+,.{decimals}f} "
            f"{noun}. There are too few runs or observations to tell that from chance."
        )
    if gain.low <= 0 <= gain.high:
        return (
            f"{span}, {gain.label} cannot be told from an even split: the difference lies between "
            f"{gain.low:+,.{decimals}f} and {gain.high:+,.{decimals}f} {noun}."
        )
    low, high = sorted([abs(gain.low), abs(gain.high)])
    share = "" if isnan(gain.relative) else f"{gain.relative:+.1%}; "
    verb, relation = ("gained", "over") if gain.mean >= 0 else ("lost", "against")
    return (
        f"{span}, {gain.label} would have {verb} {abs(gain.mean):,.{decimals}f} {noun} {relation} "
        f"an even split ({share}95% interval {low:,.{decimals}f} to {high:,.{decimals}f})."
    )


def cell(gain: Gain) -> str:
    """The gain for a column, as in "+52 (+31 to +80)"."""
    mean, low, high = (f"{x:+,.{_decimals(gain)}f}" for x in (gain.mean, gain.low, gain.high))
    return mean if isnan(gain.low) else f"{mean} ({low} to {high})"


def _decimals(gain: Gain) -> int:
    """Enough for two digits of the interval's width, and for neither end to round to 0."""
    if not (width := gain.high - gain.low) > 0:
        return 2
    steps = [width / 10, *(abs(end) for end in (gain.low, gain.high) if gain.low * gain.high > 0)]
    return min(max(-floor(log10(min(steps))), 0), 9)


def _run_even_split(setup: Setup) -> Outcome:
    return run_experiment(with_even_split(setup.changed(players=[])))[0]


def _gain(player: PlayerResult, baseline: Outcome, setup: Setup, sample: Sample | None) -> Gain:
    difference = paired_difference(player, baseline, "reward")
    luck = t95(min(player.runs, baseline.runs)) * difference.se
    mean, even = difference.mean, baseline.reward.mean
    low, high = mean - luck, mean + luck
    has_base = even > 2 * t95(baseline.runs) * baseline.reward.se
    if sample is not None:
        rounds = setup.scored_rounds
        shares = player.pulls.mean / player.pulls.mean.sum()
        low, high = sample.interval(mean / rounds, luck / rounds, shares, rounds)
        low, high = low * rounds, high * rounds
        has_base = has_base and sample.is_clear_of_zero
    return Gain(player.label, mean, low, high, mean / even if has_base else nan)
