"""A policy's three choices, each with the controls that change it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QSizePolicy, QVBoxLayout, QWidget

from bandit_core.explain.description import three_choices
from bandit_core.explain.replay import Replay
from bandit_core.policies import Policy
from bandit_gui.widgets.editor import plain_form
from bandit_gui.widgets.parameter_form import ParameterForm
from bandit_gui.widgets.policy_picker import PolicyPicker
from bandit_gui.widgets.text import label


class ChoicesPanel(QWidget):
    replaced = Signal(object)
    """A Policy, to play from round 1."""
    retuned = Signal(object)
    """A Policy, to take over in the round on show as a what-if."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: Policy | None = None
        self.picker = PolicyPicker()
        self.picker.picked.connect(self.replaced)
        self.summary = label(role="muted", wrap=True)
        self.choices = [label(wrap=True) for _ in range(3)]
        self.form = ParameterForm()
        self.form.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.form.changed.connect(self._announce)
        self.from_start = QRadioButton("Changes replay the game from round 1")
        self.from_start.setChecked(True)
        self.from_here = QRadioButton()
        named = plain_form()
        named.setHorizontalSpacing(12)
        for name, text in zip(("Start", "Select", "Update"), self.choices, strict=True):
            named.addRow(label(name, "heading"), text)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 4, 0)
        column.addWidget(self.picker)
        column.addWidget(self.summary)
        column.addLayout(named)
        column.addSpacing(6)
        for widget in (self.form, self.from_start, self.from_here):
            column.addWidget(widget)
        column.addStretch()

    def show_replay(self, replay: Replay) -> None:
        player, spec = replay.player, replay.game.spec
        # While a what-if is being tuned, the controls are its own and not the original's.
        tuning = self.from_here.isChecked() and replay.branch and replay.original is player
        policy = (replay.branch if tuning and replay.branch else player).policy_at(replay.round)
        self.from_here.setText(f"Changes start in round {replay.round:,}, as a what-if")
        if spec != self.picker.spec:
            self.picker.set_spec(spec)
        if policy is self._shown:
            return
        self._shown, algorithm = policy, player.automatic
        self.picker.set_policy(policy.name)
        self.picker.setPlaceholderText("Choose a policy to play these machines")
        self.summary.setText(policy.summary() if algorithm else "These pulls are on record.")
        choices = three_choices(policy.variant(spec), spec)
        for shown, text in zip(self.choices, choices, strict=True):
            shown.setText(text)
        if not algorithm:
            self.choices[1].setText("as it was played")
        self.form.set_policy(policy, spec)
        self.form.setVisible(algorithm)
        for widget in (self.from_start, self.from_here):
            widget.setVisible(bool(policy.parameters()))

    def _announce(self, policy: Policy) -> None:
        (self.retuned if self.from_here.isChecked() else self.replaced).emit(policy)
