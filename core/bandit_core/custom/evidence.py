"""What the check saw of a user's policy on one history, and what that rules out."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log

from bandit_core.custom.conventions import Expected, Order, Reading
from bandit_core.custom.histories import Case

# By Chernoff's bound a right version reaches evidence E with probability below 2 exp(-E). Over
# 10^5 looks at machines and histories, PROOF then gives a false alarm less than once in 10^7.
SUSPICION, DOUBT, PROOF = 3.5, 12.0, 30.0
MOST_SAMPLES = 200_000
_SLACK = 1e-3  # for probabilities that the built-in itself integrates numerically


@dataclass
class Look:
    case: Case
    expected: dict[Reading, Expected]
    integrated: bool  # the built-in's chances come from numerical integration, and are not exact
    q: list[float]  # the user's, or nothing if they are kept out of sight
    n: list[float]
    counts: Sequence[int] = ()  # of the user's choices
    certain: bool = False  # it drew no random number, so one answer is all of them

    @property
    def shares(self) -> list[float]:
        total = sum(self.counts)
        return [count / total for count in self.counts]

    def against(self, expected: Expected) -> float:
        """The evidence that it does not choose so. Tied machines count as one."""
        shares, chances, tied = self.shares, expected.chances, expected.tied
        pairs = [pair for a, pair in enumerate(zip(shares, chances, strict=True)) if a not in tied]
        if tied and pairs:
            pairs.append((1 - sum(seen for seen, _ in pairs), 1 - sum(due for _, due in pairs)))
        slack = _SLACK if self.integrated else 1e-9
        if not self.integrated and any(seen > 1e-9 and not due for seen, due in pairs):
            return inf
        weight = MOST_SAMPLES if self.certain else sum(self.counts)
        return weight * max((_divergence(*pair, slack) for pair in pairs), default=0.0)

    def refutes(self, reading: Reading) -> bool:
        return self.against(self.expected[reading]) > PROOF

    def can_tell_order(self, expected: Expected) -> bool:
        """Whether it chose among machines that tie beyond any doubt of rounding."""
        tied = expected.tied
        chose = len(tied) > 1 and any(self.counts[machine] for machine in tied)
        return chose and (expected.untried or self.case.treats_alike(tied))

    def unevenness(self, expected: Expected) -> float:
        """The evidence that it does not pick evenly among the tied machines."""
        if not self.can_tell_order(expected):
            return 0.0
        counts = [self.counts[machine] for machine in expected.tied]
        gaps = (_divergence(count / sum(counts), 1 / len(counts), 0.0) for count in counts)
        return (MOST_SAMPLES if self.certain else sum(counts)) * max(gaps)

    def order(self, expected: Expected) -> Order:
        """Which of the tied machines it prefers."""
        if self.unevenness(expected) <= PROOF:
            return "random"
        shares, nearly_all = self.shares, 0.75 * (1 - expected.exploration)
        tied = [shares[machine] for machine in expected.tied]
        if max(tied) - sorted(tied)[-2] < nearly_all - expected.exploration:
            return "other"
        return "first" if tied[0] == max(tied) else "last" if tied[-1] == max(tied) else "other"


def _divergence(seen: float, chance: float, slack: float) -> float:
    """Kullback-Leibler, from the nearest chance within the slack."""
    chance = min(max(seen, chance - slack), chance + slack)
    pairs = ((seen, chance), (1 - seen, 1 - chance))
    return sum((p * log(p / q) if q > 0 else inf) for p, q in pairs if p > 1e-12)
