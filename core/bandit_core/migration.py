"""From format 1 of saved games and challenge codes to format 2.

Format 1 left some things to defaults that have since changed. Each is made explicit here, so that
an old game or code plays exactly as it did.
"""

from collections.abc import Mapping
from typing import Any

from bandit_core.policies import POLICIES, Facts
from bandit_core.setup import PlayerEntry, Setup
from bandit_core.ties import TOLERANCE

_DEFAULTS: dict[str, dict[str, float]] = {
    "discounted-thompson": {"discount": 0.95},
    "discounted-ucb": {"discount": 0.99},
    "sliding-window-ucb": {"window": 200},
}


def migrated_setup(setup: Setup) -> Setup:
    changes: dict[str, Any] = {}
    if setup.fixed_regret and not setup.regret:
        changes["regret"] = "dynamic"
    if setup.tie_tolerance != TOLERANCE and not setup.tolerance:
        changes["tolerance"] = TOLERANCE
    return setup.changed(**changes) if changes else setup


def migrated_table(table: Mapping[str, Any]) -> Setup:
    """A whole set-up with its players, from plain data."""
    setup = migrated_setup(Setup.build(**{**table, "players": []}))
    entries = [dict(entry) for entry in table.get("players", [])]
    players = [migrated_params(str(entry.get("policy")), entry, setup.facts) for entry in entries]
    return setup.changed(players=[PlayerEntry.build(**entry) for entry in players])


def migrated_params(policy: str, params: Mapping[str, Any], facts: Facts) -> dict[str, Any]:
    if policy not in POLICIES:
        return dict(params)
    given = {name: value for name, value in params.items() if value is not None}
    old: dict[str, Any] = dict(_DEFAULTS.get(policy, {}))
    if policy in ("thompson", "discounted-thompson"):
        if "prior_sd" not in given:
            given.pop("prior_mean", None)  # it did nothing
        if "noise" in given or "prior_sd" in given or not facts.bounded:
            old["noise"] = 1.0
        elif not facts.scale_known:
            old["posterior"] = "beta"
    elif policy == "optimistic" and not facts.scale_known:
        old["initial"] = facts.high if facts.bounded else 5.0
    elif policy in ("sliding-window-ucb", "discounted-ucb") and not facts.scale_known:
        old["reward_range"] = (facts.high - facts.low or 1.0) if facts.bounded else 1.0
    elif policy in ("softmax", "epsilon-decreasing") and POLICIES[policy].implied(given):
        old["floor"] = POLICIES[policy].model_fields["floor"].default
    elif policy not in _DEFAULTS:
        return dict(params)
    return given | {name: value for name, value in old.items() if name not in given}
