"""The ways from a game to Learn and to the Lab."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_core.game.hiding import is_hidden
from bandit_core.numerics.formatting import brief
from bandit_gui.screens.play.model import PlayModel
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.game_view import GameChart


class Links(QWidget):
    """A click on the chart picks the round that Learn opens at, until the game moves on."""

    def __init__(self, context: AppContext, model: PlayModel, chart: GameChart) -> None:
        super().__init__()
        self._context, self._model, self._chart = context, model, chart
        self._round: int | None = None
        why = "Why did it choose that machine? Click the chart to pick a round. (L)"
        self.learn = button("Open in Learn", "school", tip=why, on_click=self.open_in_learn)
        again = "Repeat this game thousands of times, drifts and all (Shift+L)"
        self.lab = button("Send to Lab", "flask", tip=again, on_click=self.send_to_lab)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.learn, 1)
        row.addWidget(self.lab)
        chart.picked.connect(self._pick)
        model.changed.connect(lambda: self.setEnabled(not is_hidden(model.game)))
        model.started.connect(self._forget)
        model.pulled.connect(self._forget)

    def open_in_learn(self) -> None:
        game = self._model.game
        player = game.players.index(self._model.selected)
        self._context.open_game("learn", game, self._round or max(game.rounds, 1), player)

    def send_to_lab(self) -> None:
        if not self._context.refuses(game := self._model.game):
            self._context.open_setup("lab", game.to_setup())

    def _pick(self, round: int) -> None:
        if rounds := self._model.game.rounds:
            self._round = min(max(round, 1), rounds)
            self._chart.set_cursor(self._round)
            self.learn.setText(f"Round {brief(self._round)} in Learn")

    def _forget(self) -> None:
        if self._round is not None:
            self._round = None
            self._chart.set_cursor(None)
            self.learn.setText("Open in Learn")
