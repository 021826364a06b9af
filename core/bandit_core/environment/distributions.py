"""The true reward distributions, as points to draw."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_core.environment import payouts
from bandit_core.environment.environment import Environment
from bandit_core.environment.payouts import Bank
from bandit_core.numerics.types import Floats

_POINTS = 48


@dataclass(frozen=True)
class Distribution:
    rewards: Floats
    heights: Floats  # chances, or a density if `continuous`
    continuous: bool
    mean: float
    best: bool
    summary: str  # such as "70% of 5"


def distributions(environment: Environment, t: int) -> list[Distribution]:
    """Every machine as it is in round t."""
    means, best = environment.means(t), environment.best(t).tolist()
    machines = zip(
        environment.levels(t).tolist(), environment.scales(t).tolist(), means.tolist(), strict=True
    )
    return [
        Distribution(
            *_shape(environment.bank, level, scale),
            mean=mean,
            best=best[index],
            summary=_summary(environment.bank.kind, level, scale),
        )
        for index, (level, scale, mean) in enumerate(machines)
    ]


def _summary(kind: int, level: float, scale: float) -> str:
    if kind == payouts.BERNOULLI:
        return f"{100 * level:.3g}% of {scale:g}"
    if kind == payouts.GAUSSIAN:
        return f"{level:.3g} ± {scale:.3g}"
    return f"pays {level:g}" if kind == payouts.REPLAY else f"mean {level:.3g}"


def _shape(bank: Bank, level: float, scale: float) -> tuple[Floats, Floats, bool]:
    if bank.kind == payouts.BERNOULLI:
        return np.array([0.0, scale]), np.array([1 - level, level]), False
    if bank.kind == payouts.GAUSSIAN and scale:
        z = np.linspace(-3.5, 3.5, _POINTS + 1)
        return level + scale * z, np.exp(-z * z / 2) / (scale * math.sqrt(math.tau)), True
    if bank.kind == payouts.EXPONENTIAL and level:
        z = np.linspace(0, 5, _POINTS)
        return level * z, np.exp(-z) / level, True
    if bank.kind == payouts.POISSON and level:
        reach = 4 * math.sqrt(level) + 1
        counts = np.unique(np.linspace(max(level - reach, 0), level + reach, _POINTS).round())
        logs = [n * math.log(level) - level - math.lgamma(n + 1) for n in counts]
        return counts, np.exp(logs), False
    if bank.kind == payouts.TABLE:
        row = slice(*bank.starts[int(scale) : int(scale) + 2])
        rewards, chances = bank.outcomes[row], np.diff(bank.cumulative[row], prepend=0.0)
        if len(rewards) > _POINTS:
            chances, edges = np.histogram(rewards, _POINTS // 2, weights=chances)
            rewards = (edges[:-1] + edges[1:]) / 2
        return rewards, chances, False
    return np.array([level]), np.ones(1), False
