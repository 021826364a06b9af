"""The list of lessons, with how far each has been taken."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from bandit_core.lessons.catalogue import LessonFile
from bandit_gui.screens.learn.lessons.keys import Action
from bandit_gui.screens.learn.lessons.parts import WordyButton
from bandit_gui.screens.learn.lessons.progress import LessonProgress
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.text import label


class Contents(QWidget):
    chosen = Signal(object)
    closed = Signal()

    def __init__(self, entries: Sequence[LessonFile], progress: LessonProgress) -> None:
        super().__init__()
        self.problems = [label(e.problem, "error", wrap=True) for e in entries if e.problem]
        lessons = [entry for entry in entries if entry.lesson]
        self.buttons = [self._card(n, entry, progress) for n, entry in enumerate(lessons, 1)]
        waiting = [entry for entry in lessons if not progress.of(entry.key).done]
        begun = [entry for entry in waiting if progress.of(entry.key).step]
        first = (begun or waiting or lessons)[0]
        verb = "Continue" if begun else "Start"
        self.start = button(f"{verb} lesson {lessons.index(first) + 1}", "play", "primary")
        self.start.clicked.connect(partial(self._choose, first))
        self.explore = button("Step through an algorithm", tip="Any policy, one round at a time")
        self.explore.clicked.connect(self.closed)
        self._lay_out()

    def focus_target(self) -> QWidget:
        return self.start

    def action_for(self, key: int) -> Action | None:
        """1 to 9 open those lessons, and 0 the tenth."""
        if not Qt.Key.Key_0 <= key <= Qt.Key.Key_9:
            return None
        return self.buttons[(key - Qt.Key.Key_1) % 10].click

    def _card(self, number: int, entry: LessonFile, progress: LessonProgress) -> WordyButton:
        lesson, (step, done) = entry.lesson, progress.of(entry.key)
        assert lesson
        begun = 0 < step < len(lesson.steps) and not done
        place = f"  ·  step {step + 1} of {len(lesson.steps)}" if begun else ""
        card = WordyButton(lesson.title + place, lesson.summary)
        card.set_mark("✓" if done else str(number), "good" if done else None)
        card.setAccessibleDescription("finished" if done else "")
        card.clicked.connect(partial(self._choose, entry))
        return card

    def _lay_out(self) -> None:
        words, top, grid = QVBoxLayout(), QHBoxLayout(), QGridLayout()
        words.setSpacing(2)
        words.addWidget(label("Lessons", "big"))
        words.addWidget(label("A few minutes each. Your place is remembered.", "muted", True))
        top.addLayout(words, 1)
        top.addWidget(self.start)
        top.addWidget(self.explore)
        rows = (len(self.buttons) + 1) // 2
        for place, card in enumerate(self.buttons):
            grid.addWidget(card, place % rows, place // rows)
        column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addStretch(1)
        column.addLayout(top)
        for problem in self.problems:
            column.addWidget(problem)
        column.addLayout(grid)
        column.addStretch(2)

    def _choose(self, entry: LessonFile, *_: object) -> None:
        self.chosen.emit(entry)
