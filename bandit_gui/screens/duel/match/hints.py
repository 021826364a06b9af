"""The hint line of a practice match."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_core.custom import NotReady
from bandit_core.duel.advice import Adviser
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_gui import theme
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.editor import Choice
from bandit_gui.widgets.text import ElidedLabel, tooltip

_RETRY_MS = 50


class HintBar(QWidget):
    advised = Signal(list)  # the machine to light up, or none

    def __init__(self) -> None:
        super().__init__()
        self._game: Game | None = None
        self._adviser: Adviser | None = None
        self.switch = button("Hints", "lightbulb-on", tip="What would it do in your place? (H)")
        self.switch.setCheckable(True)
        self.switch.setChecked(True)
        self.whose = Choice({}, "Whose hints")
        self.whose.setMinimumContentsLength(14)
        self.text = ElidedLabel()
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.switch)
        layout.addWidget(self.whose)
        layout.addWidget(self.text, 1)
        self._retry.timeout.connect(self.refresh)
        self.switch.toggled.connect(self.refresh)
        self.whose.activated.connect(self._change_adviser)

    def set_game(self, game: Game | None) -> None:
        self._game, self._adviser = game, None
        self.whose.clear()
        for index, player in enumerate(game.players if game else []):
            if player.automatic:
                self.whose.addItem(theme.player_icon(player.seat), player.label, index)

    def refresh(self) -> None:
        machines, text, game = [], "", self._game
        if game and self.whose.count() and self.switch.isChecked() and not game.finished:
            try:
                self._adviser = self._adviser or Adviser(
                    game, game.players[self.whose.currentData()]
                )
                machine, text = self._adviser.advise()
                machines = [machine]
            except NotReady:
                self._retry.start()
            except InputError as fault:  # in the user's own policy
                text = str(fault)
        self.text.setText(text)
        self.text.setToolTip(tooltip(text))
        self.advised.emit(machines)

    def _change_adviser(self) -> None:
        self._adviser = None
        self.refresh()
