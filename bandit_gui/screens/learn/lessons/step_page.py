"""One step of a lesson: its text, something to do, and a question."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from bandit_core.lab import Results
from bandit_core.lessons.lesson import Step
from bandit_core.lessons.placeholders import fill_in
from bandit_gui import theme
from bandit_gui.screens.learn.lessons.parts import Prose
from bandit_gui.screens.learn.lessons.question_box import QuestionBox
from bandit_gui.widgets.controls import Card
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.text import label


class StepPage(QWidget):
    def __init__(self, step: Step) -> None:
        super().__init__()
        self.step = step
        self.task_done = step.task is None
        self.text, self.task_mark = Prose(), label("Your turn", "caption")
        self.box = QuestionBox(step, step.question) if step.question else None
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 4, 0)
        column.setSpacing(8)
        if step.title:
            column.addWidget(label(step.title, "title", wrap=True))
        column.addWidget(self.text)
        if step.formula:
            column.addWidget(Formula(step.formula, centred=True))
        if step.task:
            card, asked = Card(), Prose()
            card.body.addWidget(self.task_mark)
            card.body.addWidget(asked)
            asked.set_prose(step.task.text)
            column.addWidget(card)
        if self.box:
            column.addWidget(self.box)
        column.addStretch()
        self.show_results(None)

    @property
    def done(self) -> bool:
        return self.task_done and (self.box is None or self.box.settled)

    def finish_task(self) -> None:
        self.task_done = True
        self.task_mark.setText("✓ Done")
        theme.set_role(self.task_mark, "good")

    def show_results(self, results: Results | None) -> None:
        self.text.set_prose(fill_in(self.step.text, results))
        if self.box:
            self.box.show_results(results)
