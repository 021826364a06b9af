"""A whole column of a labelled table, before it is known to hold words or numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np

from bandit_core.limits import MAX_LABELLED_CELLS
from bandit_core.numerics.types import Floats
from bandit_core.tables.body import NO_NAME, Labels, Mask, batches_by_column, natural_order
from bandit_core.tables.bulk import Codes, Spellings, parse_all
from bandit_core.tables.cells import BLANK, MISSING, TEXT, Cell, Numbers, Row, is_truth, text_of
from bandit_core.tables.table import Table

FEW = 20  # different values, which may then be names even if they look like numbers
_MANY = 2**15
_GAP = re.compile(r"\?+|n\.a\.?|\\n|#[a-z/0]+[!?]", re.IGNORECASE)
# Among words these are words: "-" may stand against "+", and "none" against "some".
_GAP_AMONG_NUMBERS = re.compile(r"[-–—.*]+|none|nil|unknown|missing", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class RawColumn:
    place: int
    name: str
    spellings: list[Cell]  # its different cells; among very many, one may be listed again
    parsed: Numbers  # of each spelling
    codes: Codes  # per row: its place in `spellings`

    @classmethod
    def of(cls, place: int, name: str, spellings: list[Cell], codes: Codes) -> Self:
        parsed = parse_all(spellings)
        texts = {i: text_of(spellings[i]) for i in np.flatnonzero(parsed["form"] == TEXT).tolist()}
        words = [i for i, text in texts.items() if not _GAP.fullmatch(text)]
        if _has_numbers(spellings, parsed):
            words = [i for i in words if not _GAP_AMONG_NUMBERS.fullmatch(texts[i])]
        parsed["form"][list(texts.keys() - words)] = MISSING
        return cls(place, name, spellings, parsed, codes)

    def only(self, rows: Mask) -> Self:
        if rows.all():
            return self
        used = np.bincount(self.codes[rows], minlength=len(self.spellings)) > 0
        codes = (used.cumsum(dtype=np.int32) - 1)[self.codes[rows]]
        spellings = list(compress(self.spellings, used.tolist()))
        return type(self)(self.place, self.name, spellings, self.parsed[used], codes)

    def where(self, spellings: Sequence[bool] | Mask) -> Mask:
        """The rows that have one of these."""
        return np.asarray(spellings, bool)[self.codes]

    @cached_property
    def filled(self) -> Mask:
        return self.where(~np.isin(self.parsed["form"], (BLANK, MISSING)))

    @cached_property
    def is_numeric(self) -> bool:
        """A stray word among many numbers is a slip to be mended, unlike 3+ after 0, 1 and 2."""
        words = int(self.where(self.parsed["form"] == TEXT).sum())
        is_slip = 0 < 20 * words <= self.filled.sum() and len(set(self.spellings)) > FEW
        return _has_numbers(self.spellings, self.parsed) and (not words or is_slip)

    @cached_property
    def rough_numbers(self) -> Floats:
        """NaN where there is none. Good for judging the column, whatever the decimal mark."""
        return self.parsed["value"].take(self.codes)

    @cached_property
    def words(self) -> Labels:
        """In order, with the spellings of one word merged."""
        gaps = np.isin(self.parsed["form"], (BLANK, MISSING)).tolist()
        texts = ["" if gap else text_of(x) for x, gap in zip(self.spellings, gaps, strict=True)]
        dotted = {f"{text}." for text in texts if text}  # as where two exports were joined
        spellings: list[Cell] = [text[:-1] if text in dotted else text for text in texts]
        found = Labels.merged(spellings, self.codes)
        order = sorted(range(len(found.names)), key=lambda code: natural_order(found.names[code]))
        if self.is_numeric:
            values = parse_all(found.names)["value"]
            order.sort(key=lambda code: values[code])
        recode = np.append(np.argsort(order), NO_NAME).astype(np.int32)
        return Labels([found.names[code] for code in order], recode[found.codes], found.notes)

    @cached_property
    def variety(self) -> int:
        """How many different words or numbers it holds."""
        if self.is_numeric:
            return len(np.unique(self.rough_numbers[self.filled]))
        return len(self.words.names)


def _has_numbers(spellings: list[Cell], parsed: Numbers) -> bool:
    """Yes and no are words here."""
    return any(not is_truth(spellings[i]) for i in np.flatnonzero(parsed["form"] < BLANK))


class _Gathering:
    """A column as it is read. While nearly every cell is new, it forgets which it has seen."""

    def __init__(self) -> None:
        self._earlier: list[Cell] = []
        self._known, self._since, self._codes = Spellings(), 0, bytearray()

    def add(self, cells: Row) -> None:
        self._codes += (self._known.codes(cells) + len(self._earlier)).tobytes()
        self._since += len(cells)
        if len(self._known) > max(_MANY, 0.9 * self._since):
            self._earlier += self._known
            self._known, self._since = Spellings(), 0

    def column(self, place: int, name: str) -> RawColumn:
        self._earlier += self._known
        return RawColumn.of(place, name, self._earlier, np.frombuffer(self._codes, np.int32))


def read_columns(table: Table, places: Sequence[int]) -> list[RawColumn]:
    """Empty rows are kept, so that an index still gives the spreadsheet's row."""
    columns = {place: _Gathering() for place in places}
    for start, cells in batches_by_column(table):
        for place, column in columns.items():
            column.add(cells[place])
        check_cells(table, start + len(cells[0]), len(places), "columns")
    return [columns[place].column(place, table.names[place]) for place in places]


def check_cells(table: Table, rows: int, width: int, what: str) -> None:
    if rows * width > MAX_LABELLED_CELLS:
        raise table.error(
            f"with {width:,} {what}, the limit for a labelled table is "
            f"{MAX_LABELLED_CELLS // width:,} rows. Keep fewer rows, or name fewer features."
        )
