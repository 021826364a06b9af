"""Choosing the set-up that exercises are made from."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_setup
from bandit_gui.jobs.threads import in_background
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.preset_menu import PresetMenu


class SourceButton(QPushButton):
    chosen = Signal(object)  # a Setup

    def __init__(self, context: AppContext, in_learn: Callable[[], Setup]) -> None:
        super().__init__("Set-up", autoDefault=False)
        self._context = context
        self.setToolTip("Take the machines and players from elsewhere")
        menu = PresetMenu(self)
        add_action(menu, "The &game in Learn", lambda: self.chosen.emit(in_learn()))
        add_action(menu, "A set-up &file…", self._ask)
        menu.addSeparator()
        menu.chosen.connect(self.chosen)
        self.setMenu(menu)

    def read(self, path: Path) -> None:
        in_background(self, partial(load_setup, path), self.chosen.emit)

    def _ask(self) -> None:
        kinds = "Set-ups (*.toml)"
        self._context.files.ask_to_open("Use a set-up", kinds, self.read, self.window())
