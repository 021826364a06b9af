"""Lai and Robbins: a policy good on all machines has regret of C ln t or more, in the limit."""

from math import inf, log

from bandit_core.config.setup import Setup
from bandit_core.environment.machines import LevelMachines, Random
from bandit_core.numerics.ties import is_best


def obstacle(setup: Setup) -> str | None:
    """Why the rate does not apply, if it does not."""
    if not isinstance(setup.machines, LevelMachines):
        return "The Lai-Robbins rate needs Bernoulli, Gaussian, Poisson or exponential machines."
    if isinstance(setup.machines.levels, Random):
        return "The Lai-Robbins rate needs the same machines in every run."
    if any(drift.first < setup.rounds for drift in setup.drift):
        return "The Lai-Robbins rate does not apply under drift."
    return None


def lai_robbins(setup: Setup) -> float | None:
    """C = the sum over worse machines of gap / KL(machine, the same machine with the best mean)."""
    if obstacle(setup):
        return None
    bank, kind = setup.machines.bank(), setup.machines.kind
    means = bank.levels * bank.scales if kind == "bernoulli" else bank.levels
    best = float(means.max())
    return sum(
        (best - mean) / _divergence(kind, mean, best, scale)
        for mean, scale in zip(means.tolist(), bank.scales.tolist(), strict=True)
        if not is_best(mean, best)
    )


def _divergence(kind: str, mean: float, best: float, scale: float) -> float:
    if kind == "gaussian":
        return (best - mean) ** 2 / (2 * scale**2) if scale**2 else inf
    if kind == "exponential":  # which is the Poisson divergence the other way round, rescaled
        return _poisson(best, mean) / best if mean else inf
    if kind == "poisson":
        return _poisson(mean, best)
    p, q = mean / scale, best / scale
    return _poisson(p, q) + _poisson(1 - p, 1 - q) if q < 1 else inf


def _poisson(a: float, b: float) -> float:
    """a ln(a / b) + b - a, or its first term where cancellation would leave nothing."""
    if abs(a - b) < 1e-5 * b:
        return (a - b) ** 2 / (2 * b)
    return (a * log(a / b) if a else 0.0) + b - a
