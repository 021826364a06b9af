"""The line above the machines: which game, whose view, and the round."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_gui import theme
from bandit_gui.screens.play.live_number import LiveNumber
from bandit_gui.widgets.text import ElidedLabel


class TitleBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = ElidedLabel(role="heading")
        self.hint = ElidedLabel(role="muted")
        self.round = LiveNumber("Round", 16, Qt.AlignmentFlag.AlignRight)
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 0, 4, 0)
        row.setSpacing(14)
        row.addWidget(self.title)
        row.addWidget(self.hint, 1)
        row.addWidget(self.round)
        theme.changed.connect(self._resize)
        self._resize()

    def show_game(self, game: Game, selected: Player) -> None:
        self.title.setText(game.setup.title or f"{game.spec.size} machines")
        self.hint.setText(_hint(game, selected))
        self.round.setText(f"Round {game.rounds:,}" if game.rounds else "Ready")

    def _resize(self) -> None:
        self.round.setMinimumWidth(theme.px(160))


def _hint(game: Game, selected: Player) -> str:
    if game.backlog:
        return "Catching up…"
    if game.finished:
        return "The game is over."
    if game.rounds == 0 and selected.human:
        size = game.spec.size
        keys = f"1 to {size}" if size < 10 else "1 to 9 or 0"
        return f"Which pays best? Pull one, or press {keys}."
    return "Showing your Q and N" if selected.human else f"Showing the Q and N of {selected.label}"
