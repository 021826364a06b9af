"""Which of several problems the curves and the ranking are of."""

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QWidget

from bandit_gui.screens.lab.document import LabDocument
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.editor import Choice
from bandit_gui.widgets.text import tooltip


class ProblemPicker(QWidget):
    """It is there only while the set-up varies the problem."""

    def __init__(self, document: LabDocument) -> None:
        super().__init__()
        self._document = document
        self.worst = QCheckBox("Worst case")
        self.worst.setChecked(True)
        self.worst.setToolTip(tooltip("At each value, the score in the problem that is worst"))
        self.choice = Choice({}, "Problem")
        self.choice.setToolTip(tooltip("The problem of the curves and the ranking ([ and ])"))
        self.choice.setMinimumContentsLength(12)
        tip = "Make this problem an experiment of its own. Undo comes back."
        self.open = button("Open alone", "open-in-app", tip=tip, on_click=document.open_problem)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (self.worst, self.choice, self.open):
            row.addWidget(part)
        self.choice.activated.connect(document.choose_problem)
        for signal in (document.changed, document.reloaded):
            signal.connect(self._show)
        self._show()

    def turn(self, step: int) -> None:
        if self.isEnabled():
            self._document.choose_problem((self._document.problem + step) % self.choice.count())

    def _show(self) -> None:
        document = self._document
        labels = [problem.label for problem in document.setup.each_problem()]
        self.choice.set_options(dict(enumerate(labels)))
        self.choice.setCurrentIndex(document.problem)
        self.setEnabled(not document.clash)
        self.setHidden(not document.setup.varied)
