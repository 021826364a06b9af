"""The best possible play of two win-or-lose machines with uniform priors."""

from functools import lru_cache

import numpy as np

from bandit_core.errors import InputError
from bandit_core.numerics.types import Floats
from bandit_core.policies.base import Policy
from bandit_core.policies.scaling import require_binary, whole_wins
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec
from bandit_core.policies.teaching import Teaching

MAX_HORIZON = 100  # the table grows as its fourth power: 19 MB here


@lru_cache(maxsize=2)
def future_wins(horizon: int) -> Floats:
    """The wins still to be expected from every state, by backward induction.

    The states with n and m pulls, n <= m, form a block with a row for each number of wins in the n
    and a column for each in the m. Entry n (horizon + 1) + m says where that block starts.
    """
    pairs = [(n, done - n) for done in range(horizon, -1, -1) for n in range(done // 2 + 1)]
    start = (horizon + 1) ** 2
    table = np.zeros(start + sum((n + 1) * (m + 1) for n, m in pairs))
    chances = [np.arange(1, n + 2) / (n + 2) for n in range(horizon + 1)]
    blocks: dict[tuple[int, int], Floats] = {}
    for n, m in pairs:
        table[n * (horizon + 1) + m] = start
        block = table[start : (start := start + (n + 1) * (m + 1))].reshape(n + 1, m + 1)
        blocks[n, m], blocks[m, n] = block, block.T
        if n + m < horizon:
            rows, columns = blocks[n + 1, m], blocks[n, m + 1]
            first = _after_a_pull(chances[n][:, None], rows[1:], rows[:-1])
            np.maximum(first, _after_a_pull(chances[m], columns[:, 1:], columns[:, :-1]), out=block)
    table.flags.writeable = False
    return table


def _after_a_pull(p: Floats, won: Floats, lost: Floats) -> Floats:
    """p (1 + won) + (1 - p) lost, in place for speed."""
    value: Floats = won - lost
    value += 1.0
    value *= p
    value += lost
    return value


def look_up(state: PolicyState, wins: int, n: int, other_wins: int, m: int) -> float:
    if n > m:
        wins, n, other_wins, m = other_wins, m, wins, n
    return state.table[int(state.table[n * (state.horizon + 1) + m]) + wins * (m + 1) + other_wins]


class BayesOptimal(Policy):
    """Plans every remaining round. On two machines with random chances, nothing wins more."""

    name = "bayes-optimal"
    title = "Bayes-optimal"
    group = "Bayesian"
    vectorises = False
    teaching = Teaching(
        formula=r"p(a) (1 + V_{\text{win}}) + (1 - p(a)) V_{\text{loss}}",
        score_text="p(a) (1 + V after a win) + (1 − p(a)) V after a loss",
        worked="{p} (1 + {after_win}) + (1 − {p}) {after_loss} = {score}",
        legend=(
            "p(a) = (1 + wins) / (2 + N(a)) is the chance of a win. V is the "
            "number of wins to expect "
            "from the best play of the rounds then left, and 0 when there are none."
        ),
        score_name="score",
        goes_by_q=False,
    )
    takes_late = False  # its plan counts on seeing each reward before the next pull

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        other = state.machines[1 - machine.index]
        wins, n, m = whole_wins(state, machine), int(machine.n), int(other.n)
        p = (1 + wins) / (2 + n)
        after_win = after_loss = 0.0
        if n + m < state.horizon:
            after_win = look_up(state, wins + 1, n + 1, whole_wins(state, other), m)
            after_loss = look_up(state, wins, n + 1, whole_wins(state, other), m)
        return p * (1 + after_win) + (1 - p) * after_loss

    def table(self, spec: ProblemSpec) -> Floats:
        return future_wins(spec.horizon)

    def check(self, spec: ProblemSpec) -> None:
        require_binary(spec, self.name)
        if spec.size != 2:
            raise InputError(f"{self.name} plans for 2 machines, not {spec.size}; use gittins")
        if spec.horizon > MAX_HORIZON:
            raise InputError(
                f"{self.name} plans at most {MAX_HORIZON} rounds, not {spec.horizon:,}; "
                "ask for fewer rounds, or use gittins"
            )
