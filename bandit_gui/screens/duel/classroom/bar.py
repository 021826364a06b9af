"""The lobby's way into a class: join with a code, set a challenge, or score the returns."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit

from bandit_core.duel.codes import decode
from bandit_core.errors import InputError
from bandit_core.limits import MAX_SETUP_BYTES
from bandit_gui.widgets.controls import Card, button
from bandit_gui.widgets.text import label


class ClassBar(Card):
    joined = Signal(object)  # the challenge's Setup

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("With a class")
        self.code = QLineEdit(maxLength=MAX_SETUP_BYTES)
        self.code.setPlaceholderText("Type or paste a challenge code")
        self.code.setAccessibleName("Challenge code")
        self.join = button("Join", "login", on_click=self._join)
        self.make = button("Set a challenge…", "share-variant", tip="Make a code for a class")
        self.score = button("Score games…", "podium", tip="Rank the games that a class handed in")
        self.problem = label(role="error", wrap=True)
        row = QHBoxLayout()
        row.addWidget(label("Class", "heading"))
        row.addWidget(self.code, 1)
        for each in (self.join, self.make, self.score):
            row.addWidget(each)
        self.body.addLayout(row)
        self.body.addWidget(self.problem)
        self.problem.hide()
        self.code.returnPressed.connect(self._join)
        self.code.textChanged.connect(self.problem.hide)

    def _join(self) -> None:
        try:
            if not self.code.text().strip():
                raise InputError("Type the code that you were given, then press Join.")
            self.joined.emit(decode(self.code.text()))
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            self.code.setFocus()
        else:
            self.code.clear()
