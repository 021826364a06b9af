"""A measure is a number for each pull, summed over a run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class MeasuredPull(NamedTuple):
    t: int
    machine: int
    previous: int  # the machine pulled in the round before, or -1
    reward: float
    mean: float  # of the pulled machine
    best_mean: float  # what regret is measured against
    best: bool  # whether the machine counts as a best one


@dataclass(frozen=True)
class Measure:
    value: Callable[[MeasuredPull], float]  # compiled; a loop in it would stop vectorising
    # Of its column in the ranking. {regret} is the set-up's kind of regret, and {when} is when a
    # machine must be best to count.
    title: str
    help: str
    cumulative: bool = False  # its curve is the running total, not the mean per round
    share: bool = False  # its value is 0 or 1, and its total the share of rounds
    centred: bool = False  # it is summed less the best mean, so that squares keep their digits
