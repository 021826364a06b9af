"""The list of lessons, with how far each has been taken."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_core.lessons.catalogue import LessonFile
from bandit_gui.screens.learn.lessons.parts import WordyButton
from bandit_gui.screens.learn.lessons.progress import LessonProgress
from bandit_gui.widgets.text import label, tooltip


class Contents(QWidget):
    chosen = Signal(object)

    def __init__(self, entries: Sequence[LessonFile], progress: LessonProgress) -> None:
        super().__init__()
        self.buttons: list[WordyButton] = []
        self.problems = [label(e.problem, "error", wrap=True) for e in entries if e.problem]
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 4, 0)
        column.setSpacing(5)
        column.addWidget(label("About five minutes each. Your place is remembered.", "muted", True))
        for problem in self.problems:
            column.addWidget(problem)
        for entry in entries:
            if entry.lesson:
                step, done = progress.of(entry.key)
                place = (
                    f"  ·  step {step + 1} of {len(entry.lesson.steps)}"
                    if step > 0 and not done
                    else ""
                )
                choice = WordyButton(entry.lesson.title + place)
                self.buttons.append(choice)
                choice.set_mark("✓" if done else str(len(self.buttons)), "good" if done else None)
                choice.setAccessibleDescription("finished" if done else "")
                choice.setToolTip(tooltip(entry.lesson.summary))
                choice.clicked.connect(partial(self._choose, entry))
                column.addWidget(choice)
        column.addStretch()

    def focus_next(self) -> None:
        """On the first lesson that is not finished."""
        waiting = [each for each in self.buttons if not each.accessibleDescription()]
        (waiting or self.buttons)[0].setFocus(Qt.FocusReason.TabFocusReason)

    def _choose(self, entry: LessonFile, *_: object) -> None:
        self.chosen.emit(entry)
