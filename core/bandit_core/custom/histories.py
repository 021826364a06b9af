"""Short histories on which a mistaken version of a policy is likely to give itself away.

Each is one that the built-in policy could have made, since a right version may rely on that:
UCB1's first pulls can be written `if t <= k: return t - 1`.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from math import inf, isclose
from typing import NamedTuple

from bandit_core.custom.comparison import Pull
from bandit_core.errors import InputError
from bandit_core.game.agent import PolicyAgent
from bandit_core.game.rounds import after
from bandit_core.policies import ByEstimate, Policy, ProblemSpec

HORIZON = 40
_SIZES = (3, 2, 5)
_WALKS, _SHORT, _SEARCHED = 10, 8, 40  # walks per problem; all but one are short
_GRADES = [step / 50 for step in range(-50, 51)]
_LIKELY = 0.01
# Scores this close may tie or swap in a right version: np.isclose allows 1e-5, and an index that
# is solved for numerically is only as exact as its solver.
_MARGIN, _SOLVED_MARGIN = 2e-5, 1e-3
_SOLVED = ("kl-ucb", "glr-kl-ucb", "bayes-ucb", "gittins")


class Case(NamedTuple):
    spec: ProblemSpec
    history: tuple[Pull, ...]

    @property
    def t(self) -> int:
        """The round that comes next."""
        return len(self.history) + 1


def cases(reference: Policy) -> list[Case]:
    """The shortest first. They are the same on every call, so a verdict never flickers."""
    found: dict[Case, None] = {}
    generator = random.Random(0)
    for spec in problems(reference, HORIZON):
        lengths = [*[_SHORT] * (_WALKS - 1), HORIZON - 1]
        walked = [case for length in lengths for case in _walk(reference, spec, length, generator)]
        found |= dict.fromkeys(walked)
        if not spec.binary:
            for case in generator.sample([case for case in walked if case.history], _SEARCHED):
                found |= dict.fromkeys(_close_calls(reference, case))
    fair = [case for case in found if not _hangs_on_rounding(reference, case)]
    return sorted(fair, key=lambda case: len(case.history))


def problems(reference: Policy, horizon: int) -> list[ProblemSpec]:
    """Those that the built-in can play."""
    found = [ProblemSpec(size, horizon, 0.0, 1.0, binary=True) for size in _SIZES]
    if isinstance(reference, ByEstimate):
        found += [ProblemSpec(size, horizon, -1.0, 1.0) for size in _SIZES]
    return [spec for spec in found if _applies(reference, spec)]


def agent_after(reference: Policy, case: Case) -> PolicyAgent:
    return after(PolicyAgent(reference, case.spec), case.history)


def is_close_call(reference: Policy, scores: list[float], rewards: list[list[float]]) -> bool:
    """Whether rounding may decide which machine has the highest score."""
    if (
        reference.teaching.picture == "strip" or (top := max(scores)) == inf
    ):  # chances in proportion
        return False
    margin, first = _SOLVED_MARGIN if reference.name in _SOLVED else _MARGIN, scores.index(top)
    return any(
        isclose(score, top, rel_tol=margin, abs_tol=margin)
        and not (score == top and _exactly_alike(rewards[first], rewards[machine]))
        for machine, score in enumerate(scores)
        if machine != first
    )


def _applies(reference: Policy, spec: ProblemSpec) -> bool:
    try:
        reference.check(spec)
    except InputError:
        return False
    return True


def _walk(
    reference: Policy, spec: ProblemSpec, length: int, generator: random.Random
) -> Iterator[Case]:
    agent, history = PolicyAgent(reference, spec), list[Pull]()
    for t in range(1, length + 2):
        yield Case(spec, tuple(history))
        chances = agent.probabilities(t)
        likely = [a for a, chance in enumerate(chances) if chance >= min(_LIKELY, max(chances))]
        reward = generator.choice((0.0, 1.0) if spec.binary else _GRADES)
        history.append((generator.choice(likely), reward))
        after(agent, history[-1:], t)


def _close_calls(reference: Policy, case: Case) -> Iterator[Case]:
    """The last reward moved to either side of where the favourite changes.

    A bonus that is slightly off, as with ln t for ln(t − 1), puts that point somewhere else.
    """
    *earlier, (machine, _) = case.history
    agent = agent_after(reference, Case(case.spec, tuple(earlier)))
    before = agent.snapshot()

    def favourite(reward: float) -> int:
        agent.restore(before)
        chances = after(agent, [(machine, reward)], case.t - 1).probabilities(case.t)
        return chances.index(max(chances))

    for (low, below), (high, above) in pairwise((r, favourite(r)) for r in _GRADES):
        if below != above:
            yield from (Case(case.spec, (*earlier, (machine, r))) for r in (low, high))


def _hangs_on_rounding(reference: Policy, case: Case) -> bool:
    """Equal estimates reached by different sums may differ in the last bit, through no mistake."""
    rewards = [[r for a, r in case.history if a == each] for each in range(case.spec.size)]
    q = (agent := agent_after(reference, case)).q
    scores = None if agent.policy.samples else agent.scores(case.t)
    if scores and is_close_call(reference, scores, rewards):
        return True
    return any(
        isclose(q[a], q[b], abs_tol=1e-9) and not _exactly_alike(rewards[a], rewards[b])
        for a, b in combinations(range(case.spec.size), 2)
    )


def _exactly_alike(one: Sequence[float], other: Sequence[float]) -> bool:
    return one == other or {*one, *other} in ({0.0}, {1.0})
