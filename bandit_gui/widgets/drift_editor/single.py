"""The editor of one drift."""

from typing import Any

from bandit_core.environment.drift.spec import DRIFT_KINDS, Drift, Retarget
from bandit_core.environment.machines import LevelMachines, Machines
from bandit_core.limits import MAX_BATCH_ROUNDS, MAX_REWARD
from bandit_core.numerics.formatting import editable
from bandit_gui.widgets.controls import row_tick
from bandit_gui.widgets.drift_editor.drafts import TITLES, default_drift, default_levels
from bandit_gui.widgets.editor import Choice, Editor
from bandit_gui.widgets.machine_table import MachineTable
from bandit_gui.widgets.numbers import Bounds, NumberBox
from bandit_gui.widgets.text import label

_EXPLAINED = {
    "switch": "The machines take these values at once.",
    "ramp": "The machines move to these values in a straight line.",
    "walk": "Between rounds, each mean takes a Normal step. SD 0 stops a walk.",
    "shuffle": "The machines change places, so that another is best.",
}


class DriftEditor(Editor):
    """`changed` carries a Drift. Unless `timed`, it is for now and asks for no round."""

    def __init__(self, machines: Machines, drift: Drift | None = None, timed: bool = True) -> None:
        super().__init__()
        self._timed = timed
        self.kind = Choice({}, "Kind of drift")
        self.after = NumberBox(0, 0, MAX_BATCH_ROUNDS, whole=True, name="After round")
        self.over = NumberBox(100, 1, MAX_BATCH_ROUNDS, whole=True, name="Over rounds")
        self.sd = NumberBox(0.01, 0, MAX_REWARD, name="Step SD")
        self.repeat = row_tick("Again every")
        self.every = NumberBox(100, 1, MAX_BATCH_ROUNDS, whole=True, name="Rounds between shuffles")
        self.table = MachineTable(1, "New values")
        self._explained = label(role="muted", wrap=True)
        self.body.addWidget(self.kind)
        self.body.addWidget(self._explained)
        self._rows = self._form()
        for box in (self.after, self.over, self.sd):
            self._rows.addRow(box.accessibleName(), box)
        self._rows.addRow(self.repeat, self.every)
        self.body.addWidget(self.table, 100)
        self.body.addStretch(1)
        self._watch(self.after, self.over, self.sd, self.every)
        self.table.edited.connect(self._edited)
        self.kind.currentIndexChanged.connect(self._rearranged)
        self.repeat.toggled.connect(self._rearranged)
        usual = "switch" if isinstance(machines, LevelMachines) else "shuffle"
        self.set_drift(drift or default_drift(usual, machines), machines)

    def set_drift(self, drift: Drift, machines: Machines | None = None) -> None:
        self._machines: Machines = machines or self._machines
        with self._quietly():
            self.kind.clear()
            for kind, title in TITLES.items():
                if isinstance(self._machines, LevelMachines) or kind in ("shuffle", drift.kind):
                    self.kind.addItem(title, kind)
            self.kind.choose(drift.kind)
            self.after.set_value(drift.first)
            for name in ("over", "sd", "every"):
                if (value := getattr(drift, name, None)) is not None:
                    getattr(self, name).set_value(value)
            self.repeat.setChecked(bool(getattr(drift, "every", None)))
            self._load_levels(drift)
        self._show_parts()
        self.complain("")

    def drift(self) -> Drift:
        drift: Drift = self.value()
        return drift

    def _load_levels(self, drift: Drift) -> None:
        self.table.set_rows(self._machines.size)
        if isinstance(machines := self._machines, LevelMachines):
            self.table.set_titles([f"New {machines.title_of(machines.level_key).lower()}"])
            self.table.fill(0, [editable(level) for level in default_levels(self._machines)])
        if isinstance(drift, Retarget):
            self.table.fill(0, [editable(level) for level in drift.levels])

    def _build(self) -> Drift:
        model, machines = DRIFT_KINDS[self.kind.currentData()], self._machines
        keys: dict[str, Any] = {"after": self.after.checked()}
        for name in ("over", "sd", "every"):
            if name in model.model_fields and (name != "every" or self.repeat.isChecked()):
                keys[name] = getattr(self, name).checked()
        if issubclass(model, Retarget) and isinstance(machines, LevelMachines):
            keys[machines.level_key] = self.table.read(0, Bounds(*machines.level_bounds).read)
        if keys["after"] == keys.get("every"):
            del keys["after"]  # which is what `every` means by itself
        drift = model.build(**keys)
        drift.check(machines)
        return drift

    def _rearranged(self) -> None:
        if not self._filling:
            self._show_parts()
            self._edited()

    def _show_parts(self) -> None:
        kind = self.kind.currentData()
        self._explained.setText(_EXPLAINED[kind])
        self._rows.setRowVisible(self.after, self._timed)
        for name in ("over", "sd", "every"):
            self._rows.setRowVisible(getattr(self, name), name in DRIFT_KINDS[kind].model_fields)
        self.every.setEnabled(self.repeat.isChecked())
        self.table.setVisible(issubclass(DRIFT_KINDS[kind], Retarget))
