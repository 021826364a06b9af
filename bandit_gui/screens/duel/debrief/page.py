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
from bandit_core.duel.debrief import Debrief, duellist
from bandit_core.duel.grading import why_not_graded
from bandit_core.duel.ladder import Challenge, find_challenge, next_challenge
from bandit_core.duel.likeness import Likeness, fit_history
from bandit_core.duel.models import History
from bandit_core.duel.percentile import RUNS, DuelBatch, OpponentRuns, play_batch
from bandit_core.duel.records import PersonalRecord
from bandit_core.duel.review import Mistake
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.numerics.formatting import percent
from bandit_gui import theme
from bandit_gui.jobs.client import WorkerJob
from bandit_gui.screens.duel.classroom.hand_in import ask_to_hand_in
from bandit_gui.screens.duel.debrief.banner import Banner
from bandit_gui.screens.duel.debrief.call_sheet import CallSheet
from bandit_gui.screens.duel.debrief.picture import whole_debrief
from bandit_gui.screens.duel.debrief.sheets import MachinesSheet, PullsSheet, ReviewSheet
from bandit_gui.services.autosave import file_stem
from bandit_gui.services.context import AppContext
from bandit_gui.services.pictures import save_picture
from bandit_gui.widgets.controls import Scroller, button

_TABS = ("Review", "The machines", "Your pulls")
_READING_SECONDS = 15
_NEXT_DEAL = "The same opponents on a fresh deal (M)"


class DebriefPage(QWidget):
    again = Signal(object)  # the next Challenge, or None for a rematch

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.game: Game | None = None
        self._next: Challenge | None = None
        self._mistakes: list[Mistake] = []
        self._jobs: dict[str, WorkerJob] = {}
        self.banner = Banner()
        self.review, self.machines, self.pulls = ReviewSheet(), MachinesSheet(), PullsSheet()
        self.call = CallSheet()
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Debrief")
        self.picture = button("Save picture…", "image-outline", on_click=self.ask_to_save_picture)
        self.hand_in = button(
            "Hand in… (Space)", "send", "accent", "Save this duel under your name"
        )
        self.rematch = button("Next deal (Space)", "cards-playing", "primary", _NEXT_DEAL)
        self.next = button("Next challenge", "arrow-right-bold", tip="Go on to the next one (N)")
        self._sheets = QStackedLayout()
        self._lay_out()
        self.tabs.currentChanged.connect(self._sheets.setCurrentIndex)
        self.review.decisions.picked.connect(self.open_in_learn)
        self.review.lesson_wanted.connect(context.open_lesson)
        self.machines.chart.picked.connect(lambda t: self.open_in_learn(max(t, 1)))
        self.pulls.timeline.picked.connect(self.open_in_learn)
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
        self.review.standing.set_standings([], "Getting the opponents ready…")
        self.pulls.likeness.set_likeness(None)
        self.picture.setEnabled(bool(game.setup.call))
        if game.setup.call:
            self._jobs = {}
            return
        self._jobs = {
            "likeness": submit(partial(fit_history, History.of(game)), done=self._show_likeness),
        }
        if why_not_graded(game):
            self._jobs["standing"] = submit(
                partial(play_batch, DuelBatch.of(game)),
                done=self._show_standings,
                failed=self._show_failure,
                progress=self._show_progress,
            )

    def show_debrief(
        self, game: Game, debrief: Debrief, record: PersonalRecord | None, note: str
    ) -> None:
        challenge = find_challenge(match.challenge_key(game))
        self._next = challenge and next_challenge(challenge)
        self.next.setVisible(self._next is not None)
        self.hand_in.setVisible(due := match.can_hand_in(game))
        again = "Next deal" if challenge else "Rematch"
        self.rematch.setText(f"{again} ({'M' if due else 'Space'})")
        self.banner.show_debrief(debrief, game.setup.title, record, note)
        self._mistakes = debrief.mistakes
        for sheet in (self.call,) if debrief.calls else (self.review, self.machines, self.pulls):
            sheet.show_debrief(game, debrief)
        self.tabs.setVisible(not debrief.calls)
        self.tabs.setCurrentIndex(0)
        self._sheets.setCurrentIndex(len(_TABS) if debrief.calls else 0)

    def go_on(self) -> None:
        """A duel that can be handed in is not left by a stray Space."""
        (self.rematch if self.hand_in.isHidden() else self.hand_in).click()

    def show_next_tab(self) -> None:
        if not self.tabs.isHidden():
            self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % len(_TABS))

    def ask_to_save_picture(self) -> None:
        if self.game is not None:
            suggestion = f"{file_stem(self.game)} debrief.png"
            self._context.files.ask_to_save("Save the debrief", suggestion, self.save_picture)

    def save_picture(self, path: Path) -> None:
        if self.game and (debrief := self.banner.debrief):
            slow_parts = self.review.standing, self.pulls.likeness.likeness
            whole = whole_debrief(self.game, debrief, self.banner, *slow_parts)
            save_picture(self._context, whole, path)

    def open_in_learn(self, t: int | None = None, player: int | None = None) -> None:
        """By default, at the person's costliest decision."""
        if (game := self.game) is None:
            return
        person = game.players.index(duellist(game))
        t = t or (self._mistakes[0].round if self._mistakes else duellist(game).ledger.pulls or 1)
        self._context.open_game("learn", game, t, person if player is None else player)
        mistake = next((each for each in self._mistakes if each.round == t), None)
        if mistake and player in (None, person):
            self._context.toaster.show_message(
                f"{mistake.title}. {mistake.text}",
                action="Back",
                on_action=partial(self._context.show_screen, "duel"),
                seconds=_READING_SECONDS,
                at_top=True,  # clear of the picture that it speaks of
            )

    def _show_likeness(self, likeness: Likeness) -> None:
        self.pulls.likeness.set_likeness(likeness)
        self._finish("likeness")

    def _show_progress(self, share: float) -> None:
        if share:
            self.review.standing.set_standings([], f"Playing {RUNS:,} runs… {percent(share)}")

    def _show_standings(self, standings: list[OpponentRuns], note: str = "") -> None:
        self.review.standing.set_standings(standings, note or "No opponent can be run again.")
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
        for each in (self.picture, self.hand_in, self.next, self.rematch):
            bar.addWidget(each)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.banner)
        layout.addLayout(bar)
        layout.addLayout(self._sheets, 1)
        # Only now: a stack that has no parent yet would show its first sheet as a window.
        sheets = Scroller(self.review), self.machines, self.pulls
        for name, sheet in zip(_TABS, sheets, strict=True):
            self.tabs.addTab(name)
            self._sheets.addWidget(sheet)
        self._sheets.addWidget(self.call)
