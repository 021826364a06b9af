"""The lecturer's choices: what to put the submissions through, and what it takes to pass."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from bandit_core.config.setup import Setup
from bandit_core.custom.comparison import references
from bandit_core.homework.marking import RUNS, Assignment, Thresholds, load_problems
from bandit_core.limits import MAX_RUNS
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.controls import button, row_tick
from bandit_gui.widgets.editor import Choice, Editor
from bandit_gui.widgets.numbers import NumberBox, NumberListBox
from bandit_gui.widgets.numbers.bounds import Bounds
from bandit_gui.widgets.parameter_form import ParameterForm
from bandit_gui.widgets.preset_menu import PresetMenu
from bandit_gui.widgets.text import label, tooltip


class AssignmentForm(Editor):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        offered = {name: policy.title for name, policy in references().items()}
        self.against = Choice({"": "Any: only measure it"} | offered, "Strategy")
        self.strict = QCheckBox("Conventions must match too")
        self.strict.setToolTip(tooltip("Such as how ties are broken, and ln t or ln(t − 1)."))
        self.fixed = QCheckBox("Everyone must use these parameters")
        self.fixed.setToolTip(tooltip("Otherwise they are read from each student's file."))
        self.parameters = ParameterForm()
        choose = button("Choose…", tip="The machines on which regret is measured")
        menu = PresetMenu(choose)
        add_action(menu, "From a &file…", self._ask_for_setup)
        menu.addSeparator()
        menu.chosen.connect(lambda setup: self.set_setup(setup.changed(runs=RUNS)))
        choose.setMenu(menu)
        self._about = label(role="note", wrap=True)
        self.runs = NumberBox(RUNS, 1, MAX_RUNS, whole=True, name="Runs")
        self.pattern = QLineEdit(placeholderText="The likeliest")
        self.class_name = QLineEdit(placeholderText="The likeliest")
        self.pattern.setToolTip(tooltip("Where students hand in several, as in ucb*.py"))
        self.pattern.setAccessibleName("File to mark")
        self.class_name.setAccessibleName("Class to mark")
        form = self._form()
        form.addRow("Strategy", self.against)
        for widget in (self.strict, self.fixed, self.parameters):
            form.addRow(widget)
        form.addRow("Set-up", choose)
        form.addRow(self._about)
        for title, field in (
            ("Runs", self.runs),
            ("File", self.pattern),
            ("Class", self.class_name),
        ):
            form.addRow(title, field)
        self.against.currentIndexChanged.connect(self._show_strategy)
        self.fixed.toggled.connect(self.parameters.setVisible)
        self.parameters.hide()
        self._show_strategy()
        self.set_setup(load_problems())

    def set_setup(self, setup: Setup, name: str = "") -> None:
        self._setup, count = setup, len(setup.each_problem())
        size = f"{setup.machines.size:,} machines, {setup.rounds:,} rounds"
        self._about.setText(f"{setup.title or name}: {size if count == 1 else f'{count} problems'}")
        self.runs.set_value(setup.runs)

    def _ask_for_setup(self) -> None:
        def load(path: Path) -> None:
            self.set_setup(load_problems(str(path)), path.name)

        self._context.files.ask_to_open("A set-up", "Set-ups (*.toml)", load, self)

    def _show_strategy(self) -> None:
        reference = references().get(self.against.currentData())
        self.strict.setVisible(reference is not None)
        self.fixed.setChecked(False)
        self.fixed.setVisible(bool(reference and reference.parameters()))
        if reference:
            self.parameters.set_policy(reference.build())

    def _build(self) -> Assignment:
        against, runs = self.against.currentData(), int(self.runs.checked())
        return Assignment(
            self._setup,
            runs=None if runs == self._setup.runs else runs,
            against=against,
            params=dict(self.parameters.value()) if self.fixed.isChecked() else {},
            strict=bool(against) and self.strict.isChecked(),
            pattern=self.pattern.text().strip(),
            class_name=self.class_name.text().strip(),
        )


class ThresholdsForm(Editor):
    def __init__(self) -> None:
        super().__init__()
        self.by_regret, self.by_time = row_tick("Regret at most"), row_tick("µs a pull at most")
        self.regrets = NumberListBox([100], name="Regret")
        self.regrets.setToolTip(tooltip("One number, or one for each problem of the set-up."))
        self.time = NumberBox(100, bounds=Bounds(0, low_open=True), name="Microseconds a pull")
        form = self._form()
        for tick, box in ((self.by_regret, self.regrets), (self.by_time, self.time)):
            form.addRow(tick, box)
            box.setEnabled(False)
            tick.toggled.connect(box.setEnabled)
            tick.toggled.connect(self._edited)
        self._watch(self.regrets, self.time)

    def _build(self) -> Thresholds:
        return Thresholds(
            self.regrets.checked() if self.by_regret.isChecked() else (),
            self.time.checked() if self.by_time.isChecked() else None,
        )
