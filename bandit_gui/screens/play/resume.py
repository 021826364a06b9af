"""The offer to go back to the last game. It stands beside the machines, never before them."""

from PySide6.QtWidgets import QHBoxLayout

from bandit_gui.screens.play import goals
from bandit_gui.screens.play.model import PlayModel
from bandit_gui.services.autosave import Autosaved
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.actions import key_text
from bandit_gui.widgets.controls import Card, button
from bandit_gui.widgets.text import ElidedLabel


class ResumeCard(Card):
    """On show until the game on show has begun, if there is another to go back to."""

    def __init__(self, context: AppContext, model: PlayModel) -> None:
        super().__init__()
        self._context, self._model = context, model
        self.setAccessibleName("Your last game")
        self.title = ElidedLabel(role="heading")
        self.when = ElidedLabel(role="muted")
        tip = f"Carry on where you left off ({key_text('Ctrl+R')})"
        self.button = button("Resume", "history", "accent", tip, self.resume)
        row = QHBoxLayout()
        row.addWidget(self.title, 1)
        row.addWidget(self.button)
        self.body.addWidget(self.when)
        self.body.addLayout(row)
        model.started.connect(self._offer)
        model.pulled.connect(self.hide)
        self._offer()

    def resume(self) -> None:
        if (last := self._last()) is None:
            self._context.toast("There is no earlier game.")
        else:
            self._context.open_files([last.path])

    def _offer(self) -> None:
        game = self._model.game
        begun = game.rounds or goals.is_puzzle(game) or self._model.racing
        last = None if begun else self._last()
        if last is not None:
            self.title.setText(last.title)
            self.when.setText(f"Your last game, {last.when}")
        if last is None or self.parent() is not None:  # Showing an orphan would open a window.
            self.setVisible(last is not None)

    def _last(self) -> Autosaved | None:
        saver, current = self._context.autosaver, self._model.game
        return next((g for g in saver.games() if saver.game_at(g.path) is not current), None)
