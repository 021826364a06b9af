"""A policy as pseudocode and as its own Python, with the lines of each phase."""

import inspect
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from bandit_core.explain.description import averages, may_explore, with_helpers
from bandit_core.explain.reasons import is_own, score_name
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.numerics.formatting import exact
from bandit_core.policies import Policy, selection
from bandit_core.policies.base import learn

_FIRST = "first, "  # starts a line of `update_text` that comes before Q and N are updated
_RULES = {
    selection.highest: "a ← highest {score}; ties at random",
    selection.untried_in_order: "a ← first untried, else highest score",
    selection.boltzmann: "a ← drawn in proportion to exp(score)",
    selection.proportional: "a ← drawn in proportion to score",
}


class Line(NamedTuple):
    text: str
    phase: Phase | None = None
    exploring: bool | None = None  # it runs only in rounds that explore, or that do not
    depth: int = 0


@dataclass(frozen=True)
class Listing:
    lines: tuple[Line, ...]

    @property
    def text(self) -> str:
        return "\n".join("  " * line.depth + line.text for line in self.lines)

    def lit(self, phase: Phase, exploring: bool) -> list[int]:
        """The lines, from 0, that run in a phase."""
        return [
            number
            for number, line in enumerate(self.lines)
            if line.phase is phase and line.exploring in (None, exploring)
        ]


def pseudocode(trace: RoundTrace) -> Listing:
    initial = exact(trace.policy.settings(trace.spec)["initial"])
    body = [*_scoring(trace), *_selecting(trace), Line("r ← pull machine a", Phase.OBSERVE)]
    body += (Line(text, Phase.UPDATE) for text in _updating(trace))
    head = Line(f"for each a: Q(a) ← {initial}, N(a) ← 0"), Line("for each round t:")
    return Listing((*head, *(line._replace(depth=line.depth + 1) for line in body)))


def source(trace: RoundTrace) -> Listing:
    """The very functions that the engine runs."""
    policy = trace.policy
    if is_own(policy):
        return _script(policy)
    return _functions(type(policy), may_explore(policy, trace.spec))


def _scoring(trace: RoundTrace) -> Iterator[Line]:
    policy = trace.policy
    steady = (
        policy.name == "softmax" and policy.settings(trace.spec)["decay"] == 1
    )  # so τ is just τ₀
    if policy.prepare_text and not steady:
        yield Line(policy.prepare_text, Phase.SCORE)
    if score_name(policy) == "Q":
        yield Line("look at every Q(a)", Phase.SCORE)
    else:
        yield Line("for each a:", Phase.SCORE)
        yield Line(f"score ← {policy.score_text}", Phase.SCORE, depth=1)


def _selecting(trace: RoundTrace) -> Iterator[Line]:
    policy = trace.policy
    if not trace.chooses:
        yield Line(f"a ← {'your choice' if trace.human else 'the pull on record'}", Phase.SELECT)
        return
    rule = _RULES.get(type(policy).rule, "a ← chosen by score")
    rule = rule.format(score="Q" if score_name(policy) == "Q" else "score")
    if not may_explore(policy, trace.spec):
        yield Line(rule, Phase.SELECT)
        return
    among = "but the greedy one" if policy.settings(trace.spec)["others"] else "at random"
    yield Line("if random() < ε:", Phase.SELECT)
    yield Line(f"a ← any machine {among}", Phase.SELECT, True, 1)
    yield Line("else:", Phase.SELECT, False)
    yield Line(rule, Phase.SELECT, False, 1)


def _updating(trace: RoundTrace) -> Iterator[str]:
    policy = trace.policy
    first = [text for text in policy.update_text if text.startswith(_FIRST)]
    yield from (text.removeprefix(_FIRST) for text in first)
    if averages(policy):
        yield "N(a) ← N(a) + 1"
        if policy.settings(trace.spec)["step_size"]:
            yield "Q(a) ← Q(a) + α (r − Q(a))"
        else:
            yield "Q(a) ← Q(a) + (r − Q(a)) / N(a)"
    yield from (text for text in policy.update_text if text not in first)


@cache
def _functions(kind: type[Policy], explores: bool) -> Listing:
    def own(name: str) -> bool:
        return getattr(kind, name) is not getattr(Policy, name)

    parts: list[tuple[bool, Callable[..., Any], Phase | None, bool | None]] = [
        (own("start"), kind.start, None, None),
        (own("prepare"), kind.prepare, Phase.SCORE, None),
        (True, kind.score, Phase.SCORE, None),
        (True, kind.rule, Phase.SELECT, False),
        (explores, selection.explored_machine, Phase.SELECT, True),
        (True, kind.update, Phase.UPDATE, None),
        (own("update_each"), kind.update_each, Phase.UPDATE, None),
    ]
    lines: list[Line] = []
    for wanted, entry, phase, exploring in parts:
        for function in with_helpers(entry) if wanted else ():
            text = textwrap.dedent(inspect.getsource(function)).removeprefix("@staticmethod\n")
            lit = phase if function in (entry, learn) else None
            lines += [*(Line(row, lit, exploring) for row in text.splitlines()), Line("")]
    return Listing(tuple(lines[:-1]))


def _script(policy: Any) -> Listing:
    phases = {"choose": Phase.SELECT, "update": Phase.UPDATE}
    phase_of = {
        number: phases.get(name)
        for name, (first, last) in policy.script.spans.items()
        for number in range(first, last + 1)
    }
    rows = enumerate(policy.script.source.splitlines(), 1)
    return Listing(tuple(Line(row, phase_of.get(number)) for number, row in rows))
