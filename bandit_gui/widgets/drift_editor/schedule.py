"""The editor of a set-up's drifts."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QListWidget

from bandit_core.environment.drift.spec import Drift
from bandit_core.environment.machines import Machines
from bandit_core.errors import InputError
from bandit_gui import theme
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.drift_editor.drafts import (
    default_drift,
    describe_drift,
    refitted,
    usual_kind,
)
from bandit_gui.widgets.drift_editor.single import DriftEditor
from bandit_gui.widgets.editor import Editor
from bandit_gui.widgets.text import label


class DriftSchedule(Editor):
    """A list, with the chosen drift open below it. `changed` carries a list of Drift."""

    def __init__(
        self, machines: Machines, drifts: Sequence[Drift] = (), rounds: int = 1000
    ) -> None:
        super().__init__()
        # Held as edited and refitted on the way out, so fewer machines for a while lose nothing.
        self._drifts: list[Drift] = []
        self._machines, self.rounds = machines, rounds
        self._none = label("The machines never change.", "muted", wrap=True)
        self.listing = QListWidget()
        self.listing.setAccessibleName("Drifts")
        self.listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add = button("Add drift", "plus", on_click=self._add)
        self.remove = button("Remove", "delete-outline", on_click=self._remove)
        self.editor = DriftEditor(machines)
        buttons = QHBoxLayout()
        buttons.addWidget(self.add)
        buttons.addWidget(self.remove)
        buttons.addStretch()
        self.body.addWidget(self._none)
        self.body.addWidget(self.listing)
        self.body.addLayout(buttons)
        self.body.addWidget(self.editor, 100)
        self.body.addStretch(1)
        self.setTabOrder(self.listing, self.add)
        self.listing.currentRowChanged.connect(self._open)
        self.editor.changed.connect(self._replace)
        theme.on_change(self._size_list)
        self.set_drifts(drifts)

    def set_drifts(
        self, drifts: Sequence[Drift], machines: Machines | None = None, rounds: int | None = None
    ) -> None:
        self.rounds = rounds or self.rounds
        if drifts and machines in (None, self._machines) and list(drifts) == self._fitted():
            return
        self._drifts, self._machines = list(drifts), machines or self._machines
        self._relist(0)

    def set_machines(self, machines: Machines) -> None:
        if machines != self._machines:
            self._machines = machines
            self._relist(self.listing.currentRow())

    def drifts(self) -> list[Drift]:
        drifts: list[Drift] = self.value()
        return drifts

    def _fitted(self) -> list[Drift]:
        return [refitted(drift, self._machines) for drift in self._drifts]

    def _build(self) -> list[Drift]:
        drifts = self._fitted()
        for number, drift in enumerate(drifts, 1):
            try:
                drift.check(self._machines)
                # The open one may hold something half-typed.
                if number == self.listing.currentRow() + 1 and self.editor.drift() != drift:
                    self._store(self.editor.drift())
            except InputError as error:
                self.editor.complain("")
                raise InputError(f"Drift {number}: {error}") from None
        return self._fitted()

    def _relist(self, current: int) -> None:
        with self._quietly():
            self.listing.clear()
            self.listing.addItems([describe_drift(drift) for drift in self._fitted()])
            self.listing.setCurrentRow(min(max(current, 0), len(self._drifts) - 1))
        for part in (self.listing, self.remove, self.editor):
            part.setVisible(bool(self._drifts))
        self._none.setVisible(not self._drifts)
        self._size_list()
        self.complain("")

    def _size_list(self) -> None:
        self.listing.setFixedHeight(min(len(self._drifts), 5) * self.listing.sizeHintForRow(0) + 2)

    def _open(self, row: int) -> None:
        if 0 <= row < len(self._drifts):
            self.editor.set_drift(refitted(self._drifts[row], self._machines), self._machines)

    def _store(self, drift: Drift) -> None:
        self._drifts[self.listing.currentRow()] = drift
        self.listing.currentItem().setText(describe_drift(drift))

    def _replace(self, drift: Drift) -> None:
        self._store(drift)
        self._edited()

    def _add(self) -> None:
        """Halfway through what is left after the last one."""
        last = max((drift.first for drift in self._drifts), default=0)
        kind = "shuffle" if self._drifts else usual_kind(self._machines)
        after = (last + max(self.rounds, last)) // 2
        self._drifts.append(default_drift(kind, self._machines, after))
        self._relist(len(self._drifts))
        self._edited()

    def _remove(self) -> None:
        row = self.listing.currentRow()
        del self._drifts[row]
        self._relist(row)
        self._edited()
