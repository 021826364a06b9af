"""What the owner may ask of a host."""

from typing import TYPE_CHECKING, Any

import numpy as np

from bandit_core.custom.inside.sessions import session_of
from bandit_core.custom.messages import Story, Stretch
from bandit_core.custom.policy import OwnPolicy
from bandit_core.payouts import Floats
from bandit_core.policies import Policy
from bandit_core.trace import Decision, Update
from bandit_core.world import World

if TYPE_CHECKING:
    from bandit_core.custom.comparison import Verdict

# np.where(n == 0, inf, q + bonus / n) is right, and NaN is caught where it does harm.
np.seterr(all="ignore")


def play(story: Story, world: World | None, forced: dict[int, int], rounds: int) -> Stretch:
    session = session_of(story)
    session.world = world or session.world
    return session.play(forced, rounds)


def estimates(story: Story, rounds: int) -> Floats:
    return session_of(story).estimates(rounds)


def choice(story: Story, rounds: int) -> int:
    return session_of(story).choice(rounds)


def decision(story: Story, rounds: int) -> Decision:
    return session_of(story).decision(rounds)


def update(story: Story, rounds: int, machine: int, reward: float) -> Update:
    return session_of(story).update(rounds, machine, reward)


def share(*arguments: Any) -> Any:
    from bandit_core.custom.inside.runs import play_share  # loads Numba

    return play_share(*arguments)


def check(policy: OwnPolicy, reference: Policy, *limits: Any) -> "Verdict":
    from bandit_core.custom.inside.checking import Check

    return Check(policy, reference, *limits).verdict()
