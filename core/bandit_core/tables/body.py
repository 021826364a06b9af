"""The chosen columns of a whole table as arrays: each row's machine, and its numbers."""

import re
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from operator import iadd
from typing import Any, Self

import numpy as np
import psutil
from numpy.typing import NDArray

from bandit_core.errors import InputError
from bandit_core.limits import MAX_MACHINES, MAX_REWARD
from bandit_core.numerics.parsing import COMMA, MAYBE_COMMA, MAYBE_POINT, POINT
from bandit_core.tables.bulk import Codes, Spellings, parse_all
from bandit_core.tables.cells import BLANK, MISSING, TEXT, Cell, Row, is_number, text_of
from bandit_core.tables.layout import Layout
from bandit_core.tables.table import Table, column_letter
from bandit_core.tables.words import listed, summary_places

NO_NAME = -1
Mask = NDArray[np.bool_]
Fields = dict[str, NDArray[Any]]  # each field of NUMBER as an array of its own, rows x columns
_PEAK_COPIES = 4  # the peak of a reading, as a multiple of its cells' values
_BATCH_CELLS = 12_000  # enough to be worth NumPy's while
PIECE = 2**20  # rows or cells to work on at once, where all together would take much memory


def machine_key(cell: Cell) -> str:
    """Equal for spellings of one name: `Blue ` and `blue`, or `14` and `14.0`."""
    text = unicodedata.normalize("NFKC", text_of(cell)).casefold()
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def natural_order(name: str) -> list[tuple[int, str]]:
    """Sorts `Ad 2` before `Ad 10`."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(part) if i % 2 else 0, part) for i, part in enumerate(parts)]


def sizes(codes: Codes, count: int) -> NDArray[np.int64]:
    """How many rows have each of so many codes."""
    found = np.zeros(count + 1, np.int64)
    for start in range(0, len(codes), PIECE):
        found += np.bincount(codes[start : start + PIECE] - NO_NAME, minlength=count + 1)
    return found[1:]


@dataclass(frozen=True)
class Labels:
    names: list[str]  # in order of appearance
    codes: Codes  # per row: its place in `names`, or NO_NAME
    notes: list[str]

    @classmethod
    def merged(cls, spellings: list[Cell], codes: Codes) -> Self:
        """One machine per name, in its commonest spelling, as a pivot table would group them."""
        seen = sizes(codes, len(spellings))
        places: dict[str, int] = {}
        usage: defaultdict[int, Counter[str]] = defaultdict(Counter)
        recode = np.full(len(spellings), NO_NAME, np.int32)
        for code, cell in enumerate(spellings):
            if text := text_of(cell):
                recode[code] = place = places.setdefault(machine_key(cell), len(places))
                usage[place][text] += int(seen[code])
        groups = [[text for text, _ in texts.most_common()] for texts in usage.values()]
        notes = [f"{listed(group)} count as one machine." for group in groups if len(group) > 1]
        return cls([group[0] for group in groups], recode[codes], notes)


@dataclass(frozen=True)
class Body:
    """Empty rows are kept, so that an index still gives the spreadsheet's row."""

    numbers: Fields  # of the chosen columns
    labels: Labels  # of the machine column, if one was chosen
    totals: NDArray[np.bool_]  # per row: whether its first cell says "Total" or the like
    rounds: NDArray[np.bool_]  # per row, whether any cell is filled, if that was asked; no totals


