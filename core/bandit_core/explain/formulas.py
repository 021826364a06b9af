"""Each phase's formula in LaTeX, and the same again with the round's numbers."""

import re
from collections.abc import Collection, Iterator
from math import inf
from typing import NamedTuple

from bandit_core.explain.description import averages, exponentiates, goes_by_q
from bandit_core.explain.notation import bracket_negatives, decimals_apart, fill
from bandit_core.explain.reasons import draws_by_chance, is_own, score_name
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.game.trace import Update
from bandit_core.numerics.formatting import exact, fixed, plain, probability
from bandit_core.policies.posteriors import posterior

_AVERAGE = r"Q(a) \leftarrow Q(a) + \frac{1}{N(a)} \left( r - Q(a) \right)"
_STEP = r"Q(a) \leftarrow Q(a) + \alpha \left( r - Q(a) \right)"
_SOFTMAX = r"P(a) = \frac{\exp(\mathrm{score}(a))}{\Sigma_b \exp(\mathrm{score}(b))}"
_SHARE = r"P(a) = \frac{\mathrm{score}(a)}{\Sigma_b \, \mathrm{score}(b)}"


class Worked(NamedTuple):
    machine: int
    text: str


def formula(trace: RoundTrace, phase: Phase) -> str:
    """Empty where there is none to show."""
    policy = trace.policy
    if is_own(policy):
        return ""
    if phase >= Phase.OBSERVE:
        if not averages(policy) or (policy.update_text and not goes_by_q(policy)):
            return ""
        return _STEP if policy.settings(trace.spec)["step_size"] else _AVERAGE
    if phase is Phase.SCORE or not trace.chooses:
        return policy.formula if policy.samples else rf"\mathrm{{score}}(a) = {policy.formula}"
    if trace.decision.explored:
        others = trace.decision.terms[0].get("others")
        return rf"a = \text{{any {'other ' if others else ''}machine, at random}}"
    if draws_by_chance(policy):
        return _SOFTMAX if exponentiates(policy) else _SHARE
    compared = "Q" if score_name(policy) == "Q" else r"\mathrm{score}"
    return rf"a = \mathrm{{argmax}}_a \; {compared}(a)"


def worked(trace: RoundTrace, phase: Phase) -> list[Worked]:
    everyone = range(trace.spec.size)
    if phase is Phase.SCORE or (phase is Phase.SELECT and not trace.chooses):
        return [Worked(machine, worked_score(trace, machine)) for machine in everyone]
    if phase is Phase.SELECT:
        return [Worked(a, re.sub("= ([<>])", r"\1 ", _worked_chance(trace, a))) for a in everyone]
    if (update := trace.update) is None:
        return []
    if phase is Phase.OBSERVE:
        before = update.before[update.machine]
        so_far = f"Q = {fixed(before['q'], update_decimals(update))}, N = {plain(before['n'])}"
        return [Worked(update.machine, text) for text in (f"r = {exact(update.reward)}", so_far)]
    belief = belief_change(trace)
    return [Worked(update.machine, belief)] * bool(belief) + list(_changes(update))


def worked_score(trace: RoundTrace, machine: int) -> str:
    """As in "2.50 + √(2 ln(9) / 2) = 2.50 + 1.48 = 3.98"."""
    decision, policy = trace.decision, trace.policy
    score = fixed(decision.scores[machine], trace.decimals)
    if decision.scores[machine] == inf and not decision.n[machine]:
        return f"untried, so {score}"
    if policy.worked == "{score}":
        return f"{score_name(policy)} = {score}"
    return fill(policy.worked, decision.terms[machine], trace.decimals) or score


def worked_update(update: Update) -> str:
    """As in "Q ← 2.50 + 1/3 (5 − 2.50) = 3.33"."""
    decimals, terms = update_decimals(update), update.terms
    after = update.after[update.machine]
    new = fixed(after["q"], decimals)
    if "rate" not in terms or "old" not in terms or "step_size" not in terms:
        return f"Q: {fixed(update.before[update.machine]['q'], decimals)} → {new}"
    old, reward = fixed(terms["old"], decimals), exact(update.reward, decimals)
    rate = exact(terms["rate"]) if terms["step_size"] else f"1/{plain(after['n'])}"
    return bracket_negatives(f"Q ← {old} + {rate} ({reward} − {old}) = {new}")


