"""The working of the round on show."""

from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.trace_panel import TracePanel


class WorkingView(TracePanel):
    def __init__(self, model: LearnModel) -> None:
        super().__init__()
        self._model = model

    def refresh(self) -> None:
        model = self._model
        self.show_trace(model.trace, model.replay.phase, model.hiding)
