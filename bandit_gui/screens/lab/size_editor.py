"""Rounds, runs, seed, and the scored rounds."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout

from bandit_core.config.setup import Setup, rescaled_window
from bandit_core.errors import InputError
from bandit_core.limits import MAX_BATCH_ROUNDS, MAX_RUNS, MAX_SEED
from bandit_gui.widgets.editor import Editor
from bandit_gui.widgets.numbers import NumberBox
from bandit_gui.widgets.text import label, tooltip


class SizeEditor(Editor):
    """Its value is those four keys of a set-up."""

    def __init__(self) -> None:
        super().__init__()
        self.rounds = NumberBox(1, 1, MAX_BATCH_ROUNDS, whole=True, name="Rounds")
        self.runs = NumberBox(1, 1, MAX_RUNS, whole=True, name="Runs")
        self.seed = NumberBox(1, 0, MAX_SEED, whole=True, name="Seed")
        self.windowed = QCheckBox("Score only rounds")
        self.windowed.setToolTip(tooltip("The ranking and the totals count these rounds alone."))
        self.first = NumberBox(1, 1, MAX_BATCH_ROUNDS, whole=True, name="First scored round")
        self.last = NumberBox(1, 1, MAX_BATCH_ROUNDS, whole=True, name="Last scored round")
        self._rounds = 1
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for column, box in enumerate((self.rounds, self.runs, self.seed)):
            grid.addWidget(label(box.accessibleName(), "caption"), 0, column)
            grid.addWidget(box, 1, column)
        window = QHBoxLayout()
        for part in (self.windowed, self.first, label("to", "muted"), self.last):
            window.addWidget(part, isinstance(part, NumberBox))
        self.body.addLayout(grid)
        self.body.addLayout(window)
        self.rounds.changed.connect(self._follow_rounds)
        self.windowed.toggled.connect(self._enable_window)
        self.windowed.toggled.connect(self._edited)
        self._watch(self.rounds, self.runs, self.seed, self.first, self.last)

    def show_setup(self, setup: Setup) -> None:
        self._rounds = setup.rounds
        with self._quietly():
            for key in ("rounds", "runs", "seed"):
                getattr(self, key).set_value(getattr(setup, key))
            self._show_window(setup.window or [setup.rounds // 2 + 1, setup.rounds])
            self.windowed.setChecked(setup.window is not None)
        self._enable_window()
        self.complain("")

    def limit_rounds(self, most: int) -> None:
        if self._rounds > most:
            self.rounds.set_value(most)
            self._follow_rounds(most)

    def _build(self) -> dict[str, Any]:
        keys: dict[str, Any] = {k: getattr(self, k).checked() for k in ("rounds", "runs", "seed")}
        if not self.windowed.isChecked():
            return keys | {"window": None}
        first, last = self.first.checked(), self.last.checked()
        if not first <= last <= keys["rounds"]:
            raise InputError(f"Score rounds from 1 to {keys['rounds']:,}, the earlier one first.")
        return keys | {"window": [first, last]}

    def _follow_rounds(self, rounds: int) -> None:
        window = [min(int(box.value()), self._rounds) for box in (self.first, self.last)]
        self._show_window(rescaled_window(window, self._rounds, rounds))
        self._rounds = rounds

    def _show_window(self, window: list[int]) -> None:
        self.first.set_value(window[0])
        self.last.set_value(window[1])

    def _enable_window(self) -> None:
        for box in (self.first, self.last):
            box.setEnabled(self.windowed.isChecked())
