"""Numbers and lists of machines as they are written on a blackboard."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from bandit_core.numerics.ties import TOLERANCE, ties_with

MOST_DECIMALS = 8
_MOST_LISTED = 6
_SHORTEST_HALF = 12  # letters
# On paper 3.125 is 3.13. Python rounds it to even, and an average may land a hair to either side.
_HALF_UP = 1 + 1e-13
# These are estimates, and keep their decimals even when they happen to be whole.
_ESTIMATES = ("q", "old", "new", "bonus", "score")


def fixed(value: float, decimals: int = 2) -> str:
    """2.50, −0.0042, ∞. A small number gets more decimals rather than read as zero."""
    size = abs(value)
    if math.isnan(size):
        return "–"
    if math.isinf(size):
        digits = "∞"
    elif size >= 1e9 or 0 < size < 1e-5:
        digits = f"{size:.2e}"
    else:
        digits = f"{size * _HALF_UP:.{max(decimals, _decimals_needed(size))}f}"
    return f"−{digits}" if value < 0 else digits


def plain(value: float, decimals: int = 2) -> str:
    """As `fixed`, but a whole number stays whole: a count, a round, a payout of 5."""
    whole = abs(value) < 1e9 and math.isclose(value, round(value), rel_tol=TOLERANCE)
    return str(round(value)).replace("-", "−") if whole else fixed(value, decimals)


def exact(value: float, decimals: int = 2) -> str:
    """As `plain`, but a number that someone typed, such as 0.125, keeps all its digits."""
    typed = next((d for d in range(decimals, 7) if round(value, d) == value), decimals)
    return plain(value, typed)


def percent(share: float) -> str:
    """Never 0% or 100% for a chance that is neither."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1 - 1e-12:
        return ">99.9%"
    return f"{100 * share * _HALF_UP:.1f}".removesuffix(".0") + "%"


def decimals_apart(values: Iterable[float]) -> int:
    """The fewest decimals, from two, at which only equal values look equal."""
    finite = sorted(value for value in values if math.isfinite(value))
    unequal = [(low, high) for low, high in pairwise(finite) if not ties_with(low, high)]
    for decimals in range(2, MOST_DECIMALS):
        if all(fixed(low, decimals) != fixed(high, decimals) for low, high in unequal):
            return decimals
    return MOST_DECIMALS


def machines(indices: Sequence[int]) -> str:
    """As in "machine 3", "machines 1, 2 and 5" or "40 machines", from indices that count from 0."""
    numbers = [str(index + 1) for index in indices]
    if len(numbers) == 1:
        return f"machine {numbers[0]}"
    if len(numbers) > _MOST_LISTED:
        return f"{len(numbers)} machines"
    return f"machines {', '.join(numbers[:-1])} and {numbers[-1]}"


def tied_machines(indices: Sequence[int], size: int) -> str:
    if len(indices) < size:
        return machines(indices)
    return "both machines" if size == 2 else f"all {size} machines"


def sentence(text: str) -> str:
    """A capital and a full stop. A symbol such as ε keeps its case."""
    return (text[0].upper() if text[0].isascii() else text[0]) + text[1:] + "."


def fill(template: str, terms: Mapping[str, float], decimals: int = 2) -> str | None:
    """A policy's template with the engine's numbers, or None if it never reached one of them."""
    names = re.findall(r"\{(\w+)\}", template)
    if any(name not in terms for name in names):
        return None
    shown = {n: (fixed if n in _ESTIMATES else exact)(terms[n], decimals) for n in names}
    template = re.sub(r"ln (\{\w+\}) /", r"ln(\1) /", template)  # or it reads as ln(21 / 13)
    return bracket_negatives(re.sub(r"\{(\w+)\}", lambda found: shown[found[1]], template))


def bracket_negatives(text: str) -> str:
    """5 − −2.50 reads better as 5 − (−2.50)."""
    return re.sub(r"(?<=[−+·/×] )(−[\d.]+(?:e[-+]\d+)?)", r"(\1)", text)


def halves(line: str) -> tuple[str, str]:
    """A worked line, broken where a lecturer would break it. A short one is all second half."""
    for joint in (" so ", " + value", " of Beta", " = "):
        if (place := line.find(joint)) >= _SHORTEST_HALF:
            return line[:place], line[place + 1 :]
    return "", line


def _decimals_needed(size: float) -> int:
    """Two significant digits, unless the second would be a trailing zero."""
    if size == 0 or size >= 0.1 or round(size, 2) == size:
        return 0
    return 1 - math.floor(math.log10(size))
