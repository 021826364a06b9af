"""Besson and Kaufmann's GLR-kl-UCB: kl-UCB that restarts a machine when its rewards change.

The test looks for the split of a machine's n rewards that two means explain best. Its statistic is
convex in (s, the sum of the first s rewards), so the best split is a corner of the convex hull of
those points. A hull has about 2 ln n corners, and only they are kept and tried.
"""

from math import inf, log, sqrt
from typing import Annotated

from bandit_core.policies.base import Policy, learn
from bandit_core.policies.kl_ucb import KLUCB, entropy, kl_bound, level_after
from bandit_core.policies.parameters import parameter
from bandit_core.policies.scaling import require_bounded, scaled
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec, State
from bandit_core.policies.teaching import Teaching

# A machine's notes are the lower and the upper side of its hull. A side is its number of corners,
# then (s, sum) for the origin and for each corner.
CORNERS = 40
SIDE = 3 + 2 * CORNERS


def add_corner(state: PolicyState, side: int, sign: float, n: float, wins: float) -> None:
    """Add the newest point, after dropping the corners that it hides."""
    notes = state.notes
    last = side + 1 + 2 * int(notes[side])
    while last > side + 1:
        s, won = notes[last - 2], notes[last - 1]
        if sign * ((notes[last] - s) * (wins - won) - (notes[last + 1] - won) * (n - s)) > 0.0:
            break
        last -= 2
    if last == side + SIDE - 2:  # full, which takes rewards that creep one way: lose the oldest
        last -= 2
        for place in range(side + 3, last + 2):
            notes[place] = notes[place + 2]
    notes[last + 2], notes[last + 3] = n, wins
    notes[side] = (last + 1 - side) >> 1


def has_change(state: PolicyState, side: int, n: float, wins: float, threshold: float) -> bool:
    """Whether s kl(mean before, mean) + (n - s) kl(mean after, mean) reaches the threshold."""
    notes, mean = state.notes, wins / n
    bar = threshold * mean * (1.0 - mean) / n
    for corner in range(1, int(notes[side])):
        s, won = notes[side + 1 + 2 * corner], notes[side + 2 + 2 * corner]
        lead = won - s * mean
        if lead * lead > bar * s * (n - s):  # chi-squared is at least kl, and needs no logarithm
            before, after = won / s, min((wins - won) / (n - s), 1.0)
            if n * entropy(mean) - s * entropy(before) - (n - s) * entropy(after) >= threshold:
                return True
    return False


class GLRKLUCB(Policy):
    """kl-UCB that tests each machine's rewards for a change, and then learns that one afresh."""

    name = "glr-kl-ucb"
    title = "GLR-kl-UCB"
    group = "For drift"
    headline = ""
    teaching = Teaching(
        picture="bonus",
        formula=KLUCB.teaching.formula.replace("t - 1", r"t - \tau(a)"),
        score_text="the largest q with N(a) kl(Q(a), q) ≤ ln(t − τ(a)) + c ln ln(t − τ(a))",
        worked=KLUCB.teaching.worked,
        legend=f"τ(a) is the round of the machine's last restart. {KLUCB.teaching.legend}",
        prepare_text="ε ← α",
        averaging="average since the last restart",
        after_update=(
            "if some split of a's rewards into before and after has a log likelihood ratio "
            "≥ ln(3 N(a)^1.5 / δ): Q(a) ← 0, N(a) ← 0, τ(a) ← t",
        ),
        score_name="Q + bonus",
        explores=True,
        restart_text="It detects a change, and starts machine {number} afresh.",
    )
    keeps = State(per_machine=("wins", "restarted"))

    delta: float | None = parameter(
        None,
        "δ",
        "The accepted chance of a false alarm. Left out, it is 1 / √rounds.",
        ge=1e-100,
        le=1,
        slider=(0.0001, 1),
        log=True,
        unset="automatic",
    )
    alpha: float | None = parameter(
        None,
        "α",
        "The chance of exploring, which finds changes on idle machines. Left out, it suits the "
        "number of rounds.",
        ge=0,
        le=1,
        slider=(0, 0.2),
        unset="automatic",
    )

    c: Annotated[float, KLUCB.model_fields["c"]]

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        if machine.n == 0:
            return inf
        p, level = scaled(state, machine.q), level_after(state.t - machine.restarted, state.c)
        bound = kl_bound(p, level / machine.n)
        return state.low + state.span * bound

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        machine.wins += scaled(state, reward)
        n, wins, lower = machine.n + 1.0, machine.wins, 2 * SIDE * machine.index
        upper, threshold = lower + SIDE, state.log_odds + 1.5 * log(n)
        add_corner(state, lower, 1.0, n, wins)
        add_corner(state, upper, -1.0, n, wins)
        if has_change(state, lower, n, wins, threshold) or has_change(
            state, upper, n, wins, threshold
        ):
            state.notes[lower] = state.notes[upper] = machine.q = machine.n = machine.wins = 0.0
            machine.restarted = float(state.t)
        else:
            learn(state, machine, reward)

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        delta = self.delta or 1 / sqrt(spec.horizon)
        tuned = min(0.1 * sqrt(spec.size * log(spec.horizon) / spec.horizon), 1.0)
        alpha = tuned if self.alpha is None else self.alpha
        derived = {"log_odds": log(3 / delta), "exploration": alpha}
        return {"delta": delta, "alpha": alpha} | super().settings(spec) | derived

    def notes_size(self, spec: ProblemSpec) -> int:
        return 2 * SIDE * spec.size

    def check(self, spec: ProblemSpec) -> None:
        require_bounded(spec, self.name, "sliding-window-ucb")
