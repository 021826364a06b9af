"""The ranking as a LaTeX table, in which users' text stays text."""

import re
import unicodedata
from collections.abc import Sequence

from bandit_core.lab import Results
from bandit_core.report import words
from bandit_core.report.problem_tables import overview
from bandit_core.report.ranking_table import RankBy, ranking_table, table_gains

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega"
)
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_SYMBOLS = {
    **dict(zip("αβγδεζηθικλμνξοπρςστυφχψω", _GREEK.split(), strict=True)),
    **dict(zip("ΓΔΘΛΞΠΣΦΨΩ", _CAPITALS.split(), strict=True)),
    **{"±": "pm", "×": "times", "≤": "le", "≥": "ge", "≈": "approx", "∞": "infty", "√": "surd"},
}
_ESCAPES = str.maketrans(
    {
        **{letter: rf"$\{name}$" for letter, name in _SYMBOLS.items()},
        **{letter: rf"\{letter}" for letter in "&%$#_{}"},
        **{letter: f"${letter}$" for letter in "<>|"},
        **{letter: f"{{{letter}}}" for letter in "[*`"},  # or what stands before might take it
        **{low: f"$_{digit}$" for digit, low in enumerate("₀₁₂₃₄₅₆₇₈₉")},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
        **{"−": "$-$", "ο": "o", '"': r'\texttt{"}'},
    }
)
_LOPSIDED = re.compile(r" \+([\d.,]+)/−([\d.,]+)$")


def latex_table(results: Results, by: RankBy = "regret") -> str:
    """A `tabular` for booktabs. Of several problems: each player's regret in each."""
    if results.problems:
        found = overview(results)
        names = [problem.label for problem in results.problems]
        return _tabular(results, [found.title, *found.players], names, found.cells)
    table = ranking_table(results, table_gains(results), by)
    names = [f"{each.place}. {each.player.label}" for each in table.standings]
    cells = list(zip(*(column.cells for column in table.columns), strict=True))
    return _tabular(results, ["Player", *(column.title for column in table.columns)], names, cells)


def escaped(text: str) -> str:
    """On one line. Greek letters become mathematics, which every LaTeX can set."""
    text = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text))
    return re.sub("-(?=-)", "-{}", text.translate(_ESCAPES))


def _tabular(
    results: Results, header: list[str], names: list[str], cells: Sequence[Sequence[str]]
) -> str:
    rows = [[escaped(name), *map(_number, row)] for name, row in zip(names, cells, strict=True)]
    lines = [
        rf"% {words.scored_size(results)}. Intervals are 95%. Needs \usepackage{{booktabs}}.",
        rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
        r"\toprule",
        " & ".join(map(escaped, header)) + r" \\",
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _number(cell: str) -> str:
    if not (lopsided := _LOPSIDED.search(cell)):
        return escaped(cell)
    above, below = (side.replace(",", "{,}") for side in lopsided.groups())
    return f"{escaped(cell[: lopsided.start()])}$^{{+{above}}}_{{-{below}}}$"
