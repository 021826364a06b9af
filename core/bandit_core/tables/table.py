"""A sheet with its header found: its columns by name, and errors that point at a cell."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from bandit_core.errors import InputError
from bandit_core.tables.cells import Row, is_number, text_of
from bandit_core.tables.header import find_header, reach
from bandit_core.tables.layout import Layout
from bandit_core.tables.source import Sheet, open_sheets
from bandit_core.tables.words import fold, no_such, quote

_BATCH_CELLS = 4000
_BATCH_ROWS = 256  # with many more alive at once, the garbage collector takes most of the time
_HEAD_ROWS = 1000
_HEAD_CELLS = 50_000


class TableError(InputError):
    """Also holds the place that its message names: a row from 1 and a column from 0."""

    def __init__(self, message: str, row: int | None = None, column: int | None = None):
        super().__init__(message)
        self.row, self.column = row, column


class QuestionError(TableError):
    """The table fits each of `layouts`, and only its owner can say which is meant."""

    layouts: Sequence[Layout] = ()


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    names: list[str]  # per column; "" where the header has a gap
    header_row: int  # counted from 1
    head: dict[int, Row]  # the first filled rows below the header, by their numbers
    pause: Callable[[], None] | None = None  # called between batches; it may raise to stop
    book: Sequence["Table"] = ()  # every table that was opened with it

    def batches(self) -> Iterator[list[Row]]:
        """The rows below the header, empty ones included, about a millisecond's work at a time."""
        size = min(max(_BATCH_CELLS // len(self.names), 16), _BATCH_ROWS)
        for batch in self.sheet.batches(size, self.header_row):
            if self.pause:
                self.pause()
            yield batch

    def row_number(self, index: int) -> int:
        """The spreadsheet's number for the body's row `index`."""
        return self.header_row + 1 + index

    @cached_property
    def first_column(self) -> int:
        """The leftmost column in use, where a totals row has its label."""
        rows: list[Row] = [self.names, *self.head.values()]
        return min(next(i for i, cell in enumerate(row) if text_of(cell)) for row in rows)

    @cached_property
    def is_short(self) -> bool:
        """Whether `head` holds all its rows."""
        return not any(reach(row) for [row] in self.sheet.batches(1, max(self.head, default=0)))

    def has_column(self, name: str) -> bool:
        return fold(name) in map(fold, self.names)

    def on_sheet(self, name: str) -> "Table":
        """The table on another sheet of its workbook."""
        sheet = _named_sheet(self.sheet.path, [table.sheet for table in self.book], name)
        return replace(next(t for t in self.book if t.sheet is sheet), pause=self.pause)

    def column(self, name: str, key: str) -> int:
        """The column called `name`, whatever its letter case. `key` is the setting that asks."""
        found = [i for i, other in enumerate(self.names) if other == name] or [
            i for i, other in enumerate(self.names) if other and fold(other) == fold(name)
        ]
        if len(found) > 1 and name:
            letters = " and ".join(map(column_letter, found[:2]))
            raise self.error(
                f"columns {letters} are both called {quote(name)}. Rename one.", self.header_row
            )
        if not found:
            choices = [other for other in self.names if other]
            raise self.error(f"{key}: {no_such('column', name, choices)}", self.header_row)
        return found[0] if name else self.first_column  # a cross-table's corner is empty

    def error(self, message: str, row: int | None = None, column: int | None = None) -> InputError:
        place = [self.sheet.path.name]
        if self.sheet.name is not None:
            place.append(f"sheet {quote(self.sheet.name)}")
        if row is not None:
            place.append(f"row {row}")
        if column is not None:
            name = self.names[column] if column < len(self.names) else ""
            place.append(f"column {column_letter(column)}" + (f" ({name})" if name else ""))
        return TableError(f"{', '.join(place)}: {message}", row, column)

    def question(
        self, message: str, layouts: list[Layout], row: int | None = None, column: int | None = None
    ) -> QuestionError:
        question = QuestionError(str(self.error(message, row, column)), row, column)
        question.layouts = layouts
        return question

    def quoted_cell(self, index: int, column: int) -> str:
        """For a message. The text of cells is not kept, so this reads up to the row again."""
        row = next(islice(chain.from_iterable(self.batches()), index, None), [])
        return quote(text_of(row[column]) if column < len(row) else "")

    def cell_error(self, index: int, column: int, complaint: str) -> InputError:
        message = f"{self.quoted_cell(index, column)} {complaint}"
        return self.error(message, self.row_number(index), column)


def column_letter(column: int) -> str:
    """A, B, ... Z, AA for columns 0, 1, ... 25, 26."""
    before, last = divmod(column, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)


def open_tables(path: Path, sheet: str | None = None, wanted: Sequence[str] = ()) -> list[Table]:
    """Every table in the file, at least one. Sheets of notes are passed over."""
    sheets = open_sheets(path)
    if sheet is not None:
        sheets = [_named_sheet(path, sheets, sheet)]
    heads = [(each, _head(each)) for each in sheets]
    tables = [table for each, head in heads if (table := _table(each, head, wanted))]
    if not tables:
        raise _no_table(path, [head for _, head in heads if head])
    book = [table for table in tables if _has_numbers(table.head)] or tables
    return [replace(table, book=book) for table in book]


def _named_sheet(path: Path, sheets: list[Sheet], name: str) -> Sheet:
    for sheet in sheets:
        if sheet.name is None:
            raise InputError(f"{path.name}: sheet: only a workbook has sheets. Remove this key.")
        if text_of(sheet.name).casefold() == text_of(name).casefold():
            return sheet
    choices = [sheet.name or "" for sheet in sheets]
    raise InputError(f"{path.name}: sheet: {no_such('sheet', name, choices)}")


def _head(sheet: Sheet) -> dict[int, Row]:
    head: dict[int, Row] = {}
    cells = 0
    for number, [row] in enumerate(sheet.batches(1), 1):
        if width := reach(row):
            head[number] = row[:width]
            cells += width
        if len(head) > _HEAD_ROWS or (cells > _HEAD_CELLS and len(head) > 20):
            break
    return head


def _table(sheet: Sheet, head: dict[int, Row], wanted: Sequence[str]) -> Table | None:
    place = find_header(list(head.values()), wanted)
    if place is None:
        return None
    number = list(head)[place]
    below = {n: row for n, row in head.items() if n > number}
    return Table(sheet, list(map(text_of, head[number])), number, below)


def _has_numbers(head: dict[int, Row]) -> bool:
    return any(is_number(cell) for row in head.values() for cell in row)


def _no_table(path: Path, heads: list[dict[int, Row]]) -> InputError:
    if not heads:
        return InputError(f"{path.name}: the file is empty. Export the table again.")
    for number, row in heads[0].items():
        if len(row) > 1 and any(map(is_number, row)):
            return InputError(
                f"{path.name}, row {number}: the numbers start here, with no row of column names "
                "above them. Add one, with names that are not bare numbers."
            )
    return InputError(
        f"{path.name}: no table of two or more columns was found. Separate the columns with "
        "commas, semicolons or tabs, under a row of names."
    )
