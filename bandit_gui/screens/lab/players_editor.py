"""The list of players, with the chosen one's parameters beneath it."""

from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget, QVBoxLayout, QWidget

from bandit_core.config.players import PlayerEntry
from bandit_core.errors import InputError
from bandit_core.numerics.formatting import counted
from bandit_core.policies import Policy, ProblemSpec, policy_class
from bandit_gui import theme
from bandit_gui.screens.lab.seats import Seats
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.editor import plain_form
from bandit_gui.widgets.parameter_form import SweepForm
from bandit_gui.widgets.policy_picker import PolicyMenu, PolicyPicker
from bandit_gui.widgets.text import label, tooltip

_LISTED = 6  # rows before the list scrolls


class PlayersEditor(QWidget):
    changed = Signal()
    added = Signal()

    def __init__(self, seats: Seats) -> None:
        super().__init__()
        self.entries: list[PlayerEntry] = []
        self.seats = seats
        self._spec: ProblemSpec | None = None
        self.listing = QListWidget()
        self.listing.setAccessibleName("Players")
        self.listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.menu = PolicyMenu(self)
        self.add = button("Add player", "plus")
        self.add.setMenu(self.menu)
        self.copy = button("", "content-copy", tip="Duplicate the player", on_click=self._copy)
        self.remove = button("", "delete-outline", tip="Remove the player", on_click=self._remove)
        self.picker = PolicyPicker()
        self.name = QLineEdit(placeholderText="automatic", maxLength=200)
        self.name.setAccessibleName("Name")
        self.form = SweepForm()
        self._summary = label(role="muted", wrap=True)
        self._details = QWidget()
        self._arrange()
        self.listing.currentRowChanged.connect(self._open)
        self.menu.picked.connect(self.add_policy)
        self.picker.picked.connect(self._change_policy)
        self.name.editingFinished.connect(self._rename)
        self.form.changed.connect(self._replace)
        theme.on_change(self._size_list)

    def _arrange(self) -> None:
        buttons = QHBoxLayout()
        for each in (self.add, self.copy, self.remove):
            buttons.addWidget(each, each is self.add)
        rows = plain_form()
        rows.addRow("Policy", self.picker)
        rows.addRow("Name", self.name)
        details = QVBoxLayout(self._details)
        details.setContentsMargins(0, 6, 0, 0)
        details.addLayout(rows)
        details.addWidget(self.form)
        details.addWidget(self._summary)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.listing)
        layout.addLayout(buttons)
        layout.addWidget(self._details)
        layout.addStretch(1)

    def set_entries(self, entries: Sequence[PlayerEntry], spec: ProblemSpec) -> None:
        self.entries = list(entries)
        self.set_spec(spec)
        self._relist(self.listing.currentRow())

    def set_spec(self, spec: ProblemSpec) -> None:
        if spec != self._spec:
            self._spec = self.menu.spec = self.picker.spec = spec
            self._open(self.listing.currentRow())

    def reload(self) -> None:
        """A user's policy has changed: it may have gained parameters, or lost some."""
        for row, entry in enumerate(self.entries):
            known = policy_class(entry.policy).model_fields
            params = {name: value for name, value in entry.params.items() if name in known}
            self.entries[row] = PlayerEntry.build(
                policy=entry.policy, label=entry.label, params=params
            )
        self.picker.set_spec(self._spec)
        self._relist(self.listing.currentRow())

    def add_policy(self, policy: Policy) -> None:
        self._append(PlayerEntry.of(policy))

    def _append(self, entry: PlayerEntry) -> None:
        self.entries.append(entry)
        self._relist(len(self.entries))
        self.added.emit()
        self.changed.emit()

    def _copy(self) -> None:
        self._append(self.entries[self.listing.currentRow()])

    def _remove(self) -> None:
        row = self.listing.currentRow()
        del self.entries[row], self.seats.tables[row]
        self._relist(row)
        self.changed.emit()

    def _change_policy(self, policy: Policy) -> None:
        row = self.listing.currentRow()
        if policy.name != self.entries[row].policy:
            self.added.emit()
            self._replace(PlayerEntry.of(policy))
            self._open(row)

    def _rename(self) -> None:
        row, name = self.listing.currentRow(), self.name.text().strip() or None
        if row >= 0 and name != self.entries[row].label:
            self._replace(self.entries[row].model_copy(update={"label": name}))
            self._open(row)

    def _replace(self, entry: PlayerEntry) -> None:
        self.entries[self.listing.currentRow()] = entry
        self.seats.fit(self.entries)
        self._describe(self.listing.currentRow())
        self._size_list()
        self.changed.emit()

    def _relist(self, current: int) -> None:
        self.seats.fit(self.entries)
        self.listing.clear()
        self.listing.addItems([""] * len(self.entries))
        for row in range(len(self.entries)):
            self._describe(row)
        for part in (self.listing, self._details):
            part.setVisible(bool(self.entries))
        for part in (self.copy, self.remove):
            part.setEnabled(bool(self.entries))
        self.listing.setCurrentRow(min(max(current, 0), len(self.entries) - 1))
        self._size_list()

    def _describe(self, row: int) -> None:
        entry, seats, item = self.entries[row], self.seats.tables[row], self.listing.item(row)
        kind = policy_class(entry.policy)
        text = entry.label or kind.title
        if swept := [p.symbol for p in kind.parameters() if p.name in entry.sweeps()]:
            text += f" ({counted(len(seats), 'setting')} of {', '.join(swept)})"
        else:
            with suppress(InputError):  # The Lab says what is wrong with it.
                text = entry.expand()[0].label
        item.setText(text)
        item.setToolTip(tooltip(text))
        item.setIcon(theme.player_icon(seats[0]))

    def _size_list(self) -> None:
        rows = range(min(len(self.entries), _LISTED))
        self.listing.setFixedHeight(sum(map(self.listing.sizeHintForRow, rows)) + 2)

    def _open(self, row: int) -> None:
        if 0 <= row < len(self.entries):
            entry = self.entries[row]
            self.picker.set_policy(entry.policy)
            self.name.setText(entry.label or "")
            self.form.set_entry(entry, self._spec)
            self._summary.setText(policy_class(entry.policy).summary())