def moves(update: Update, machine: int, but: Collection[str] = ()) -> str:
    """As in "preference: 0.10 → 0.35", for each of the machine's numbers that changed."""
    before, after = update.before[machine], update.after[machine]
    moved = {
        _symbol(name): (before[name], after[name], decimals_apart([before[name], after[name]]))
        for name in after
        if name not in but and before.get(name, after[name]) != after[name]
    }
    return ", ".join(
        f"{k}: {plain(old, d)} → {plain(new, d)}" for k, (old, new, d) in moved.items()
    )


def belief_change(trace: RoundTrace) -> str:
    """As in "Beta(2, 2) → Beta(2, 3)", for a Bayesian policy."""
    if trace.later is None or trace.pulled is None:
        return ""
    sides = trace.decision, trace.later
    return " → ".join(posterior(side.terms[trace.pulled]).label for side in sides)


def update_decimals(update: Update) -> int:
    """Enough to see Q move."""
    return decimals_apart(side[update.machine]["q"] for side in (update.before, update.after))


def _worked_chance(trace: RoundTrace, machine: int) -> str:
    decision = trace.decision
    chance = probability(decision.probabilities[machine])
    if is_own(trace.policy):
        return f"P ≈ {chance}, estimated"
    score = fixed(decision.scores[machine], trace.decimals)
    if exponentiates(trace.policy):
        share = f"exp({score}) / Σ"
    elif draws_by_chance(trace.policy):
        share = f"{score} / Σ"
    elif trace.policy.samples:
        return f"sample {score}; P = {chance} beforehand"
    elif machine in trace.leaders:
        share = "1" if len(trace.leaders) == 1 else f"1/{len(trace.leaders)}"
    else:
        share = "0"
    if not (epsilon := decision.exploration):
        if share in ("0", "1"):
            return f"{score} is {'the highest' if share == '1' else 'lower'}, so P = {chance}"
        return f"P = {share} = {chance}"
    shown = exact(epsilon, 2 if round(epsilon, 2) == epsilon else 3)
    return f"P = {_mixed(trace, share, shown)} = {chance}"


def _mixed(trace: RoundTrace, share: str, epsilon: str) -> str:
    """The chance of being the favourite, mixed with that of being explored."""
    size = trace.spec.size
    greedy = f"(1 − {epsilon})" + ("" if share == "1" else share[1:] if share[0] == "1" else "")
    if share[0] not in "01" or "Σ" in share:
        greedy = f"(1 − {epsilon}) {share}"
    if not trace.decision.terms[0].get("others"):
        explored = f"{epsilon}/{size}"
    elif share == "1":
        return f"1 − {epsilon}"
    else:
        explored = f"{epsilon}/{size - 1}" + ("" if share == "0" else f" (1 − {share})")
    return explored if share == "0" else f"{greedy} + {explored}"


def _changes(update: Update) -> Iterator[Worked]:
    """The pulled machine first, then any other whose numbers moved."""
    pulled = update.machine
    before, after = update.before[pulled], update.after[pulled]
    was, now, terms = plain(before["n"]), plain(after["n"]), update.terms
    if after["n"] == before["n"] + 1:
        yield Worked(pulled, f"N ← {was} + 1 = {now}")
    elif "discount" in terms:
        yield Worked(pulled, f"N ← {exact(terms['discount'])} · {was} + 1 = {now}")
    elif "window" in terms and "old" in terms:
        left = f"{fixed(before['q'])} → {fixed(terms['old'])}"
        yield Worked(pulled, f"Its oldest pull leaves, so Q: {left}")
        yield Worked(pulled, f"N ← {was} − 1 + 1 = {now}")
    else:
        yield Worked(pulled, f"N: {was} → {now}")
    yield Worked(pulled, worked_update(update))
    for machine in sorted(range(len(update.after)), key=lambda machine: machine != pulled):
        if moved := moves(update, machine, but=("q", "n") if machine == pulled else ()):
            yield Worked(machine, moved)


def _symbol(name: str) -> str:
    return name.upper() if len(name) == 1 else name.replace("_", " ")
