"""Numbers as people and spreadsheets write them.

`scan` is the one tokeniser. `scan_accounting` adds what a table's cell may have round a number,
and `parse_number` the arithmetic that a person may type.
"""

import math
import re
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from typing import TypeVar

from bandit_core.errors import InputError

Value = TypeVar("Value", float, Decimal)

# A number's form says what it shows of the decimal mark. POINT (1.5, 1,234.5) and COMMA settle it.
# MAYBE_POINT (1.234) and MAYBE_COMMA (1,234) could be thousands; their value is the decimal one.
PLAIN, POINT, COMMA, MAYBE_POINT, MAYBE_COMMA = range(5)
TYPOGRAPHY = str.maketrans("−–－．，％’", "---.,%'")

_UNGROUPED = re.compile(
    r"[-+]?(?:(?P<maybe>[1-9]\d{0,2}[.,]\d{3})|(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?)"
)
_GROUPED = re.compile(
    r"(?P<whole>[-+]?[1-9]\d{0,2}(?:(?:,\d\d)+(?=,))?(?P<group>[\s',.])\d{3}(?:(?P=group)\d{3})*)"
    r"(?:(?!(?P=group))(?P<mark>[.,])(?P<fraction>\d*))?"
)
_FORM_BY_MARK = {".": POINT, ",": COMMA}
_FORM_BY_GROUP = {",": POINT, ".": COMMA}
_UNITS = "%$€£¥₹₩₽₺₪¢"
_TRIMMINGS = _UNITS + "-+() \u00a0\u202f"
_SIGNS = {"#": 1, "+#": 1, "-#": -1, "#-": -1, "(#)": -1}


def scan(text: str, convert: Callable[[str], Value]) -> tuple[Value, int] | None:
    """The value and form of 5, -0,25, 2e-3, 1 234,5 or the like. None if it is no number."""
    if match := _UNGROUPED.fullmatch(text):
        if "," in text:
            return convert(text.replace(",", ".")), MAYBE_COMMA if match.lastindex else COMMA
        if "." in text:
            return convert(text), MAYBE_POINT if match.lastindex else POINT
        return convert(text), PLAIN
    if match := _GROUPED.fullmatch(text):
        whole, group, mark, fraction = match.groups("")
        form = _FORM_BY_MARK.get(mark) or _FORM_BY_GROUP.get(group, PLAIN)
        return convert(f"{whole.replace(group, '')}.{fraction}"), form
    return None


def scan_accounting(text: str) -> tuple[float, int, int] | None:
    """Also reads $5, 5 % and (5). The third item is the unit's code point, or 0."""
    digits = text.strip(_TRIMMINGS)
    if not (found := scan(digits, float)):
        return None
    if digits == text:
        return found[0], found[1], 0
    around = _sign_and_unit(text.replace(digits, "#"))
    return around and (around[0] * found[0], found[1], around[1])


@lru_cache
def _sign_and_unit(pattern: str) -> tuple[int, int] | None:
    """From what surrounds a number, such as `($#)`."""
    unit = next((symbol for symbol in pattern if symbol in _UNITS), "\0")
    sign = _SIGNS.get("".join(pattern.replace(unit, "", 1).split()))
    return None if sign is None else (sign, ord(unit))


def parse_number(text: str, whole: bool = False, *, strict: bool = False) -> float:
    """Reads 0.1, 0,1, 1e-3, 10%, 1/128 and 2^-7, or raises InputError.

    1,234 and 1.234 are decimals, but thousands if `whole`. If `strict`, 1,234 is refused.
    """
    text = text.strip()
    if not text:
        raise InputError("Type a number.")
    try:
        value = _evaluate(text.translate(TYPOGRAPHY).replace("_", " "), whole, strict)
    except ArithmeticError:
        raise InputError(f'"{text[:40]}" is not a number.') from None
    if not math.isfinite(value):
        raise InputError(f'"{text[:40]}" is too large.')
    if whole and value != int(value) and float(value).is_integer():
        raise InputError(f'"{text[:40]}" is not a whole number.')
    return int(value) if whole and value == int(value) else float(value)


def split_numbers(text: str, whole: bool = False) -> list[str]:
    """The items of a list, parted by spaces, semicolons, or commas that are in no number."""
    words = re.split(r"[;\s]+", re.sub(r",(?=\s|$)", " ", text.strip().strip("[]()")))
    parted = (word.split(",") if _commas_part(word, whole) else [word] for word in words)
    return [word for part in parted for word in part if word]


def _evaluate(text: str, whole: bool, strict: bool) -> Decimal:
    """In decimal arithmetic, so that 7% is 0.07 and a long seed keeps its last digit."""
    if text.endswith("%"):
        return _operand(text[:-1], False, strict) / 100
    if "/" in text:
        top, bottom = text.split("/", 1)
        return _operand(top, whole, strict) / _operand(bottom, whole, strict)
    if "^" in text:
        base, power = text.split("^", 1)
        size = abs(_operand(base, whole, strict)) ** _operand(power, False, strict)
        return -size if base.startswith("-") else size
    return _operand(text, whole, strict)


def _operand(text: str, whole: bool, strict: bool) -> Decimal:
    text = text.strip()
    if not (found := _scan_typed(text, Decimal)):
        raise InvalidOperation
    value, form = found
    if strict and form == MAYBE_COMMA:
        thousands, decimal = text.replace(",", ""), text.replace(",", ".")
        raise InputError(f'"{text}" could be {thousands} or {decimal}; write one of those.')
    return value * 1000 if whole and form in (MAYBE_POINT, MAYBE_COMMA) else value


def _scan_typed(text: str, convert: Callable[[str], Value]) -> tuple[Value, int] | None:
    """In a cell 5,10,100 is grouped the Indian way. Typed, it is three numbers."""
    return None if re.search(r",\d\d,", text) else scan(text, convert)


def _commas_part(word: str, whole: bool) -> bool:
    """In 0.1,0.2 and 1,2,4 they do. In 0,5 and 1,000.5 they do not, nor in a whole 1,000."""
    found = _scan_typed(word, float)
    if whole:
        return found is None or found[1] == COMMA
    return found is None if "." in word else word.count(",") > 1
