"""The strip above the plot: the experiment's name, and how far it has got."""

import re

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from bandit_core.report import words
from bandit_gui import theme
from bandit_gui.screens.lab.document import LabDocument
from bandit_gui.screens.lab.model import LabModel
from bandit_gui.screens.lab.problem_picker import ProblemPicker
from bandit_gui.widgets.controls import ProgressLine, button
from bandit_gui.widgets.text import ElidedLabel, label, tooltip

_QUIET_MS = 200  # a job that is done sooner shows no progress, which would only flicker
_STEPS = 1000
_FILE_WORDS = {  # what a refusal says of a set-up's keys, and what the window calls the same things
    r"vary \((.*?)\): ": r"with \1, ",
    r"players\[(\d+)\]": r"player \1",
    r"per_context needs": '"per context" needs',
    r"add contexts to \[machines\], or leave it out": "untick it, or add contexts under Machines",
}


def _in_window_words(problem: str) -> str:
    for pattern, said in _FILE_WORDS.items():
        problem = re.sub(pattern, said, problem)
    return problem.rstrip(".")


class TitleField(QLineEdit):
    """It looks like a heading until it is pointed at. Escape takes back what was typed."""

    def __init__(self, document: LabDocument) -> None:
        super().__init__(placeholderText="Untitled experiment", maxLength=200)
        self._document = document
        theme.set_role(self, "heading")
        self.setAccessibleName("Title")
        self.setToolTip("The title of exported figures. Click to change it (F2).")
        self.editingFinished.connect(self._rename)
        self.returnPressed.connect(self.clearFocus)

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()

    def show_title(self) -> None:
        self.setText(self._document.draft.title)
        self.setCursorPosition(0)

    def _rename(self) -> None:
        if self.text() != self._document.draft.title:
            self._document.edit(title=self.text().strip())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.show_title()
        super().keyPressEvent(event)


class Status(QWidget):
    run_requested = Signal()

    def __init__(self, document: LabDocument, model: LabModel) -> None:
        super().__init__()
        self._document, self._model = document, model
        self.title, self.description = TitleField(document), ElidedLabel(role="muted")
        self.picker = ProblemPicker(document)
        self.picker.worst.toggled.connect(model.take_worst)
        self.problem = label(role="error", wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.doing = label(role="muted")
        self.bar = ProgressLine("Progress", 80)
        self.cancel = button("Cancel", "stop", tip="Stop (Space)", on_click=model.stop)
        self.run = button("Run", "play", "primary", "Run (Space)", self.run_requested.emit)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._refresh)
        self._arrange()
        model.state_changed.connect(self._restart)
        model.batch.progressed.connect(self._show_progress)
        for signal in (document.changed, document.reloaded):
            signal.connect(self._show_setup)
        self._show_setup()
        self._refresh()

    def _arrange(self) -> None:
        lines = QVBoxLayout()
        lines.setSpacing(0)
        for part in (self.title, self.description, self.problem):
            lines.addWidget(part)
        for text in (self.description, self.problem):
            text.setContentsMargins(5, 0, 0, 0)  # in line with the title's text
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(10)
        row.addLayout(lines, 1)
        progress = QVBoxLayout()  # one above the other, to leave the title its room
        progress.setSpacing(2)
        progress.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        for sign in (self.doing, self.bar):
            progress.addWidget(sign, alignment=Qt.AlignmentFlag.AlignRight)
        row.addLayout(progress)
        for each in (self.cancel, self.run, self.picker):
            row.addWidget(each)

    def _show_setup(self) -> None:
        setup = self._document.setup
        self.title.show_title()
        self.description.setText(setup.description or f"{words.problem(setup)}.")
        self.description.setToolTip(tooltip(self.description.text()))

    def _restart(self) -> None:
        if not self._model.batch.busy:
            self._quiet.stop()
        elif self.bar.isHidden():
            self._show_progress(0, None)
            self._quiet.start()
        self._refresh()

    def _refresh(self) -> None:
        model = self._model
        busy, problem = model.batch.busy, model.problem
        trace = busy and not self._quiet.isActive()
        stopped = not (busy or model.up_to_date or problem)
        stale = " The results below are from before." if model.answer else ""
        left_out = "\n".join(f"Left out: {fault}" for fault in model.faults)
        trouble = f"Not run: {_in_window_words(problem)}.{stale}" if problem else left_out
        self.problem.setText(trouble)
        self.problem.setVisible(bool(trouble))
        self.description.setVisible(not trouble)
        self.bar.setVisible(trace)
        self.cancel.setVisible(trace)
        self.run.setVisible(stopped or bool(trouble and not busy))
        self.doing.setVisible(trace or stopped)
        if stopped:
            self.doing.setText(self._stopped_text())

    def _stopped_text(self) -> str:
        answer = self._model.answer
        if answer is None:
            return "Not run yet"
        if answer.results.setup is self._model.setup:
            return "Stopped before the last run"
        return "Stopped; the results are from before your change"

    def _show_progress(self, fraction: float, compiling: str | None) -> None:
        self.bar.setMaximum(_STEPS if fraction else 0)
        self.bar.setValue(int(fraction * _STEPS))
        playing = f"{fraction:.0%}" if fraction else "Starting"
        self.doing.setText(
            f"Compiling {compiling}, once on this computer" if compiling else playing
        )
