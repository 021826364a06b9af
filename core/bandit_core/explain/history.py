"""What a policy makes of a given history, and which of its pulls must have been exploration."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import groupby
from math import inf
from typing import NamedTuple

from bandit_core.errors import InputError
from bandit_core.explain.history_text import Pull
from bandit_core.explain.notation import exact
from bandit_core.explain.reasons import is_own
from bandit_core.explain.variant import exponentiates
from bandit_core.explain.working import Working, highest
from bandit_core.mind import Mind
from bandit_core.player import policy_key
from bandit_core.policies import Facts, Policy
from bandit_core.world import World

_MOST_RUNS_LISTED = 12


class Motive(StrEnum):
    EXPLORED = "must have explored"
    EITHER = "may have explored"
    GREEDY = "greedy"
    IMPOSSIBLE = "it would never do this"


class Past(NamedTuple):
    """One pull of a history."""

    pull: Pull
    greedy: list[int]  # the machines with the highest Q just before it
    motive: Motive
    q: float  # of the pulled machine, afterwards


@dataclass(frozen=True)
class Review:
    past: list[Past]
    next: Working

    def rounds(self, motive: Motive) -> list[int]:
        return [t for t, past in enumerate(self.past, 1) if past.motive is motive]


def review(
    policy: Policy, facts: Facts, pulls: Sequence[Pull], seed: int = 1, world: World | None = None
) -> Review:
    """`seed` gives the policy's own draws. Only the oracle looks at `world`."""
    policy.check(facts)
    _check_rewards(policy, facts, pulls)
    if policy.sees_means and (world is None or world.size != facts.size):
        raise InputError(f"{policy.title} needs the true means, which a history does not give.")
    mind, past = policy.mind(facts, policy_key(policy, seed)), []
    for t in range(1, len(pulls) + 2):
        if world and policy.sees_means:
            mind.show_means(world.oracle_means(t).tolist())
        if t <= len(pulls):
            past.append(_take(mind, pulls[t - 1]))
    return Review(past, Working.next_of(mind))


def _take(mind: Mind, pull: Pull) -> Past:
    greedy = highest(mind.q)
    motive = _motive(mind, pull.machine, greedy)
    mind.observe(*pull)
    return Past(pull, greedy, motive, mind.q[pull.machine])


def _motive(mind: Mind, machine: int, greedy: list[int]) -> Motive:
    policy, by_q = mind.policy, Motive.GREEDY if machine in greedy else Motive.EXPLORED
    if policy.samples or is_own(policy) or exponentiates(policy):  # no pull is ruled out
        return by_q
    chance, me = mind.probabilities()[machine], mind.me
    if not chance:
        return Motive.IMPOSSIBLE
    if me.exploration >= 1 or machine not in greedy:
        return Motive.EXPLORED
    # Exploring among the others can land on a greedy machine only if it is tied.
    return Motive.EITHER if me.exploration and (len(greedy) > 1 or not me.others) else by_q


def _check_rewards(policy: Policy, facts: Facts, pulls: Sequence[Pull]) -> None:
    """Any reward will do for a policy that assumes nothing about their range."""
    for number, (_, reward) in enumerate(pulls, 1):
        if not facts.low <= reward <= facts.high:
            wider = replace(facts, low=-inf, high=inf, binary=False)
        elif facts.binary and facts.low < reward < facts.high:
            wider = replace(facts, binary=False)
        else:
            continue
        if not _indifferent(policy, facts, wider):
            low, high = exact(facts.low), exact(facts.high)
            pays = f"{low} or {high}" if facts.binary else f"from {low} to {high}"
            raise InputError(
                f"history, pull {number}: the reward is {exact(reward)}, but {policy.title} "
                f"relies on these machines paying {pays}. Change the reward or the machines."
            )
        facts = wider


def _indifferent(policy: Policy, facts: Facts, wider: Facts) -> bool:
    try:
        policy.check(wider)
    except InputError:
        return False
    return type(policy.variant(wider)) is type(policy.variant(facts))


def summary(found: Review) -> str:
    """Which pulls stand out."""
    parts = [
        f"{motive.capitalize()}: {_listed(rounds)}."
        for motive in (Motive.EXPLORED, Motive.EITHER, Motive.IMPOSSIBLE)
        if (rounds := found.rounds(motive))
    ]
    return " ".join(parts) or ("Every pull was greedy." if found.past else "No pulls yet.")


def _listed(rounds: list[int]) -> str:
    """As in "rounds 2, 3, 7–12"."""
    runs = [[t for _, t in run] for _, run in groupby(enumerate(rounds), lambda p: p[1] - p[0])]
    shown, more = runs[:_MOST_RUNS_LISTED], sum(map(len, runs[_MOST_RUNS_LISTED:]))
    parts = (f"{run[0]}–{run[-1]}" if len(run) > 3 else ", ".join(map(str, run)) for run in shown)
    text = f"round{'s' * (len(rounds) > 1)} {', '.join(parts)}"
    return f"{text} and {more:,} more" if more else text
