"""The dialog that turns a user's table into machines."""

from bandit_gui.features.table_import.dialog import TableImportDialog

__all__ = ["TableImportDialog"]
