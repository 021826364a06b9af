"""Finished outcomes, so that a change re-runs only the players that it affects."""

from collections import OrderedDict
from collections.abc import Hashable, Sequence

from bandit_core.config.setup import Setup
from bandit_core.lab import Outcome
from bandit_core.policies import Policy

MAX_BYTES = 100 * 10**6


def outcome_keys(setup: Setup, policies: Sequence[Policy]) -> list[Hashable]:
    """Equal where outcomes are. A reloaded policy is a new class, and so a new key."""
    problem = setup.digest(without=["players"])
    return [(problem, type(policy), policy.model_dump_json()) for policy in policies]


class OutcomeCache:
    """Forgets what was used longest ago."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._outcomes: OrderedDict[Hashable, Outcome] = OrderedDict()
        self._room = max_bytes

    def get(self, key: Hashable) -> Outcome | None:
        if key in self._outcomes:
            self._outcomes.move_to_end(key)
        return self._outcomes.get(key)

    def put(self, key: Hashable, outcome: Outcome) -> None:
        if key not in self._outcomes:
            self._outcomes[key] = outcome
            self._room -= outcome.nbytes
        while self._room < 0:
            self._room += self._outcomes.popitem(last=False)[1].nbytes
