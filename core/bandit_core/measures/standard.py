"""Reward, regret and best share."""

from bandit_core.measures.base import Measure, MeasuredPull
from bandit_core.numerics.ties import is_best


def reward(pull: MeasuredPull) -> float:
    return pull.reward


def regret(pull: MeasuredPull) -> float:
    """Against a fixed machine it can be negative. Means that tie leave exactly none."""
    tied = is_best(pull.mean, pull.best_mean) & is_best(pull.best_mean, pull.mean)
    return 0.0 if tied else pull.best_mean - pull.mean


def best(pull: MeasuredPull) -> float:
    return 1.0 if pull.best else 0.0


REWARD = Measure(reward, "winnings", "Mean winnings per run, with its 95% interval.", centred=True)
REGRET = Measure(
    regret, "{regret}", "Mean total {regret} per run, with its 95% interval.", cumulative=True
)
BEST_SHARE = Measure(
    best, "best machine", "The share of pulls on a machine that was best {when}.", share=True
)
