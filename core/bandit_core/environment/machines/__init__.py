"""The `[machines]` table of a set-up."""

from bandit_core.environment.machines.base import Chance, Machines, Reward, Size
from bandit_core.environment.machines.listed import DataMachines, DiscreteMachines
from bandit_core.environment.machines.named import (
    BernoulliMachines,
    ExponentialMachines,
    GaussianMachines,
    LevelMachines,
    PoissonMachines,
    Random,
)

__all__ = [
    "MACHINE_KINDS",
    "BernoulliMachines",
    "Chance",
    "DataMachines",
    "DiscreteMachines",
    "ExponentialMachines",
    "GaussianMachines",
    "LevelMachines",
    "Machines",
    "PoissonMachines",
    "Random",
    "Reward",
    "Size",
]

MACHINE_KINDS: dict[str, type[Machines]] = {
    "bernoulli": BernoulliMachines,
    "gaussian": GaussianMachines,
    "poisson": PoissonMachines,
    "exponential": ExponentialMachines,
    "discrete": DiscreteMachines,
    "data": DataMachines,
}
