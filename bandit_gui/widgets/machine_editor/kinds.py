"""How each kind of machine is worded, and what a new one starts as."""

from typing import Any, NamedTuple

from bandit_core.environment.machines import MACHINE_KINDS, Machines


class Kind(NamedTuple):
    title: str
    level: str = ""
    scale: str = ""


KINDS = {
    "bernoulli": Kind("Win or lose (Bernoulli)", "Chance", "Payout"),
    "gaussian": Kind("Bell curve (Gaussian)", "Mean", "SD"),
    "poisson": Kind("Counts (Poisson)", "Mean"),
    "exponential": Kind("Long tail (exponential)", "Mean"),
    "discrete": Kind("A list of prizes (discrete)", "Weights"),
    "data": Kind("From a table of results"),
}
# How levels are dealt: the wording, and what its two numbers are called.
DEALS = {
    "fixed": ("As typed", ("", "")),
    "uniform": ("Random: uniform", ("from", "to")),
    "normal": ("Random: normal", ("mean", "SD")),
}


def starting_level(kind: str, machine: int, outcomes: int = 3) -> Any:
    """Varied, so that new machines are worth playing as they come."""
    tenths = (2, 5, 7, 3, 4, 1, 6, 8)[machine % 8]
    if kind == "discrete":
        return [10 - tenths, *[tenths] * (outcomes - 1)]
    return tenths / 10 if kind == "bernoulli" else tenths / 2


def starting_machines(kind: str, count: int) -> Machines:
    model = MACHINE_KINDS[kind]
    levels = [starting_level(kind, machine) for machine in range(count)]
    if kind == "discrete":
        return model.build(values=[0, 1, 5], weights=levels)
    return model.build(**{str(model.level_key): levels})
