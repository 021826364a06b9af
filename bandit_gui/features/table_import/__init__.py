"""File > Import a table, and tables that are opened or dropped on the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bandit_core.environment.machines import DataMachines
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.actions import add_action


def install(context: AppContext) -> None:
    open_table = partial(import_table, context)
    context.add_action("file", add_action(context.window, "&Import a table…", open_table, "Ctrl+I"))
    context.file_openers |= dict.fromkeys((".csv", ".tsv", ".xlsx"), open_table)


def import_table(context: AppContext, path: Path | None = None) -> None:
    from bandit_core.lab.table_setups import comparison_setup, game_setup
    from bandit_gui.features.table_import.dialog import TableImportDialog

    dialog = TableImportDialog(context.window, path, context.files.folder())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.finished.connect(lambda: context.files.remember_folder(dialog.folder))

    def compare() -> None:
        setup = comparison_setup(dialog.machines())
        dialog.close()
        context.open_setup("lab", setup)

    dialog.use.setText("Play these machines")
    dialog.accepted.connect(lambda: context.open_setup("play", game_setup(dialog.machines())))
    dialog.add_button("Compare policies in the Lab", "flask-outline").clicked.connect(compare)
    dialog.open()


def ask_for_table(parent: QWidget, then: Callable[[DataMachines], object]) -> None:
    """The same dialog for an editor of machines."""
    from bandit_gui.features.table_import.dialog import TableImportDialog

    dialog = TableImportDialog(parent)
    dialog.accepted.connect(lambda: then(dialog.machines()))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
