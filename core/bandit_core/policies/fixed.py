"""Policies whose choices do not depend on the rewards."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field, field_validator

from bandit_core.errors import InputError
from bandit_core.limits import MAX_MACHINES
from bandit_core.numerics.types import Floats
from bandit_core.policies import selection
from bandit_core.policies.base import Policy
from bandit_core.policies.parameters import parameter
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec
from bandit_core.policies.teaching import Teaching


class Uniform(Policy):
    """Pulls every machine with the same chance, for ever: an even A/B split."""

    name = "uniform"
    title = "Uniform"
    group = "The course"
    teaching = Teaching(
        picture="strip",
        formula=r"\frac{1}{K}",
        score_text="1 / K",
        worked="1 / {size} = {score}",
        score_name="score",
        goes_by_q=False,
    )
    rule = selection.PROPORTIONAL

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        return 1.0 / state.size


class Explicit(Policy):
    """Pulls by a fixed table of probabilities, one for each machine."""

    name = "explicit"
    title = "Explicit"
    group = "The course"
    teaching = Teaching(
        picture="strip",
        formula=r"\pi(a)",
        score_text="π(a)",
        score_name="score",
        goes_by_q=False,
    )
    rule = selection.PROPORTIONAL

    probabilities: list[Annotated[float, Field(ge=0, le=1)]] = parameter(
        ..., "π", "The chance of each machine. They add up to 1.", max_length=MAX_MACHINES
    )

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        return state.table[machine.index]

    def table(self, spec: ProblemSpec) -> Floats:
        return np.array(self.probabilities)

    def check(self, spec: ProblemSpec) -> None:
        if len(self.probabilities) != spec.size:
            raise InputError(
                f"probabilities has {len(self.probabilities)} entries, but there are "
                f"{spec.size} machines; give one for each, or use uniform"
            )

    @field_validator("probabilities")
    @classmethod
    def _add_up(cls, probabilities: list[float]) -> list[float]:
        # The slack lets thirds be typed as 0.333.
        if not math.isclose(total := math.fsum(probabilities), 1, abs_tol=1.1e-3):
            raise InputError(f"they must add up to 1, not {total:g}")
        return probabilities


class Oracle(Policy):
    """Cheats: it sees the true means and pulls the best machine, so its regret is 0."""

    name = "oracle"
    title = "Oracle"
    teaching = Teaching(
        formula=r"\mu_t(a)",
        score_text="the true mean of a",
        score_name="true mean",
        goes_by_q=False,
    )
    sees_means = True

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        return machine.true_mean
