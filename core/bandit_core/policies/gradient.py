"""Sutton and Barto's gradient bandit."""

from bandit_core.limits import MAX_REWARD
from bandit_core.policies import selection
from bandit_core.policies.base import Policy, learn
from bandit_core.policies.parameters import parameter
from bandit_core.policies.state import MachineState, PolicyState, State
from bandit_core.policies.teaching import Teaching


def average_in(state: PolicyState, reward: float) -> None:
    """Keep `state.average`, the mean of all rewards from all machines."""
    state.seen += 1.0
    state.average += (reward - state.average) / state.seen


class Gradient(Policy):
    """Learns a preference for each machine, not a value: a reward above average raises it."""

    name = "gradient"
    title = "Gradient"
    teaching = Teaching(
        picture="strip",
        formula="H(a)",
        score_text="H(a)",
        worked="H = {score}",
        legend="H(a) is a preference, at first 0, and π(a) is the chance that it "
        "gives the machine.",
        after_update=(
            "baseline ← the mean of all rewards, r included (0 if switched off)",
            "H(a) ← H(a) + α (r − baseline) (1 − π(a))",
            "for every other machine b: H(b) ← H(b) − α (r − baseline) π(b)",
        ),
        score_name="score",
        goes_by_q=False,
    )
    keeps = State(per_machine=("preference",), per_run=("seen", "average", "push"))
    rule = selection.BOLTZMANN
    learns_from_chances = True

    rate: float = parameter(
        0.1, "α", "The step size.", gt=0, le=MAX_REWARD, slider=(0.01, 4), log=True
    )
    baseline: bool = parameter(True, "baseline", "Compare each reward with the mean so far.")

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        return machine.preference

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        learn(state, machine, reward)
        average_in(state, reward)
        state.push = state.rate * (reward - state.average if state.baseline else reward)

    @staticmethod
    def update_each(state: PolicyState, machine: MachineState, pulled: bool, reward: float) -> None:
        machine.preference += state.push * ((1.0 if pulled else 0.0) - machine.weight / state.total)
