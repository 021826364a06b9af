"""Play's corner of the header: presets, machines, seed and Reveal."""

from PySide6.QtCore import QRegularExpression, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from bandit_core.game.hiding import is_hidden
from bandit_gui import theme
from bandit_gui.screens.play.model import PlayModel
from bandit_gui.screens.play.new_game import FIRST_TITLE
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.preset_menu import PresetMenu
from bandit_gui.widgets.text import label


class PlayControls(QWidget):
    seed_entered = Signal(object)
    first_wanted = Signal()

    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self.presets = PresetMenu(self)
        add_action(self.presets, FIRST_TITLE, self.first_wanted.emit)
        self.presets.addSeparator()
        self.preset = button("Presets", "playlist-star", tip="Start from a ready-made set-up")
        self.preset.setMenu(self.presets)
        self.machines = button("Machines…", "tune-vertical", tip="Edit the machines (M)")
        self.seed = QLineEdit()
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip("The same seed gives the same luck. Type one and press Enter.")
        self.seed.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,19}"), self))
        self.seed.returnPressed.connect(self._enter_seed)
        self.seed.editingFinished.connect(self._restore_seed)
        self.reveal = button("Reveal", "eye-outline", tip="Show the true payouts (R)")
        self.reveal.setCheckable(True)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.preset, self.machines, label(" Seed", "muted"), self.seed, self.reveal):
            row.addWidget(widget)
        self.reveal.clicked.connect(model.set_revealed)
        model.changed.connect(self._refresh)
        model.started.connect(self._restore_seed)
        theme.on_change(self._restore_seed)
        self._restore_seed()

    def _refresh(self) -> None:
        self.reveal.setChecked(self._model.revealed)
        for telling in (self.machines, self.reveal):
            telling.setEnabled(not is_hidden(self._model.game))

    def _enter_seed(self) -> None:
        if self.seed.text():
            self.seed_entered.emit(int(self.seed.text()))

    def _restore_seed(self) -> None:
        """A seed that was typed but not entered is not the game's, so it must not stay."""
        text = str(self._model.game.setup.seed)
        self.seed.setText(text)
        self.seed.setFixedWidth(theme.px(24 + 9 * max(len(text), 5)))
