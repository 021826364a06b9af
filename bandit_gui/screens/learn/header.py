"""Learn's corner of the window's header."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_gui import theme
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.editor import Choice


class LearnControls(QWidget):
    def __init__(self, context: AppContext, model: LearnModel) -> None:
        super().__init__()
        self._model, self._staged = model, True
        self._listed: list[tuple[str, int]] = []
        self.players = Choice({}, "Player to follow")
        self.players.setMinimumContentsLength(25)
        self.players.setToolTip("Which player to step through")
        self.players.activated.connect(model.follow)
        self.predict = button("Predict", "head-question-outline", tip="Guess each move first (P)")
        self.reveal = button("Reveal", "eye-outline", tip="Show the true payouts (R)")
        self.present = button("Present", "presentation", tip="Enlarge, and step by clicker (F5)")
        self.predict.clicked.connect(model.set_predicting)
        self.reveal.clicked.connect(model.set_revealed)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.players)
        for switch in (self.predict, self.reveal, self.present):
            switch.setCheckable(True)
            switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            row.addWidget(switch)
        self.present.setChecked(context.presenting)
        self.present.clicked.connect(context.set_presenting)
        context.presentation_changed.connect(self.present.setChecked)
        model.changed.connect(self.refresh)

    def set_staged(self, staged: bool) -> None:
        """With no game on show, only Present is left."""
        self._staged = staged
        self.refresh()

    def refresh(self) -> None:
        model, replay = self._model, self._model.replay
        if (listed := [(p.label, p.seat) for p in replay.players]) != self._listed:
            self._listed = listed
            self.players.clear()
            for text, seat in listed:
                self.players.addItem(theme.player_icon(seat), text)
            view = self.players.view()
            view.setMinimumWidth(min(view.sizeHintForColumn(0) + theme.px(24), theme.px(600)))
        self.players.setCurrentIndex(replay.players.index(replay.player))
        controls = model.controls if self._staged else frozenset()
        self.players.setVisible("players" in controls)
        self.predict.setVisible("predict" in controls)
        self.reveal.setVisible("reveal" in controls)
        self.predict.setChecked(model.predicting)
        self.reveal.setChecked(model.revealed)
