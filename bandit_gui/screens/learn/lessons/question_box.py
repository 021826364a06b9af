"""A lesson's question. A prediction is answered once; a check, until it is right."""

from functools import partial
from string import ascii_uppercase

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from bandit_core.lab import Results
from bandit_core.lessons.lesson import Question, Step
from bandit_core.lessons.marking import is_right, winners
from bandit_core.lessons.placeholders import fill_in
from bandit_core.numerics.parsing import parse_number
from bandit_gui import theme
from bandit_gui.screens.learn.lessons.parts import Prose, WordyButton
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.text import label


class QuestionBox(QWidget):
    answered = Signal()

    def __init__(self, step: Step, question: Question) -> None:
        super().__init__()
        self.question, self._predicts = question, step.predict is not None
        self.answers: list[float] = []
        self._results: Results | None = None
        choices = question.choices
        if question.picks and step.figure:
            choices = [entrant.label for entrant in step.figure.setup.entrants()]
        self.choices = [WordyButton(text) for text in choices]
        self.entry = QLineEdit(placeholderText="Your answer")
        self.entry.setAccessibleName("Your answer")
        self.entry.returnPressed.connect(self._enter)
        self.verdict, self.why = label(wrap=True), Prose()
        self._lay_out()
        self.show_results(None)

    @property
    def right(self) -> bool | None:
        return is_right(self.question, self.answers[-1], self._results) if self.answers else None

    @property
    def settled(self) -> bool:
        return bool(self.answers) if self._predicts else bool(self.right)

    def show_results(self, results: Results | None) -> None:
        self._results = results
        right, settled = self.right, self.settled
        if right is None:
            verdict = "Simulating…" if self.answers else ""
        elif self._predicts:
            verdict = "✓ As you predicted." if right else "✗ A surprise, then."
        else:
            verdict = "✓ Right." if right else "✗ Not that. Try again."
        self.verdict.setText(verdict)
        self.verdict.setVisible(bool(verdict))
        theme.set_role(self.verdict, "good" if right else "error" if right is False else "muted")
        self.why.set_prose(fill_in(self.question.why, results) if settled else "")
        self.entry.setReadOnly(settled)
        self._mark_choices()

    def _lay_out(self) -> None:
        column, ask = QVBoxLayout(self), Prose()
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(5)
        column.addWidget(label("Predict" if self._predicts else "Check", "caption"))
        column.addWidget(ask)
        ask.set_prose(self.question.ask)
        for number, choice in enumerate(self.choices, 1):
            choice.clicked.connect(partial(self._answer, number))
            column.addWidget(choice)
        if not self.choices:
            row = QHBoxLayout()
            row.addWidget(self.entry, 1)
            row.addWidget(button("Answer", role="accent", on_click=self._enter))
            column.addLayout(row)
        column.addWidget(self.verdict)
        column.addWidget(self.why)

    def _mark_choices(self) -> None:
        """Once it is settled, choices that are neither right nor the student's make room."""
        question, results = self.question, self._results
        correct = [a + 1 for a in winners(results)] if question.picks and results else []
        correct = correct or [question.answer or 0]
        for number, choice in enumerate(self.choices, 1):
            if number in correct and self.settled:
                choice.set_mark("✓", "good")
            elif number in self.answers and self.right is not None:
                choice.set_mark("✗", "error")
            else:
                choice.set_mark(ascii_uppercase[number - 1])
            if self.settled and number not in (*correct, self.answers[-1]):
                choice.hide()
            elif self.settled:
                choice.show()

    def _enter(self) -> None:
        self._answer(parse_number(self.entry.text()))

    def _answer(self, answer: float, *_: object) -> None:
        if not self.settled:
            self.answers.append(answer)
            self.show_results(self._results)
            self.answered.emit()
