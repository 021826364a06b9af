"""Columns that make poor features: those that name a row, and those that give its label away."""

import re

import numpy as np
from numpy.typing import NDArray

from bandit_core.tables import words
from bandit_core.tables.bulk import Codes
from bandit_core.tables.raw_column import FEW, RawColumn

_MOST_WORDS = 100
_DATE = re.compile(r"\d+[-/.]\w+[-/.]\d")
_CHANCE = 1e-4  # that an unrelated column would sort the labels as well


def objection(column: RawColumn, labels: Codes) -> str | None:
    """Why the column should not be a feature, if it should not."""
    if _is_id(column):
        return "looking like an ID, a date or free text"
    return "giving the label away" if _gives_away(column, labels) else None


def _is_id(column: RawColumn) -> bool:
    rows, variety = int(column.filled.sum()), column.variety
    if not column.is_numeric:
        if words.words_in(column.name) & words.REMARK:
            return True
        if variety > FEW and all(map(_DATE.match, column.words.names)):
            return True
        unique = variety == len(column.codes) > 3
        return unique or variety > min(max(rows // 2, FEW // 2), _MOST_WORDS)
    numbers = column.rough_numbers[column.filled]
    if np.isinf(numbers).any() or (numbers % 1).any():
        return False
    if words.names_a_row(column.name) and variety > min(rows // 2, FEW):
        return True
    counts = variety == rows == np.ptp(numbers) + 1
    return rows >= FEW // 2 and bool(counts or (np.diff(numbers) > 0).all())


def _gives_away(column: RawColumn, labels: Codes) -> bool:
    """Whether it alone settles the label: with its gaps as a value, or wherever it is filled."""
    filled = column.filled
    values = column.rough_numbers if column.is_numeric else column.words.codes
    groups = np.unique(np.where(filled, values, np.inf), return_inverse=True)[1]
    if _settles(groups, labels, column.is_numeric):
        return True
    return 2 * filled.sum() > len(filled) and _settles(
        groups[filled], labels[filled], column.is_numeric
    )


def _settles(groups: NDArray[np.intp], labels: Codes, ordered: bool) -> bool:
    """Each word has one label. Of numbers, each label must also take one unbroken range."""
    order = np.argsort(groups, kind="stable")
    new_group, new_label = np.diff(groups[order]) != 0, np.diff(labels[order]) != 0
    if (new_label & ~new_group).any():
        return False
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    parts = int((new_label if ordered else new_group).sum()) + 1
    if parts > (len(shares) if ordered else max(len(shares), len(labels) // 10)):
        return False
    return bool((shares @ shares) ** (len(labels) - parts) < _CHANCE)
