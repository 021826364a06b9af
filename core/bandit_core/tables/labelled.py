"""A labelled table as a bandit: a row is a visitor, and the machine of its label pays 1."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bandit_core.limits import MAX_FEATURES
from bandit_core.numerics.types import Floats
from bandit_core.tables.body import NO_NAME, Labels, Mask, NumberColumns
from bandit_core.tables.cells import BLANK, text_of
from bandit_core.tables.features import Column, Labelled
from bandit_core.tables.layout import Layout, Reading
from bandit_core.tables.observed import Observed
from bandit_core.tables.raw_column import FEW, RawColumn, check_cells, read_columns
from bandit_core.tables.screening import objection
from bandit_core.tables.shapes import check_machine_count
from bandit_core.tables.table import Table, TableError
from bandit_core.tables.words import is_total, listed, quote

_NAMED = 4  # columns in one remark


class TooManyFeatures(TableError):
    columns: Sequence[str] = ()  # that would have made them


def read_labelled(table: Table, layout: Layout) -> Reading:
    whole = read_columns(table, _places(table, layout))
    rows, notes = _labelled_rows(table, whole)
    label, *others = (column.only(rows) for column in whole)
    numbers = _Numbers(table, layout, rows)
    if layout.edges:
        labels = _bands(table, label, numbers.of([label])[0], layout.edges)
    else:
        labels = _classes(table, label)
    kept, remarks = _screened(table, others, labels, chosen=layout.features is not None)
    _check_features(table, kept)
    numeric = [raw for raw in kept if _is_measure(raw)]
    values = dict(zip(numeric, numbers.of(numeric), strict=True))
    columns, cells = zip(*(_column(raw, values.get(raw)) for raw in kept), strict=True)
    notes += labels.notes + remarks + _gap_notes(kept)
    labelled = Labelled(columns, np.column_stack(cells), labels.codes.astype(np.int64), (*notes,))
    return Reading(Observed.of_labels(labels.names, labelled), notes)


def _places(table: Table, layout: Layout) -> list[int]:
    """The label's column, then those that may be features."""
    label = table.column(layout.label or "", "label")
    if layout.features is None:
        others = (name for place, name in enumerate(table.names) if name and place != label)
        return [label, *(table.column(name, "features") for name in others)]
    places = [table.column(name, "features") for name in layout.features]
    if label in places:
        raise table.error("features: the label cannot be a feature too. Remove it.", column=label)
    if len(set(places)) < len(places):
        raise table.error("features: a column is listed twice. List each once.")
    return [label, *places]


def _labelled_rows(table: Table, columns: list[RawColumn]) -> tuple[Mask, list[str]]:
    """The rows that are visitors, and a remark on any others that are not empty."""
    label, notes = columns[0], []
    cells = np.sum([c.where(c.parsed["form"] != BLANK) for c in columns], axis=0)
    used = cells > 0
    for last in np.flatnonzero(used)[-1:].tolist():
        first = min(columns, key=lambda column: column.place)
        cell = first.spellings[first.codes[last]]
        is_footer = cells[last] == 1 and len(columns) > 2 and first.filled[last]
        alike = (is_footer or is_total(cell)) and first.where([x == cell for x in first.spellings])
        if np.count_nonzero(alike) == 1:
            used[last] = False
            notes.append(f"Row {table.row_number(last)} is a total or a footnote, and is left out.")
    if len(dropped := np.flatnonzero(used & ~label.filled)):
        marks = {text_of(label.spellings[code]) for code in set(label.codes[dropped].tolist())}
        which = f" (empty or {listed(sorted(marks - {''}))})" if marks - {""} else ""
        start = table.row_number(int(dropped[0]))
        notes.append(
            f"{len(dropped):,} rows with no label{which} are left out, from row {start} on."
            if len(dropped) > 1
            else f"Row {start} has no label{which} and is left out."
        )
    if not (rows := used & label.filled).any():
        raise table.error("no row has a label. Choose another column.", column=label.place)
    return rows, notes


class _Numbers:
    """Reads columns under one decimal mark, though each has a unit of its own."""

    def __init__(self, table: Table, layout: Layout, rows: Mask) -> None:
        self._table, self._layout, self._rows = table, layout, rows

    def of(self, columns: list[RawColumn]) -> list[Floats]:
        if not columns:
            return []
        mark = self._layout.decimal or self._block(columns).shown_mark()
        layout = replace(self._layout, decimal=mark)
        return [self._block([column]).values(layout)[self._rows, 0] for column in columns]

    def _block(self, columns: list[RawColumn]) -> NumberColumns:
        numbers = np.zeros((len(self._rows), len(columns)), columns[0].parsed.dtype)
        numbers[self._rows] = np.column_stack([c.parsed.take(c.codes) for c in columns])
        fields = {field: numbers[field] for field in ("value", "form", "unit")}
        block = NumberColumns(self._table, [column.place for column in columns], fields)
        block.drop_rows(~self._rows)
        return block


