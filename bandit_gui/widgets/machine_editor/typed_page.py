"""Machines whose numbers are typed in."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_core.environment.machines import (
    MACHINE_KINDS,
    DiscreteMachines,
    LevelMachines,
    Machines,
    Random,
)
from bandit_core.limits import MIN_MACHINES
from bandit_core.numerics.formatting import editable
from bandit_gui.widgets.controls import row_tick
from bandit_gui.widgets.editor import Choice, plain_form
from bandit_gui.widgets.machine_editor.kinds import DEALS, starting_level
from bandit_gui.widgets.machine_table import MachineTable
from bandit_gui.widgets.numbers import Bounds, NumberBox, NumberListBox, parse_list
from bandit_gui.widgets.text import label

NAME, LEVEL, PARAMETERS = range(3)  # the columns; each parameter has one


class TypedPage(QWidget):
    edited = Signal()

    def __init__(self, most: int) -> None:
        super().__init__()
        self._kind = "bernoulli"
        self._cut: dict[int, list[str]] = {}  # rows that a lower count removed, in case it rises
        self.count = NumberBox(2, MIN_MACHINES, most, whole=True, name="Number of machines")
        self.prizes = NumberListBox([0], name="Prizes")
        self.deal = Choice({deal: text for deal, (text, _) in DEALS.items()}, "How they are dealt")
        self.ends = NumberBox(0), NumberBox(1)
        kinds = (kind for kind in MACHINE_KINDS.values() if issubclass(kind, LevelMachines))
        most_parameters = max(len(kind.parameter_keys()) for kind in kinds)
        # For each parameter: whether all machines share it, and its value if they do.
        self.shared = [(row_tick(), NumberBox(1)) for _ in range(most_parameters)]
        self.table = MachineTable(PARAMETERS + most_parameters, "Machines")
        self._lay_out()
        self.count.changed.connect(self._resize)
        self.table.pasting.connect(self._make_room)
        self.deal.activated.connect(self._rearranged)
        for same, _ in self.shared:
            same.clicked.connect(self._rearranged)
        self.table.edited.connect(self.edited)
        for box in (self.count, self.prizes, *self.ends, *(box for _, box in self.shared)):
            box.changed.connect(self.edited)
            box.refused.connect(self.edited)

    def _lay_out(self) -> None:
        self._deal_title, self._end_titles = label(), (label(), label())
        self._ends_row = QHBoxLayout()
        for title, end in zip(self._end_titles, self.ends, strict=True):
            self._ends_row.addWidget(title)
            self._ends_row.addWidget(end, 1)
        self._form = plain_form()
        self._form.addRow("Machines", self.count)
        self._form.addRow("Prizes", self.prizes)
        self._form.addRow(self._deal_title, self.deal)
        self._form.addRow("", self._ends_row)
        for same, box in self.shared:
            self._form.addRow(same, box)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(self._form)
        layout.addWidget(self.table, 1)

    def load(self, machines: Machines) -> None:
        self._kind, self._cut = machines.kind, {}
        self.count.set_value(machines.size)
        self.table.set_rows(0)
        self.deal.choose("fixed")
        if isinstance(machines, DiscreteMachines):
            self.prizes.set_values(machines.values)
        self._resize(machines.size)
        self.table.fill(NAME, machines.labels)
        if isinstance(machines, DiscreteMachines):
            self.table.fill(LEVEL, [_text(row) for row in machines.weights])
        elif isinstance(machines, LevelMachines):
            self._load_levels(machines)
        self._show_parts()

    def _load_levels(self, machines: LevelMachines) -> None:
        if isinstance(levels := machines.levels, Random):
            self.deal.choose("uniform" if levels.uniform else "normal")
            for box, end in zip(self.ends, levels.uniform or levels.normal or (), strict=True):
                box.set_value(end)
        else:
            self._fill(LEVEL, levels)
        for place, key in enumerate(machines.parameter_keys()):
            values, (same, box) = getattr(machines, key), self.shared[place]
            same.setChecked(not isinstance(values, list))
            box.set_value(values[0] if isinstance(values, list) else values)
            self._fill(PARAMETERS + place, values)

    def _fill(self, column: int, values: list[float] | float) -> None:
        each = values if isinstance(values, list) else [values] * self.table.rowCount()
        self.table.fill(column, [editable(value) for value in each])

    def names(self) -> list[str] | None:
        usual = [f"Machine {row + 1}" for row in range(self.table.rowCount())]
        names = [name or other for name, other in zip(self.table.texts(NAME), usual, strict=True)]
        return None if names == usual else names

    def machines(self) -> Machines:
        count, model = self.count.checked(), MACHINE_KINDS[self._kind]
        keys: dict[str, Any] = {"names": names} if (names := self.names()) else {}
        if not issubclass(model, LevelMachines):
            weights = self.table.read(LEVEL, partial(parse_list, bounds=Bounds(0)))
            return model.build(values=self.prizes.checked(), weights=weights, **keys)
        if (deal := self.deal.currentData()) == "fixed":
            keys[model.level_key] = self.table.read(LEVEL, Bounds(*model.level_bounds).read)
        else:
            keys |= {"count": count, model.level_key: {deal: [e.checked() for e in self.ends]}}
        for place, key in enumerate(model.parameter_keys()):
            (same, box), column = self.shared[place], PARAMETERS + place
            keys[key] = (
                box.checked() if same.isChecked() else self.table.read(column, Bounds().read)
            )
        return model.build(**keys)

    def _resize(self, count: int) -> None:
        before = self.table.rowCount()
        columns = [self.table.texts(column) for column in range(self.table.columnCount())]
        self._cut |= {row: [texts[row] for texts in columns] for row in range(count, before)}
        self.table.set_rows(count)
        added = [self._cut.get(row) or self._new_row(row) for row in range(before, count)]
        for column, texts in enumerate(zip(*added, strict=True)):
            self.table.fill(column, texts, before)

    def _new_row(self, row: int) -> list[str]:
        level = starting_level(self._kind, row, len(self.prizes.values()))
        return [f"Machine {row + 1}", _text(level), *(box.text() for _, box in self.shared)]

    def _make_room(self, rows: int) -> None:
        if rows > self.table.rowCount():
            self.count.setText(str(rows))
            self.count.commit()

    def _rearranged(self) -> None:
        self._show_parts()
        self.edited.emit()

    def _show_parts(self) -> None:
        model, deal = MACHINE_KINDS[self._kind], self.deal.currentData()
        level, parameters = "Weights", []
        if issubclass(model, LevelMachines):
            level, *parameters = map(model.title_of, [model.level_key, *model.parameter_keys()])
        self._deal_title.setText(f"{level}s")
        for title, box, word in zip(self._end_titles, self.ends, DEALS[deal][1], strict=True):
            title.setText(word)
            box.setAccessibleName(f"{level}s: {word}")
        columns = ["Name", level if deal == "fixed" else ""]
        for place, (same, box) in enumerate(self.shared):
            name = parameters[place] if place < len(parameters) else ""
            same.setText(f"Same {name if name.isupper() else name.lower()}")
            box.setAccessibleName(name)
            box.setEnabled(same.isChecked())
            self._form.setRowVisible(box, bool(name))
            columns.append("" if same.isChecked() else name)
        self._form.setRowVisible(self.prizes, not issubclass(model, LevelMachines))
        self._form.setRowVisible(self.deal, issubclass(model, LevelMachines))
        self._form.setRowVisible(self._ends_row, deal != "fixed")
        self.table.set_titles(columns)


def _text(level: list[float] | float) -> str:
    return ", ".join(map(editable, level)) if isinstance(level, list) else editable(level)
