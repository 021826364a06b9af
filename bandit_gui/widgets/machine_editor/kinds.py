"""What new machines start as, and the wording of how their levels are dealt."""

from typing import Any

from bandit_core.environment.machines import MACHINE_KINDS, LevelMachines, Machines

# How levels are dealt: the wording, and what its two numbers are called.
DEALS = {
    "fixed": ("As typed", ("", "")),
    "uniform": ("Random: uniform", ("from", "to")),
    "normal": ("Random: normal", ("mean", "SD")),
}


def starting_level(kind: str, machine: int, outcomes: int = 3) -> Any:
    """Varied, so that new machines are worth playing as they come."""
    tenths = (2, 5, 7, 3, 4, 1, 6, 8)[machine % 8]
    if not issubclass(model := MACHINE_KINDS[kind], LevelMachines):
        return [10 - tenths, *[tenths] * (outcomes - 1)]
    low, high = model.level_bounds
    low = 0 if low <= 0 < high else low
    return low + tenths * min(high - low, 5) / 10


def starting_machines(kind: str, count: int) -> Machines:
    model = MACHINE_KINDS[kind]
    levels = [starting_level(kind, machine) for machine in range(count)]
    if not issubclass(model, LevelMachines):
        return model.build(values=[0, 1, 5], weights=levels)
    return model.build(**{model.level_key: levels})
