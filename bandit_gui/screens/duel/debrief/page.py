"""The debrief: the banner, three tabs, and where to go next."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QSizePolicy,
    QStackedLayout,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from bandit_core.duel import match
from bandit_core.duel.debrief import Debrief
from bandit_core.duel.ladder import Challenge, find_challenge, next_challenge
from bandit_core.duel.likeness import Likeness, fit_history
from bandit_core.duel.models import History
from bandit_core.duel.percentile import RUNS, DuelBatch, OpponentRuns, play_batch
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.numerics.formatting import percent
from bandit_gui import theme
from bandit_gui.jobs.client import WorkerJob
from bandit_gui.screens.duel.classroom.hand_in import ask_to_hand_in
from bandit_gui.screens.duel.debrief.banner import Banner
from bandit_gui.screens.duel.debrief.picture import save_picture
from bandit_gui.screens.duel.debrief.sheets import PullsSheet, ResultSheet, SkillSheet
from bandit_gui.services.autosave import file_stem
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import button

_TABS = ("The result", "Your pulls", "Your skill and style")


class DebriefPage(QWidget):
    again = Signal(object)  # the next Challenge, or None for a rematch

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.game: Game | None = None
        self._next: Challenge | None = None
        self._jobs: dict[str, WorkerJob] = {}
        self.banner = Banner()
        self.result, self.pulls, self.skill = ResultSheet(), PullsSheet(), SkillSheet()
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Debrief")
        self.picture = button("Save picture…", "image-outline", on_click=self.ask_to_save_picture)
        self.hand_in = button("Hand in…", "send", "accent", "Save this duel under your name")
        self.rematch = button("Rematch", "refresh", tip="The same opponents on a fresh deal (M)")
        self.next = button("Next challenge", "arrow-right-bold", "primary", "Climb the ladder (N)")
        self._sheets = QStackedLayout()
        self._lay_out()
        self.tabs.currentChanged.connect(self._sheets.setCurrentIndex)
        self.pulls.picked.connect(self._open_in_learn)
        self.result.chart.picked.connect(lambda t: self._open_in_learn(max(t, 1), None))
        self.hand_in.clicked.connect(lambda: self.game and ask_to_hand_in(context, self.game))
        self.rematch.clicked.connect(lambda: self.again.emit(None))
        self.next.clicked.connect(lambda: self.again.emit(self._next))

    @property
    def complete(self) -> bool:
        return self.game is not None and not self._jobs

    def replay(self, game: Game) -> None:
        """Start the slow parts, which arrive by themselves."""
        for job in self._jobs.values():
            job.drop()
        self.game, submit = game, partial(self._context.worker.submit, self)
        self.skill.standing.set_standings([], "Getting the opponents ready…")
        self.skill.likeness.set_likeness(None)
        self.picture.setEnabled(False)
        self._jobs = {
            "likeness": submit(partial(fit_history, History.of(game)), done=self._show_likeness),
            "standing": submit(
                partial(play_batch, DuelBatch.of(game)),
                done=self._show_standings,
                failed=self._show_failure,
                progress=self._show_progress,
            ),
        }

    def show_debrief(self, game: Game, debrief: Debrief, note: str) -> None:
        challenge = find_challenge(match.challenge_key(game))
        self._next = challenge and next_challenge(challenge)
        self.next.setVisible(self._next is not None)
        self.hand_in.setVisible(match.can_hand_in(game))
        self.banner.show_debrief(debrief, game.setup.title, note)
        self.result.show_debrief(game, debrief)
        self.pulls.show_debrief(game, debrief)
        self.tabs.setCurrentIndex(0)

    def show_next_tab(self) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % len(_TABS))

    def ask_to_save_picture(self) -> None:
        if self.game is not None:
            suggestion = f"{file_stem(self.game)} debrief.png"
            self._context.files.ask_to_save("Save the debrief", suggestion, self.save_picture)

    def save_picture(self, path: Path) -> None:
        self.banner.settle()
        sheets = [self.result, self.pulls, self.skill]
        for sheet in sheets:  # Only the one on show has been given its size.
            sheet.resize(sheets[self.tabs.currentIndex()].size())
        save_picture(
            [self.banner, *sheets], path, partial(self._context.toast, f"Saved {path.name}")
        )

    def _open_in_learn(self, t: int, player: int | None) -> None:
        if self.game is not None:
            self._context.open_game("learn", self.game, t, player)

    def _show_likeness(self, likeness: Likeness) -> None:
        self.skill.likeness.set_likeness(likeness)
        self._finish("likeness")

    def _show_progress(self, share: float) -> None:
        if share:
            self.skill.standing.set_standings([], f"Playing {RUNS:,} runs… {percent(share)}")

    def _show_standings(self, standings: list[OpponentRuns], note: str = "") -> None:
        self.skill.standing.set_standings(standings, note or "No opponent can be run again.")
        self._finish("standing")

    def _show_failure(self, problem: Exception) -> None:
        self._show_standings([], f"The runs failed: {problem}")
        if not isinstance(problem, InputError):
            raise problem

    def _finish(self, job: str) -> None:
        del self._jobs[job]
        self.picture.setEnabled(self.complete)

    def _lay_out(self) -> None:
        theme.set_role(self.tabs, "nav")
        self.banner.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Minimum)
        bar = QHBoxLayout()
        bar.addWidget(self.tabs)
        bar.addStretch()
        for each in (self.picture, self.rematch, self.hand_in, self.next):
            bar.addWidget(each)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.banner)
        layout.addLayout(bar)
        layout.addLayout(self._sheets, 1)
        # Only now: a stack that has no parent yet would show its first sheet as a window.
        for name, sheet in zip(_TABS, (self.result, self.pulls, self.skill), strict=True):
            self.tabs.addTab(name)
            self._sheets.addWidget(sheet)
