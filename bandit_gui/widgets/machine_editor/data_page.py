"""Machines that come from a table of results."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from bandit_core.environment.machines import DataMachines
from bandit_core.errors import InputError
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.text import label


class DataPage(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._machines: DataMachines | None = None
        self.summary = label("Make machines from a CSV, TSV or Excel table.", "muted", wrap=True)
        self.choose = button("From a table…", "table-arrow-left", on_click=self._ask)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.summary)
        layout.addWidget(self.choose)
        layout.addStretch()

    def load(self, machines: DataMachines) -> None:
        self._machines = machines
        seen = sum(int(counts.sum()) for counts in machines.observed.counts)
        pays = (
            f"Round t pays row t, for {machines.last_round:,} rounds."
            if machines.last_round
            else f"Pulls draw from its {seen:,} observed rewards."
        )
        self.summary.setText(f"{machines.size} machines from {Path(machines.file).name}. {pays}")

    def machines(self) -> DataMachines:
        if self._machines is None:
            raise InputError("Choose a table first.")
        return self._machines

    def open_importer(self, path: Path | None = None) -> QDialog:
        from bandit_gui.features.table_import import TableImportDialog

        self._dialog = TableImportDialog(self, path)
        self._dialog.accepted.connect(self._imported)
        self._dialog.finished.connect(self._dialog.deleteLater)
        self._dialog.open()
        return self._dialog

    def _ask(self) -> None:
        self.open_importer()

    def _imported(self) -> None:
        self.load(self._dialog.machines())
        self.edited.emit()
