"""The kernels that the screens need, soonest first. These functions run in child processes."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil

from bandit_core.config.toml import load_preset
from bandit_core.duel.ladder import challenges
from bandit_core.lab import kernels
from bandit_core.lessons import catalogue

_OPENING, _ALL = "opening", "all"


def unprepared() -> Path | None:
    """The cache's folder, if there is something to compile and it can be kept there."""
    receipt = kernels.receipt(_OPENING if _on_battery() else _ALL)
    if receipt.exists():
        return None
    receipt.parent.mkdir(parents=True, exist_ok=True)
    return receipt.parent


def load(opening: str) -> None:
    """The kernels of the preset that the Lab opens with."""
    kernels.prepare(kernels.needs_of([load_preset(opening)]))


def compile_ahead(opening: str) -> Iterator[None]:
    """At the lowest priority. Yields once `opening` is compiled, where it stops on battery."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS)
    else:
        os.nice(19)
    load(opening)
    kernels.receipt(_OPENING).touch()
    yield
    for need in _later():
        if _on_battery():
            return
        kernels.prepare([need])
    kernels.receipt(_ALL).touch()


def _later() -> Iterator[kernels.Need]:
    yield from kernels.presets()
    steps = [step for each in catalogue.built_in() if each.lesson for step in each.lesson.steps]
    yield from kernels.needs_of(step.figure.setup for step in steps if step.figure)
    yield from kernels.needs_of(challenge.setup for challenge in challenges())
    yield from kernels.built_in()


def _on_battery() -> bool:
    battery = psutil.sensors_battery()
    return battery is not None and battery.power_plugged is False
