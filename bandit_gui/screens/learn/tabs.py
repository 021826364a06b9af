"""Learn's two sets of tabs: the stage, and the panels beside it."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_core.explain.predict import WhichMachine
from bandit_core.explain.round_trace import Phase
from bandit_gui.screens.learn.choices_panel import ChoicesPanel
from bandit_gui.screens.learn.lessons.guide import Guide
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.pages import Pages
from bandit_gui.screens.learn.stage import Stage
from bandit_gui.screens.learn.trace_panel import TracePanel
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import Scroller

SIDE = {"working": "Working", "choices": "Choices", "lessons": "Lessons"}


class Tabs(QWidget):
    """Each panel is built when first needed, and only the one on show is refreshed."""

    focus_released = Signal()

    def __init__(self, context: AppContext, model: LearnModel) -> None:
        super().__init__()
        self._context, self._model = context, model
        self.stage = stage = Stage(context, model)
        self.side = Pages("Panel", SIDE, self._side_page)
        self.side.page("working")
        for signal in (model.changed, stage.turned, stage.reviewed, self.side.turned):
            signal.connect(self._refresh_side)
        stage.retune_requested.connect(self._offer_retune)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(12)
        row.addWidget(self.stage, 65)
        row.addWidget(self.side, 35)

    @cached_property
    def trace(self) -> TracePanel:
        return TracePanel()

    @cached_property
    def choices(self) -> ChoicesPanel:
        panel = ChoicesPanel()
        panel.replaced.connect(self._model.replace)
        panel.retuned.connect(lambda policy: self._model.branch(policy=policy))
        return panel

    @cached_property
    def guide(self) -> Guide:
        guide = Guide(self._context, self._model, self.stage)
        guide.focus_released.connect(self.focus_released)
        return guide

    def _side_page(self, name: str) -> QWidget:
        if name != "choices":
            return self.trace if name == "working" else self.guide
        return Scroller(self.choices)

    def _refresh_side(self) -> None:
        model = self._model
        if self.side.name == "choices":
            self.choices.show_replay(model.replay)
        elif self.side.name == "working" and self.stage.name == "history":
            review = self.stage.history.review
            self.trace.show_trace(review.next if review else None, Phase.SCORE)
        elif self.side.name == "working":
            hiding = isinstance(model.question, WhichMachine)
            self.trace.show_trace(model.trace, model.replay.phase, hiding)

    def _offer_retune(self) -> None:
        self.side.turn_to("choices")
        self.choices.from_here.setChecked(True)

    def show_lessons(self) -> None:
        self.side.turn_to("lessons")
        if self.guide.contents:
            self.guide.contents.focus_next()

    def open_lesson(self, path: Path) -> None:
        self.guide.open_file(path)
        self.side.turn_to("lessons")
