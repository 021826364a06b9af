"""Learn's page of endless exercises."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_core.config.setup import Setup
from bandit_gui import theme
from bandit_gui.screens.learn.growth import growth
from bandit_gui.screens.learn.lessons.parts import text_sizes
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.practice.given_card import GivenCard
from bandit_gui.screens.learn.practice.model import PracticeModel, setup_of
from bandit_gui.screens.learn.practice.question_card import QuestionCard
from bandit_gui.screens.learn.practice.sheet_dialog import SheetDialog
from bandit_gui.screens.learn.practice.source import SourceButton
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import Scroller, button, open_once
from bandit_gui.widgets.editor import Choice
from bandit_gui.widgets.text import ElidedLabel, label

_LARGER = 1.15  # than a lesson's text, as it has the screen to itself


class PracticePage(QWidget):
    def __init__(self, context: AppContext, learn: LearnModel, leave: Callable[[], object]) -> None:
        super().__init__()
        self._context, self._learn, self._leave = context, learn, leave
        self._followed = ""
        self.model = model = PracticeModel(self)
        self.card: QuestionCard | None = None
        self.title, self.tally = ElidedLabel(role="heading"), label(role="muted")
        self.notes = label(role="muted", wrap=True)
        self.topics = Choice({}, "Player to practise")
        self.topics.setMinimumContentsLength(22)
        self.topics.activated.connect(lambda: model.keep_to(self.topics.currentData()))
        self.source = SourceButton(context, self._in_learn)
        self.source.chosen.connect(model.load)
        self.sheets = button("Make sheets…", "file-pdf-box", on_click=self.make_sheets)
        self.back = button("Back", "arrow-left", tip="Back to the game (Esc)", on_click=leave)
        self._given, self._asked = Scroller(), Scroller()
        self._lay_out()
        model.loaded.connect(self._list_topics)
        model.posed.connect(self._pose)
        model.marked.connect(self._count)
        theme.on_change(self._fit)

    def make_sheets(self) -> None:
        setup = self.model.setup if self.isVisible() else None
        open_once(SheetDialog(self._context, setup or self._in_learn(), self._in_learn))

    def showEvent(self, _event: QShowEvent) -> None:
        """It carries on where it was left, unless Learn now has other machines or players."""
        setup = self._in_learn()
        if (digest := setup.digest(without=["seed"])) != self._followed:
            self._followed = digest
            self.model.load(setup)
        (self.card.take_focus if self.card else self.back.setFocus)()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        if (sheet := text_sizes(_LARGER * growth(self))) != self._given.styleSheet():
            self._given.setStyleSheet(sheet)
            self._asked.setStyleSheet(sheet)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        else:
            super().keyPressEvent(event)

    def _in_learn(self) -> Setup:
        return setup_of(self._learn.replay)

    def _list_topics(self) -> None:
        setup, (topics, left_out) = self.model.setup, self.model.syllabus
        self.title.setText(f"Practice: {setup.title}" if setup and setup.title else "Practice")
        self.topics.clear()
        self.topics.addItem("Each player in turn", None)
        for place, topic in enumerate(topics):
            self.topics.addItem(topic.title, place)
        self.topics.setVisible(len(topics) > 1)
        self.notes.setText(" ".join(left_out) + " Choose another under Set-up." * (not topics))
        self.notes.setVisible(bool(left_out))

    def _pose(self) -> None:
        """The old card may be in the midst of a signal, so it is only deleted later."""
        model, exercise = self.model, self.model.exercise
        if self.card:
            model.marked.disconnect(self.card.show_marks)
        self.card = QuestionCard(model) if exercise else None
        given = GivenCard(exercise, model.place) if exercise else None
        for scroller, card in ((self._given, given), (self._asked, self.card)):
            if old := scroller.takeWidget():
                old.setParent(self)
                old.deleteLater()
            scroller.setWidget(card or QWidget())
        if self.card:
            model.marked.connect(self.card.show_marks)
        if self.isVisible():
            (self.card.take_focus if self.card else self.source.setFocus)()

    def _count(self) -> None:
        if asked := self.model.asked:
            self.tally.setText(f"{self.model.right_at_once} of {asked} right first time")

    def _lay_out(self) -> None:
        head, cards, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        head.setSpacing(10)
        for widget in (self.back, self.title, self.tally, self.topics, self.source, self.sheets):
            head.addWidget(widget, widget is self.title)
        cards.setSpacing(12)
        for scroller, name in ((self._given, "What is given"), (self._asked, "Question")):
            scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the arrows can scroll it
            scroller.setAccessibleName(name)
            cards.addWidget(scroller, 1)
        column.setContentsMargins(0, 4, 0, 0)
        column.addLayout(head)
        column.addWidget(self.notes)
        column.addLayout(cards, 1)
