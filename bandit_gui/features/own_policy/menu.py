"""File > Your own algorithm. Nothing more is imported until a file is loaded."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from bandit_core.errors import InputError
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.file_dialogs import show_folder

if TYPE_CHECKING:
    from bandit_gui.features.own_policy.workbench import Workbench
    from bandit_gui.services.context import AppContext


class OwnMenu(QMenu):
    def __init__(self, context: AppContext) -> None:
        super().__init__("&Your own algorithm", context.window)
        self._context = context
        self._workbench: Workbench | None = None
        add_action(self, "&New from the template…", self._ask_new)
        add_action(self, "&Load…", self._ask_load, "Ctrl+Shift+L")
        self.addSeparator()
        self._for_a_file = [
            add_action(self, "&Check my implementation…", self._check, "Ctrl+Shift+K"),
            add_action(self, "&Stop it", lambda: self.workbench.stop(), "Ctrl+."),
            add_action(self, "&Reload", lambda: self.workbench.reload()),
            add_action(self, "Show its &folder", self._show_folder),
        ]
        for action in self._for_a_file:
            action.setEnabled(False)

    @property
    def workbench(self) -> Workbench:
        if self._workbench is None:
            from bandit_gui.features.own_policy.badge import Badge
            from bandit_gui.features.own_policy.workbench import Workbench

            self._workbench = Workbench(self._context)
            self._context.add_status(Badge(self._workbench, self))
            for action in self._for_a_file:
                action.setEnabled(True)
        return self._workbench

    def load(self, *paths: Path) -> None:
        from bandit_core.custom.errors import SeveralClasses
        from bandit_core.custom.loading import read_script
        from bandit_gui.features.own_policy.class_dialog import ClassDialog

        for path in paths:
            try:
                read_script(path)
            except SeveralClasses as several:
                dialog = ClassDialog(self._context.window, path, several.names)
                # If it is cancelled there is no file, and must be no workbench.
                dialog.chosen.connect(lambda source: self.workbench.load(source))
                dialog.open()
                continue
            except InputError:
                pass  # The workbench reports it, and reads the file again when it is saved.
            self.workbench.load(path)

    def offer(self, path: Path) -> None:
        """A file that is only opened or dropped is not yet one that the user means to run."""
        text = f"{path.name} is a program. Load it as a policy only if you trust it."
        self._context.toast(text, "Load and run", partial(self.load, path))

    def _ask_new(self) -> None:
        suggestion = "my_policy.py"
        self._context.files.ask_to_save("New policy", suggestion, self._write_and_load)

    def _write_and_load(self, path: Path) -> None:
        from bandit_core.custom import write_template

        write_template(path)
        self.load(path)
        text = f"Edit {path.name} in any editor. It plays again each time you save."
        self._context.toast(text, "Show its folder", self._show_folder)

    def _ask_load(self) -> None:
        filters = ["Python files and notebooks (*.py *.ipynb)"]
        self._context.files.ask_to_open_several(filters, lambda paths: self.load(*paths))

    def _check(self) -> None:
        from bandit_gui.features.own_policy.check_dialog import CheckDialog

        CheckDialog(self._context, self.workbench.latest).open()

    def _show_folder(self) -> None:
        # Not the file itself, which some desktops would run.
        show_folder(self.workbench.latest.path.parent)
