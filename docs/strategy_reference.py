"""Rewrites glossary.md and the end of strategies.md from the code's own declarations."""

from pathlib import Path

from bandit_core.explain.glossary import TERMS
from bandit_core.policies import ByEstimate, Parameter
from bandit_core.policies.base import show_value
from bandit_core.policies.registry import BUILT_IN

PAGE = Path(__file__).with_name("strategies.md")
GLOSSARY = PAGE.with_name("glossary.md")
MARK = "<!-- The rest is written by `python docs/strategy_reference.py`. -->\n"
HEADER = ["| Policy | Key | Default | Allowed |", "|---|---|---|---|"]


def allowed(p: Parameter) -> str:
    if p.kind in ("flag", "choice", "list"):
        words = {"flag": ("true", "false"), "choice": [f'"{choice}"' for choice in p.choices]}
        return " or ".join(f"`{word}`" for word in words.get(p.kind, ())) or "a list"
    low = f"above {p.low:g}, up" if p.low_excluded else f"{p.low:g}"
    return f"{low} to {'below ' * p.high_excluded}{p.high:g}".replace("e+0", "e").replace("e+", "e")


def row(owner: str, p: Parameter) -> str:
    default = "required" if p.kind == "list" else p.unset or show_value(p.default)
    default = str(p.default).lower() if p.kind == "flag" else default
    symbol = f" ({p.symbol})" if p.symbol != p.name else ""
    return f"| {owner} | `{p.name}`{symbol} | {default} | {allowed(p)}{'; each' * p.each} |"


def page() -> str:
    shared = ByEstimate.parameters()
    lines = ["", *HEADER, *(row("By Q", p) for p in shared)]
    for policy in BUILT_IN:
        own = [p for p in policy.parameters() if p not in shared]
        lines += [row(f"`{policy.name}`" if p is own[0] else "", p) for p in own]
    by_q = [f"`{policy.name}`" for policy in BUILT_IN if shared[0] in policy.parameters()]
    lines += ["", f"*By Q* stands for {', '.join(by_q)}.", ""]
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "\n".join(lines)


def glossary() -> str:
    lines = ["# Glossary", "", MARK, "| Word | Meaning |", "|---|---|"]
    lines += [f"| **{term}** | {meaning} |" for term, meaning in TERMS.items()]
    lines += ["", "## Policies", "", "[Strategies](strategies.md) has their formulas.", ""]
    lines += ["| Policy | What it does |", "|---|---|"]
    lines += [f"| **{policy.title}** | {policy.summary()} |" for policy in BUILT_IN]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
    GLOSSARY.write_text(glossary(), "utf-8")
