"""One cell as a number, however a person or a spreadsheet spelt it."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bandit_core.numerics.parsing import MAYBE_COMMA, PLAIN, TYPOGRAPHY, scan_accounting

Cell = str | float
Row = Sequence[Cell]
Parsed = tuple[float, int, int]
Numbers = NDArray[np.void]

# A cell's `form` is that of its number (see `numerics.parsing`), or else one of these.
# `unit` is the code point of a per cent or currency sign, or 0.
BLANK, MISSING, TEXT = range(MAYBE_COMMA + 1, MAYBE_COMMA + 4)
NUMBER = np.dtype([("value", "f8"), ("form", "u1"), ("unit", "u2")])

_NOT_A_NUMBER: Parsed = (math.nan, TEXT, 0)
# A dash is not among the missing values: accounting formats print zero that way.
_WORDS: dict[str, Parsed] = {
    **dict.fromkeys(["", "null"], (math.nan, BLANK, 0)),
    **dict.fromkeys(["na", "n/a", "#n/a", "<na>", "nan"], (math.nan, MISSING, 0)),
    **dict.fromkeys(["true", "yes"], (1.0, PLAIN, 0)),
    **dict.fromkeys(["false", "no"], (0.0, PLAIN, 0)),
}
_INVISIBLE = str.maketrans("", "", "\0\u00ad\u200b\u200e\u200f\ufeff")


def text_of(cell: Cell) -> str:
    """The cell as its owner sees it, without stray spaces."""
    if not isinstance(cell, str):
        return f"{cell:.15g}"
    return " ".join((cell if cell.isprintable() else cell.translate(_INVISIBLE)).split())


def is_number(cell: Cell) -> bool:
    return parse(cell)[1] < BLANK


def is_text(cell: Cell) -> bool:
    return parse(cell)[1] == TEXT


def is_truth(cell: Cell) -> bool:
    """Whether it is a word that counts as 0 or 1."""
    return isinstance(cell, str) and cell.strip().isalpha() and is_number(cell)


def parse(cell: Cell) -> Parsed:
    """The cell's value, form and unit."""
    if not isinstance(cell, str):
        return cell, PLAIN, 0
    if number := scan_accounting(cell):
        return number
    text = text_of(cell)
    return _WORDS.get(text.lower()) or scan_accounting(text.translate(TYPOGRAPHY)) or _NOT_A_NUMBER
