"""The debrief's three tabs."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_core.duel.debrief import Debrief
from bandit_core.duel.percentile import RUNS
from bandit_core.game.game import Game
from bandit_gui.screens.duel.debrief.likeness_card import LikenessCard
from bandit_gui.screens.duel.debrief.moment_list import MomentList
from bandit_gui.screens.duel.debrief.split_view import SplitView
from bandit_gui.screens.duel.debrief.standing_view import StandingView
from bandit_gui.screens.duel.debrief.timeline import Timeline
from bandit_gui.widgets.controls import Card
from bandit_gui.widgets.game_view import GameChart, show_machines
from bandit_gui.widgets.machines import MachineRow
from bandit_gui.widgets.text import ElidedLabel, label

_TIMELINE_KEY = (
    "A row for each machine; the green band is the best. Your tall marks explored, and your thin "
    "ones pulled what looked best. Click any pull to open it in Learn."
)


class ResultSheet(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.machines, self.split, self.chart = MachineRow(), SplitView(), GameChart()
        self.machines.set_pullable(False)
        self.note = ElidedLabel(role="muted")
        card, head, foot = Card(), QHBoxLayout(), QHBoxLayout()
        head.setSpacing(12)
        head.addWidget(label("Skill and luck", "heading"))
        head.addWidget(self.note, 1)
        card.body.addLayout(head)
        card.body.addWidget(self.split, 1)
        foot.addWidget(card, 1)
        foot.addWidget(self.chart, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.machines, 1)
        layout.addLayout(foot, 1)

    def show_debrief(self, game: Game, debrief: Debrief) -> None:
        show_machines(self.machines, game, game.person, reveal=True, pullers=False)
        self.split.set_splits(debrief.splits, debrief.decimals)
        drifted = (debrief.means[0] != debrief.means[-1]).any()
        self.note.setText(
            "The machines changed; above, they are as in the last round."
            if drifted
            else "Optimal is what the best machine was expected to pay."
        )
        self.chart.show_game(game)
        self.chart.set_tab("Regret")


class PullsSheet(QWidget):
    picked = Signal(int, int)  # a round, and an index into the game's players

    def __init__(self) -> None:
        super().__init__()
        self._person = 0
        self.timeline, self.moments = Timeline(), MomentList()
        self.readout = ElidedLabel()
        card, head = Card(), QHBoxLayout()
        head.setSpacing(12)
        head.addWidget(label("Every pull", "heading"))
        head.addWidget(self.readout, 1)
        card.body.addLayout(head)
        card.body.addWidget(self.timeline, 1)
        card.body.addWidget(label(_TIMELINE_KEY, "muted", wrap=True))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(card, 7)
        layout.addWidget(self.moments, 3)
        self.timeline.pointed.connect(self.readout.setText)
        self.timeline.picked.connect(self.picked)
        self.moments.pointed.connect(self.timeline.mark_span)
        self.moments.picked.connect(lambda t: self.picked.emit(t, self._person))

    def show_debrief(self, game: Game, debrief: Debrief) -> None:
        self._person = [player.human for player in game.players].index(True)
        self.timeline.show_game(game, debrief)
        self.moments.set_moments(debrief.moments)


class SkillSheet(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.standing, self.likeness = StandingView(), LikenessCard()
        card = Card(f"Your place among {RUNS:,} runs of each opponent")
        about = "The same machines and drift, with fresh luck in every run."
        card.body.addWidget(label(about, "muted", wrap=True))
        card.body.addWidget(self.standing, 1)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(card, 3)
        layout.addWidget(self.likeness, 2)
