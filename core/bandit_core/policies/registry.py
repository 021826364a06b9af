"""Every policy that a set-up can name."""

from collections.abc import Mapping
from typing import Any

from bandit_core.errors import InputError, suggest
from bandit_core.policies import (
    bayes_optimal,
    bayes_ucb,
    elimination,
    exp3,
    fixed,
    forgetting,
    gittins,
    glr,
    gradient,
    greedy,
    kl_ucb,
    linear,
    lucb,
    softmax,
    thompson,
    top_two,
    tuned_ucb,
    ucb,
    win_stay,
)
from bandit_core.policies.base import GROUPS, Policy

BUILT_IN: tuple[type[Policy], ...] = (
    greedy.EpsilonGreedy,
    ucb.UCB1,
    softmax.Softmax,
    greedy.Greedy,
    greedy.Optimistic,
    greedy.EpsilonFirst,
    greedy.EpsilonDecreasing,
    ucb.UCB,
    fixed.Uniform,
    fixed.Explicit,
    greedy.FollowTheLeader,
    elimination.ExploreThenCommit,
    greedy.EpsilonOverT,
    exp3.Exp3Loss,
    exp3.Exp3IX,
    thompson.Thompson,
    bayes_ucb.BayesUCB,
    gittins.Gittins,
    bayes_optimal.BayesOptimal,
    kl_ucb.KLUCB,
    tuned_ucb.UCBTuned,
    tuned_ucb.MOSS,
    thompson.DiscountedThompson,
    forgetting.SlidingWindowUCB,
    forgetting.DiscountedUCB,
    glr.GLRKLUCB,
    exp3.Exp3S,
    linear.LinUCB,
    linear.LinearThompson,
    elimination.SuccessiveElimination,
    lucb.LUCB,
    elimination.SequentialHalving,
    top_two.TopTwoThompson,
    gradient.Gradient,
    exp3.Exp3,
    win_stay.WinStayLoseShift,
    fixed.Oracle,
)
POLICIES: dict[str, type[Policy]] = {policy.name: policy for policy in BUILT_IN}


def policy_class(name: str) -> type[Policy]:
    try:
        return POLICIES[name.strip().casefold()]
    except KeyError:
        raise InputError(
            f'unknown policy "{name}". If it is your own, load its file first, as with '
            f"--policy FILE.py. {suggest(name, POLICIES)}"
        ) from None


def make_policy(name: str, params: Mapping[str, Any] | None = None) -> Policy:
    return policy_class(name).build(**(params or {}))


def grouped() -> dict[str, list[type[Policy]]]:
    """The policies by group, the course's first."""
    groups = {group: [p for p in POLICIES.values() if p.group == group] for group in GROUPS}
    return {group: members for group, members in groups.items() if members}
