"""Takes a student through the lessons: shows each page, and sets the stage for it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from bandit_core.errors import InputError
from bandit_core.files import replacing
from bandit_core.lessons import catalogue
from bandit_core.lessons.catalogue import LessonFile
from bandit_gui import theme
from bandit_gui.screens.learn.growth import growth
from bandit_gui.screens.learn.lessons.contents import Contents
from bandit_gui.screens.learn.lessons.keys import Action, LessonKeys
from bandit_gui.screens.learn.lessons.model import LessonModel
from bandit_gui.screens.learn.lessons.parts import StepBar, text_sizes
from bandit_gui.screens.learn.lessons.recap import Recap
from bandit_gui.screens.learn.lessons.step_page import StepPage
from bandit_gui.screens.learn.stage import Stage
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import Card, Scroller, button
from bandit_gui.widgets.events import ENTER
from bandit_gui.widgets.text import ElidedLabel, label

_WIDTHS = {Contents: 1120, Recap: 760}  # of the pages that have the screen to themselves


class Guide(QWidget):
    focus_released = Signal()
    """The keys should go back to the screen."""
    closed = Signal()

    def __init__(self, context: AppContext, model: LessonModel, stage: Stage) -> None:
        super().__init__()
        self._context, self.model, self._stage = context, model, stage
        self.folder = context.data_folder / "lessons"  # of the user's own
        self.page: StepPage | Contents | Recap | None = None
        self._opened: list[Path] = []
        self._lent: str | None = None  # the lesson's text, while History holds it
        self._target: QWidget | None = None
        self._scroll = Scroller()
        self._scroll.verticalScrollBar().rangeChanged.connect(self._show_newest)
        self.leave = button(icon="format-list-bulleted", tip="All lessons", on_click=model.leave)
        self.reset = button(icon="restore", tip="Start this step again", on_click=model.reset)
        self.place, self.bar = ElidedLabel(role="muted"), StepBar()
        self.bar.chosen.connect(model.turn)
        self.back = button("Back", tip="Page Up", on_click=self._go_back)
        self.next = button("Next", tip="Enter, or Page Down to skip", on_click=model.go_on)
        self.departure = label(wrap=True)
        self.mend = button("Reset", role="accent", on_click=model.reset)
        self._lay_out()
        LessonKeys(self, self._action_for)
        model.turned.connect(self._show_page)
        model.staged.connect(self._set_stage)
        model.slid.connect(self._simulate)
        model.changed.connect(self._refresh)
        stage.turned.connect(self._report_view)
        stage.reviewed.connect(self._report_view)
        stage.measured.connect(model.set_results)
        theme.on_change(self._fit)

    def open_file(self, path: Path) -> None:
        entry = catalogue.read_lesson(path.resolve())
        if entry.problem:
            raise InputError(entry.problem)
        self._opened.append(path)
        self.model.begin(entry)

    def save_copy(self, path: Path) -> None:
        assert self.model.entry
        with replacing(path, ".toml") as file:
            file.write(self.model.entry.text.encode())
        self._opened.append(path)
        self._context.toast(f"Edit {path.name}, then choose it in the list of lessons.")

    def list_all(self) -> None:
        """Rereads the user's files, so that an edit shows."""
        contents = Contents(self._entries(), self.model.progress)
        contents.chosen.connect(self.model.begin)
        contents.closed.connect(self.closed)
        self._set_page(contents)

    def drop_list(self) -> None:
        if isinstance(self.page, Contents):
            self._set_page(None)
            self.focus_released.emit()

    def take_focus(self) -> None:
        page = self.page
        self._target = page.focus_target() if page else None
        if self._target:
            self._target.setFocus()
        elif self._stage.name == "history" and isinstance(page, StepPage) and not page.choosing:
            self._stage.type_history()
        else:
            self.focus_released.emit()

    def resizeEvent(self, _event: object) -> None:
        self._fit()

    def _entries(self) -> list[LessonFile]:
        return [*catalogue.built_in(), *catalogue.own(self.folder, self._opened)]

    def _lay_out(self) -> None:
        self._foot, self._notice = QWidget(), Card()
        notice, foot, row = QHBoxLayout(), QVBoxLayout(self._foot), QHBoxLayout()
        notice.addWidget(self.departure, 1)
        notice.addWidget(self.mend)
        self._notice.body.addLayout(notice)
        theme.set_role(self._notice, "toast")
        for widget in (self.leave, self.reset, self.place, self.back, self.next):
            row.addWidget(widget, widget is self.place)
        for control in (self.leave, self.reset, self.back, self.next, self.mend):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        foot.setContentsMargins(0, 0, 0, 0)
        foot.addWidget(self._notice)
        foot.addWidget(self.bar)
        foot.addLayout(row)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._scroll, 1)
        column.addWidget(self._foot)

    def _show_page(self) -> None:
        model = self.model
        if self._lent is not None:
            self._stage.history.restore()
            self._lent = None
        if model.attempt:
            self._set_page(StepPage(model, model.attempt, growth(self)))
            self._simulate(fresh=True)
            return
        self._stage.offer("figure", False)
        if model.entry:
            self._set_page(self._recap(model.entry))
        else:
            self._stage.show_views("decision")
            self._set_page(None)

    def _recap(self, entry: LessonFile) -> Recap:
        lessons = [each for each in self._entries() if each.lesson]
        keys = [each.key for each in lessons]
        following = lessons[keys.index(entry.key) + 1 :] if entry.key in keys else []
        done = self.model.progress.of(entry.key).done
        recap = Recap(self.model.lesson, done, following[0].lesson if following else None)
        recap.went_back.connect(self._go_back)
        recap.listed.connect(self.model.leave)
        recap.went_on.connect(
            partial(self.model.begin, following[0])
            if following
            else partial(self._context.show_screen, "duel")
        )
        return recap

    def _set_page(self, page: StepPage | Contents | Recap | None) -> None:
        if self.isVisible():
            self.focus_released.emit()  # or it would leave the old page for the header's Play
        # Later, because the click that turned the page came from the old one.
        if old := self._scroll.takeWidget():
            old.setParent(self)
            old.hide()
            old.deleteLater()
        self.page, self._target = page, None
        self._foot.setVisible(isinstance(page, StepPage))
        if page:
            self._fit()
            self._scroll.setWidget(page)
            if not isinstance(page, StepPage):
                self.take_focus()

    def _set_stage(self) -> None:
        attempt, stage = self.model.attempt, self._stage
        assert attempt
        scene = attempt.scene
        if scene.history is not None and scene.history != self._lent:
            stage.history.lend(scene.history)
            self._lent = scene.history
        stage.offer("figure", attempt.step.figure is not None)
        stage.show_views(scene.view, scene.also)
        if attempt.step.question and attempt.step.question.picks and attempt.answers:
            stage.figure.mark_pick(int(attempt.answers[-1]) - 1)
        self._refresh()
        self.take_focus()

    def _simulate(self, fresh: bool = False) -> None:
        attempt = self.model.attempt
        if attempt and (setup := attempt.figure_setup()):
            if fresh:
                self._stage.figure.prepare(attempt.step)
            self._stage.figure.simulate(setup)

    def _report_view(self) -> None:
        review = self._stage.history.review if self._stage.name == "history" else None
        self.model.set_view(self._stage.name, len(review.past) if review else 0)

    def _refresh(self) -> None:
        model, attempt, page = self.model, self.model.attempt, self.page
        if attempt is None or not isinstance(page, StepPage):
            return
        page.refresh()
        count = len(model.lesson.steps)
        self.place.setText(f"Step {model.number + 1} of {count}")
        self.bar.show_steps(count, model.number)
        self.back.setEnabled(model.number > 0)
        self.next.setText("Next" if attempt.done else "Skip")
        self.next.setIcon(theme.icon("keyboard-return", "on_primary") if attempt.done else QIcon())
        theme.set_role(self.next, "primary" if attempt.done else None)
        self.departure.setText(model.departure)
        self._notice.setVisible(bool(model.departure))
        if page.focus_target() is not self._target and self.isVisible():
            self.take_focus()

    def _show_newest(self, *_: object) -> None:
        """An answer makes the page longer: scroll to as much of what is new as fits."""
        if isinstance(self.page, StepPage) and (newest := self.page.newest):
            top = newest.mapTo(self.page, newest.rect().topLeft()).y()
            self._scroll.verticalScrollBar().setValue(top)

    def _fit(self) -> None:
        """Text grows with the window, and a page that has it to itself keeps to the middle."""
        if (sheet := text_sizes(growth(self))) != self.styleSheet():
            self.setStyleSheet(sheet)
        if self.page and (width := _WIDTHS.get(type(self.page))):
            margin = max((self.width() - theme.px(width * growth(self))) // 2 - 12, 0)
            self.page.setContentsMargins(margin, 0, margin, 0)

    def _go_back(self) -> None:
        if self.model.number:
            self.model.turn(self.model.number - 1)

    def _action_for(self, focused: QObject, key: int) -> Action | None:
        page, attempt = self.page, self.model.attempt
        if isinstance(page, Contents) and self.isVisible():
            return page.action_for(key)
        if not (self.model.entry and self.isVisible()):
            return None
        if key == Qt.Key.Key_PageUp:
            return self._go_back
        if key == Qt.Key.Key_PageDown:
            if self._context.presenting and isinstance(page, StepPage) and page.awaits_answer:
                return self.model.give_up  # or a clicker could never show the class the answer
            return page.next.click if isinstance(page, Recap) else self.model.go_on
        if not (attempt and isinstance(page, StepPage)):
            return None
        if isinstance(focused, QLineEdit | QPlainTextEdit) and not focused.isReadOnly():
            finished = key in ENTER and attempt.done and isinstance(focused, QPlainTextEdit)
            return self.model.go_on if finished else None
        if key in ENTER and not isinstance(focused, QAbstractButton | QComboBox):
            return self.model.go_on if attempt.done else self.take_focus
        letter = key - Qt.Key.Key_A
        if page.box and page.choosing and 0 <= letter < len(page.box.choices):
            return page.box.choices[letter].click
        return None
