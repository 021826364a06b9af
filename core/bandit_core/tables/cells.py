"""One cell as a number, however a person or a spreadsheet spelt it."""

import math
import re
import struct
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Cell = str | float
Row = Sequence[Cell]
Parsed = tuple[float, int, int]
Numbers = NDArray[np.void]

# A cell's `form` says what it shows of the table's decimal mark. POINT (1.5, 1,234.5) and COMMA
# settle it. MAYBE_POINT (1.234) and MAYBE_COMMA (1,234) hold the value as a decimal until the
# rest of the table has spoken. `unit` is the code point of a per cent or currency sign, or 0.
PLAIN, POINT, COMMA, MAYBE_POINT, MAYBE_COMMA, BLANK, MISSING, TEXT = range(8)
NUMBER = np.dtype([("value", "f8"), ("form", "u1"), ("unit", "u2")])
_RECORD = struct.Struct("=dBH")

_NOT_A_NUMBER: Parsed = (math.nan, TEXT, 0)
# A dash is not among the missing values: accounting formats print zero that way.
_WORDS: dict[str, Parsed] = {
    **dict.fromkeys(["", "null"], (math.nan, BLANK, 0)),
    **dict.fromkeys(["na", "n/a", "#n/a", "<na>", "nan"], (math.nan, MISSING, 0)),
    **dict.fromkeys(["true", "yes"], (1.0, PLAIN, 0)),
    **dict.fromkeys(["false", "no"], (0.0, PLAIN, 0)),
}
_INVISIBLE = str.maketrans("", "", "\0\u00ad\u200b\u200e\u200f\ufeff")
_TYPOGRAPHY = str.maketrans("−–－．，％’", "---.,%'")
_UNITS = "%$€£¥₹₩₽₺₪¢"
_TRIMMINGS = _UNITS + "-+() \u00a0\u202f"
_SIGNS = {"#": 1, "+#": 1, "-#": -1, "#-": -1, "(#)": -1}
_UNGROUPED = re.compile(
    r"[-+]?(?:(?P<maybe>[1-9]\d{0,2}[.,]\d{3})|(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?)"
)
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?:(?:,\d\d)+(?=,))?(?P<group>[\s',.])\d{3}(?:(?P=group)\d{3})*)"
    r"(?:(?!(?P=group))(?P<mark>[.,])(?P<fraction>\d+))?"
)
_FORM_BY_MARK = {".": POINT, ",": COMMA}
_FORM_BY_GROUP = {",": POINT, ".": COMMA}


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


def pack_all(cells: Iterable[Cell]) -> bytes:
    """The cells as NUMBER records. Joining bytes is far quicker than filling an array."""
    return b"".join(map(_packed, cells))


@lru_cache(maxsize=4096)
def _packed(cell: Cell) -> bytes:
    return _RECORD.pack(*parse(cell))


def parse(cell: Cell) -> Parsed:
    """The cell's value, form and unit."""
    if not isinstance(cell, str):
        return cell, PLAIN, 0
    if number := _ungrouped(cell) or _dressed(cell):
        return number
    text = text_of(cell)
    return _WORDS.get(text.lower()) or _dressed(text.translate(_TYPOGRAPHY)) or _NOT_A_NUMBER


def _ungrouped(text: str) -> Parsed | None:
    match = _UNGROUPED.fullmatch(text)
    if not match:
        return None
    if "," in text:
        return float(text.replace(",", ".")), MAYBE_COMMA if match.lastindex else COMMA, 0
    if "." in text:
        return float(text), MAYBE_POINT if match.lastindex else POINT, 0
    return float(text), PLAIN, 0


def _grouped(text: str) -> Parsed | None:
    match = _GROUPED.fullmatch(text)
    if not match:
        return None
    whole, group, mark, fraction = match.groups("")
    form = _FORM_BY_MARK.get(mark) or _FORM_BY_GROUP.get(group, PLAIN)
    return float(f"{whole.replace(group, '')}.{fraction}"), form, 0


def _dressed(text: str) -> Parsed | None:
    """A number with spaces, thousands separators, a unit or an accountant's minus."""
    digits = text.strip(_TRIMMINGS)
    number = _ungrouped(digits) or _grouped(digits)
    if number and (trimmings := _sign_and_unit(text.replace(digits, "#"))):
        return trimmings[0] * number[0], number[1], trimmings[1]
    return None


@lru_cache
def _sign_and_unit(pattern: str) -> tuple[int, int] | None:
    """From what surrounds a number, such as `($#)`."""
    unit = next((symbol for symbol in pattern if symbol in _UNITS), "\0")
    sign = _SIGNS.get("".join(pattern.replace(unit, "", 1).split()))
    return None if sign is None else (sign, ord(unit))
