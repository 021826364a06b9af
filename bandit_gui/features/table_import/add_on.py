"""File > Import a table, and tables that are opened or dropped on the window."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from bandit_gui.app.actions import add_action

if TYPE_CHECKING:
    from bandit_gui.app.context import AppContext


def install(context: AppContext) -> None:
    open_table = partial(import_table, context)
    context.add_action("file", add_action(context.window, "&Import a table…", open_table, "Ctrl+I"))
    context.file_openers |= dict.fromkeys((".csv", ".tsv", ".xlsx"), open_table)


def import_table(context: AppContext, path: Path | None = None) -> None:
    from bandit_core.lab.table_setups import comparison_setup, game_setup
    from bandit_gui.features.table_import import TableImportDialog

    dialog = TableImportDialog(context.window, path, context.files.folder())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def compare() -> None:
        setup = comparison_setup(dialog.machines())
        dialog.close()
        context.open_setup("lab", setup)

    dialog.use.setText("Play these machines")
    dialog.accepted.connect(lambda: context.open_setup("play", game_setup(dialog.machines())))
    dialog.add_way_out("Compare strategies in the Lab", "flask-outline").clicked.connect(compare)
    dialog.open()
