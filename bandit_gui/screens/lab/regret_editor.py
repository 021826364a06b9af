"""What regret is measured against."""

from typing import Any

from bandit_core.config.setup import Setup
from bandit_gui.widgets.editor import Choice, Editor


class RegretEditor(Editor):
    """Its value is the key `regret`."""

    def __init__(self) -> None:
        super().__init__()
        kinds = {"dynamic": "Each round's best machine", "fixed": "The best fixed machine"}
        self.kind = Choice(kinds, "Regret against")
        self._form().addRow("Regret against", self.kind)
        self.kind.activated.connect(self._edited)

    def show_setup(self, setup: Setup) -> None:
        self.kind.choose("fixed" if setup.fixed_regret else "dynamic")

    def _build(self) -> dict[str, Any]:
        return {"regret": self.kind.currentData()}
