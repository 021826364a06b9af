"""Gittins's index: the best play when each round counts a little less than the one before."""

from math import sqrt

from bandit_core.numerics.types import Floats
from bandit_core.policies.base import Policy
from bandit_core.policies.gittins_table import COLUMNS, DISCOUNTS, GRID_START, NEAR, ROWS, table_for
from bandit_core.policies.parameters import parameter
from bandit_core.policies.posteriors import Beta
from bandit_core.policies.scaling import require_binary, whole_wins
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec
from bandit_core.policies.teaching import Teaching


def value_of_learning(state: PolicyState, alpha: int, total: int) -> float:
    """How far the index of Beta(alpha, total - alpha) lies above its mean."""
    if total <= NEAR:
        return state.table[((total - 1) * (total - 2) >> 1) + alpha - 1]
    won, lost = sqrt(alpha / total), sqrt((total - alpha) / total)
    x, y = (won - lost + 1.0) * ((COLUMNS - 1) / 2), NEAR * (ROWS - 1) / total
    column, row = int(x), int(y)
    corner = GRID_START + row * COLUMNS + column
    below, above = (
        _between(state, corner, x - column),
        _between(state, corner + COLUMNS, x - column),
    )
    return (below + (y - row) * (above - below)) * won * lost / total


def _between(state: PolicyState, place: int, share: float) -> float:
    return state.table[place] + share * (state.table[place + 1] - state.table[place])


class Gittins(Policy):
    """Scores each machine by the sure payout for which it would be worth giving it up for good."""

    name = "gittins"
    title = "Gittins"
    group = "Bayesian"
    vectorises = False
    teaching = Teaching(
        picture="posterior",
        formula=(
            r"\max_{\tau \ge 1} \frac{\mathbb{E} \Sigma_{i < \tau} \gamma^i r_i}"
            r"{\mathbb{E} \Sigma_{i < \tau} \gamma^i}"
        ),
        score_text="the Gittins index of Beta(1 + wins, 1 + losses)",
        worked="Beta({alpha}, {beta}): mean {mean} + value of learning {learning} = {score}",
        legend="The best discounted rate of wins from pulling it until you choose to stop, at τ.",
        score_name="score",
        goes_by_q=False,
    )

    discount: float = parameter(
        0.9,
        "γ",
        "What a round is worth, compared with the one before. It looks about 1 / (1 − γ) ahead.",
        ge=0,
        le=DISCOUNTS[-1],
        slider=(0.5, DISCOUNTS[-1]),
    )

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        alpha = 1 + whole_wins(state, machine)
        beta = 2 + int(machine.n) - alpha
        mean, learning = alpha / (alpha + beta), value_of_learning(state, alpha, alpha + beta)
        return mean + learning

    @staticmethod
    def belief(state: PolicyState, machine: MachineState) -> Beta:
        wins = whole_wins(state, machine)
        return Beta(1 + wins, 1 + machine.n - wins)

    def table(self, spec: ProblemSpec) -> Floats:
        return table_for(self.discount)

    def check(self, spec: ProblemSpec) -> None:
        require_binary(spec, self.name)
