"""Miller's machines and his drift, and the drift that the Drift button makes."""

from bandit_core.environment.drift.spec import Drift, Shuffle, Switch
from bandit_core.environment.machines import BernoulliMachines, Machines
from bandit_core.numerics.types import Floats

MILLER_CHANCES, MILLER_PAYOUT = [0.1, 0.3, 0.7, 0.2, 0.1], 5.0
MILLER_DRIFTED = [0.5, 0.2, 0.0, 0.3, 0.3]
MILLER_MACHINES = BernoulliMachines(p=MILLER_CHANCES, payout=MILLER_PAYOUT)


def default_drift(machines: Machines, means: Floats | None, after: int) -> Drift:
    """Miller's switch if these are his machines with his `means`, and otherwise a shuffle."""
    if (
        isinstance(machines, BernoulliMachines)
        and machines.reward_range[1] == MILLER_PAYOUT
        and means is not None
        and means.tolist() == [MILLER_PAYOUT * p for p in MILLER_CHANCES]
    ):
        return Switch(after=after, p=MILLER_DRIFTED)
    return Shuffle(after=after)