def read_body(
    table: Table, columns: Sequence[int], machine: int | None = None, *, find_rounds: bool = False
) -> Body:
    spellings, keys = Spellings(), set[str]()
    values, forms, codes, used = bytearray(), bytearray(), bytearray(), bytearray()
    units: list[tuple[int, NDArray[np.uint16]]] = []  # of the batches that have any
    totals: list[int] = []
    room = psutil.virtual_memory().available // _PEAK_COPIES
    for start, cells in batches_by_column(table):
        parsed = parse_all(reduce(iadd, (cells[c] for c in columns), []))
        parsed = parsed.reshape(len(columns), -1).T
        values += parsed["value"].tobytes()
        forms += parsed["form"].tobytes()
        if parsed["unit"].any():
            units.append((start, parsed["unit"].copy()))
        if len(values) > room:
            raise table.error(
                "the table does not fit in the free memory. Use fewer rows or columns."
            )
        if find_rounds:
            used.extend(any(map(text_of, row)) for row in zip(*cells, strict=True))
        if table.first_column != machine:
            # Beside a machine column, "All" is as likely to be a region or a device.
            found = summary_places(cells[table.first_column], totals_only=machine is not None)
            totals += (start + place for place in found)
        if machine is not None:
            known = len(spellings)
            codes += spellings.codes(cells[machine]).tobytes()
            keys.update(map(machine_key, islice(spellings, known, None)))
            _refuse_many_names(table, machine, len(keys))
    form = np.frombuffer(forms, np.uint8).reshape(-1, len(columns))
    unit = np.zeros(form.shape, np.uint16)  # it takes no memory until it is written to
    for start, part in units:
        unit[start : start + len(part)] = part
    numbers = Fields(value=np.frombuffer(values).reshape(form.shape), form=form, unit=unit)
    marked = np.zeros(len(form), bool)
    marked[totals] = True
    rounds = np.frombuffer(used, bool) & ~marked if find_rounds else ~marked
    labels = Labels.merged(list(spellings), np.frombuffer(codes, np.int32))
    return Body(numbers, labels, marked, rounds)


def batches_by_column(table: Table) -> Iterator[tuple[int, list[Row]]]:
    """Each batch's first row index, and its cells by column."""
    width, start, cells = len(table.names), 0, list[Cell]()
    for batch in table.batches():
        if set(map(len, batch)) != {width}:
            first = start + len(cells) // width
            batch = [_fitted(table, index, row) for index, row in enumerate(batch, first)]
        deque(map(cells.extend, batch), 0)
        if len(cells) >= _BATCH_CELLS:
            yield start, [cells[column::width] for column in range(width)]
            start, cells = start + len(cells) // width, []
    if cells:
        yield start, [cells[column::width] for column in range(width)]


def _refuse_many_names(table: Table, machine: int, names: int) -> None:
    if names > MAX_MACHINES + 3:  # empty cells, a total and a mean are no machines
        raise table.error(
            f"there are more than {MAX_MACHINES:,} different names here, and the limit is "
            f"{MAX_MACHINES:,} machines. Is this the column that names the machine?",
            column=machine,
        )


def _fitted(table: Table, index: int, row: Row) -> Row:
    """As wide as the header. In a text file, a cell beyond that means that the row has slipped."""
    if len(row) <= (width := len(table.names)):
        return [*row, *[""] * (width - len(row))]
    for column, cell in enumerate(row[width:] if table.sheet.separator else (), width):
        if cell and text_of(cell):
            example = '"1,234"' if is_number(cell) else '"Buy now, pay later"'
            advice = f"put quotation marks round cells such as {example}"
            mend = advice if table.sheet.separator == "," else "remove the extra separator"
            complaint = f"lies beyond the last column name. Name the column, or {mend}."
            raise table.cell_error(index, column, complaint)
    return row[:width]


