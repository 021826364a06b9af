"""The shared rules that turn scores into a choice.

A rule gives each machine a weight, from its score, the top score and the weights before it. The
*favourite* is drawn in proportion to the weights. Then, with chance `me.exploration`, the player
explores instead.
"""

from math import exp, inf

from bandit_core.luck import draw, lower, uniform, upper
from bandit_core.policies.state import Machine, Me
from bandit_core.ties import ties_with


def highest(score: float, top: float, before: float, tolerance: float) -> float:
    """The highest score; ties are broken uniformly at random."""
    return 1.0 if ties_with(score, top, tolerance) else 0.0


def untried_in_order(score: float, top: float, before: float, tolerance: float) -> float:
    """As `highest`, but of several infinite scores the first wins."""
    return 0.0 if (top == inf) & (before > 0.0) else highest(score, top, before, tolerance)


def boltzmann(score: float, top: float, before: float, tolerance: float) -> float:
    """In proportion to exp(score). Taking off the top score prevents overflow."""
    return exp(score - top)


def proportional(score: float, top: float, before: float, tolerance: float) -> float:
    """In proportion to the score itself."""
    return score


def dice(me: Me) -> tuple[float, float]:
    """This round's draws: one places the favourite, one decides whether to explore."""
    bits = draw(me.key, me.t, 0)
    return lower(bits), upper(bits)


def exploring_draw(me: Me) -> float:
    u: float = uniform(draw(me.key, me.t, 1))
    return u


def explored_machine(me: Me, favourite: int) -> int:
    u = exploring_draw(me)
    if me.others:
        other = int(u * (me.size - 1))
        return other + (other >= favourite)
    return int(u * me.size)


def chance(me: Me, machine: Machine) -> float:
    """The probability of pulling this machine, ties and exploring included."""
    favoured = machine.weight / me.total
    explored = (1.0 - favoured) / (me.size - 1) if me.others else 1.0 / me.size
    return (1.0 - me.exploration) * favoured + me.exploration * explored


def roll(me: Me, machine: Machine, which: int) -> int:
    """64 random bits for a score that samples; `which` is 0 to 3."""
    bits: int = draw(me.key, me.t, 4 * (1024 * me.attempt + machine.index + 1) + which)
    return bits
