"""A branch of the game beside the original."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_core.explain.replay import compare
from bandit_gui.screens.learn.caption import Caption
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.pictures import DecisionPicture
from bandit_gui.widgets.charts import LineChart
from bandit_gui.widgets.controls import Card, button
from bandit_gui.widgets.editor import Choice
from bandit_gui.widgets.game_view.curves import drift_marks, player_series, sampled_rounds


class WhatIfView(QWidget):
    retune_requested = Signal()

    def __init__(self, model: LearnModel) -> None:
        super().__init__()
        self._model = model
        self.machine = Choice({}, "Machine to pull instead")
        self.force = button("Pull it in this round", "source-branch", "primary")
        self.force.clicked.connect(lambda: model.force(self.machine.currentIndex()))
        self.retune = button("Change a parameter…", on_click=self.retune_requested.emit)
        self.discard = button(
            "Discard", "close", tip="Forget the what-if", on_click=model.drop_branch
        )
        self.pictures = DecisionPicture(), DecisionPicture()
        self.chart = LineChart("Round", "Cumulative regret")
        self.chart.picked.connect(lambda x: model.go(round(x)))
        self.chart.zoomed.connect(self.refresh)
        self.caption = Caption()
        self._lay_out()

    def _lay_out(self) -> None:
        controls, pictures, card = QHBoxLayout(), QHBoxLayout(), Card()
        controls.addWidget(self.machine, 1)
        for widget in (self.force, self.retune, self.discard):
            controls.addWidget(widget)
        for picture in self.pictures:
            pictures.addWidget(picture, 1)
        card.body.setContentsMargins(8, 2, 8, 2)
        card.body.addWidget(self.chart)
        self.chart.setMinimumHeight(130)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(controls)
        column.addLayout(pictures, 1)
        column.addWidget(card, 1)
        column.addWidget(self.caption)

    def refresh(self) -> None:
        model, replay = self._model, self._model.replay
        self.machine.set_options(dict(enumerate(replay.game.setup.machines.labels)))
        for control in (self.machine, self.force, self.discard):
            control.setVisible("what-if" in model.controls)
        self.retune.setVisible("tabs" in model.controls)
        self.discard.setEnabled(replay.branch is not None)
        self.retune.setEnabled(bool(replay.player.policy.parameters()))
        pair = replay.original or replay.player, replay.branch
        for picture, player, title in zip(
            self.pictures, pair, ("Original", "What if"), strict=True
        ):
            trace = model.trace_of(player) if player and model.trace else None
            picture.show_trace(trace, replay.phase, model.hiding, title)
            picture.setVisible(player is not None)
        rounds = sampled_rounds(replay.game.rounds, self.chart.zoom)
        self.chart.set_series([player_series(p, "regret", rounds) for p in pair if p])
        self.chart.set_drifts(drift_marks(replay.game.drifts, replay.game.rounds, self.chart.zoom))
        self.chart.set_cursor(replay.round)
        self.caption.say(compare(replay))
