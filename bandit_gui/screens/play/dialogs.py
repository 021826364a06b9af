"""Play's two editors. They are imported when first asked for, to open the window sooner."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from bandit_core.environment.drift.spec import Drift
from bandit_core.environment.machines import Machines
from bandit_gui import theme
from bandit_gui.features.table_import import ask_for_table
from bandit_gui.widgets.drift_editor import DriftEditor
from bandit_gui.widgets.editor import EditorDialog
from bandit_gui.widgets.machine_editor import MachineEditor


def edit_machines(parent: QWidget, machines: Machines, then: Callable[[Machines], object]) -> None:
    dialog = EditorDialog(
        MachineEditor(machines, ask_for_table), "Machines", parent, "Start a new game"
    )
    dialog.chosen.connect(then)
    dialog.resize(dialog.size().expandedTo(QSize(theme.px(520), theme.px(440))))
    dialog.open()


def type_drift(parent: QWidget, machines: Machines, then: Callable[[Drift], object]) -> None:
    dialog = EditorDialog(DriftEditor(machines, timed=False), "Drift", parent, "Drift now")
    dialog.chosen.connect(then)
    dialog.open()
