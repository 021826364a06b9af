"""A check's verdict in words, for the window and the command line alike."""

from bandit_core.custom.comparison import CheckResult, Comparison, describe_history
from bandit_core.policies import Policy

_RELATIONS = {
    "agrees": "{} agrees with {}.",
    "differs": "{} differs from {}.",
    "unsure": "The check is unsure whether {} is {}.",
}


def headline(policy: Policy, reference: Policy, result: CheckResult, lenient: bool = False) -> str:
    relation = _RELATIONS[result.verdict(lenient=True)]
    if result.verdict(lenient=True) != result.verdict(lenient):
        relation = "{} differs from {} only by convention."
    return relation.format(policy.label(), reference.label())


def conventions(result: CheckResult) -> str:
    if not result.conventions:
        return ""
    opening = "Conventions, which are no mistake" if result.difference else "Conventions"
    return f"{opening}: {'; '.join(result.conventions)}."


def failure(policy: Policy) -> str:
    return f"{policy.label()} fails, so it cannot be compared."


def finding(result: CheckResult) -> str:
    if result.difference:
        return result.difference.hint
    histories = "1 history" if result.histories == 1 else f"{result.histories:,} histories"
    seen = f"{histories}, up to round {result.longest + 1:,}."
    if result.doubt:
        return f"{result.doubt} No difference was proved on {seen}"
    return f"No {'other ' * bool(result.conventions)}difference in their choices on {seen}"


def detail(result: CheckResult) -> str:
    """The finding on one line, and then where they part."""
    if not (found := result.difference):
        return finding(result)
    where = f"With {found.spec.size} machines, they part after {describe_history(found.history)}."
    return f"{found.hint} {where}".strip()


def situation(comparison: Comparison) -> str:
    opening = f"With {comparison.spec.size} machines, in round {len(comparison.history) + 1:,}"
    if not comparison.history:
        return f"{opening}, on the empty history:"
    return f"{opening}, after {describe_history(comparison.history)} (machine:reward):"


def table(comparison: Comparison) -> dict[str, list[str]]:
    """By column."""
    yours, theirs = comparison.yours, comparison.theirs
    columns = {
        "Machine": [str(machine + 1) for machine in range(comparison.spec.size)],
        "Your chance": [f"{chance:.1%}" for chance in yours.probabilities],
        "Built-in chance": [f"{chance:.1%}" for chance in theirs.probabilities],
    }
    numbers = {"Your Q": yours.q, "Built-in Q": theirs.q, "Your N": yours.n, "Built-in N": theirs.n}
    rows = {**numbers, "Built-in score": theirs.scores}.items()
    return columns | {name: [f"{x:.4g}".replace("inf", "∞") for x in r] for name, r in rows if r}


def footnote(comparison: Comparison) -> str:
    asked = f"Your chances are shares of {comparison.samples:,} choices."
    notes = ["Your code drew no random number here." if comparison.samples == 1 else asked]
    if comparison.allowed:
        notes.append(f"The built-in's allow for this: {'; '.join(comparison.allowed)}.")
    return " ".join([*notes, "Machine 1 is index 0 in your code."])


def as_text(policy: Policy, reference: Policy, result: CheckResult, lenient: bool = False) -> str:
    lines = [headline(policy, reference, result, lenient), conventions(result), finding(result)]
    if found := result.difference:
        columns = [[title, *cells] for title, cells in table(found).items()]
        padded = [[cell.rjust(len(column[0])) for cell in column] for column in columns]
        lines += [f"\n{situation(found)}", *map("  ".join, zip(*padded, strict=True))]
        lines.append(footnote(found))
    return "\n".join(filter(None, lines))
