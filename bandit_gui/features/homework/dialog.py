"""Marking a class in the window. The worker does it, and the rows fill in as they come."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from bandit_core.errors import InputError
from bandit_core.homework.marking import Assignment, Mark, Thresholds, mark_class
from bandit_core.homework.report import Gradebook
from bandit_core.homework.submissions import Handed
from bandit_gui import theme
from bandit_gui.features.homework.forms import AssignmentForm, ThresholdsForm
from bandit_gui.features.homework.marks_view import MarksView
from bandit_gui.jobs.threads import in_background
from bandit_gui.widgets.controls import Card, ProgressLine, Scroller, button
from bandit_gui.widgets.file_dialogs import ask_file_to_save, ask_folder
from bandit_gui.widgets.messages import confirm, show_message
from bandit_gui.widgets.text import ElidedLabel, label

if TYPE_CHECKING:
    from bandit_gui.jobs.client import WorkerJob
    from bandit_gui.services.context import AppContext

WARNING = (
    "The students' code will run with your permissions: it can read and change your files, and "
    "use the network. If you do not trust it, mark in a container, as the manual shows."
)


class MarkDialog(QDialog):
    def __init__(self, context: AppContext, handed: Handed) -> None:
        super().__init__(context.window)
        self.setWindowTitle(f"Mark a class's code: {handed.path.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._context = context
        self._job: WorkerJob | None = None
        self._started = self._unsaved = False
        self.assignment, self.thresholds = AssignmentForm(context), ThresholdsForm()
        self.book = Gradebook(handed, self.assignment.value(), Thresholds())
        self.start = button("Run and mark", "play", "primary", on_click=self._ask_to_start)
        self.stop = button("Stop", "stop", on_click=self._stop)
        self.view = MarksView()
        self.status, self._progress = ElidedLabel(), ProgressLine("Marking", 160)
        self.save_csv = button("Save the gradebook…", "table", on_click=self._ask_for_csv)
        self.save_feedback = button(
            "Save feedback…", "folder-outline", on_click=self._ask_for_folder
        )
        self._lay_out()
        self.thresholds.changed.connect(self._judge)
        context.closing.connect(self._discard)
        context.window.installEventFilter(self)
        self._refresh()

    def reject(self) -> None:
        self._dropping_marks(self._discard)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Closing the main window would close this dialog too, so it asks first."""
        if event.type() == QEvent.Type.Close and watched is self.parent() and self._unsaved:
            event.ignore()
            self._dropping_marks(self._quit)
            return True
        return super().eventFilter(watched, event)

    def _quit(self) -> None:
        self._discard()
        self._context.window.close()

    def _ask_to_start(self) -> None:
        self._dropping_marks(self._start)

    def _dropping_marks(self, then: Callable[[], None]) -> None:
        if self._unsaved:
            confirm(self, "The marks have not been saved.", "Discard them", then)
        else:
            then()

    def _lay_out(self) -> None:
        cards = QVBoxLayout(settings := QWidget())
        cards.setContentsMargins(0, 0, 0, 0)
        for title, form in (("Assignment", self.assignment), ("To pass", self.thresholds)):
            cards.addWidget(card := Card(title))
            card.body.addWidget(form)
        cards.addStretch(1)
        column = QVBoxLayout(side := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(Scroller(settings), 1)
        for widget in (label(WARNING, wrap=True), self.start, self.stop):
            column.addWidget(widget)
        side.setFixedWidth(theme.px(320))
        foot = QHBoxLayout()
        foot.addWidget(self._progress)
        foot.addWidget(self.status, 1)
        for widget in (self.save_csv, self.save_feedback, button("Close", on_click=self.reject)):
            foot.addWidget(widget)
        main = QVBoxLayout()
        main.addWidget(self.view, 1)
        main.addLayout(foot)
        layout = QHBoxLayout(self)
        layout.addWidget(side)
        layout.addLayout(main, 1)
        self.resize(QSize(theme.px(1200), theme.px(650)).boundedTo(self.screen().availableSize()))

    def _start(self) -> None:
        try:
            assignment = self.assignment.value()
            self.book = Gradebook(self.book.handed, assignment, self._thresholds_for(assignment))
        except InputError:  # The form shows why.
            return
        self._started, self._unsaved = True, False
        marking = partial(mark_class, self.book.handed.submissions, assignment)
        self._job = self._context.worker.submit(
            self, marking, lambda _: self._stop(), self._fail, self._take
        )
        self._refresh()

    def _thresholds_for(self, assignment: Assignment) -> Thresholds:
        thresholds: Thresholds = self.thresholds.value()
        try:
            thresholds.check(assignment)
        except InputError as error:
            self.thresholds.complain(str(error))
            raise
        return thresholds

    def _judge(self) -> None:
        """New thresholds need no new runs."""
        if self._started:
            with suppress(InputError):
                self.book.thresholds = self._thresholds_for(self.book.assignment)
                self._unsaved = bool(self.book.marks)
            self._refresh()

    def _take(self, marks: dict[int, Mark]) -> None:
        if marks:
            self.book.marks |= marks
            self._unsaved = True
            self._refresh()

    def _stop(self) -> None:
        if self._job:
            self._job.drop()
        self._job = None
        self._refresh()

    def _fail(self, error: Exception) -> None:
        self._stop()
        self._complain(error)

    def _complain(self, error: Exception) -> None:
        if not isinstance(error, InputError | OSError):
            raise error
        show_message(self, str(error))

    def _discard(self) -> None:
        self._stop()
        self._unsaved = False
        super().reject()

    def _refresh(self) -> None:
        running, book = self._job is not None, self.book
        self.view.show_book(book, self._started)
        self.status.setText(book.summary if self._started else "Nothing has been run yet.")
        self._progress.setMaximum(len(book.handed.submissions))
        self._progress.setValue(len(book.marks))
        self.start.setVisible(not running)
        self.assignment.setEnabled(not running)
        for widget in (self.stop, self._progress):
            widget.setVisible(running)
        for widget in (self.save_csv, self.save_feedback):
            widget.setEnabled(bool(book.marks))

    def _ask_for_csv(self) -> None:
        path = self.book.handed.path.absolute()
        words = path.stem, self.book.assignment.against, "marks.csv"
        suggestion = path.with_name(" ".join(filter(None, words)))
        then = partial(self._save, Gradebook.save_csv)
        ask_file_to_save(self, "Save the gradebook", suggestion, then)

    def _ask_for_folder(self) -> None:
        then = partial(self._save, Gradebook.save_feedback)
        ask_folder(self, "A folder for the feedback", self.book.handed.path.parent, then)

    def _save(self, write: Callable[[Gradebook, Path], None], path: Path) -> None:
        book = replace(self.book, marks=dict(self.book.marks))

        def saved(_: object) -> None:
            self._unsaved &= book != self.book
            self.status.setText(f"{book.summary}. Saved in {path.name}.")

        in_background(self, partial(write, book, path), saved, self._complain)
