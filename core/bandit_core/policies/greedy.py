"""Policies that pull the highest Q, and those that sometimes explore at random instead."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf, pow
from typing import Any, Literal

from bandit_core.limits import MAX_BATCH_ROUNDS, MAX_REWARD
from bandit_core.policies import selection
from bandit_core.policies.base import ByEstimate, Policy, learn
from bandit_core.policies.parameters import parameter
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec, Settings, State
from bandit_core.policies.teaching import Teaching

FLOOR_HELP = "Left out, it is 0 if the default would keep a given decay from acting."


def decayed(start: float, decay: float, floor: float, t: int) -> float:
    """`start` after t - 1 selections, each multiplying it by `decay`. A floor never raises it."""
    return max(start * pow(decay, t - 1.0), min(floor, start))


def lowered_floor(policy: type[Policy], start: str, params: Mapping[str, Any]) -> dict[str, Any]:
    """A floor of 0, where the default floor would keep a given decay from acting at all."""

    def lowest(name: str) -> float:
        value = params.get(name, policy.model_fields[name].default)
        values = value if isinstance(value, list) else [value]
        return min((each for each in values if isinstance(each, int | float)), default=inf)

    decays = "decay" in params and lowest("decay") < 1
    blocked = "floor" not in params and 0 < lowest(start) <= lowest("floor")
    return {"floor": 0.0} if decays and blocked else {}


class Greedy(ByEstimate):
    """Always pulls the highest Q. It never explores, so early luck can trap it."""

    name = "greedy"
    title = "Greedy"
    group = "The course"


class FollowTheLeader(ByEstimate):
    """Tries each machine once, in order, then always pulls the highest Q."""

    name = "follow-the-leader"
    title = "Follow-the-leader"
    group = "From the textbooks"
    teaching = Teaching(selection_text="each machine once, in order, then the highest Q")
    rule = selection.UNTRIED_IN_ORDER

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        return machine.q if machine.n else inf


class Optimistic(ByEstimate):
    """Greedy, but every Q starts high, so each machine is tried until it disappoints."""

    name = "optimistic"
    title = "Optimistic"
    group = "The course"

    initial: float | None = parameter(  # type: ignore[assignment]
        None,
        "Q₀",
        "Every Q before the first pull. Left out, it is the top payout, or where that is unknown, "
        "the highest reward so far.",
        ge=-MAX_REWARD,
        le=MAX_REWARD,
        slider=(0, 10),
        unset="top payout",
        each=True,
    )
    step_size: float = parameter(
        0.1,
        "α",
        "How far Q moves towards each reward. A sample average would erase Q₀ at once.",
        gt=0,
        le=1,
        slider=(0.001, 1),
        log=True,
    )

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        top = spec.high if spec.scale_known else 0.0
        return super().settings(spec) | ({"initial": top} if self.initial is None else {})

    def variant(self, spec: ProblemSpec) -> Policy:
        if self.initial is not None or spec.scale_known:
            return self
        return RisingOptimistic.model_construct(**self.params)


class RisingOptimistic(Optimistic):
    """Optimistic, as if every Q had started at the highest reward so far."""

    teaching = Teaching(
        legend="Untried machines come first. Q₀ is the highest reward so far.",
        start_text="every Q is as if at the highest reward so far",
        before_update=(
            "if r raises Q₀, for every machine b: Q(b) ← Q(b) + (1 − α)^N(b) · the rise",
        ),
    )
    keeps = State(per_machine=("learnt",), per_run=("highest", "rise"))

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        return machine.q if machine.n else inf

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        state.rise = reward if state.t == 1 else max(reward - state.highest, 0.0)
        state.highest += state.rise
        machine.q += (1.0 - machine.learnt) * state.rise
        machine.learnt += state.step_size * (1.0 - machine.learnt)
        learn(state, machine, reward)

    @staticmethod
    def update_each(state: PolicyState, machine: MachineState, pulled: bool, reward: float) -> None:
        machine.q += 0.0 if pulled else (1.0 - machine.learnt) * state.rise


class EpsilonFirst(ByEstimate):
    """Pulls at random for a set number of rounds, then always the highest Q."""

    name = "epsilon-first"
    title = "ε-first"
    group = "The course"
    teaching = Teaching(
        prepare_text="ε ← 1 if t ≤ explore_rounds, else 0",
        explores=True,
    )

    explore_rounds: int = parameter(
        100,
        "rounds",
        "How many rounds it explores first.",
        ge=0,
        le=MAX_BATCH_ROUNDS,
        slider=(0, 500),
    )

    @staticmethod
    def prepare(settings: Settings) -> None:
        settings.exploration = 1.0 if settings.t <= settings.explore_rounds else 0.0

    def describe(self) -> Teaching:
        text = f"at random up to round {self.explore_rounds:,}, then the highest Q"
        return replace(self.teaching, selection_text=text if self.explore_rounds else "")


class EpsilonGreedy(ByEstimate):
    """With chance ε it pulls a machine at random; otherwise the highest Q."""

    name = "epsilon-greedy"
    title = "ε-greedy"
    group = "The course"
    teaching = Teaching(explores=True)

    epsilon: float = parameter(0.1, "ε", "The chance of exploring in a round.", ge=0, le=1)
    explore: Literal["all", "others"] = parameter(
        "all",
        "explore",
        "Explore among all machines (Miller; Sutton and Barto) or all but the greedy one "
        "(Moerland).",
    )

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        exploring = {"exploration": self.epsilon, "others": int(self.explore == "others")}
        return super().settings(spec) | exploring

    def describe(self) -> Teaching:
        among = {
            "all": "all machines, as in Miller, and Sutton and Barto",
            "others": "the other machines, as in Moerland",
        }
        return replace(self.teaching, selection_text=f"explores among {among[self.explore]}")


class EpsilonDecreasing(EpsilonGreedy):
    """ε-greedy with an ε that shrinks after every pull, down to a floor."""

    name = "epsilon-decreasing"
    title = "ε-decreasing"
    teaching = replace(
        EpsilonGreedy.teaching,
        prepare_text="ε ← max(ε₀ · decay^(t − 1), min(floor, ε₀))",
    )

    epsilon: float = parameter(1.0, "ε₀", "The chance of exploring in round 1.", ge=0, le=1)
    decay: float = parameter(
        0.999, "decay", "Multiplies ε after each pull (Miller's α).", ge=0, le=1, slider=(0.9, 1)
    )
    floor: float = parameter(0.1, "floor", f"ε stops falling here. {FLOOR_HELP}", ge=0, le=1)

    @staticmethod
    def prepare(settings: Settings) -> None:
        settings.exploration = decayed(settings.epsilon, settings.decay, settings.floor, settings.t)

    @classmethod
    def implied(cls, params: Mapping[str, Any]) -> dict[str, Any]:
        return lowered_floor(cls, "epsilon", params)


class EpsilonOverT(ByEstimate):
    """ε-greedy with an ε that falls as 1 / t, or as another power of t, and never reaches 0."""

    name = "epsilon-over-t"
    title = "ε over t"
    group = "From the textbooks"
    teaching = Teaching(
        prepare_text="ε ← min(1, c / t^p)",
        remarks=("ε = min(1, {scale} / {t}^{power}) = {exploration}.",),
        explores=True,
        selection_text="the highest Q, but any machine at random with chance ε = min(1, c / t^p)",
    )

    scale: float = parameter(
        1.0, "c", "ε is c / t^p, or 1 if that is more.", ge=0, le=1e12, slider=(0.1, 1000), log=True
    )
    power: float = parameter(1.0, "p", "How fast ε falls.", ge=0, le=10, slider=(0, 2))

    @staticmethod
    def prepare(settings: Settings) -> None:
        settings.exploration = min(1.0, settings.scale / pow(settings.t, settings.power))
