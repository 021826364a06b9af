"""A lesson's question. A wrong answer earns a hint, and a second one the working."""

from functools import partial
from string import ascii_uppercase

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from bandit_core.errors import InputError
from bandit_core.lessons.lesson import Question
from bandit_core.lessons.marking import winners
from bandit_core.numerics.formatting import editable
from bandit_core.numerics.parsing import parse_number
from bandit_gui import theme
from bandit_gui.screens.learn.lessons.model import Attempt, LessonModel
from bandit_gui.screens.learn.lessons.parts import Prose, WordyButton
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.text import label


class QuestionBox(QWidget):
    def __init__(self, model: LessonModel, attempt: Attempt, question: Question) -> None:
        super().__init__()
        self._model, self._attempt, self.question = model, attempt, question
        choices, figure = question.choices, attempt.figure_setup()
        if question.picks and figure:
            choices = [entrant.label for entrant in figure.entrants()]
        self.choices = [WordyButton(text) for text in choices]
        self.entry = QLineEdit(self, placeholderText="Your answer, then Enter")
        self.entry.setAccessibleName("Your answer")
        self.entry.returnPressed.connect(self._enter)
        self.entry.setVisible(not choices)
        self.check = button("Check", role="accent", on_click=self._enter)
        self.give_up = button("Show me", role="flat", on_click=model.give_up)
        self.ask, self.verdict, self.why = Prose(), label(wrap=True), Prose()
        self._problem = ""  # with what was typed
        self._lay_out()

    @property
    def open(self) -> bool:
        return self._attempt.asking and not self._attempt.settled

    def refresh(self) -> None:
        attempt, question, filled = self._attempt, self.question, self._model.filled
        verdict, role = self._verdict()
        self.ask.set_prose(filled(question.ask))
        self.verdict.setText(verdict)
        self.verdict.setVisible(bool(verdict))
        theme.set_role(self.verdict, role)
        hint = question.hint if attempt.right is False else ""
        self.why.set_prose(filled(question.why if attempt.settled else hint))
        self.entry.setReadOnly(attempt.settled)
        self.entry.setVisible(not self.choices and (self.open or bool(attempt.answers)))
        self.check.setVisible(not self.choices and self.open)
        self.give_up.setVisible(self.open)
        self._mark_choices()

    def _verdict(self) -> tuple[str, str]:
        attempt, question = self._attempt, self.question
        right, predicts = attempt.right, attempt.step.predict is not None
        if right:
            return "✓ As you predicted." if predicts and len(
                attempt.answers
            ) == 1 else "✓ Right.", "good"
        if not attempt.settled and self._problem:
            return self._problem, "error"
        if right is None and attempt.answers:
            return "Simulating…", "muted"
        if not attempt.settled:
            return "✗ Not that. Try again." if attempt.answers else "", "error"
        answer = "" if question.number is None else f"It is {editable(question.number)}."
        if attempt.gave_up:
            return answer, "muted"
        return f"{'✗ A surprise, then.' if predicts else '✗ Not that.'} {answer}".strip(), "error"

    def _lay_out(self) -> None:
        column, top, row = QVBoxLayout(self), QHBoxLayout(), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(5)
        top.addWidget(label("Predict" if self._attempt.step.predict else "Check", "caption"), 1)
        top.addWidget(self.give_up)
        column.addLayout(top)
        column.addWidget(self.ask)
        for number, choice in enumerate(self.choices, 1):
            choice.clicked.connect(partial(self._choose, number))
            column.addWidget(choice)
        row.addWidget(self.entry, 1)
        row.addWidget(self.check)
        column.addLayout(row)
        column.addWidget(self.verdict)
        column.addWidget(self.why)
        for control in (self.check, self.give_up):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _mark_choices(self) -> None:
        """Once it is settled, choices that are neither right nor the student's make room."""
        attempt, question = self._attempt, self.question
        correct = [question.answer or 0]
        if question.picks and attempt.first_results:
            correct = [place + 1 for place in winners(attempt.first_results)]
        for number, choice in enumerate(self.choices, 1):
            if number in correct and attempt.settled:
                choice.set_mark("✓", "good")
            elif number in attempt.answers and attempt.right is not None:
                choice.set_mark("✗", "error")
            elif number in attempt.answers:
                choice.set_mark("…")  # until the figure has been simulated
            else:
                choice.set_mark(ascii_uppercase[number - 1])
            choice.setVisible(not attempt.settled or number in (*correct, *attempt.answers[-1:]))

    def _enter(self) -> None:
        if not self.entry.text().strip():
            return
        try:
            self._problem = ""
            self._model.answer(parse_number(self.entry.text()))
        except InputError as error:
            self._problem = str(error)
        if self.open:
            self.entry.selectAll()
        self.refresh()

    def _choose(self, number: int, *_: object) -> None:
        self._model.answer(number)
