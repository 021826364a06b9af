"""Many cells as numbers at once, with the very results of `cells.parse`.

Cells that differ only in their digits have one *pattern*: 1234.56 and 9870.05 are both 1111.11.
A pattern is parsed once, which gives its cells' form and unit and says how to read their digits.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_core.numerics.parsing import COMMA, MAYBE_COMMA
from bandit_core.tables.cells import NUMBER, Cell, Numbers, parse

Codes = NDArray[np.int32]
_SAMPLE, _PIECE = 64, 2**14  # cells
_END = "\0"  # of a cell among others
_AS_POINT = bytes.maketrans(b",", b".")
# For each decimal mark, the bytes that `float` must not be shown.
_IGNORED = {
    mark: bytes(set(range(256)) - set(f"0123456789eE+-{mark}{_END}".encode())) for mark in ".,"
}

_DIGITS = set("0123456789")
# For a column of clicks, whose cells are a character each.
_CHARACTERS = np.array([parse(chr(code)) for code in range(128)], NUMBER)

_parsed = lru_cache(maxsize=4096)(parse)


class Spellings(defaultdict[Cell, int]):
    """Different cells, numbered in order of appearance."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def codes(self, cells: Sequence[Cell]) -> Codes:
        return np.fromiter(map(self.__getitem__, cells), np.int32, len(cells))


def parse_all(cells: Sequence[Cell]) -> Numbers:
    if len(cells) > _PIECE:
        starts = range(0, len(cells), _PIECE)
        return np.concatenate([parse_all(cells[start : start + _PIECE]) for start in starts])
    sample = set(cells[:: len(cells) // _SAMPLE + 1])
    varied = len(sample) > _SAMPLE // 4
    if (varied or sample <= _DIGITS) and (text := _joined(cells)):
        if varied:
            return _by_pattern(cells, text)
        if len(text) == 2 * len(cells) - 1 and 0 not in text[::2]:
            return _CHARACTERS.take(np.frombuffer(text[::2], np.uint8))
    return _by_spelling(cells)


def _joined(cells: Sequence[Any]) -> bytes:
    """Empty if the cells could not be told apart again, or some are a workbook's numbers."""
    try:
        text = _END.join(cells).encode()
    except TypeError:
        return b""
    return text if text.count(0) == len(cells) - 1 else b""


def _by_spelling(cells: Sequence[Cell]) -> Numbers:
    codes = (spellings := Spellings()).codes(cells)
    return np.array(list(map(_parsed, spellings)), NUMBER).take(codes)


def _by_pattern(cells: Sequence[Cell], text: bytes) -> Numbers:
    codes = (patterns := Spellings()).codes(_pattern(text).split(_END))
    numbers = np.array(list(map(_parsed, patterns)), NUMBER).take(codes)
    marks = np.array(list(map(_mark, patterns)))
    for mark in set(marks.tolist()):
        own = (marks == mark).take(codes)
        chosen = own.tobytes()
        if mark:
            digits = compress(_digits(text, mark).split(_END.encode()), chosen)
            numbers["value"][own] = np.fromiter(map(float, digits), np.float64)
        else:
            numbers[own] = _by_spelling(list(compress(cells, chosen)))
    return numbers


def _pattern(text: bytes) -> str:
    """A leading zero stays, since 0.123 cannot be thousands and 1.123 can."""
    letters = np.frombuffer(text, np.uint8)
    is_digit = letters - np.uint8(ord("0")) < 10
    is_digit[1:] &= is_digit[:-1] | (letters[1:] != ord("0"))
    is_digit[:1] &= letters[:1] != ord("0")
    return (letters + is_digit * (np.uint8(ord("1")) - letters)).tobytes().decode()


def _digits(text: bytes, mark: str) -> bytes:
    return text.translate(_AS_POINT, _IGNORED[mark])


@lru_cache(maxsize=4096)
def _mark(pattern: str) -> str:
    """The decimal mark by which its cells' digits give their values, or "" if none does."""
    value, form, _ = _parsed(pattern)
    mark = "," if form in (COMMA, MAYBE_COMMA) else "."
    try:
        alike = float(_digits(pattern.encode(), mark)) == value
    except ValueError:
        return ""
    return mark if alike and 0 < abs(value) < math.inf else ""
