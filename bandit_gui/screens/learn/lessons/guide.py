"""Takes a student through a lesson, setting the stage for each step and watching what they do."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_core.errors import InputError
from bandit_core.files import replacing
from bandit_core.lessons import catalogue
from bandit_core.lessons.lesson import Lesson
from bandit_core.lessons.marking import is_done
from bandit_gui import theme
from bandit_gui.screens.learn.lessons.contents import Contents
from bandit_gui.screens.learn.lessons.progress import LessonProgress
from bandit_gui.screens.learn.lessons.step_page import StepPage
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.stage import Stage
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import Scroller, button
from bandit_gui.widgets.text import ElidedLabel


class Guide(QWidget):
    focus_released = Signal()
    """The keys should go back to the screen."""

    def __init__(self, context: AppContext, model: LearnModel, stage: Stage) -> None:
        super().__init__()
        self._context, self._model, self._stage = context, model, stage
        self.folder = context.data_folder / "lessons"  # of the user's own
        self.progress = LessonProgress(context.settings)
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
        for signal in (model.changed, model.progressed, stage.turned, stage.reviewed):
            signal.connect(self._watch)
        stage.measured.connect(self._measured)
        self.list_all()

    def list_all(self) -> None:
        """Rereads the user's files, so that an edit shows."""
        self.entry = self.page = None
        self._model.in_lesson = False
        if self._lent:
            self._stage.history.restore()
            self._lent = False
        self._built_in = self._built_in or catalogue.built_in()
        entries = [*self._built_in, *catalogue.own(self.folder, self._opened)]
        self.contents = Contents(entries, self.progress)
        self.contents.chosen.connect(self.begin)
        self._set_page(self.contents)
        if self._foot.isVisible():
            self.focus_released.emit()
        self._foot.hide()
        self._stage.offer("figure", False)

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
        self._context.toast(f"Edit {path.name}, then choose it in the list of lessons.")

    def begin(self, entry: catalogue.LessonFile) -> None:
        assert entry.lesson
        self.entry, self.contents, self._staged = entry, None, None
        self._model.in_lesson = True
        self._foot.show()
        self.focus_released.emit()  # or it would leave the vanished list for the header's Play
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
        self._set_scene(lesson, number)
        self.page = page = StepPage(lesson.steps[number])
        self._set_page(page)
        self.place.setText(f"{number + 1} of {len(lesson.steps)} · {lesson.title}")
        self.back.setEnabled(number > 0)
        if page.box:
            page.box.answered.connect(self._answered)
        if page.step.figure:
            self._stage.figure.prepare(page.step.figure)
            self._measured()
            if not page.step.predict:
                self._stage.turn_to("figure")
        self._watch()

    def _watch(self) -> None:
        if (page := self.page) is None or self.entry is None or self.entry.lesson is None:
            return
        if (
            page.step.task
            and not page.task_done
            and is_done(page.step.task, self._stage.activity())
        ):
            page.finish_task()
        last = self.number == len(self.entry.lesson.steps) - 1
        self.next.setText(("Finish" if last else "Next") if page.done else "Skip")
        theme.set_role(self.next, "primary" if page.done else None)
        if last and page.done and not self.progress.of(self.entry.key).done:
            self.progress.reach(self.entry.key, self.number, done=True)

    def _measured(self) -> None:
        if self.page and self.page.step.figure:
            self.page.show_results(self._stage.figure.results)

    def _answered(self) -> None:
        assert self.page and self.page.box
        box = self.page.box
        if self.page.step.figure:
            self._stage.turn_to("figure")
            if box.question.picks:
                self._stage.figure.mark_pick(int(box.answers[-1]) - 1)
        if box.settled:
            self.focus_released.emit()
        self._watch()

    def _show_verdict(self, *_: object) -> None:
        """An answer makes the page longer: scroll to as much of the explanation as fits."""
        if self.page and self.page.box and self.page.box.answers:
            top = self.page.box.y() + self.page.box.verdict.y()
            self._scroll.verticalScrollBar().setValue(top)

    def _set_scene(self, lesson: Lesson, number: int) -> None:
        """A step may be reached out of turn, and then catches up on the steps before it."""
        model, first = self._model, lesson.game_step(number)
        steps = lesson.steps[first : number + 1]
        self._stage.offer("figure", False)
        if self._staged != (model.replay, first):
            model.set_revealed(False)
            model.open_setup(lesson.setup_at(number))
            self._staged = model.replay, first
        else:
            steps = steps[-1:]
        model.set_scene(shows := [step.show for step in steps if step.show])
        for show in shows:
            if show.history is not None:
                self._stage.history.lend(show.history)
                self._lent = True
            self._stage.turn_to(show.view)

    def _set_page(self, page: QWidget) -> None:
        # Later, because the click that turned the page came from the old one.
        if old := self._scroll.takeWidget():
            old.setParent(self)
            old.hide()
            old.deleteLater()
        self._scroll.setWidget(page)
