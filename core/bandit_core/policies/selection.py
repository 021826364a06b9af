"""The shared rules that turn scores into a choice.

A rule gives each machine a weight, from its score, the top score and the weights before it. The
*favourite* is drawn in proportion to the weights. Then, with chance `state.exploration`, the player
explores instead.
"""

from collections.abc import Callable
from math import exp, floor, inf
from typing import NamedTuple

from bandit_core.numerics.rng import draw, lower, uniform, upper
from bandit_core.numerics.ties import ties_with
from bandit_core.policies.state import MachineState, PolicyState


def highest(score: float, top: float, before: float, tolerance: float) -> float:
    """The highest score; ties are broken uniformly at random."""
    return 1.0 if ties_with(score, top, tolerance) else 0.0


def untried_in_order(score: float, top: float, before: float, tolerance: float) -> float:
    """As `highest`, but of several infinite scores the first wins."""
    return 0.0 if (top == inf) & (before > 0.0) else highest(score, top, before, tolerance)


def first_highest(score: float, top: float, before: float, tolerance: float) -> float:
    """The first of the highest scores, so that machines take turns in order."""
    return 0.0 if before > 0.0 else highest(score, top, before, tolerance)


def boltzmann(score: float, top: float, before: float, tolerance: float) -> float:
    """In proportion to exp(score). Taking off the top score prevents overflow."""
    return exp(score - top)


def proportional(score: float, top: float, before: float, tolerance: float) -> float:
    """In proportion to the score itself."""
    return score


class Rule(NamedTuple):
    weight: Callable[[float, float, float, float], float]
    phrase: str  # {name} and {text} are the score's
    pseudocode: str
    # For a rule that turns scores into chances: a machine's weight, and its chance in LaTeX.
    share: str = ""
    formula: str = ""
    rules_out: bool = True  # whether a machine can have no chance at all

    @property
    def by_chance(self) -> bool:
        return bool(self.share)


HIGHEST = Rule(highest, "the highest {name}", "highest {score}; ties at random")
UNTRIED_IN_ORDER = Rule(
    untried_in_order, "the highest {name}", "first untried, else highest {score}"
)
FIRST_HIGHEST = Rule(first_highest, "the highest {name}", "highest {score}; ties in order")
BOLTZMANN = Rule(
    boltzmann,
    "in proportion to exp({text})",
    "drawn in proportion to exp(score)",
    "exp({score})",
    r"P(a) = \frac{\exp(\mathrm{score}(a))}{\Sigma_b \exp(\mathrm{score}(b))}",
    rules_out=False,
)
PROPORTIONAL = Rule(
    proportional,
    "by a chance for each machine",
    "drawn in proportion to score",
    "{score}",
    r"P(a) = \frac{\mathrm{score}(a)}{\Sigma_b \, \mathrm{score}(b)}",
)


def draws(state: PolicyState) -> tuple[float, float]:
    """This round's draws: one places the favourite, one decides whether to explore."""
    bits = draw(state.key, state.t, 0)
    return lower(bits), upper(bits)


def exploring_draw(state: PolicyState) -> float:
    u: float = uniform(draw(state.key, state.t, 1))
    return u


def explored_machine(state: PolicyState, favourite: int) -> int:
    """Any machine. If `others` is 1, any but the favourite."""
    drawn = floor(exploring_draw(state) * (state.size - state.others))
    return drawn + (state.others if drawn >= favourite else 0)


def chance(state: PolicyState, machine: MachineState) -> float:
    """The probability of pulling this machine, ties and exploring included."""
    favoured = machine.weight / state.total
    explored = (1.0 - favoured) / (state.size - 1) if state.others else 1.0 / state.size
    return (1.0 - state.exploration) * favoured + state.exploration * explored


def random_bits(state: PolicyState, machine: MachineState, which: int) -> int:
    """64 random bits for a score that samples; `which` is 0 to 3."""
    bits: int = draw(state.key, state.t, 4 * (1024 * state.attempt + machine.index + 1) + which)
    return bits
