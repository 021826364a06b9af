"""Exponential weights, which assume nothing of luck.

Auer, Cesa-Bianchi, Freund and Schapire's forms sum rewards; Lattimore and Szepesvári's sum losses.
"""

from dataclasses import replace
from math import e, exp, log, sqrt

from bandit_core.policies import selection
from bandit_core.policies.base import Policy, learn
from bandit_core.policies.parameters import parameter
from bandit_core.policies.scaling import require_bounded, scaled
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec, State
from bandit_core.policies.teaching import Teaching


def boost(state: PolicyState, machine: MachineState, reward: float) -> float:
    """γ x / (K p). Dividing by the chance p makes up for the rounds in which it is not pulled."""
    return (
        state.exploration * scaled(state, reward) / (state.size * selection.chance(state, machine))
    )


class Exp3(Policy):
    """Pulls by weights that grow with each reward. It holds up even against rigged machines."""

    name = "exp3"
    title = "Exp3"
    headline = ""
    teaching = Teaching(
        picture="strip",
        formula=r"\ln w(a)",
        score_text="ln w(a)",
        worked="ln w = {score}",
        legend=(
            "w(a) is a weight, at first 1. It explores with chance γ. x is the reward scaled to "
            "between 0 and 1, and p the chance that the pull had."
        ),
        prepare_text="ε ← γ",
        after_update=("w(a) ← w(a) exp(γ x / (K p))",),
        score_name="score",
        goes_by_q=False,
        explores=True,
    )
    keeps = State(per_machine=("log_weight",))
    rule = selection.BOLTZMANN
    learns_from_chances = True

    gamma: float | None = parameter(
        None,
        "γ",
        "The chance of exploring, and the speed of learning. Left out, it suits the horizon.",
        ge=1e-9,
        le=1,
        slider=(0.001, 1),
        log=True,
        unset="automatic",
    )

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        return machine.log_weight

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        learn(state, machine, reward)
        machine.log_weight += boost(state, machine, reward)

    def tuned_gamma(self, size: int, horizon: int) -> float:
        return sqrt(size * log(size) / ((e - 1) * horizon))

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        gamma = self.gamma or min(1.0, self.tuned_gamma(spec.size, spec.horizon))
        return {"gamma": gamma} | super().settings(spec) | {"exploration": gamma}

    def check(self, spec: ProblemSpec) -> None:
        require_bounded(spec, self.name, "gradient")


class Exp3S(Exp3):
    """Exp3 that gives every machine a little weight each round, so that it can follow a drift."""

    name = "exp3s"
    title = "Exp3.S"
    group = "For drift"
    teaching = replace(
        Exp3.teaching,
        formula="w(a)",
        score_text="w(a)",
        worked="w = {score}",
        legend=Exp3.teaching.legend.replace("at first 1", "at first 1 / K"),
        after_update=(
            *Exp3.teaching.after_update,
            "for every machine b: w(b) ← w(b) + e α / K",
            "scale the weights to add up to 1",
        ),
    )
    keeps = State(per_machine=("share",), per_run=("gain", "shrink"))
    rule = selection.PROPORTIONAL

    alpha: float | None = parameter(
        None,
        "α",
        "How much weight is shared out each round. Left out, it is 1 / the number of rounds.",
        ge=1e-12,
        le=1,
        slider=(0.00001, 0.1),
        log=True,
        unset="1 / rounds",
    )

    @staticmethod
    def start(state: PolicyState, machine: MachineState) -> None:
        machine.share = 1.0 / state.size

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        return machine.share

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        learn(state, machine, reward)
        state.gain = machine.share * (exp(boost(state, machine, reward)) - 1.0)
        state.shrink = 1.0 / (1.0 + state.gain + e * state.alpha)  # the shares add up to 1

    @staticmethod
    def update_each(state: PolicyState, machine: MachineState, pulled: bool, reward: float) -> None:
        gain = e * state.alpha / state.size + (state.gain if pulled else 0.0)
        machine.share = (machine.share + gain) * state.shrink

    def tuned_gamma(self, size: int, horizon: int) -> float:
        return sqrt(size * log(size * horizon) / horizon)

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        return super().settings(spec) | {"alpha": self.alpha or 1 / spec.horizon}


class Exp3Loss(Policy):
    """Exp3 as Lattimore and Szepesvári give it: a machine's chance shrinks with its losses."""

    name = "exp3-loss"
    title = "Exp3 on losses"
    group = "From the textbooks"
    teaching = Teaching(
        picture="strip",
        formula=r"-\eta \, L(a)",
        score_text="−η L(a)",
        worked="−{eta} · {loss} = {score}",
        legend=(
            "L(a) estimates the machine's total loss, and is at first 0. x is the reward scaled to "
            "between 0 and 1, and P(a) the chance that the pull had."
        ),
        after_update=("L(a) ← L(a) + (1 − x) / P(a)",),
        worked_update="L ← {loss_before} + (1 − {x}) / {chance} = {loss}",
        update_formula=r"L(a) \leftarrow L(a) + \frac{1 - x}{P(a)}",
        score_name="score",
        goes_by_q=False,
    )
    keeps = State(per_machine=("loss",))
    rule = selection.BOLTZMANN
    learns_from_chances = True

    eta: float | None = parameter(
        None,
        "η",
        "The learning rate. Left out, it is √(2 ln K / (K T)).",
        ge=1e-9,
        le=1000,
        slider=(0.001, 1),
        log=True,
        unset="automatic",
    )

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        return -state.eta * machine.loss

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        learn(state, machine, reward)
        x, chance = scaled(state, reward), selection.chance(state, machine)
        # A what-if may force a pull whose chance has rounded to 0.
        machine.loss += (1.0 - x) / max(chance + state.gamma, 1e-100)

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        eta = self.eta or sqrt(2 * log(spec.size) / (spec.size * spec.horizon))
        return {"eta": eta, "gamma": 0.0} | super().settings(spec)

    def check(self, spec: ProblemSpec) -> None:
        require_bounded(spec, self.name, "gradient")


class Exp3IX(Exp3Loss):
    """Exp3 on losses that adds γ to the chance it divides by, so that its regret varies less."""

    name = "exp3-ix"
    title = "Exp3-IX"
    teaching = replace(
        Exp3Loss.teaching,
        after_update=("L(a) ← L(a) + (1 − x) / (P(a) + γ)",),
        worked_update="L ← {loss_before} + (1 − {x}) / ({chance} + {gamma}) = {loss}",
        update_formula=r"L(a) \leftarrow L(a) + \frac{1 - x}{P(a) + \gamma}",
    )

    gamma: float | None = parameter(
        None,
        "γ",
        "The implicit exploration. Left out, it is η / 2.",
        ge=0,
        le=1000,
        slider=(0, 0.5),
        unset="η / 2",
    )

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        settings = super().settings(spec)
        return settings | {"gamma": settings["eta"] / 2 if self.gamma is None else self.gamma}
