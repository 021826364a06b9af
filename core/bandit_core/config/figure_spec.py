"""The `[[figures]]` tables of a set-up: what to plot of an experiment, and how."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from bandit_core.errors import InputError
from bandit_core.limits import MAX_BATCH_ROUNDS
from bandit_core.policies import policy_class
from bandit_core.schema import Model

PlotKind = Literal["reward", "regret", "best-share", "pulls", "spread", "parameter"]
Smoothing = Literal["none", "exponential", "savitzky-golay"]
Measure = Literal["reward", "regret", "best-share"]
MAX_FIGURES = 50
MAX_SPAN = 1001


class FigureSpec(Model):
    plot: PlotKind = "reward"
    title: Annotated[str, Field(max_length=200)] = ""
    # Which players: those of these policies, and perhaps only the best of each sweep.
    policies: Annotated[list[str], Field(min_length=1)] | None = None
    best: bool = False
    measure: Measure = "reward"  # what "best" and the parameter plot go by
    smoothing: Smoothing = "none"
    weight: Annotated[float, Field(ge=0, lt=1)] = 0.9
    span: Annotated[int, Field(ge=3, le=MAX_SPAN)] = 31
    order: Annotated[int, Field(ge=0, le=5)] = 1
    log_x: bool = False
    log_y: bool = False
    lai_robbins: bool = False
    # Regret is shown at these rounds alone.
    horizons: list[Annotated[int, Field(ge=1, le=MAX_BATCH_ROUNDS)]] | None = None

    @field_validator("plot", "measure", "smoothing", mode="before")
    @classmethod
    def _ignore_case(cls, value: Any) -> Any:
        return value.strip().casefold().replace("_", "-") if isinstance(value, str) else value

    @field_validator("policies")
    @classmethod
    def _name_policies(cls, names: list[str] | None) -> list[str] | None:
        return names and [policy_class(name).name for name in names]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.span % 2 == 0 or self.span <= self.order:
            raise InputError(f"span: give an odd number above the order, which is {self.order}")
        return self
