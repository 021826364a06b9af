"""Two refinements of UCB1's bonus, for bounded rewards."""

from dataclasses import replace
from math import inf, log, sqrt

from bandit_core.policies.base import ByEstimate, learn
from bandit_core.policies.scaling import require_bounded, scaled
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec, State
from bandit_core.policies.teaching import Teaching


class BoundedUCB(ByEstimate):
    group = "More confidence bounds"
    teaching = Teaching(picture="bonus", score_name="Q + bonus")

    def check(self, spec: ProblemSpec) -> None:
        require_bounded(spec, self.name, "ucb")


class UCBTuned(BoundedUCB):
    """UCB1 with a smaller bonus for machines whose rewards vary little."""

    name = "ucb-tuned"
    title = "UCB-Tuned"
    teaching = replace(
        BoundedUCB.teaching,
        formula=(
            r"Q(a) + B \sqrt{\frac{\ln (t - 1)}{N(a)} \min \left( \frac{1}{4},\ "
            r"V(a) + \sqrt{\frac{2 \ln (t - 1)}{N(a)}} \right)}"
        ),
        score_text="Q(a) + B √(ln(t − 1) / N(a) · min(¼, V(a) + √(2 ln(t − 1) / N(a))))",
        worked="{q} + {span} √(ln {pulls} / {n} · min(¼, {variance} + {margin})) = {score}",
        legend="B is the reward range, and V(a) the variance of the machine's rewards "
        "divided by B².",
        after_update=("update V(a) in the same way",),
    )
    keeps = State(per_machine=("variance",))

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        if machine.n == 0:
            return inf
        pulls = state.t - 1
        doubt = log(pulls) / machine.n
        margin = sqrt(2 * doubt)
        bonus = state.span * sqrt(doubt * min(0.25, machine.variance + margin))
        return machine.q + bonus

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        surprise = scaled(state, reward) - scaled(state, machine.q)
        learn(state, machine, reward)
        rate = state.step_size if state.step_size > 0.0 else 1.0 / machine.n
        machine.variance = (1.0 - rate) * (machine.variance + rate * surprise * surprise)


class MOSS(BoundedUCB):
    """Knows the number of rounds, and drops a machine's bonus once it has had its even share."""

    name = "moss"
    title = "MOSS"
    teaching = replace(
        BoundedUCB.teaching,
        formula=r"Q(a) + B \sqrt{\frac{1}{N(a)} \max \left( 0,\ \ln \frac{T}{K N(a)} \right)}",
        score_text="Q(a) + B √(max(0, ln(T / (K N(a)))) / N(a))",
        worked="{q} + {span} √(max(0, ln({horizon} / ({size} · {n}))) / {n}) = {q} + "
        "{bonus} = {score}",
        legend="B is the reward range, T the number of rounds and K the number of machines.",
    )

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        if machine.n == 0:
            return inf
        bonus = state.span * sqrt(
            log(max(state.horizon / (state.size * machine.n), 1.0)) / machine.n
        )
        return machine.q + bonus
