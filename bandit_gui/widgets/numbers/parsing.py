"""Numbers as people type them."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from PySide6.QtCore import QLocale

from bandit_core.errors import InputError
from bandit_core.numerics.formatting import editable

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
_ROUND_THOUSANDS = re.compile(r"[+\-−]?[1-9]\d{0,2}([.,])\d\d0")
_BOTH_MARKS = re.compile(r"([+-]?[1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?!\2)[.,](\d*)")


@dataclass(frozen=True)
class Bounds:
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    low_open: bool = False
    high_open: bool = False

    def allows(self, value: float) -> bool:
        above = value > self.low if self.low_open else value >= self.low
        below = value < self.high if self.high_open else value <= self.high
        return above and below and not (self.whole and value % 1)

    def read(self, text: str) -> float:
        value = parse_number(text, self.whole)
        if not self.whole and _may_be_thousands(text) and self.allows(value * 1000):
            readings = f"{editable(value)} or {value * 1000:.0f}"
            raise InputError(f"{text.strip()} can be read two ways: type {readings}.")
        if not self.allows(value):
            raise InputError(f"{text.strip()} will not do: type {self}.")
        return value

    def __str__(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        low, high = (
            f"{int(end):,}" if abs(end) >= 1e4 and math.isfinite(end) else editable(end)
            for end in (self.low, self.high)
        )
        ends = []
        if math.isfinite(self.low):
            ends.append(f"above {low}" if self.low_open else f"at least {low}")
        if math.isfinite(self.high):
            ends.append(f"below {high}" if self.high_open else f"at most {high}")
        if len(ends) == 2 and not (self.low_open or self.high_open):
            return f"{kind} from {low} to {high}"
        return f"{kind} that is {' and '.join(ends)}" if ends else kind


def _may_be_thousands(text: str) -> bool:
    """Nobody ends a fraction with a zero, so 2,500 may well be; in Germany, so may 2.500."""
    found = _ROUND_THOUSANDS.fullmatch(text.strip())
    return found is not None and found[1] in (",", QLocale().groupSeparator())


def parse_number(text: str, whole: bool = False) -> float:
    """Reads 0.1, 0,1, 1e-3, 10%, 1/128 and 2^-7. Where `whole`, 1,000 and 1.000 are a thousand."""
    typed = text.strip().casefold().replace("−", "-")
    # A space inside a number groups thousands; anywhere else it parts two numbers.
    typed = re.sub(r"(?<=\d)[\s_'](?=\d{3}(?!\d))|\s*(?=[%/^])|(?<=[/^])\s*", "", typed)
    try:
        value = _evaluate(typed, whole)
        if not math.isfinite(value):
            raise OverflowError
    except (ArithmeticError, ValueError):
        if not typed:
            raise InputError("Type a number.") from None
        raise InputError(f'"{text.strip()[:40]}" is not a number.') from None
    return int(value) if whole and value == int(value) else float(value)


def parse_list(text: str, bounds: Bounds) -> list[float]:
    """Numbers parted by spaces, semicolons, or commas that cannot be decimal marks."""
    words = re.split(r"[;\s]+", re.sub(r",(?=\s|$)", " ", text.strip().strip("[]()")))
    parted = (word.split(",") if _commas_part(word, bounds.whole) else [word] for word in words)
    words = [word for part in parted for word in part if word]
    if not words:
        raise InputError("Type at least one number.")
    return [bounds.read(word) for word in words]


def _commas_part(word: str, whole: bool) -> bool:
    """In 0.1,0.2 and 1,2,4 they do. In 0,5 the comma is a decimal mark."""
    if whole:
        return not _GROUPED.fullmatch(word)
    return ("." in word or word.count(",") > 1) and not _BOTH_MARKS.fullmatch(word)


def _evaluate(typed: str, whole: bool) -> Decimal:
    if typed.endswith("%"):
        return _plain(typed[:-1], False) / 100
    if "/" in typed:
        top, bottom = typed.split("/")
        return _plain(top, whole) / _plain(bottom, whole)
    if "^" in typed:
        base, power = typed.split("^")
        return _plain(base.lstrip("-"), whole) ** _plain(power, False) * (
            -1 if base.startswith("-") else 1
        )
    return _plain(typed, whole)


def _plain(typed: str, whole: bool) -> Decimal:
    if (grouped := _GROUPED.fullmatch(typed)) and (whole or grouped[2]):
        typed = typed.replace(grouped[1], "")
    elif both := _BOTH_MARKS.fullmatch(typed):
        typed = f"{both[1].replace(both[2], '')}.{both[3]}"
    typed = typed.replace(",", ".")
    if not _PLAIN.fullmatch(typed):
        raise ValueError(typed)
    return Decimal(typed)
