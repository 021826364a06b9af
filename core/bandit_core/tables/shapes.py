"""From the cells of a wide table, a log or counts to each machine's observed rewards."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from bandit_core.limits import MAX_MACHINES, MIN_MACHINES
from bandit_core.numerics.types import Floats
from bandit_core.tables.body import (
    NO_NAME,
    PIECE,
    Body,
    Labels,
    Mask,
    NumberColumns,
    natural_order,
    read_body,
    sizes,
)
from bandit_core.tables.bulk import Codes
from bandit_core.tables.cells import BLANK
from bandit_core.tables.layout import Blank, Layout, Reading
from bandit_core.tables.observed import Observed
from bandit_core.tables.table import Table
from bandit_core.tables.words import fold, is_summary, is_total, listed, no_such, quote


def read_wide(table: Table, layout: Layout) -> Reading:
    """A column per machine and a row per round."""
    columns = _machine_columns(table, layout.columns or [])
    check_machine_count(table, layout.columns or [])
    body = read_body(table, columns, find_rounds=layout.blank == 0)
    block = NumberColumns(table, columns, body.numbers)
    block.drop_rows(body.totals)
    rewards = block.values(layout)
    if (block.numbers["form"] == BLANK).any():
        _settle_blanks(block, rewards, _in_rounds(block, body, rewards, layout), layout)
    empty = np.isnan(rewards)
    rounds = np.asarray(~empty.all(axis=1))
    for place in np.flatnonzero(empty.all(axis=0))[:1]:
        message = "this machine has no rewards. Fill some in, or leave the column out."
        raise table.error(message, column=columns[place])
    _refuse_unlabelled_total(table, rewards, rounds)
    gaps = np.logical_and(empty, rounds[:, None], out=empty)
    for index, place in np.argwhere(gaps)[:1] if layout.replay else ():
        message = (
            "the cell is empty, and replay needs every reward. Fill it in, turn replay off, or "
            "set blank = 0 if an empty cell means 0."
        )
        raise table.error(message, table.row_number(index), columns[place])
    rows = (rewards if rounds.all() else rewards[rounds]) if layout.replay else None
    observed = _tally([table.names[column] for column in columns], rewards.T, rows)
    notes = _totals_note(table, body.totals) + _empty_note(int(np.count_nonzero(gaps)))
    return Reading(observed, _unused_note(table, columns) + notes)


def read_log(table: Table, machine: int | None, reward: int, layout: Layout) -> Reading:
    """A row per pull. With no `machine` column, the sheet is one machine."""
    body = _labelled_body(table, [reward], machine)
    totals = body.totals | _closing_summary(body.labels)
    block = NumberColumns(table, [reward], body.numbers)
    block.drop_rows(totals)
    values = block.values(layout)
    names, codes = body.labels.names, body.labels.codes
    codes[totals] = NO_NAME
    named = codes != NO_NAME
    _refuse_unnamed(block, ~np.isnan(values), codes, machine)
    _settle_blanks(block, values, named[:, None], layout)
    rewards = values[:, 0]
    used = np.flatnonzero(sizes(codes, len(names)))
    order = sorted(used, key=lambda code: natural_order(names[code]))
    if machine is None:
        _refuse_unlabelled_total(table, values, ~np.isnan(rewards))
    else:
        check_machine_count(table, [names[code] for code in order], machine)
    empty = int(np.count_nonzero(np.isnan(rewards) & named))
    groups = _grouped(rewards, codes, len(names))
    for code in order:
        if all(np.isnan(piece).all() for piece in groups[code]):
            complaint = f"has no reward in {quote(table.names[reward])}. Add one, or delete it."
            row = table.row_number(int((codes == code).argmax()))
            raise table.error(f"{quote(names[code])} {complaint}", row, machine)
    observed = _tally([names[code] for code in order], (np.concatenate(groups[c]) for c in order))
    return Reading(observed, body.labels.notes + _totals_note(table, totals) + _empty_note(empty))


def read_counts(table: Table, machine: int | None, columns: list[int], layout: Layout) -> Reading:
    """Rows that add up per machine. With no `machine` column, the sheet is one machine."""
    body = _labelled_body(table, columns, machine)
    block = NumberColumns(table, columns, body.numbers)
    block.drop_rows(body.totals)
    counts = _count_values(block, layout)
    totals = body.totals
    if machine is None:
        _refuse_unlabelled_total(table, counts, np.asarray(~np.isnan(counts).all(axis=1)))
    else:
        totals = totals | _summary_rows(table, machine, body.labels, counts)
    counts[totals] = np.nan
    codes = body.labels.codes
    codes[totals] = NO_NAME
    _refuse_unnamed(block, ~np.isnan(counts), codes, machine)
    rows = np.arange(len(counts))[:, None]
    counts = _paired_counts(table, counts, rows, np.array(columns), layout)

    used = np.flatnonzero(sizes(codes, len(body.labels.names)))
    names = [body.labels.names[code] for code in used]
    if machine is not None:
        check_machine_count(table, names, machine)
    filled = ~np.isnan(counts[:, 0])
    sums = np.zeros((len(body.labels.names), 2))
    np.add.at(sums, codes[filled], counts[filled])
    for code in used[sums[used, 0] == 0]:
        complaint = f"has no {quote(table.names[columns[0]])}. Fill them in, or delete the row."
        row = table.row_number(int((codes == code).argmax()))
        raise table.error(f"{quote(body.labels.names[code])} {complaint}", row, machine)
    notes = body.labels.notes + _totals_note(table, totals)
    if machine is not None and filled.sum() > len(names):
        notes.append("Rows with the same machine are added up.")
    return Reading(_rates(names, sums[used]), notes)


def read_sideways(table: Table, labels: int, names: list[str], layout: Layout) -> Reading:
    """Counts with a column per machine, whose rows are named in the column `labels`."""
    columns = _machine_columns(table, names)
    body = read_body(table, columns, labels)
    found = []
    for key, name in layout.measures.items():
        codes = [code for code, label in enumerate(body.labels.names) if fold(label) == fold(name)]
        if not codes:
            raise table.error(f"{key}: {no_such('row', name, body.labels.names)}", column=labels)
        found.append(np.flatnonzero(np.isin(body.labels.codes, codes) & ~body.totals))
    if len(found[0]) != len(found[1]) or np.isin(found[0], found[1]).any():
        both = listed(list(layout.measures.values()))
        raise table.error(f"the rows {both} do not come in pairs.", column=labels)
    block = NumberColumns(table, columns, body.numbers)
    block.drop_rows(~np.isin(np.arange(len(body.totals)), found))
    values, rows = _count_values(block, layout), np.column_stack(found)
    if layout.blank == 0:  # also where a whole row is blank
        values[block.numbers["form"] == BLANK] = 0
    pairs = [
        _paired_counts(table, values[rows, place], rows, np.array(column), layout)
        for place, column in enumerate(columns)
    ]
    sums = np.nansum(pairs, axis=1)
    for place in np.flatnonzero(sums[:, 0] == 0)[:1]:
        message = "this machine has no trials. Fill them in, or leave the column out."
        raise table.error(message, column=columns[place])
    observed = _rates([table.names[column] for column in columns], sums)
    return Reading(observed, _unused_note(table, [labels, *columns]))


def check_machine_count(table: Table, names: list[str], column: int | None = None) -> None:
    if len(names) > MAX_MACHINES:
        message = f"there are {len(names):,} machines and the limit is {MAX_MACHINES:,}."
        raise table.error(f"{message} Keep the ones you want to compare.", column=column)
    if len(names) < MIN_MACHINES:
        found = f"{listed(names)} is the only machine" if names else "there is no machine"
        mend = "a column of numbers each" if column is None else "named in this column"
        raise table.error(f"{found}. At least {MIN_MACHINES} are needed, {mend}.", column=column)


def _labelled_body(table: Table, columns: list[int], machine: int | None) -> Body:
    body = read_body(table, columns, machine, find_rounds=machine is None)
    if machine is not None:
        return body
    codes = np.where(body.rounds, 0, NO_NAME).astype(np.int32)
    return replace(body, labels=Labels([table.sheet.name or ""], codes, []))


def _machine_columns(table: Table, names: list[str]) -> list[int]:
    if not 0 < len(names) <= MAX_MACHINES:
        check_machine_count(table, names)
    columns = [table.column(name, "columns") for name in names]
    if len(set(columns)) < len(columns):
        raise table.error("columns: a column is listed twice. List each machine once.")
    return columns


def _in_rounds(block: NumberColumns, body: Body, rewards: Floats, layout: Layout) -> Mask:
    """The cells of a wide table that belong to a round, whether or not they are filled."""
    table, filled = block.table, ~np.isnan(rewards)
    if layout.blank != 0:
        rounds = np.asarray(filled.any(axis=1, keepdims=True))
        # Below a column's last reward, blanks may only mean that the columns differ in length.
        return rounds if (rewards[filled] == 1).all() else rounds & _down_to_last(filled)
    if _unused_note(table, list(block.columns)):
        return body.rounds[:, None]
    # Where the machines are the only columns, a round of zeros is a row of empty cells.
    rows = chain.from_iterable(table.batches())
    has_cells = np.array([bool(row) or table.sheet.separator is None for row in rows], bool)
    return np.asarray(has_cells & _down_to_last(body.rounds))[:, None]


def _down_to_last(filled: Mask) -> Mask:
    return np.logical_or.accumulate(filled[::-1])[::-1]


def _settle_blanks(block: NumberColumns, rewards: Floats, cells: Mask, layout: Layout) -> None:
    """Makes the blanks among `cells` 0 if so told, and asks if they look like the missing zeros."""
    blanks = cells & (block.numbers["form"] == BLANK)
    if layout.blank == 0:
        rewards[blanks] = 0
    elif layout.blank is None and blanks.any():
        seen = rewards[~np.isnan(rewards)]
        many = blanks.sum() >= max(3, len(seen) / 3)
        if seen.size and seen.all() and (many or (seen == 1).all()):
            index, place = np.argwhere(blanks)[0]
            raise block.table.question(
                "the cell is empty, and no reward is 0. Does an empty cell mean 0?",
                [replace(layout, blank=0), replace(layout, blank="skip")],
                block.table.row_number(index),
                block.columns[place],
            )


def _count_values(block: NumberColumns, layout: Layout) -> Floats:
    counts = block.values(layout, whole=True)
    block.refuse(
        (counts < 0) | (counts % 1 > 0) | (block.numbers["unit"] > 0),
        "is not a count. Trials and successes are whole numbers from 0 up, not rates. If its mark "
        "separates thousands, choose the other as the decimal mark.",
    )
    if layout.blank == 0:
        counts[(block.numbers["form"] == BLANK) & ~np.isnan(counts).all(axis=1, keepdims=True)] = 0
    return counts


def _paired_counts(
    table: Table, counts: Floats, rows: NDArray[np.intp], columns: NDArray[np.intp], layout: Layout
) -> Floats:
    """Pairs of trials and successes, NaN where left out. `rows` and `columns` place each count."""
    rows, columns, _ = np.broadcast_arrays(rows, columns, counts)
    empty = np.isnan(counts)
    for pair, side in np.argwhere(empty & ~empty[:, ::-1])[:1] if layout.blank != "skip" else ():
        raise table.question(
            "the count is missing. Fill it in, or say whether it is 0 or is to be skipped.",
            [replace(layout, blank=each) for each in get_args(Blank) if each != layout.blank],
            table.row_number(rows[pair, side]),
            int(columns[pair, side]),
        )
    counts[empty.any(axis=1)] = np.nan
    if layout.failures is not None:
        counts[:, 0] += counts[:, 1]
    for pair in np.flatnonzero(counts[:, 1] > counts[:, 0])[:1]:
        trials, successes = counts[pair]
        raise table.error(
            f"{successes:,.0f} successes are more than the {trials:,.0f} trials in "
            f"{quote(layout.trials or '')}. Correct them, swap the two, or name failures in "
            "place of trials.",
            table.row_number(rows[pair, 1]),
            int(columns[pair, 1]),
        )
    return counts


def _refuse_unnamed(block: NumberColumns, filled: Mask, codes: Codes, machine: int | None) -> None:
    if machine is not None:
        mend = f"Fill in {quote(block.table.names[machine])}, or delete the row."
        block.refuse(filled & (codes == NO_NAME)[:, None], f"belongs to no machine. {mend}")


def _refuse_unlabelled_total(table: Table, rewards: Floats, rounds: Mask) -> None:
    """`rounds` marks the rows that are not empty."""
    if np.count_nonzero(rounds) <= 3:
        return
    last = len(rounds) - 1 - int(rounds[::-1].argmax())
    above, row = rewards[:last], rewards[last]
    adds_up = np.allclose(row, above.sum(axis=0, where=~np.isnan(above)), rtol=1e-6, atol=0)
    # Rewards of 0 and 1 add up like this by chance, but then no sum stands out.
    if adds_up and (np.abs(row) > np.nanmax(np.abs(above))).any():
        message = "this row is the sum of the rows above. Delete it, or start it with Total."
        raise table.error(message, table.row_number(last))


def _closing_summary(labels: Labels) -> Mask:
    """Rows such as "Total" and "Mean" below the last pull. Among the pulls, those are names."""
    codes = labels.codes
    summaries = [code for code, name in enumerate(labels.names) if is_summary(name)]
    if not summaries:
        return np.zeros(len(codes), bool)
    pulls = np.flatnonzero(~np.isin(codes, [NO_NAME, *summaries]))
    last_pull = pulls[-1] if len(pulls) else -1
    closing = [
        code
        for code in summaries
        if (rows := codes == code).sum() == 1 and rows.argmax() > last_pull
    ]
    return np.isin(codes, closing)


def _summary_rows(table: Table, machine: int, labels: Labels, counts: Floats) -> Mask:
    """The rows that sum up the others. One that only may do so is refused."""
    filled = ~np.isnan(counts).any(axis=1)
    summaries = [code for code, name in enumerate(labels.names) if is_summary(name)]
    plain = filled & ~np.isin(labels.codes, [NO_NAME, *summaries])
    found = np.zeros(len(counts), bool)
    if plain.sum() < 2:
        return found
    whole = np.nansum(counts[~np.isin(labels.codes, [NO_NAME, *summaries])], axis=0)
    found |= ~plain & (counts == whole).all(axis=1)
    for code in summaries:
        rows = (labels.codes == code) & ~found
        if not is_total(labels.names[code]):
            found |= rows & (np.abs(counts - whole / plain.sum()) <= 0.5).all(axis=1)
        elif (counts[rows].sum(axis=0) == whole).all():  # subtotals
            found |= rows
        elif rows.any():
            complaint = "is not the sum of the other rows. Delete it, or rename it if a machine."
            raise table.cell_error(int(rows.argmax()), machine, complaint)
    # A last row that is the sum of the others is a total in some language, or a coincidence.
    last = int(np.flatnonzero(plain)[-1])
    is_alone = (labels.codes == labels.codes[last]).sum() == 1
    if plain.sum() > 2 and is_alone and not found.any() and (2 * counts[last] == whole).all():
        complaint = "is the sum of the rows above. Call it Total, or move it up if a machine."
        raise table.cell_error(last, machine, complaint)
    return found


def _grouped(rewards: Floats, codes: Codes, count: int) -> list[list[Floats]]:
    """Each machine's rewards, in pieces. It reorders `rewards` within each piece."""
    groups: list[list[Floats]] = [[] for _ in range(count)]
    for start in range(0, len(codes), PIECE):
        own, piece = codes[start : start + PIECE].astype(np.int16), rewards[start : start + PIECE]
        order = np.argsort(own, kind="stable")
        piece[:] = piece[order]
        parts = np.split(piece, np.searchsorted(own[order], range(count)))[1:]
        for group, part in zip(groups, parts, strict=True):
            group.append(part)
    return groups


