"""The policy's real Python, with the functions of this phase lit."""

from bandit_core.explain.pseudocode import source
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.widgets.code_view import CodeView


class SourceView(CodeView):
    def __init__(self, model: LearnModel) -> None:
        super().__init__()
        self._model = model
        self.setAccessibleName("Python source")

    def refresh(self) -> None:
        if trace := self._model.trace:
            listing = source(trace)
            self.set_code(listing.text)
            self.set_lit(listing.lit(self._model.replay.phase, trace.decision.explored))
            self.centerCursor()
