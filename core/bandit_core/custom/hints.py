"""The likeliest mistake behind a difference."""

from math import isclose

from bandit_core.custom.comparison import Answer
from bandit_core.custom.histories import HORIZON, Case, agent_after
from bandit_core.policies import Policy

_MOST = 0.6  # of the tied machines' pulls; exploring spreads the rest


def hint(reference: Policy, case: Case, yours: Answer, theirs: Answer) -> str:
    mine, right = yours.probabilities, theirs.probabilities
    return (
        _sums(case, yours, theirs)
        or _at_random(yours, theirs)
        or _ties(mine, right)
        or _other_convention(reference, case, mine)
        or _last_machine(mine, right)
        or _other_numbers(reference, yours, theirs)
        or _only_late(case)
    )


def _at_random(yours: Answer, theirs: Answer) -> str:
    mine, right = (max(a.probabilities) - min(a.probabilities) for a in (yours, theirs))
    if mine > 0.03 or right < 0.04 or not _same(yours.q, theirs.q):
        return ""
    return "Yours picks at random here, where the built-in goes by what it has learnt."


def _only_late(case: Case) -> str:
    if len(case.history) < HORIZON:
        return ""
    return "They part only later in a game. Look at whatever changes with t or with the counts."


def _ties(mine: list[float], right: list[float]) -> str:
    tied = [a for a, chance in enumerate(right) if isclose(chance, max(right))]
    share = sum(mine[a] for a in tied)
    if len(tied) < 2 or share < 0.9 * sum(right[a] for a in tied):
        return ""
    mend = "Choose at random among all that are tied."
    if mine[tied[0]] > _MOST * share:
        return f"Ties go to the first machine, as they do with argmax, max and index. {mend}"
    if mine[tied[-1]] > _MOST * share:
        return f"Ties go to the last machine, as they do with >=. {mend}"
    return ""


def _last_machine(mine: list[float], right: list[float]) -> str:
    *others, last = (a - b for a, b in zip(mine, right, strict=True))
    if not (all(right) and len(others) > 1 and min(others) > 0.2 * last and last < 0):
        return ""
    return (
        "Yours pulls the last machine too rarely. Does exploring leave it out? range(k), "
        "random.randrange(k) and np.random.randint(k) already stop at k − 1."
    )


def _sums(case: Case, yours: Answer, theirs: Answer) -> str:
    sums = [sum(r for a, r in case.history if a == each) for each in range(case.spec.size)]
    if not _same(yours.q, sums) or _same(theirs.q, sums):
        return ""
    return "Your Q holds the sum of each machine's rewards. Choose by their mean."


def _other_convention(reference: Policy, case: Case, mine: list[float]) -> str:
    for parameter in reference.parameters():
        for choice in set(parameter.choices) - {getattr(reference, parameter.name)}:
            other = agent_after(reference.changed(**{parameter.name: choice}), case)
            ours = agent_after(reference, case).probabilities(case.t)
            if 3 * _distance(mine, other.probabilities(case.t)) < _distance(mine, ours):
                return (
                    f'Yours follows the other convention, {parameter.name} = "{choice}". '
                    f"{parameter.help}"
                )
    return ""


def _other_numbers(reference: Policy, yours: Answer, theirs: Answer) -> str:
    if any(yours.q) and not _same(yours.q, theirs.q):
        return "Your Q differs too. If it is meant to be the same, look at update first."
    if reference.teaching.picture == "bonus" and all(theirs.n):
        return (
            f"Compare your score with {reference.teaching.score_text}. The logarithm is the "
            "natural one, math.log, and t counts from 1."
        )
    if reference.teaching.picture == "bonus":
        return f"Look at how untried machines are treated. {reference.title}: {reference.summary()}"
    return ""


def _same(one: list[float], other: list[float]) -> bool:
    return all(isclose(a, b, abs_tol=1e-9) for a, b in zip(one, other, strict=True))


def _distance(one: list[float], other: list[float]) -> float:
    return sum(abs(a - b) for a, b in zip(one, other, strict=True))
