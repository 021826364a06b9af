"""A policy's three choices, and whose definition of it is in use."""

from collections.abc import Callable
from functools import cache
from inspect import isfunction
from typing import Any, NamedTuple

from bandit_core import policies
from bandit_core.explain.reasons import draws_by_chance, is_own, score_name
from bandit_core.numerics.formatting import exact
from bandit_core.policies import Policy, ProblemSpec, selection
from bandit_core.policies.base import learn

_MILLER_AND_SUTTON = "as in Miller, and Sutton and Barto"


class Choices(NamedTuple):
    start: str
    select: str
    update: str


def three_choices(policy: Policy, spec: ProblemSpec) -> Choices:
    settings = policy.settings(spec)
    start = f"every Q is {exact(settings['initial'])}"
    if not averages(policy):
        update = "by its own rule"
    elif step := settings["step_size"]:
        update = f"constant step α = {exact(step)}"
    else:
        update = policy.averaging
    if policy.update_text and not goes_by_q(policy) and policy.picture != "posterior":
        update = f"by its own rule; Q is a {update}, for the record"
    return Choices(start, variant(policy, spec) or _select(policy, spec), update)


def variant(policy: Policy, spec: ProblemSpec) -> str:
    """Empty unless the same name means different things in different courses."""
    if hasattr(policy, "explore"):
        if policy.settings(spec)["others"]:
            return "explores among the other machines, as in Moerland"
        return f"explores among all machines, {_MILLER_AND_SUTTON}"
    return {
        "ucb1": "the highest Q + √(2 ln(t − 1) / N), as in Miller",
        "ucb": "the highest Q + c √(ln t / N), as in Moerland, and Sutton and Barto",
    }.get(policy.name, "")


def _select(policy: Policy, spec: ProblemSpec) -> str:
    if rounds := getattr(policy, "explore_rounds", 0):
        return f"at random up to round {rounds:,}, then {_rule(policy)}"
    explores = policy.settings(spec)["exploration"] > 0
    return _rule(policy) + ", but at random when it explores" * explores


def _rule(policy: Policy) -> str:
    if is_own(policy):
        return "by its own code"
    if exponentiates(policy):
        return f"in proportion to exp({policy.score_text})"
    if draws_by_chance(policy):
        return "by a chance for each machine"
    return f"the highest {score_name(policy)}"


def averages(policy: Policy) -> bool:
    """Whether its update is, or includes, the shared one of N and Q."""
    return not is_own(policy) and learn in with_helpers(policy.update)


@cache
def with_helpers(function: Callable[..., Any]) -> tuple[Callable[..., Any], ...]:
    """A policy's function, then those of the policies' own package that it calls."""
    named = (function.__globals__.get(name) for name in function.__code__.co_names)
    called = [f for f in named if isfunction(f) and f.__module__.startswith(policies.__name__)]
    return tuple(dict.fromkeys([function, *(f for each in called for f in with_helpers(each))]))


def may_explore(policy: Policy, spec: ProblemSpec) -> bool:
    """Whether a draw against ε comes before its selection rule."""
    if is_own(policy):
        return False
    sets_it = "exploration" in policy.prepare.__code__.co_names
    return sets_it or hasattr(policy, "epsilon") or policy.settings(spec)["exploration"] > 0


def goes_by_q(policy: Policy) -> bool:
    """Whether Q is part of its score, rather than kept only for the record."""
    return "Q(a)" in policy.formula or "Q(a)" in policy.score_text


def exponentiates(policy: Policy) -> bool:
    return type(policy).rule is selection.boltzmann
