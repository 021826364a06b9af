"""Dealing a set-up's machines afresh, so that having played it before tells you nothing."""

import secrets
from typing import Any

import numpy as np

from bandit_core.config.setup import Setup
from bandit_core.environment.drift.spec import Drift, Retarget
from bandit_core.environment.machines import DiscreteMachines, LevelMachines, Machines
from bandit_core.numerics.rng import draw, stream, uniform

SEED_BYTES = 3  # all that a short code has room for


def secret_seed() -> int:
    return secrets.randbits(8 * SEED_BYTES)


def deal(setup: Setup, seed: int, *, shift: float = 0.0, drift_spread: int = 0) -> Setup:
    """The same problem on other luck, with the machines in a random order.

    Every listed chance or mean moves by one amount of at most `shift`, which keeps the gaps
    between them, and every drift comes up to `drift_spread` rounds earlier or later.
    """
    key = stream(seed, "duel")
    order = np.argsort(uniform(draw(key, 0, np.arange(setup.machines.size)))).tolist()
    offset = round(shift * (2 * uniform(draw(key, 1, 0)) - 1), 2)
    delay = round(drift_spread * (2 * uniform(draw(key, 2, 0)) - 1))
    return setup.changed(
        seed=seed,
        machines=_dealt_machines(setup.machines, order, offset),
        drift=[_dealt_drift(drift, order, offset, delay) for drift in setup.drift],
    )


def _dealt_machines(machines: Machines, order: list[int], offset: float) -> Machines:
    """Names stay in their places. A table's machines are known by name, and so stay as they are."""
    if isinstance(machines, DiscreteMachines):
        return machines.changed(weights=_rearranged(machines.weights, order))
    if not isinstance(machines, LevelMachines):
        return machines
    changes = {key: _rearranged(getattr(machines, key), order) for key in machines.parameter_keys()}
    changes[machines.level_key] = _rearranged(machines.levels, order, offset)
    return machines.changed(**changes)


def _dealt_drift(drift: Drift, order: list[int], offset: float, delay: int) -> Drift:
    if isinstance(drift, Retarget):
        drift = drift.changed(
            p=_rearranged(drift.p, order, offset), mean=_rearranged(drift.mean, order, offset)
        )
    return drift.changed(after=max(drift.first + delay, 1)) if delay and drift.first else drift


def _rearranged(values: Any, order: list[int], offset: float = 0.0) -> Any:
    if not isinstance(values, list):
        return values
    return [round(values[place] + offset, 12) if offset else values[place] for place in order]
