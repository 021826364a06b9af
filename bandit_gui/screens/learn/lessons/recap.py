"""A lesson's last page: what it taught, and the way to the next."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_core.lessons.lesson import Lesson
from bandit_gui.screens.learn.lessons.parts import Prose
from bandit_gui.widgets.controls import Card, button
from bandit_gui.widgets.text import label


class Recap(QWidget):
    went_back = Signal()
    listed = Signal()
    went_on = Signal()

    def __init__(self, lesson: Lesson, finished: bool, following: Lesson | None) -> None:
        super().__init__()
        self.text, card, row = Prose(), Card(), QHBoxLayout()
        card.body.setContentsMargins(22, 14, 22, 14)
        card.body.addWidget(self.text)
        titles = "\n".join(f"- {step.title}" for step in lesson.steps if step.title)
        self.text.set_prose(lesson.recap or titles or lesson.summary or "That was its last step.")
        self.next = button("Next lesson" if following else "Try a duel", "play", "primary")
        self.next.clicked.connect(self.went_on)
        row.addWidget(button("Back", on_click=self.went_back.emit))
        row.addWidget(button("All lessons", "format-list-bulleted", on_click=self.listed.emit))
        row.addStretch()
        row.addWidget(self.next)
        column = QVBoxLayout(self)
        column.setSpacing(8)
        column.addStretch(1)
        column.addWidget(label("✓ Finished", "good") if finished else label("Recap", "muted"))
        column.addWidget(label(lesson.title, "big", wrap=True))
        column.addWidget(card)
        if following:
            column.addSpacing(8)
            column.addWidget(label(f"Next: {following.title}", "title", wrap=True))
            column.addWidget(label(following.summary, "muted", wrap=True))
        column.addSpacing(8)
        column.addLayout(row)
        column.addStretch(2)

    def focus_target(self) -> QWidget:
        return self.next
