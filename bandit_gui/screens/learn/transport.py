"""The timeline, and the buttons that move along it."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from bandit_core.explain.round_trace import Phase
from bandit_core.game.known import known_rounds
from bandit_core.limits import MAX_GAME_ROUNDS
from bandit_core.numerics.formatting import counted, number
from bandit_gui import theme
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.timeline import RoundSlider
from bandit_gui.widgets.actions import key_text
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.game_view.curves import drift_marks
from bandit_gui.widgets.numbers import NumberBox
from bandit_gui.widgets.painting import RIGHT
from bandit_gui.widgets.text import ElidedLabel, label

ROUND = len(Phase)
_TIGHT = 520  # in less width, neither the phase nor the box for the round is named
_CRAMPED = 760  # in less width, a round and running are left to the timeline and the keys
_ROOMY = 980  # in less width, only the phase on show is named


class LearnTransport(QWidget):
    moved = Signal(int)  # by this many phases
    luck_wanted = Signal()
    focus_released = Signal()

    def __init__(self, model: LearnModel) -> None:
        super().__init__()
        self._model = model
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.timeline = RoundSlider()
        self.timeline.valueChanged.connect(model.go)
        self.last_round = button(icon="skip-previous", tip="Back a round (Shift+Left)")
        self.back = button(icon="chevron-left", tip="Back a phase (Left)")
        self.step = button("Step", "chevron-right", "primary", "On to the next phase (Right)")
        self.next_round = button(icon="skip-next", tip="On a round (Shift+Right)")
        self.run = button(icon="play", tip="Step by itself, or stop (Space)")
        self.run.clicked.connect(lambda: model.set_running(not model.running))
        self.round = NumberBox(1, 1, MAX_GAME_ROUNDS, True, "Go to round")
        self.round.setToolTip("Go to a round (G)")
        self.round.returnPressed.connect(self.focus_released)
        self.round.changed.connect(model.go)
        self.phases = QButtonGroup(self)
        for phase in Phase:
            pill = button(phase.name.title(), role="nav")
            pill.setCheckable(True)
            self.phases.addButton(pill, phase)
        self.phases.idClicked.connect(lambda phase: model.go(model.replay.round, Phase(phase)))
        self.totals = ElidedLabel(role="muted")
        self.totals.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.totals.setAlignment(RIGHT)
        self.totals.installEventFilter(self)
        self.drift = button("DRIFT", "lightning-bolt", "drift", "Change the machines from here (D)")
        self.luck = button(
            f"New luck ({key_text('Ctrl+N')})", "dice-multiple", tip="Play it again with fresh luck"
        )
        self.luck.clicked.connect(self.luck_wanted)
        self._round_label, self.subject = label("  Round", "muted"), ElidedLabel(role="heading")
        self.moves = {self.last_round: -ROUND, self.back: -1, self.step: 1, self.next_round: ROUND}
        for control, phases in self.moves.items():
            control.clicked.connect(lambda _=False, phases=phases: self.moved.emit(phases))
        self.drift.clicked.connect(model.drift)
        model.changed.connect(self.refresh)
        model.progressed.connect(self.refresh)
        self._lay_out()

    def _lay_out(self) -> None:
        row = QHBoxLayout()
        row.setSpacing(4)
        for widget in (*self.moves, self.run, self._round_label, self.round):
            row.addWidget(widget)
        row.addSpacing(8)
        for pill in self.phases.buttons():
            row.addWidget(pill)
        row.addSpacing(6)
        row.addWidget(self.subject)
        row.addWidget(self.totals, 1)
        row.addSpacing(8)
        row.addWidget(self.luck)
        row.addWidget(self.drift)
        # Clicks leave the keys with the screen, and no focus ring on the projector.
        for control in (*self.moves, self.run, self.luck, self.drift, *self.phases.buttons()):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.timeline)
        column.addLayout(row)

    def refresh(self) -> None:
        model, replay = self._model, self._model.replay
        self.round.set_value(replay.round)
        self.phases.button(replay.phase).setChecked(True)
        self.run.setIcon(theme.icon("pause" if model.running else "play"))
        explored = model.scan.explored if model.scan else np.zeros(0, np.uint8)
        if model.predicting:
            explored = explored[: replay.round - (replay.phase < Phase.SELECT)]
        self.timeline.show_game(replay.round, replay.span, replay.player.rounds)
        self.timeline.set_marks(explored, drift_marks(replay.game.drifts, replay.span))
        self._offer()
        self.totals.setText(self._totals())

    def type_round(self) -> None:
        self.round.setFocus()
        self.round.selectAll()

    def _offer(self) -> None:
        """Only the controls of the lesson's step. What they no longer tell is written out."""
        model, replay, controls = self._model, self._model.replay, self._model.controls
        steps, scrubs = "step" in controls, "timeline" in controls
        self.drift.setVisible("drift" in controls)
        self.luck.setVisible(model.in_lesson and "luck" in controls)
        extras = [
            each for each in (self.drift, self.luck) if model.in_lesson and not each.isHidden()
        ]
        room = self.width() - sum(each.sizeHint().width() for each in extras)
        roomy, cramped = room >= theme.px(_ROOMY), room < theme.px(_CRAMPED)
        tight = room < theme.px(_TIGHT)
        for control in (*self.moves, self.run):
            spare = control in (self.last_round, self.next_round, self.run)
            control.setVisible(steps and not (spare and cramped))
        for pill in self.phases.buttons():
            pill.setVisible(steps and not tight and (roomy or pill.isChecked()))
        for part in (self.timeline, self.round):
            part.setVisible(scrubs)
        self._round_label.setVisible(scrubs and not tight)
        who = "" if "players" in controls or replay.player.human else replay.player.label
        when = "" if scrubs else f"Round {replay.round:,}"
        if replay.player.human and not steps and not scrubs:
            when = counted(replay.game.rounds, "pull")
        self.subject.setText("  ·  ".join(filter(None, (when, who))))

    def resizeEvent(self, _event: object) -> None:
        self._offer()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.totals.setText(self._totals())
        return False

    def _totals(self) -> str:
        model, replay = self._model, self._model.replay
        if model.predicting:
            return f"{model.right} right of {model.asked}"
        done, ledger = replay.round - (replay.phase < Phase.OBSERVE), replay.player.ledger
        if done > ledger.rounds or "totals" in model.masks:
            return ""
        won = f"Won {number(ledger.winnings[known_rounds(replay.game, done)])}"
        # A person who is still choosing could read the best machine off their regret.
        if replay.player.human and not model.revealed:
            return won
        regret = f"Regret {number(ledger.regret[done], 1)}"
        width = self.totals.fontMetrics().horizontalAdvance
        self.totals.setMinimumWidth(width(regret))  # The player's name gives way first.
        texts = f"{won}   {regret}", regret
        return next((text for text in texts if width(text) <= self.totals.width()), "")
