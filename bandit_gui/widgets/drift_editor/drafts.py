"""Drifts to start editing from, and drifts in words."""

from typing import Any

from bandit_core.environment.drift.recipes import miller_drifted
from bandit_core.environment.drift.spec import DRIFT_KINDS, Drift, Ramp, Retarget, Shuffle, Walk
from bandit_core.environment.machines import LevelMachines, Machines
from bandit_core.numerics.formatting import number
from bandit_gui.widgets.machine_editor.kinds import starting_level

TITLES = {
    "switch": "Switch to typed values",
    "ramp": "Change gradually",
    "walk": "Random walk",
    "shuffle": "Shuffle the machines",
}


def default_levels(machines: Machines) -> list[float]:
    """Miller's own drift on his machines; otherwise each takes its neighbour's level."""
    levels = getattr(machines, "levels", None)
    if isinstance(levels, list):
        return miller_drifted(levels) or [*levels[1:], levels[0]]
    return [starting_level(machines.kind, machine) for machine in range(machines.size)]


def default_drift(kind: str, machines: Machines, after: int = 0) -> Drift:
    usual: dict[str, dict[str, Any]] = {"ramp": {"over": 100}, "walk": {"sd": 0.01}}
    keys = usual.get(kind, {})
    if issubclass(DRIFT_KINDS[kind], Retarget):
        keys[getattr(machines, "level_key", "mean")] = default_levels(machines)
    return DRIFT_KINDS[kind].build(after=after, **keys)


def refitted(drift: Drift, machines: Machines) -> Drift:
    """The drift with a level for each of these machines, keeping those that still make sense."""
    if not isinstance(drift, Retarget) or not isinstance(machines, LevelMachines):
        return drift
    key, usual = machines.level_key, default_levels(machines)
    kept = getattr(drift, key) or []
    levels = [*kept, *usual[len(kept) :]][: machines.size]
    return drift if levels == kept else drift.changed(**{"p": None, "mean": None, key: levels})


def describe_drift(drift: Drift) -> str:
    if isinstance(drift, Shuffle) and drift.every:
        start = "" if drift.after is None else f", first after {drift.after:,}"
        return f"Every {drift.every:,} rounds: shuffle{start}"
    what = "shuffle"
    if isinstance(drift, Walk):
        what = f"random walk, SD {number(drift.sd)}" if drift.sd else "the walk stops"
    elif isinstance(drift, Retarget):
        levels = ", ".join(map(number, drift.levels[:6])) + ("…" if len(drift.levels) > 6 else "")
        what = (
            f"move over {drift.over:,} rounds to {levels}"
            if isinstance(drift, Ramp)
            else f"switch to {levels}"
        )
    return f"After {drift.first:,}: {what}" if drift.first else f"From the start: {what}"
