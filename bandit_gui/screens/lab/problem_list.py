"""The `[[problems]]` of a set-up: their names, their values, and which parts are their own."""

from itertools import count
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QLineEdit, QListWidget

from bandit_core.errors import InputError
from bandit_core.limits import MAX_PROBLEMS
from bandit_core.numerics.formatting import editable
from bandit_gui import theme
from bandit_gui.screens.lab.document import LabDocument
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.editor import Editor
from bandit_gui.widgets.numbers import Bounds
from bandit_gui.widgets.text import tooltip

_LISTED = 5  # rows before the list scrolls
_PARTS = ("machines", "rounds", "drift", "players")


class ProblemList(Editor):
    def __init__(self, document: LabDocument) -> None:
        super().__init__()
        self._document = document
        self.listing = QListWidget()
        self.listing.setAccessibleName("Problems")
        self.listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add = button("Add problem", "plus", tip="A copy of this one", on_click=self._add)
        self.remove = button("", "delete-outline", tip="Remove the problem", on_click=self._remove)
        self.name = QLineEdit(maxLength=200)
        self.number = QLineEdit(placeholderText="none")
        self.name.setAccessibleName("Name of the problem")
        self.number.setAccessibleName("Value of the problem")
        self.number.setToolTip(tooltip("If every problem has one, the plot has lines, not bars."))
        self.own = {key: QCheckBox(key.title()) for key in _PARTS}
        self._arrange()
        self.listing.currentRowChanged.connect(self._choose)
        self.name.editingFinished.connect(self._rename)
        self.number.editingFinished.connect(self._revalue)
        for key, tick in self.own.items():
            tick.clicked.connect(lambda _=False, key=key: self._own(key))
        document.reloaded.connect(self._show)
        theme.on_change(self._size_list)
        self._show()

    def _arrange(self) -> None:
        buttons, ticks = QHBoxLayout(), QGridLayout()
        buttons.addWidget(self.add, 1)
        buttons.addWidget(self.remove)
        for place, tick in enumerate(self.own.values()):
            ticks.addWidget(tick, *divmod(place, 2))
        self.body.addWidget(self.listing)
        self.body.addLayout(buttons)
        rows = self._form()
        rows.addRow("Name", self.name)
        rows.addRow("Value", self.number)
        rows.addRow("Its own", ticks)

    def _show(self) -> None:
        entries, row = self._document.draft.problems, self._document.problem
        if not entries:
            return
        with self._quietly():
            if self._labels() != [self.listing.item(n).text() for n in range(self.listing.count())]:
                self.listing.clear()
                self.listing.addItems(self._labels())
            self.listing.setCurrentRow(row)
        value = entries[row].value
        self.name.setText(entries[row].label or "")
        self.number.setText("" if value is None else editable(value))
        for key, tick in self.own.items():
            tick.setChecked(key in entries[row].keys)
        self.add.setEnabled(len(entries) < MAX_PROBLEMS)
        self.remove.setEnabled(len(entries) > 1)
        self.complain("")
        self._size_list()

    def _labels(self) -> list[str]:
        entries = self._document.draft.problems
        return [entry.label or f"Problem {number}" for number, entry in enumerate(entries, 1)]

    def _size_list(self) -> None:
        rows = min(self.listing.count(), _LISTED)
        self.listing.setFixedHeight(rows * self.listing.sizeHintForRow(0) + 2)

    def _choose(self, row: int) -> None:
        if not self._filling and row >= 0:
            self._document.choose_problem(row)

    def _add(self) -> None:
        entries, taken = self._document.draft.problems, self._labels()
        label = next(x for n in count(len(entries) + 1) if (x := f"Problem {n}") not in taken)
        copy = entries[self._document.problem].model_copy(update={"label": label, "value": None})
        self._document.edit_problems({"problems": [*entries, copy]}, len(entries))

    def _remove(self) -> None:
        entries, row = list(self._document.draft.problems), self._document.problem
        del entries[row]
        self._document.edit_problems({"problems": entries}, min(row, len(entries) - 1))

    def _rename(self) -> None:
        self._replace("label", self.name.text().strip() or None)

    def _revalue(self) -> None:
        text = self.number.text().strip()
        try:
            self._replace("value", float(Bounds(-1e100, 1e100).read(text)) if text else None)
        except InputError as error:
            self.complain(f"Value: {error}")

    def _own(self, key: str) -> None:
        draft = self._document.draft
        if self.own[key].isChecked():
            self._replace(key, getattr(draft, key))
        else:  # There must then be shared machines to fall back on.
            self._replace(key, None, machines=draft.machines)

    def _replace(self, key: str, value: Any, **shared: Any) -> None:
        entries, row = list(self._document.draft.problems), self._document.problem
        if entries and getattr(entries[row], key) != value:
            entries[row] = entries[row].model_copy(update={key: value})
            self._document.edit_problems({"problems": entries, **shared}, row)