def _tally(names: list[str], rewards: Iterable[Floats], rows: Floats | None = None) -> Observed:
    """`rewards` has an array per machine, in which NaN is no observation."""
    tallies = [np.unique(seen[~np.isnan(seen)], return_counts=True) for seen in rewards]
    values = tuple(distinct for distinct, _ in tallies)
    return Observed(tuple(names), values, tuple(n.astype(float) for _, n in tallies), rows)


def _rates(names: list[str], sums: Floats) -> Observed:
    tallies = [np.array([trials - successes, successes]) for trials, successes in sums]
    values = tuple(np.flatnonzero(seen).astype(float) for seen in tallies)
    return Observed(tuple(names), values, tuple(seen[seen > 0] for seen in tallies))


def _unused_note(table: Table, columns: list[int]) -> list[str]:
    unused = [name for place, name in enumerate(table.names) if name and place not in columns]
    return [f"Not used as machines: {listed(unused)}."] if unused else []


def _totals_note(table: Table, rows: Mask) -> list[str]:
    numbers = [table.row_number(int(index)) for index in np.flatnonzero(rows)]
    if len(numbers) > 1:
        return [f"{len(numbers):,} summary rows are left out, from row {numbers[0]} on."]
    return [f"Row {number} sums up the others and is left out." for number in numbers]


def _empty_note(cells: int) -> list[str]:
    subject = "1 empty cell is" if cells == 1 else f"{cells:,} empty cells are"
    return [f"{subject} left out, not counted as zero."] if cells else []
