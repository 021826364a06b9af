"""The two upper confidence bounds of the course. Neither rescales rewards."""

from math import inf, log, sqrt

from bandit_core.limits import MAX_REWARD
from bandit_core.policies import selection
from bandit_core.policies.base import ByEstimate
from bandit_core.policies.parameters import parameter
from bandit_core.policies.state import MachineState, PolicyState
from bandit_core.policies.teaching import Teaching


class UCB1(ByEstimate):
    """Tries each machine once, in order. Then it adds to Q a bonus for being little tried."""

    name = "ucb1"
    title = "UCB1"
    group = "The course"
    teaching = Teaching(
        picture="bonus",
        formula=r"Q(a) + \sqrt{\frac{2 \ln (t - 1)}{N(a)}}",
        score_text="Q(a) + √(2 ln(t − 1) / N(a))",
        worked="{q} + √(2 ln {pulls} / {n}) = {q} + {bonus} = {score}",
        score_name="Q + bonus",
        selection_text="the highest Q + √(2 ln(t − 1) / N), as in Miller",
    )
    rule = selection.UNTRIED_IN_ORDER

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        if machine.n == 0:
            return inf
        pulls = state.t - 1
        bonus = sqrt(2 * log(pulls)) * machine.inverse_root_n
        return machine.q + bonus


class UCB(ByEstimate):
    """Adds to Q a bonus for being little tried, weighted by c. Untried machines come first."""

    name = "ucb"
    title = "UCB"
    group = "The course"
    teaching = Teaching(
        picture="bonus",
        formula=r"Q(a) + c \sqrt{\frac{\ln t}{N(a)}}",
        score_text="Q(a) + c √(ln t / N(a))",
        worked="{q} + {c} √(ln {t} / {n}) = {q} + {bonus} = {score}",
        score_name="Q + bonus",
        selection_text="the highest Q + c √(ln t / N), as in Moerland, and Sutton and Barto",
    )

    c: float = parameter(
        1.0, "c", "The weight of the bonus.", ge=0, le=MAX_REWARD, slider=(0.01, 10), log=True
    )

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        if machine.n == 0:
            return inf
        bonus = state.c * sqrt(log(state.t)) * machine.inverse_root_n
        return machine.q + bonus
