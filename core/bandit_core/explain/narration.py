"""One plain sentence for each phase of a round."""

from math import inf

from bandit_core.explain.arrivals import observed, received, still_pending
from bandit_core.explain.formulas import (
    belief_change,
    dropped_by,
    moves,
    update_decimals,
    worked_average,
    worked_own_update,
)
from bandit_core.explain.notation import fill, machines, sentence, tied_machines
from bandit_core.explain.reasons import has_stopped, in_line, in_rewards, why
from bandit_core.explain.ridge import prediction_change, width_change
from bandit_core.explain.round_trace import Phase, RoundTrace, highest
from bandit_core.numerics.formatting import exact, fixed, probability


def narrate(trace: RoundTrace, phase: Phase) -> str:
    if phase is Phase.SCORE:
        parts = _visited(trace), _remark(trace), _scored(trace), still_pending(trace)
        return " ".join(filter(None, parts))
    if (arrivals := trace.arrivals) and phase is Phase.OBSERVE:
        return observed(trace, arrivals)
    if arrivals and phase is Phase.UPDATE:
        if trace.update is None:
            return _ending(trace) or received(trace, arrivals)
        return (
            f"Round {arrivals.feedback[0].t:,}'s reward is in. {_ending(trace) or _updated(trace)}"
        )
    if trace.sat_out:
        return "You sat this round out."
    if trace.pulled is None:
        return "Your turn: pull a machine." if trace.human else "Its pulls end here."
    if phase is Phase.SELECT or trace.update is None:
        return _selected(trace, trace.pulled)
    return _observed(trace) if phase is Phase.OBSERVE else _ending(trace) or _updated(trace)


def _visited(trace: RoundTrace) -> str:
    if (visit := trace.visit) is None or not (trace.chooses or visit.own_t):
        return ""
    if visit.own_t:
        own = "Q and N" if trace.human else f"Q, N and t = {visit.own_t:,}"
        return f"The visitor is {visit.name}, who has their own {own}."
    who = f"The visitor is {visit.name}" if trace.spec.named_contexts else "A new visitor comes"
    return f"{who}, but it is blind to that." if visit.blind else f"{who}."


def _remark(trace: RoundTrace) -> str:
    filled = (fill(remark, trace.decision.terms[0]) for remark in trace.teaching.remarks)
    return next(filter(None, filled), "")


def _scored(trace: RoundTrace) -> str:
    policy, decision, best = trace.policy, trace.decision, trace.leaders
    size = trace.spec.size
    if (stop := trace.own_stop) and stop[0] < decision.round:
        return f"It stopped after round {stop[0]:,}, and named machine {stop[1] + 1} the best."
    if policy.teaching.own_code:
        return "Its own code looks at what it has learnt so far."
    if trace.human and trace.pulled is None and not trace.sat_out:
        return "Your turn: pull a machine. Each Q is the average of what it has paid you."
    if has_stopped(decision):
        after = exact(decision.terms[0]["stopped"])
        after = f"{'visit' if trace.own_t else 'round'} {after}"
        return f"It stopped after {after}, and named machine {decision.choice + 1} the best."
    if policy.rule.by_chance:
        likeliest = highest(decision.probabilities)
        chance = probability(decision.probabilities[likeliest[0]])
        if len(likeliest) == size:
            return f"Every machine has the same chance, {chance}."
        each = " each" if len(likeliest) > 1 else ""
        each += ", exploring included" if decision.exploration else ""
        return f"Scores become chances. The likeliest: {machines(likeliest)}, at {chance}{each}."
    top, name = decision.scores[best[0]], policy.teaching.score_name
    untried = [m for m in range(size) if decision.scores[m] == inf and not decision.n[m]]
    if untried and trace.spec.late:
        return f"Nothing has arrived from {machines(untried)}, which scores ∞."
    if untried:
        verb = "has" if len(untried) == 1 else "have"
        return sentence(f"{machines(untried)} {verb} not been tried, which scores ∞")
    shown = fixed(top, trace.decimals) + in_rewards(decision, best[0])
    if policy.samples and _remark(trace):
        return f"The highest sample is {shown}."
    if policy.samples:
        return f"It draws one sample from its belief about each machine. The highest is {shown}."
    if len(best := in_line(policy, decision) or best) == 1:
        return sentence(f"{machines(best)} has the highest {name}, {shown}")
    return sentence(f"{tied_machines(best, size)} tie for the highest {name}, {shown}")


