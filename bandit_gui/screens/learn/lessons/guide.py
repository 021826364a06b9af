"""Takes a student through a lesson, setting the stage for each step and watching what they do."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_core.errors import InputError
from bandit_core.explain.round_trace import Phase
from bandit_core.files import replacing
from bandit_core.lessons import catalogue
from bandit_core.lessons.lesson import Lesson, Show
from bandit_core.lessons.marking import ScreenState, is_done
from bandit_gui import theme
from bandit_gui.screens.learn.lessons.contents import Contents
from bandit_gui.screens.learn.lessons.progress import Progress
from bandit_gui.screens.learn.lessons.step_page import StepPage
from bandit_gui.services.folders import data_folder
from bandit_gui.widgets.controls import Scroller, button
from bandit_gui.widgets.text import ElidedLabel

if TYPE_CHECKING:
    from bandit_gui.screens.learn.screen import LearnScreen


def lessons_folder() -> Path:
    return data_folder() / "lessons"


class Guide(QWidget):
    def __init__(self, screen: LearnScreen) -> None:
        super().__init__()
        self._screen = screen
        self.progress = Progress(screen.context.settings)
        self.entry: catalogue.LessonFile | None = None
        self.number = 0
        self.page: StepPage | None = None
        self.contents: Contents | None = None
        self._opened: list[Path] = []
        self._built_in: list[catalogue.LessonFile] = []
        self._staged: object = None  # the game that the lesson last started, and its step
        self._lent = False  # whether History holds the lesson's text in place of the user's
        self._scroll = Scroller()
        self._scroll.verticalScrollBar().rangeChanged.connect(self._show_verdict)
        self.leave = button(icon="format-list-bulleted", tip="All lessons", on_click=self.list_all)
        self.place = ElidedLabel(role="muted")
        self.back = button("Back", on_click=lambda: self.turn(self.number - 1))
        self.next = button("Next", on_click=lambda: self.turn(self.number + 1))
        self._foot = QWidget()
        foot = QHBoxLayout(self._foot)
        foot.setContentsMargins(0, 0, 0, 0)
        for widget in (self.leave, self.place, self.back, self.next):
            foot.addWidget(widget, widget is self.place)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._scroll, 1)
        column.addWidget(self._foot)
        self.list_all()

    def list_all(self) -> None:
        """Rereads the user's files, so that an edit shows."""
        self.entry = self.page = None
        if self._lent:
            self._screen.tabs.history.restore()
            self._lent = False
        self._built_in = self._built_in or catalogue.built_in()
        entries = [*self._built_in, *catalogue.own(lessons_folder(), self._opened)]
        self.contents = Contents(entries, self.progress)
        self.contents.chosen.connect(self.begin)
        self._set_page(self.contents)
        if self._foot.isVisible():
            self._screen.setFocus()
        self._foot.hide()
        self._screen.tabs.stage.offer("figure", False)

    def open_file(self, path: Path) -> None:
        entry = catalogue.read_lesson(path.resolve())
        if entry.problem:
            raise InputError(entry.problem)
        self._opened.append(path)
        self.begin(entry)

    def save_copy(self, path: Path) -> None:
        assert self.entry
        with replacing(path, ".toml") as file:
            file.write(self.entry.text.encode())
        self._opened.append(path)
        self._screen.context.toast(f"Edit {path.name}, then choose it in the list of lessons.")

    def begin(self, entry: catalogue.LessonFile) -> None:
        assert entry.lesson
        self.entry, self.contents, self._staged = entry, None, None
        self._foot.show()
        self._screen.setFocus()  # or it would leave the vanished list for the header's Play
        self.turn(min(self.progress.of(entry.key).step, len(entry.lesson.steps) - 1))

    def turn(self, number: int) -> None:
        assert self.entry and self.entry.lesson
        lesson = self.entry.lesson
        if number >= len(lesson.steps):
            self.progress.reach(self.entry.key, 0)
            self.list_all()
            return
        self.number, self.page = number, None
        self.progress.reach(self.entry.key, number)
        self._stage(lesson, number)
        self.page = page = StepPage(lesson.steps[number])
        self._set_page(page)
        self.place.setText(f"{number + 1} of {len(lesson.steps)} · {lesson.title}")
        self.back.setEnabled(number > 0)
        if page.box:
            page.box.answered.connect(self._answered)
        if page.step.figure:
            self._screen.tabs.figure.prepare(page.step.figure)
            self.measured()
            if not page.step.predict:
                self._screen.tabs.stage.turn_to("figure")
        self.watch(self._screen.tabs.activity())

    def watch(self, activity: ScreenState) -> None:
        if (page := self.page) is None or self.entry is None or self.entry.lesson is None:
            return
        if page.step.task and not page.task_done and is_done(page.step.task, activity):
            page.finish_task()
        last = self.number == len(self.entry.lesson.steps) - 1
        self.next.setText(("Finish" if last else "Next") if page.done else "Skip")
        theme.set_role(self.next, "primary" if page.done else None)
        if last and page.done and not self.progress.of(self.entry.key).done:
            self.progress.reach(self.entry.key, self.number, done=True)

    def measured(self) -> None:
        if self.page and self.page.step.figure:
            self.page.show_results(self._screen.tabs.figure.results)

    def _answered(self) -> None:
        assert self.page and self.page.box
        box = self.page.box
        if self.page.step.figure:
            self._screen.tabs.stage.turn_to("figure")
            if box.question.picks:
                self._screen.tabs.figure.mark_pick(int(box.answers[-1]) - 1)
        if box.settled:
            self._screen.setFocus()
        self.watch(self._screen.tabs.activity())

    def _show_verdict(self, *_: object) -> None:
        """An answer makes the page longer: scroll to as much of the explanation as fits."""
        if self.page and self.page.box and self.page.box.answers:
            top = self.page.box.y() + self.page.box.verdict.y()
            self._scroll.verticalScrollBar().setValue(top)

    def _stage(self, lesson: Lesson, number: int) -> None:
        """A step may be reached out of turn, and then catches up on the steps before it."""
        screen, first = self._screen, lesson.game_step(number)
        shows = [step.show for step in lesson.steps[first : number + 1]]
        screen.tabs.stage.offer("figure", False)
        if self._staged != (screen.model.replay, first):
            screen.model.revealed = False
            screen.open_setup(lesson.setup_at(number))
            self._staged = screen.model.replay, first
        else:
            shows = shows[-1:]
        screen.model.predicting = False
        for show in filter(None, shows):
            self._show(show)
        screen.model.settle()

    def _show(self, show: Show) -> None:
        screen, replay = self._screen, self._screen.model.replay
        if show.player:
            replay.follow(replay.players[show.player - 1])
        if show.round:
            replay.go(show.round, Phase[show.phase.upper()])
        if show.reveal is not None:
            screen.model.revealed = show.reveal
        if show.history is not None:
            screen.tabs.history.lend(show.history)
            self._lent = True
        screen.tabs.stage.turn_to(show.view)

    def _set_page(self, page: QWidget) -> None:
        # Later, because the click that turned the page came from the old one.
        if old := self._scroll.takeWidget():
            old.setParent(self)
            old.hide()
            old.deleteLater()
        self._scroll.setWidget(page)
