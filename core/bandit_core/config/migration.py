"""From format 1 of saved games and challenge codes to format 2.

Format 1 left some things to defaults that have since changed. Each is made explicit here, so that
an old game or code plays exactly as it did.
"""

from collections.abc import Mapping
from typing import Any

from bandit_core.config.players import PlayerEntry
from bandit_core.config.setup import Setup
from bandit_core.numerics.ties import TOLERANCE
from bandit_core.policies import POLICIES, ProblemSpec

_DEFAULTS: dict[str, dict[str, float]] = {
    "discounted-thompson": {"discount": 0.95},
    "discounted-ucb": {"discount": 0.99},
    "sliding-window-ucb": {"window": 200},
}


def migrated_setup(setup: Setup) -> Setup:
    changes: dict[str, Any] = {}
    if setup.fixed_regret and not setup.regret:
        changes["regret"] = "dynamic"
    if setup.spec.tolerance != TOLERANCE and not setup.tolerance:
        changes["tolerance"] = TOLERANCE
    return setup.changed(**changes) if changes else setup


def migrated_table(table: Mapping[str, Any]) -> Setup:
    """A whole set-up with its players, from plain data."""
    setup = migrated_setup(Setup.build(**{**table, "players": []}))
    entries = [dict(entry) for entry in table.get("players", [])]
    players = [migrated_params(str(entry.get("policy")), entry, setup.spec) for entry in entries]
    return setup.changed(players=[PlayerEntry.build(**entry) for entry in players])


def migrated_params(policy: str, params: Mapping[str, Any], spec: ProblemSpec) -> dict[str, Any]:
    if policy not in POLICIES:
        return dict(params)
    given = {name: value for name, value in params.items() if value is not None}
    old: dict[str, Any] = dict(_DEFAULTS.get(policy, {}))
    if policy in ("thompson", "discounted-thompson"):
        if "prior_sd" not in given:
            given.pop("prior_mean", None)  # it did nothing
        if "noise" in given or "prior_sd" in given or not spec.bounded:
            old["noise"] = 1.0
        elif not spec.scale_known:
            old["posterior"] = "beta"
    elif policy == "optimistic" and not spec.scale_known:
        old["initial"] = spec.high if spec.bounded else 5.0
    elif policy in ("sliding-window-ucb", "discounted-ucb") and not spec.scale_known:
        old["reward_range"] = (spec.high - spec.low or 1.0) if spec.bounded else 1.0
    elif policy in ("softmax", "epsilon-decreasing") and POLICIES[policy].implied(given):
        old["floor"] = POLICIES[policy].model_fields["floor"].default
    elif policy not in _DEFAULTS:
        return dict(params)
    return given | {name: value for name, value in old.items() if name not in given}