def _selected(trace: RoundTrace, pulled: int) -> str:
    decision, number = trace.decision, pulled + 1
    if not trace.chooses:
        who = "You pulled" if trace.human else "It pulled"
        if trace.tied:
            return f"{who} machine {number}, which tied for the highest Q."
        if pulled in trace.leaders:
            return f"{who} machine {number}. No machine had a higher Q, so that was greedy."
        return f"{who} machine {number}, passing over a higher Q: that is exploring."
    if trace.overruled:
        own = decision.choice + 1
        if trace.forced is not None:
            return f"What if it pulls machine {number}? By itself it picks {own}."
        if trace.policy.sees_means:  # with fixed regret, it cannot foresee a pressed Drift
            return f"It pulled machine {number}. Knowing every drift, it picks {own}."
        return f"The saved game has it pull machine {number}. By itself it picks {own}."
    if trace.own_stop and trace.own_stop[0] < decision.round:
        return f"It has stopped, and keeps machine {number} for good."
    return why(trace.policy, decision)


def _observed(trace: RoundTrace) -> str:
    assert trace.update
    number, reward = trace.update.machine + 1, exact(trace.update.reward)
    whom = f" for {trace.visit.name}" if trace.visit else ""
    return f"Machine {number} pays {reward}{whom}. What the others would have paid stays unseen."


def _ending(trace: RoundTrace) -> str:
    """If this round's rewards made a policy stop, or drop a machine."""
    if (stop := trace.own_stop) and stop[0] == trace.decision.round:
        return f"It stops, and names machine {stop[1] + 1} the best."
    learnt = trace.update or trace.arrivals
    if not (learnt and trace.standings) or has_stopped(trace.decision):
        return ""
    terms = trace.update.terms if trace.update else trace.later.terms[0] if trace.later else {}
    whom = f" for {trace.visit.name}" if trace.visit and trace.own_t else ""
    if terms.get("stopped"):
        return f"It stops, and names machine {int(terms['answer']) + 1} the best{whom}."
    dropped = dropped_by(learnt)
    return f"With this reward in, it drops {machines(dropped)}{whom}." if dropped else ""


def _updated(trace: RoundTrace) -> str:
    assert trace.update
    if not trace.visit:
        return _learnt(trace)
    whom = trace.arrivals.whom if trace.arrivals else trace.visit.name
    if trace.decision.fit:
        return (
            f"Machine {trace.update.machine + 1}'s weights are fitted again. For {whom}, its "
            f"prediction goes {prediction_change(trace.update)} and its width "
            f"{width_change(trace.update)}."
        )
    learnt = _learnt(trace)
    if not (trace.own_t or trace.visit.blind):
        return learnt
    scope = f"{whom} alone" if trace.own_t else "all visitors alike"
    return f"For {scope}: {learnt[0].lower()}{learnt[1:]}"


def _learnt(trace: RoundTrace) -> str:
    update = trace.update
    assert update
    old, new = (side[update.machine]["q"] for side in (update.before, update.after))
    subject = f"Machine {update.machine + 1}'s"
    if trace.teaching.restart_text and not update.after[update.machine]["n"]:
        return trace.teaching.restart_text.format(number=update.machine + 1)
    if belief := belief_change(trace, update.machine):
        return f"The belief about machine {update.machine + 1} takes in the reward: {belief}"
    if own := worked_own_update(trace):
        return f"For machine {update.machine + 1}, {own}"
    if not trace.teaching.goes_by_q and (moved := moves(update, update.machine, but=("q", "n"))):
        return f"{subject} {moved}"
    if line := worked_average(trace):
        way = "rises" if new > old else "falls" if new < old else "stays"
        return f"{subject} estimate {way}: {line}"
    shown = fixed(new, update_decimals(update))
    return f"{subject} Q {'stays at' if new == old else 'becomes'} {shown}."
