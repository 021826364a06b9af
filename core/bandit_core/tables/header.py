"""Which row names the columns, given that titles and export details may stand above it."""

from collections.abc import Sequence
from statistics import median_low

from bandit_core.tables.cells import Row, is_number, is_text, is_truth, parse, text_of
from bandit_core.tables.words import fold

_SEARCHED_ROWS = 50


def reach(row: Row) -> int:
    """How many columns the row spans, up to its last filled cell."""
    return next((i + 1 for i in reversed(range(len(row))) if text_of(row[i])), 0)


def find_header(rows: Sequence[Row], wanted: Sequence[str] = ()) -> int | None:
    """The header's place among a sheet's first filled rows. It holds `wanted`, if any row does."""
    rows = rows[:_SEARCHED_ROWS]
    likely = _likely_header(_with_truth_as_names(rows))
    if not wanted:
        return likely
    names = set(map(fold, wanted))
    places = [likely] if likely is not None else []
    holding = (i for i in [*places, *range(len(rows))] if names <= set(map(fold, rows[i])))
    return next(holding, likely)


def _with_truth_as_names(rows: Sequence[Row]) -> Sequence[Row]:
    """`Yes, No` are rewards, but names where they stand once, above numbers."""
    places = [i for i, row in enumerate(rows) if any(map(is_truth, row))]
    if len(places) != 1 or places[0] == len(rows) - 1:
        return rows
    row = [f"{cell}?" if is_truth(cell) else cell for cell in rows[places[0]]]
    is_header = _is_wordy(row) and len(set(filter(is_truth, rows[places[0]]))) > 1
    return [row if is_header and i == places[0] else other for i, other in enumerate(rows)]


def _likely_header(rows: Sequence[Row]) -> int | None:
    start = _first_data_row(rows)
    above = [i for i in range(start) if len(_names(rows[i])) > 1]
    # Group names above a header and units below it are fewer than the names themselves.
    fullest = max(above, key=lambda i: (_is_wordy(rows[i]), len(_names(rows[i]))), default=None)
    if start + 1 >= len(rows) or (fullest is not None and _covers(rows[fullest], rows[start])):
        return fullest
    return start if _is_numbered_header(rows[start], rows[start + 1 :]) else fullest


def _first_data_row(rows: Sequence[Row]) -> int:
    numeric = [i for i, row in enumerate(rows) if any(map(is_number, row))]
    if not numeric:
        return len(rows)
    usual = median_low(reach(rows[i]) for i in numeric)
    if numeric[0] == 0 and len(rows) > 2 and _is_wordy(rows[1]):  # a title such as `Report, 2024`
        numeric.pop(0)
    data = (i for i in numeric if reach(rows[i]) >= usual and not _is_detail(rows[i]))
    return next(data, len(rows))


def _names(row: Row) -> set[str]:
    return set(map(text_of, row)) - {""}


def _is_wordy(row: Row) -> bool:
    return all(map(is_text, _names(row)))


def _is_detail(row: Row) -> bool:
    """Such as `Rows:, 120`."""
    return text_of(row[0]).endswith(":")


def _covers(header: Row, row: Row) -> bool:
    return reach(header) >= reach(row)


def _is_numbered_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row with numbers is still a header: `0, 1, 2` or `control, 10, 20`."""
    for column, cell in enumerate(row):
        under = [other[column] for other in below if column < len(other)]
        if is_text(cell) and any(map(is_number, under)) and not any(map(is_text, under[:-1])):
            return True
    numbers = [parse(cell)[0] for cell in row if is_number(cell)]
    counting = numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))
    # Two columns headed 0, 1 cannot be told from a first round of rewards.
    return counting and len(numbers) > 2
