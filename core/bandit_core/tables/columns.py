"""What each column holds, judged from its name and the table's first rows."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bandit_core.numerics.parsing import COMMA, MAYBE_COMMA, MAYBE_POINT, POINT
from bandit_core.numerics.types import Floats
from bandit_core.tables import words
from bandit_core.tables.bulk import parse_all
from bandit_core.tables.cells import BLANK, MISSING, Row, is_number, is_text, text_of
from bandit_core.tables.table import Table

# "doubtful" columns hold numbers that may or may not be rewards; only their owner can say.
Role = Literal["numbers", "labels", "index", "remarks", "summary", "doubtful", "blank"]

_DATE = re.compile(
    r"\d+[-/.:]\d+[-/.:]\d|\d+[-/:]\d|\d+[ -][^\W\d]{3,}\.?[ -]\d|[^\W\d]{3,} \d+, \d"
)
_SPOILT_NUMBER = re.compile(
    r"[-+]?\d[\d.,]* ?[^\W\d]{1,8}\.?|[A-Z]{3} [-+]?\d[\d.,]*|#[A-Z/0]+[!?]|-"
)


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    place: int
    name: str
    role: Role
    texts: list[str]  # its filled cells
    values: Floats  # per row; NaN where there is no number
    is_counts: bool  # whether those are whole, from 0 up, and have no unit


def describe_columns(table: Table) -> list[ColumnProfile]:
    first = table.first_column
    rows = [row for row in table.head.values() if not words.is_summary(row[first])]
    width = max(map(len, [table.names, *rows]))
    names = table.names + [""] * (width - len(table.names))
    columns = []
    for place, name in enumerate(names):
        cells = [row[place] if place < len(row) else "" for row in rows]
        columns.append(describe(place, name, cells, place == first))
    return [_checked_summary(column, columns) for column in columns]


def describe(place: int, name: str, cells: Row, is_first: bool) -> ColumnProfile:
    parsed = parse_all(cells)
    form, values = parsed["form"], parsed["value"]
    texts = [text_of(cells[i]) for i in np.flatnonzero(~np.isin(form, (BLANK, MISSING))).tolist()]
    role = _role(name, texts, values, is_first)
    if not np.isin(form, (POINT, COMMA)).any() or (values >= 10**6).any():
        # For guessing only: with no decimals in its column, 1,234 or 1.234 may well be a count.
        values = np.where(
            np.isin(form, (MAYBE_POINT, MAYBE_COMMA)), np.round(values * 1000), values
        )
    is_counts = not ((values > np.floor(values)) | (values < 0) | (parsed["unit"] > 0)).any()
    return ColumnProfile(place, name, role, texts, values, is_counts and bool((form < BLANK).any()))


def _role(name: str, texts: list[str], values: Floats, is_first: bool) -> Role:
    if words.means(name, words.REMARK):
        return "remarks"
    if not texts:
        return "numbers" if name else "blank"
    if 2 * sum(map(is_text, texts)) > len(texts):
        return _text_role(name, texts, is_first)
    return _number_role(name, values[np.isfinite(values)], is_first)


def _number_role(name: str, numbers: Floats, is_first: bool) -> Role:
    steps = np.diff(numbers)
    rising = len(steps) > 0 and (steps > 0).all() and not (numbers % 1).any()
    counting = rising and (steps == 1).all()
    if not name:
        return "index" if is_first and (steps > 0).all() else "doubtful"
    if set(numbers) <= {0, 1} and not (counting and is_first):
        return "numbers"
    if words.means(name, words.INDEX | words.PERSON):
        return "index" if (steps >= 0).all() or (steps < 0).all() else "doubtful"
    if counting and numbers[0] in (0, 1) and words.fold(name) in words.SHORT_INDEX:
        return "index"
    # Under any other name, it takes more rows than rewards would line up by chance, or years.
    if counting and is_first and (len(numbers) > 3 or numbers[0] >= 1900):
        return "doubtful"
    return "doubtful" if rising and len(numbers) >= 10 else "numbers"


def _text_role(name: str, texts: list[str], is_first: bool) -> Role:
    sample = texts[:20]
    if words.means(name, words.INDEX) or all(map(_DATE.match, sample)):
        return "index"
    if not name:
        return "labels" if is_first else "remarks"
    if words.means(name, words.MACHINE):
        return "labels"
    # "12 kg" is a reward to be mended, not a label: leaving its column out would lose a machine.
    spoilt = all(map(_SPOILT_NUMBER.fullmatch, sample))
    return "numbers" if spoilt or (not is_first and any(map(is_number, texts))) else "labels"


def _checked_summary(column: ColumnProfile, columns: list[ColumnProfile]) -> ColumnProfile:
    """A column called Total or Mean is a summary if it is one, and otherwise in doubt."""
    if column.role not in ("numbers", "doubtful") or not words.is_summary(column.name):
        return column
    others = [c.values for c in columns if c.role == "numbers" and not words.is_summary(c.name)]
    role: Role = "doubtful"
    if len(others) > 1:
        sums, filled = np.nansum(others, axis=0), np.isfinite(others).sum(axis=0)
        for expected in (sums, sums / np.maximum(filled, 1)):
            if np.allclose(np.nan_to_num(column.values), expected, rtol=0.01, atol=0.05):
                role = "summary"
    return replace(column, role=role)
