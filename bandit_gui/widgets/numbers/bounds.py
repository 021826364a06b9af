"""The range that a typed number must lie in."""

import math
import re
from dataclasses import dataclass

from PySide6.QtCore import QLocale

from bandit_core.errors import InputError
from bandit_core.numerics.formatting import editable
from bandit_core.numerics.parsing import parse_number, split_numbers

_ROUND_THOUSANDS = re.compile(r"[+\-−]?[1-9]\d{0,2}([.,])\d\d0")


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


def parse_list(text: str, bounds: Bounds) -> list[float]:
    if not (words := split_numbers(text, bounds.whole)):
        raise InputError("Type at least one number.")
    return [bounds.read(word) for word in words]
