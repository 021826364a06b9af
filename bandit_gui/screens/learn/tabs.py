"""Learn's two sets of tabs, the stage and the side panel, and what each page is shown."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_core.explain.predict import WhichMachine
from bandit_core.explain.round_trace import Phase
from bandit_core.lessons.marking import ScreenState
from bandit_gui.screens.learn.choices_panel import ChoicesPanel
from bandit_gui.screens.learn.lessons.guide import Guide
from bandit_gui.screens.learn.pages import Pages
from bandit_gui.screens.learn.trace_panel import TracePanel
from bandit_gui.screens.learn.views.decision import DecisionView
from bandit_gui.screens.learn.views.estimates import EstimatesView
from bandit_gui.screens.learn.views.figure import FigureView
from bandit_gui.screens.learn.views.history import HistoryView
from bandit_gui.screens.learn.views.source import SourceView
from bandit_gui.screens.learn.views.what_if import WhatIfView
from bandit_gui.widgets.controls import Scroller

if TYPE_CHECKING:
    from bandit_gui.screens.learn.screen import LearnScreen

STAGE = {
    "decision": "Decision",
    "estimates": "Q over time",
    "what-if": "What if",
    "history": "History",
    "python": "Python",
    "figure": "Figure",
}
SIDE = {"working": "Working", "choices": "Choices", "lessons": "Lessons"}


class Tabs(QWidget):
    """Each page is built when first needed, and only those on show are refreshed."""

    def __init__(self, screen: LearnScreen) -> None:
        super().__init__()
        self._screen, self.model = screen, screen.model
        self.stage = Pages("View", STAGE, lambda name: getattr(self, name.replace("-", "_")))
        self.side = Pages("Panel", SIDE, self._side_page)
        self.stage.offer("figure", False)
        self.stage.page("decision")
        self.side.page("working")
        for signal in (self.model.changed, self.stage.turned, self.side.turned):
            signal.connect(self.refresh)
        self.model.progressed.connect(self._refresh_progress)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(12)
        row.addWidget(self.stage, 65)
        row.addWidget(self.side, 35)

    @property
    def in_lesson(self) -> bool:
        return "guide" in vars(self) and self.guide.entry is not None

    @cached_property
    def decision(self) -> DecisionView:
        view = DecisionView(self.model)
        view.pulled.connect(self._screen.pull)
        return view

    @cached_property
    def estimates(self) -> EstimatesView:
        return EstimatesView(self.model)

    @cached_property
    def what_if(self) -> WhatIfView:
        view = WhatIfView(self.model)
        view.forced.connect(self._screen.force)
        view.retune_requested.connect(self._offer_retune)
        return view

    @cached_property
    def history(self) -> HistoryView:
        view = HistoryView(self.model, self._screen.context.settings)
        view.reviewed.connect(self._refresh_side)
        return view

    @cached_property
    def python(self) -> SourceView:
        return SourceView(self.model)

    @cached_property
    def figure(self) -> FigureView:
        view = FigureView(self._screen.context)
        view.measured.connect(self.guide.measured)
        return view

    @cached_property
    def trace(self) -> TracePanel:
        return TracePanel()

    @cached_property
    def choices(self) -> ChoicesPanel:
        panel = ChoicesPanel()
        panel.replaced.connect(self._screen.replace)
        panel.retuned.connect(lambda policy: self._screen.branch(policy=policy))
        return panel

    @cached_property
    def guide(self) -> Guide:
        return Guide(self._screen)

    def _side_page(self, name: str) -> QWidget:
        if name != "choices":
            return self.trace if name == "working" else self.guide
        return Scroller(self.choices)

    def refresh(self) -> None:
        getattr(self, self.stage.name.replace("-", "_")).refresh()
        self._refresh_side()

    def _refresh_progress(self) -> None:
        if self.stage.name in ("estimates", "what-if"):
            self.refresh()

    def _refresh_side(self) -> None:
        model = self.model
        if self.side.name == "choices":
            self.choices.show_replay(model.replay)
        elif self.side.name == "working" and self.stage.name == "history":
            review = self.history.review
            self.trace.show_trace(review.next if review else None, Phase.SCORE)
        elif self.side.name == "working":
            hiding = isinstance(model.question, WhichMachine)
            self.trace.show_trace(model.trace, model.replay.phase, hiding)
        if self.in_lesson:
            self.guide.watch(self.activity())

    def activity(self) -> ScreenState:
        model, view = self.model, self.stage.name
        review = self.history.review if view == "history" else None
        right, typed = model.right * model.predicting, len(review.past) if review else 0
        return ScreenState(model.replay, model.trace, view, model.revealed, right, typed)

    def _offer_retune(self) -> None:
        self.side.turn_to("choices")
        self.choices.from_here.setChecked(True)

    def type_history(self) -> None:
        self.stage.turn_to("history")
        self.history.text.setFocus()

    def show_lessons(self) -> None:
        self.side.turn_to("lessons")
        if self.guide.contents:
            self.guide.contents.focus_next()

    def open_lesson(self, path: Path) -> None:
        self.guide.open_file(path)
        self.side.turn_to("lessons")
