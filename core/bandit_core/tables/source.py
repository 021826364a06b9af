"""A file as sheets of rows. The first row yielded is the one a spreadsheet numbers 1."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, islice
from pathlib import Path

import chardet
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from bandit_core.errors import InputError
from bandit_core.limits import MAX_FILE_BYTES
from bandit_core.tables.cells import Row, is_number

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
# What Excel writes. Adding Central European or Mac Roman makes small Western tables read wrongly.
_CODE_PAGES = ("cp1252", "cp1251", "cp1253", "cp1254", "cp932", "cp949", "gb18030")
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", *_CODE_PAGES)
_SAMPLE_BYTES = 100_000
_SEPARATORS = "\t;|,"  # the comma last: it loses a tie, being also a decimal mark


@dataclass(frozen=True)
class TextSheet:
    path: Path
    encoding: str
    separator: str
    name = None

    def batches(self, size: int, skipped: int = 0) -> Iterator[list[Row]]:
        """Its rows after the first `skipped`, so many at a time."""
        with _text(self.path, self.encoding) as lines:
            # Strict, or one unclosed quotation mark would swallow the rows below it.
            reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
            number, rows = skipped, islice(reader, skipped, None)
            try:
                while True:
                    batch: list[Row] = []
                    batch += islice(rows, size)  # which keeps the rows before one that fails
                    if not batch:
                        return
                    number += len(batch)
                    yield batch
            except csv.Error as error:
                raise InputError(
                    f"{self.path.name}, row {number + len(batch) + 1}: this row cannot be split "
                    f'into cells ({error}). Look for a stray quotation mark (").'
                ) from None


@dataclass(frozen=True)
class Worksheet:
    path: Path
    book: CalamineWorkbook
    name: str
    encoding = None
    separator = None

    @cached_property
    def _cells(self) -> CalamineSheet:
        with _workbook_errors(self.path):
            return self.book.get_sheet_by_name(self.name, load_merged_cells=False)

    def batches(self, size: int, skipped: int = 0) -> Iterator[list[Row]]:
        rows = islice(self._rows(), skipped, None)
        return iter(lambda: list(islice(rows, size)), [])

    def _rows(self) -> Iterator[Row]:
        if self._cells.start is None:
            return
        # The reader keeps the empty rows above a table, but not the columns to its left.
        margin = [""] * self._cells.start[1]
        for row in self._cells.iter_rows(preserve_errors=True):
            if row.count("") == len(row):  # one stray cell can bring a million of these
                yield []
                continue
            yield margin + [c if isinstance(c, str | float) else _plain(c) for c in row]


Sheet = TextSheet | Worksheet


def open_sheets(path: Path) -> list[Sheet]:
    """The file's sheets, hidden ones left out. A text file has one."""
    with _file_errors(path):
        size = path.stat().st_size
    if not (path.is_file() or path.is_dir()):  # a pipe or a device may never end
        raise InputError(f"{path.name}: not an ordinary file. Save the table to one.")
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{path.name}: the file takes {size / 1e6:,.1f} MB and the limit for a table is "
            f"{MAX_FILE_BYTES // 10**6} MB. Delete the columns you do not need, or add it up into "
            "a row of trials and successes per machine."
        )
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        encoding = _encoding(path)
        return [TextSheet(path, encoding, _separator(path, encoding))]
    # From an open file the reader keeps a copy, so Windows does not lock the user's workbook.
    with _file_errors(path), _workbook_errors(path), path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    return [Worksheet(path, book, name) for name in shown]


def _plain(cell: object) -> str | float:
    """A whole number, truth value, date or error such as #DIV/0! as a number or text."""
    return float(cell) if isinstance(cell, int) else str(getattr(cell, "value", cell))


def _encoding(path: Path) -> str:
    with _file_errors(path), path.open("rb") as file:
        blocks = iter(lambda: file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES), b"")
        sample = next(filterfalse(bytes.isascii, blocks), b"")
    found = chardet.detect(sample, include_encodings=_ENCODINGS)
    return found["encoding"] or "utf-8"  # it names none if there are control characters


def _separator(path: Path, encoding: str) -> str:
    with _text(path, encoding) as lines:
        sample = list(islice(filter(str.strip, lines), 50))
    return max(_SEPARATORS, key=lambda separator: _tidiness(sample, separator))


def _tidiness(lines: list[str], separator: str) -> int:
    """How table-like the lines are when split so: rows of one width, and rows with a number.

    csv.Sniffer is no use here: a title or decimal commas mislead it.
    """
    rows: list[list[str]] = []
    with suppress(csv.Error):  # reported with its row when the sheet is read
        rows = [r for r in csv.reader(lines, delimiter=separator, skipinitialspace=True) if r[1:]]
    alike = max(Counter(map(len, rows)).values(), default=0)
    return alike + sum(any(map(is_number, row)) for row in rows)


@contextmanager
def _text(path: Path, encoding: str) -> Iterator[Iterable[str]]:
    try:
        with _file_errors(path), path.open(encoding=encoding, newline="") as file:
            yield file
    except UnicodeError:
        raise InputError(
            f"{path.name}: this cannot be read as text. In your spreadsheet, save it as CSV UTF-8 "
            "or as an .xlsx workbook."
        ) from None


@contextmanager
def _file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path.name}: the table cannot be opened ({error.strerror or error}). "
            f"Check that {path} is the file you mean."
        ) from None


@contextmanager
def _workbook_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except CalamineError as error:
        raise InputError(
            f"{path.name}: this cannot be read as a workbook ({error}). Save it again from your "
            "spreadsheet as .xlsx, without a password; if it is plain text, rename it to .csv."
        ) from None
