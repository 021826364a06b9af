"""Learn's layout: the stage, the panels beside it, and the transport beneath."""

from functools import cached_property, partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from bandit_core.explain.round_trace import Phase
from bandit_gui.screens.learn.choices_panel import ChoicesPanel
from bandit_gui.screens.learn.lessons.guide import Guide
from bandit_gui.screens.learn.lessons.model import LessonModel
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.pages import Pages
from bandit_gui.screens.learn.practice.page import PracticePage
from bandit_gui.screens.learn.stage import VIEWS, Stage
from bandit_gui.screens.learn.transport import LearnTransport
from bandit_gui.screens.learn.views.working import WorkingView
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import Scroller

SIDE = {"working": "Working", "choices": "Choices", "lessons": "Lessons", "practice": "Practice"}


class Tabs(QWidget):
    """Each panel is built when first needed, and only the one on show is refreshed."""

    focus_released = Signal()
    arranged = Signal()

    def __init__(self, context: AppContext, model: LearnModel, lessons: LessonModel) -> None:
        super().__init__()
        self._context, self._model, self._lessons = context, model, lessons
        self.stage = stage = Stage(context, model)
        self.side = Pages("Panel", SIDE, self._side_page)
        self.side.display([(self.trace, 1)])
        self.transport = LearnTransport(model)
        self.transport.moved.connect(stage.move_by)
        self.transport.focus_released.connect(self.focus_released)
        self.guide = Guide(context, lessons, stage)
        self.guide.focus_released.connect(self.focus_released)
        self.guide.closed.connect(self._explore)
        for signal in (model.changed, stage.turned, stage.reviewed, self.side.turned):
            signal.connect(self._refresh_side)
        for signal in (model.restricted, stage.turned, self.side.turned):
            signal.connect(self._arrange)
        lessons.turned.connect(self._follow_lesson)
        model.opening.connect(self._make_way)
        stage.retune_requested.connect(self._offer_retune)
        stage.tabs.tabBarClicked.connect(self._pass_keys)
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        grid.setRowStretch(0, 1)
        grid.setColumnStretch(1, 35)
        grid.addWidget(stage, 0, 0)
        self._spans: tuple[int, int] | None = None
        self._arrange()

    @property
    def staged(self) -> bool:
        """False while the list of lessons, a recap or practice has the screen to itself."""
        name = self.side.name
        return name != "practice" and (name != "lessons" or self._lessons.attempt is not None)

    @cached_property
    def practice(self) -> PracticePage:
        return PracticePage(self._context, self._model, self._leave_practice)

    @cached_property
    def trace(self) -> WorkingView:
        return WorkingView(self._model)

    @cached_property
    def choices(self) -> ChoicesPanel:
        panel = ChoicesPanel()
        panel.replaced.connect(self._model.replace)
        panel.retuned.connect(lambda policy: self._model.branch(policy=policy))
        return panel

    @cached_property
    def _choices_page(self) -> Scroller:
        return Scroller(self.choices)

    def show_lessons(self) -> None:
        """The lesson under way, or if that is on show already, the list."""
        if self.side.name == "lessons" and self._lessons.entry:
            self._lessons.leave()
        self.side.turn_to("lessons")

    def _side_page(self, name: str) -> QWidget:
        if name == "choices":
            return self._choices_page
        if name == "practice":
            return self.practice
        return self.trace if name == "working" else self.guide

    def _arrange(self) -> None:
        """In a lesson the transport stays under the stage, and the text has the whole height."""
        staged, in_lesson = self.staged, self._lessons.attempt is not None
        if not staged:
            self._model.set_running(False)
        if (spans := (2, 1) if in_lesson else (1, 2)) != self._spans:
            self._spans = spans
            self._grid.addWidget(self.side, 0, 1, spans[0], 1)
            self._grid.addWidget(self.transport, 1, 0, 1, spans[1])
        tabs = "tabs" in self._model.controls
        self.stage.setVisible(staged)
        self.stage.tabs.setVisible(tabs)
        self.side.tabs.setVisible(staged and tabs)
        shows_game = not in_lesson or bool({*self.stage.names} - {"figure", "history"})
        moves = self._model.controls & {"step", "timeline", "drift", "luck"}
        self.transport.setVisible(staged and (shows_game or bool(moves)))
        self._grid.setColumnStretch(0, 65 * staged)
        if not staged and self.side.name == "lessons" and self.guide.page is None:
            self.guide.list_all()
        elif staged:
            self.guide.drop_list()
        self.arranged.emit()

    def _follow_lesson(self) -> None:
        if self._lessons.entry:
            self.side.turn_to("lessons")
        self._arrange()

    def _leave_practice(self) -> None:
        self.side.turn_to("lessons" if self._lessons.entry else "working")
        self.focus_released.emit()

    def _explore(self) -> None:
        self._lessons.progress.note_exploring()
        self._make_way()
        self._model.show_an_algorithm()

    def _make_way(self) -> None:
        """A lesson's words would not fit another game, so it closes. Its place is kept."""
        lessons, under_way = self._lessons, self._lessons.attempt and self._lessons.entry
        if self.side.name in ("lessons", "practice"):
            self.side.turn_to("working")
        if lessons.entry:
            lessons.leave()
        self.focus_released.emit()
        if under_way:
            resume = partial(lessons.begin, under_way)
            self._context.toast("Your place in the lesson is kept.", "Back to it", resume)

    def _refresh_side(self) -> None:
        if self.side.name == "choices":
            self.choices.show_replay(self._model.replay)
        elif self.side.name == "working" and self.stage.name == "history":
            review = self.stage.history.review
            self.trace.show_trace(review.next if review else None, Phase.SCORE)
        elif self.side.name == "working":
            self.trace.refresh()

    def _pass_keys(self, clicked: int) -> None:
        """History's box has the keys while it is on show, or its digits would pull machines."""
        if clicked == list(VIEWS).index("history"):
            self.stage.type_history()
        elif clicked >= 0 and self.stage.name == "history":
            self.focus_released.emit()

    def _offer_retune(self) -> None:
        self.side.turn_to("choices")
        self.choices.from_here.setChecked(True)
