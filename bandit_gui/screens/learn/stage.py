"""The tabs on the left of Learn, each a view of the moment on show."""

from functools import cached_property

from PySide6.QtCore import Signal

from bandit_core.lessons.marking import ScreenState
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.pages import Pages
from bandit_gui.screens.learn.views.decision import DecisionView
from bandit_gui.screens.learn.views.estimates import EstimatesView
from bandit_gui.screens.learn.views.figure import FigureView
from bandit_gui.screens.learn.views.history import HistoryView
from bandit_gui.screens.learn.views.source import SourceView
from bandit_gui.screens.learn.views.what_if import WhatIfView
from bandit_gui.services.context import AppContext

VIEWS = {
    "decision": "Decision",
    "estimates": "Q over time",
    "what-if": "What if",
    "history": "History",
    "python": "Python",
    "figure": "Figure",
}


class Stage(Pages):
    """Each view is the property of its name, built when first needed and refreshed on show."""

    reviewed = Signal()
    """A typed history has been read."""
    measured = Signal()
    """A lesson's figure has its results."""
    retune_requested = Signal()

    def __init__(self, context: AppContext, model: LearnModel) -> None:
        super().__init__("View", VIEWS, lambda name: getattr(self, name.replace("-", "_")))
        self._context, self._model = context, model
        self.offer("figure", False)
        self.page("decision")
        self.turned.connect(self.refresh)
        model.changed.connect(self.refresh)
        model.progressed.connect(self._refresh_progress)
        model.view_wanted.connect(self.turn_to)
        model.drifted.connect(lambda: self.decision.machines.jolt())
        model.forced.connect(lambda machine: self.what_if.machine.setCurrentIndex(machine))

    @cached_property
    def decision(self) -> DecisionView:
        view = DecisionView(self._model)
        view.pulled.connect(self._model.pull)
        return view

    @cached_property
    def estimates(self) -> EstimatesView:
        return EstimatesView(self._model)

    @cached_property
    def what_if(self) -> WhatIfView:
        view = WhatIfView(self._model)
        view.retune_requested.connect(self.retune_requested)
        return view

    @cached_property
    def history(self) -> HistoryView:
        view = HistoryView(self._model, self._context.settings)
        view.reviewed.connect(self.reviewed)
        return view

    @cached_property
    def python(self) -> SourceView:
        return SourceView(self._model)

    @cached_property
    def figure(self) -> FigureView:
        view = FigureView(self._context)
        view.measured.connect(self.measured)
        return view

    def refresh(self) -> None:
        getattr(self, self.name.replace("-", "_")).refresh()

    def move_by(self, phases: int) -> None:
        if self.name in ("history", "figure"):  # these show no round of the game
            self.turn_to("decision")
        self._model.step(phases)

    def type_history(self) -> None:
        self.turn_to("history")
        self.history.text.setFocus()

    def activity(self) -> ScreenState:
        model = self._model
        review = self.history.review if self.name == "history" else None
        right, typed = model.right if model.predicting else 0, len(review.past) if review else 0
        return ScreenState(model.replay, model.trace, self.name, model.revealed, right, typed)

    def _refresh_progress(self) -> None:
        if self.name in ("estimates", "what-if"):
            self.refresh()