def _classes(table: Table, label: RawColumn) -> Labels:
    rows, variety = len(label.codes), label.variety
    scattered = variety > max(rows // 2, FEW // 2)
    if label.is_numeric and (variety > FEW or scattered):
        values = np.unique(label.rough_numbers)
        numbered = values[0] in (0, 1) and (np.diff(values) == 1).all()
        if not (numbered and rows >= 10 * variety):
            thirds = np.quantile(label.rough_numbers, [1 / 3, 2 / 3])
            edges = ", ".join(dict.fromkeys(f"{float(f'{edge:.2g}'):g}" for edge in thirds))
            raise table.error(
                f"the label has {variety:,} different numbers, and each would be a machine. Cut "
                f"it into bands, as with edges = [{edges}], or choose another column.",
                column=label.place,
            )
    if scattered:
        message = f"the label has {variety:,} different values in {rows:,} rows, like an ID."
        raise table.error(f"{message} Choose the column of right answers.", column=label.place)
    check_machine_count(table, label.words.names, label.place)
    names, sizes = label.words.names, np.bincount(label.words.codes)
    lone = [names[code] for code in np.flatnonzero(sizes == 1)] if rows > FEW else []
    notes = [f"In one row only, so perhaps misspelt: {listed(lone, _NAMED)}."] if lone else []
    return replace(label.words, notes=label.words.notes + notes)


def _bands(table: Table, label: RawColumn, values: Floats, edges: list[float]) -> Labels:
    """As in a histogram, a band holds its lower edge, and the last inner one its upper too."""
    codes = np.searchsorted(edges, values, side="right").astype(np.int32)
    texts = [f"{edge:.12g}" for edge in edges]
    names = [f"Below {texts[0]}", *(f"{a} to under {b}" for a, b in pairwise(texts))]
    if len(edges) > 1:
        codes[values == edges[-1]] -= 1
        names[-1:] = f"{texts[-2]} to {texts[-1]}", f"Above {texts[-1]}"
    else:
        names.append(f"{texts[0]} or more")
    check_machine_count(table, names, label.place)
    for empty in np.setdiff1d(range(len(names)), codes)[:1]:
        raise table.error(
            f"edges: no row falls in the band {quote(names[empty])}. The values run from "
            f"{values.min():.12g} to {values.max():.12g}.",
            column=label.place,
        )
    return Labels(names, codes, [])


def _screened(
    table: Table, columns: list[RawColumn], labels: Labels, *, chosen: bool
) -> tuple[list[RawColumn], list[str]]:
    """The features, and remarks on the rest. Columns that the user chose are only remarked on."""
    kept, remarked = [], defaultdict[str, list[str]](list)
    for column in columns:
        if table.pause:
            table.pause()
        if column.variety + (not column.filled.all()) < 2:
            remarked["Left out for being the same in every row"].append(column.name)
            continue
        if reason := objection(column, labels.codes):
            remark = f"{'Kept, despite' if chosen else 'Left out for'} {reason}"
            remarked[remark].append(column.name)
        if chosen or not reason:
            kept.append(column)
    notes = [f"{remark}: {listed(names, _NAMED)}." for remark, names in remarked.items()]
    if not kept:
        mend = "Name the columns that describe a visitor: features = [...]."
        raise table.error(" ".join(["no column is left to be a feature.", *notes, mend]))
    merged = (note for raw in kept if not _is_measure(raw) for note in raw.words.notes)
    return kept, notes + [note.replace("one machine.", "one value.") for note in merged][:_NAMED]


def _is_measure(column: RawColumn) -> bool:
    """One number among gaps is a tick, and so a word."""
    return column.is_numeric and column.variety > 1


def _check_features(table: Table, columns: list[RawColumn]) -> None:
    widths = {column: 1 if _is_measure(column) else column.variety for column in columns}
    if (total := 1 + sum(widths.values())) > MAX_FEATURES:
        widest = sorted((c for c in columns if widths[c] > 2), key=lambda c: -widths[c])[:_NAMED]
        counts = ", ".join(f"{quote(column.name)} makes {widths[column]:,}" for column in widest)
        cause = f" Each word of a text column is one: {counts}." if counts else ""
        message = (
            f"these columns and the constant make {total:,} features, and the limit is "
            f"{MAX_FEATURES}.{cause} Choose fewer columns as features."
        )
        error = TooManyFeatures(str(table.error(message)))
        error.columns = [column.name for column in columns]
        raise error
    check_cells(table, len(columns[0].codes), total, "features")


def _column(raw: RawColumn, numbers: Floats | None) -> tuple[Column, Floats]:
    if numbers is None:
        codes = raw.words.codes
        return Column(name=raw.name, words=raw.words.names), np.where(
            codes == NO_NAME, np.nan, codes
        )
    seen = numbers[raw.filled]
    mean = math.fsum(seen.data) / len(seen)  # exactly rounded, for the same bits on every computer
    sd = math.sqrt(math.fsum(((seen - mean) ** 2).data) / len(seen)) or 1.0
    unit = chr(raw.parsed["unit"].max()).strip("\0")
    return Column(name=raw.name, mean=mean, sd=sd, unit=unit), numbers


def _gap_notes(columns: list[RawColumn]) -> list[str]:
    notes = []
    meanings = {True: "numbers count as the column's mean", False: "words set no feature"}
    for is_measure, what in meanings.items():
        gaps = [(int((~c.filled).sum()), c.name) for c in columns if _is_measure(c) == is_measure]
        gaps = sorted((each for each in gaps if each[0]), key=lambda each: -each[0])
        parts = [f"{count:,} in {quote(name)}" for count, name in gaps[:_NAMED]]
        if rest := gaps[_NAMED:]:
            parts.append(f"{sum(count for count, _ in rest):,} elsewhere")
        notes += [f"Missing {what}: {', '.join(parts)}."] if parts else []
    return notes
