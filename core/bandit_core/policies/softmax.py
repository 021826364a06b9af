"""Pulling in proportion to exp(Q / τ)."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bandit_core.limits import MAX_REWARD
from bandit_core.policies import selection
from bandit_core.policies.base import ByEstimate
from bandit_core.policies.greedy import FLOOR_HELP, decayed, lowered_floor
from bandit_core.policies.parameters import parameter
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec, Settings
from bandit_core.policies.teaching import Teaching

COLDEST = 1e-100  # keeps Q / τ finite when τ decays with no floor


class Softmax(ByEstimate):
    """Pulls better machines more often. The temperature τ sets how much more."""

    name = "softmax"
    title = "Softmax"
    group = "The course"
    teaching = Teaching(
        picture="strip",
        formula=r"\frac{Q(a)}{\tau}",
        score_text="Q(a) / τ",
        worked="{q} / {temperature} = {score}",
        prepare_text="τ ← max(τ₀ · decay^(t − 1), min(floor, τ₀))",
        score_name="score",
    )
    rule = selection.BOLTZMANN

    tau: float = parameter(
        1.0,
        "τ",
        "The temperature: high is nearly uniform, low is nearly greedy.",
        gt=0,
        le=MAX_REWARD,
        slider=(0.01, 10),
        log=True,
    )
    decay: float = parameter(
        1.0, "decay", "Multiplies τ after each pull.", ge=0, le=1, slider=(0.9, 1)
    )
    floor: float = parameter(
        1.0, "floor", f"τ stops falling here. {FLOOR_HELP}", ge=0, le=MAX_REWARD, slider=(0, 2)
    )

    @staticmethod
    def prepare(settings: Settings) -> None:
        settings.temperature = max(
            decayed(settings.tau, settings.decay, settings.floor, settings.t), COLDEST
        )

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        return machine.q * (1.0 / state.temperature)

    def describe(self) -> Teaching:
        return self.teaching if self.decay < 1 else replace(self.teaching, prepare_text="")

    @classmethod
    def implied(cls, params: Mapping[str, Any]) -> dict[str, Any]:
        return lowered_floor(cls, "tau", params)

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        return super().settings(spec) | {"temperature": self.tau}
