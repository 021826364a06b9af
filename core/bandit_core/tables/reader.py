"""From a file and a set-up's keys to observed rewards, or to the readings to choose from."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from bandit_core.errors import InputError
from bandit_core.limits import MIN_MACHINES
from bandit_core.tables import shapes
from bandit_core.tables.columns import describe_columns
from bandit_core.tables.estimates import estimates
from bandit_core.tables.guess import guess, sideways_machines
from bandit_core.tables.labelled import read_labelled
from bandit_core.tables.layout import Layout, Reading
from bandit_core.tables.observed import Observed
from bandit_core.tables.table import QuestionError, Table, open_tables
from bandit_core.tables.words import fold, listed

_OUTLINED = 4  # machines


def read_table(path: Path | str, *, sheet: str | None = None, **keys: Any) -> Observed:
    """The machines in a CSV, TSV or xlsx table. `keys` are the fields of a `Layout`.

    Name `machine` and `reward` for a log; `machine`, `successes` and `trials` or `failures` for
    counts; `label` for labelled rows; and none of them for a wide table. Raises InputError, which
    names the row and column at fault, or gives each reading that fits with its keys.
    """
    path, layout = Path(path), Layout(**keys)
    if fault := layout.fault():
        raise InputError(f"{path.name}: {fault}")
    if sheet is not None and layout.sheets is not None:
        raise InputError(f"{path.name}: sheets: name either sheet or sheets, not both.")
    wanted = layout.columns or list(layout.named_columns.values())
    tables = open_tables(path, sheet, wanted)
    fitting = [table for table in tables if all(map(table.has_column, wanted))] or tables
    table = fitting[0]
    try:
        if len(fitting) > 1 and layout.sheets is None and all(map(table.has_column, wanted)):
            raise _which_sheet(fitting, layout)
        if layout.shape == "wide" and layout.columns is None:
            layout = _guessed_wide(table, layout)
        return read(table, layout).observed
    except QuestionError as error:
        lines = [f"\n  {each.text}\n      {result}" for each, result in answers(table, error)]
        raise InputError(str(error) + "".join(lines)) from None


def read(table: Table, layout: Layout) -> Reading:
    if layout.sheets is not None:
        return _read_sheets(table, layout)
    reading = _read_sheet(table, layout)
    shapes.check_machine_count(table, list(reading.observed.names))
    return reading


def answers(table: Table, question: QuestionError) -> list[tuple[Layout, str]]:
    """Each layout that answers the question, and any that follows, with its machines in a line."""
    found = []
    for layout in question.layouts:
        try:
            found.append((layout, _outline(read(table, layout).observed)))
        except QuestionError as further:
            found += answers(table, further)
        except InputError as error:
            found.append((layout, str(error)))
    return found


def _outline(observed: Observed) -> str:
    if observed.labelled:
        return f"{observed.labelled.summary} Labels: {listed(list(observed.names), _OUTLINED)}"
    found = estimates(observed)
    parts = [
        f"{e.name}: {100 * e.mean:.3g}% of {e.size:,}"
        if e.is_rate
        else f"{e.name}: mean {e.mean:,.5g}"
        for e in found[:_OUTLINED]
    ]
    if len(found) > _OUTLINED:
        parts.append(f"{len(found) - _OUTLINED:,} more")
    return "; ".join(parts)


def _guessed_wide(table: Table, layout: Layout) -> Layout:
    """A table is read with no keys only if it is plainly wide."""
    found = guess(table).keeping(layout)
    if (only := found.only(table)).shape == "wide":
        return only
    looks = {"log": "a log of pulls", "labelled": "labelled rows"}.get(only.shape, "counts")
    mend = "If each column is a machine after all, list them: columns = [...]. Otherwise set:"
    raise table.question(f"this looks like {looks}. {mend}", [only])


def _which_sheet(tables: list[Table], layout: Layout) -> QuestionError:
    names = [table.sheet.name or "" for table in tables]
    question = QuestionError(
        f"{tables[0].sheet.path.name}: there is a table on each of the sheets {listed(names)}. "
        f'Choose one: sheet = "{names[0]}".'
    )
    if layout.named_columns:
        groups = [] if layout.machine or layout.label else [replace(layout, sheets=names)]
    else:
        groups = [each for each in guess(tables[0]).keeping(layout).layouts if each.sheets]
    if groups:
        question = QuestionError(f"{question} Or, if each sheet is a machine:")
        question.layouts = groups
    return question


def _read_sheet(table: Table, layout: Layout) -> Reading:
    if not table.head:
        raise table.error("there are no rows below the column names.", table.header_row)
    if layout.shape == "wide":
        return shapes.read_wide(table, layout)
    if layout.shape == "labelled":
        return read_labelled(table, layout)
    if (labels := _row_labels(table, layout)) is not None:
        columns = (
            sideways_machines(describe_columns(table), labels)
            if layout.columns is None
            else layout.columns
        )
        return shapes.read_sideways(table, labels, columns, layout)
    places: dict[int, str] = {}
    for key, name in layout.named_columns.items():
        place = table.column(name, key)
        if place in places:
            message = f"this is chosen as both {places[place]} and {key}. Choose another for one."
            raise table.error(message, column=place)
        places[place] = key
    numbers = list(places)
    machine = None if layout.machine is None else numbers.pop(0)
    if machine is None and layout.sheets is None:
        raise table.error("machine: name this column too.")
    if layout.shape == "log":
        return shapes.read_log(table, machine, numbers[0], layout)
    return shapes.read_counts(table, machine, numbers, layout)


def _row_labels(table: Table, layout: Layout) -> int | None:
    """The column in which the counts are named, if they are rows."""
    names = layout.measures.values()
    if layout.shape != "counts" or all(map(table.has_column, names)):
        return None
    wanted = set(map(fold, names))
    cells = (each for row in table.head.values() for each in enumerate(row))
    return next((place for place, cell in cells if fold(cell) in wanted), None)


def _read_sheets(table: Table, layout: Layout) -> Reading:
    tables = [table.on_sheet(name) for name in layout.sheets or []]
    names = tuple(each.sheet.name or "" for each in tables)
    if len(names) < MIN_MACHINES or len(set(names)) < len(names):
        raise InputError(f"{table.sheet.path.name}: sheets: list at least two, and each once.")
    found, notes = [], []
    for name, each in zip(names, tables, strict=True):
        reading = _read_sheet(each, layout)
        if len(reading.observed.names) != 1:
            raise each.error("a sheet that is a machine must hold one set of counts or rewards.")
        found.append(reading.observed)
        notes += [f"{name}: {note}" for note in reading.notes]
    values, counts = tuple(o.values[0] for o in found), tuple(o.counts[0] for o in found)
    return Reading(Observed(names, values, counts), notes)