@dataclass(frozen=True)
class NumberColumns:
    """The chosen columns of a table's body, rows x columns."""

    table: Table
    columns: Sequence[int]
    numbers: Fields

    def drop_rows(self, rows: Mask) -> None:
        for field, nothing in {"value": np.nan, "form": MISSING, "unit": 0}.items():
            self.numbers[field][np.flatnonzero(rows)] = nothing

    def refuse(self, cells: Mask, complaint: str) -> None:
        """Complains of the first of these cells, if there is one."""
        if cells.any():
            raise self._error(cells, complaint)

    def values(self, layout: Layout, *, whole: bool = False) -> NDArray[np.float64]:
        """NaN where a cell is empty. `whole` says that the cells are counts.

        They are worked out in place, so ask only once.
        """
        form, unit = self.numbers["form"], self.numbers["unit"]
        mend = "delete the row" if whole else "empty the cell to leave it out"
        self.refuse(form == TEXT, f"is not a number. Correct it, or {mend}.")
        mark = layout.decimal or self.shown_mark() or self._likely_mark(layout, whole)
        contrary, thousands = (COMMA, MAYBE_COMMA) if mark == "." else (POINT, MAYBE_POINT)
        self.refuse(form == contrary, f'does not fit decimal = "{mark}". Change one of the two.')
        values: NDArray[np.float64] = self.numbers["value"]
        values += 0.0  # -0 becomes 0
        values[form == thousands] = np.round(values[form == thousands] * 1000)
        too_large = values > MAX_REWARD
        too_large |= values < -MAX_REWARD
        self.refuse(too_large, f"is beyond {MAX_REWARD:g}. Use a larger unit.")
        if unit.any():
            self._refuse_mixed_units(values)
            values[unit == ord("%")] = np.round(values[unit == ord("%")] / 100, 15)
        return values

    def shown_mark(self) -> str | None:
        points, commas = self.numbers["form"] == POINT, self.numbers["form"] == COMMA
        if points.any() and commas.any():
            rare, usual = sorted([points, commas], key=np.count_nonzero)
            complaint = f"has another decimal mark than {self._describe(usual)}. Use one mark."
            raise self._error(rare, complaint)
        return "." if points.any() else "," if commas.any() else None

    def _likely_mark(self, layout: Layout, whole: bool) -> str:
        """The mark when no cell shows it: every number is whole, or like 1,234 or 1.234."""
        form = self.numbers["form"]
        separator, has_commas = self.table.sheet.separator, (form == MAYBE_COMMA).any()
        # Commas separate cells only where the decimal mark is a point.
        if not has_commas and (separator == "," or not (form == MAYBE_POINT).any()):
            return "."
        points, commas = form == MAYBE_POINT, form == MAYBE_COMMA
        doubtful = points | commas
        # ...unless the table was printed to three decimals, which leaves no plain number.
        some_plain = bool((~doubtful & (form < BLANK)).any())
        if separator == "," and some_plain:
            return "."
        has_fraction = bool((self.numbers["value"][doubtful] % 1).any())
        if whole and points.any() != commas.any() and (some_plain or has_fraction):
            return "," if points.any() else "."
        index, column = _first(commas if commas.any() else points)
        value = self.numbers["value"][index, column]
        raise self.table.question(
            f"{self.table.quoted_cell(index, self.columns[column])} could be {value * 1000:.0f} or "
            f"about {value:.0f}, and no other cell settles it. Choose the decimal mark.",
            [replace(layout, decimal=mark) for mark in ".,"],
            self.table.row_number(index),
            self.columns[column],
        )

    def _refuse_mixed_units(self, values: NDArray[np.float64]) -> None:
        unit = self.numbers["unit"]
        first = unit[_first(unit > 0)]
        # A bare 5 among dollars is five dollars. Among percentages it could be 5% or 500%.
        bare_is_clear = first != ord("%") and not (unit == ord("%")).any()
        other = (unit != first) & (np.abs(values) > 0) & ((unit > 0) | (not bare_is_clear))
        if other.any():
            complaint = f"has another unit than {self._describe(unit == first)}. Use one unit."
            raise self._error(other, complaint)

    def _error(self, cells: Mask, complaint: str) -> InputError:
        index, place = _first(cells)
        return self.table.cell_error(index, self.columns[place], complaint)

    def _describe(self, cells: Mask) -> str:
        index, place = _first(cells)
        column = self.columns[place]
        address = f"row {self.table.row_number(index)}, column {column_letter(column)}"
        return f"{self.table.quoted_cell(index, column)} in {address}"


def _first(cells: Mask) -> tuple[int, int]:
    return divmod(int(cells.argmax()), int(cells.shape[1]))
