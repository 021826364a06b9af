"""The editor of one drift."""

from contextlib import suppress
from functools import partial
from typing import Any

from bandit_core.environment.drift.spec import DRIFT_KINDS, Drift
from bandit_core.environment.machines import LevelMachines, Machines
from bandit_core.errors import InputError
from bandit_core.limits import MAX_BATCH_ROUNDS, MAX_REWARD
from bandit_gui.widgets.controls import row_tick
from bandit_gui.widgets.drift_editor.drafts import (
    TITLES,
    default_drift,
    keys_of,
    suits,
    usual_kind,
    usual_values,
)
from bandit_gui.widgets.editor import Choice, Editor
from bandit_gui.widgets.machine_editor.deal import TYPED, Deal
from bandit_gui.widgets.machine_table import MachineTable
from bandit_gui.widgets.numbers import Bounds, NumberBox, parse_list
from bandit_gui.widgets.text import label

LEVEL, PAYOUT = range(2)  # columns; the first holds the weights of machines that have no level
_KEPT = "kept"
_EXPLAINED = {
    "switch": "The machines take these values at once.",
    "ramp": "The machines move to these values in a straight line.",
    "walk": "Between rounds, each mean takes a Normal step. SD 0 stops a walk.",
    "shuffle": "The machines change places, so that another is best.",
}


class DriftEditor(Editor):
    """`changed` carries a Drift. Unless `timed`, it is for now: no round, and no new payouts."""

    def __init__(self, machines: Machines, timed: bool = True) -> None:
        super().__init__()
        self._timed = timed
        self.kind = Choice({}, "Kind of drift")
        self.after = NumberBox(0, 0, MAX_BATCH_ROUNDS, whole=True, name="After round")
        self.over = NumberBox(100, 1, MAX_BATCH_ROUNDS, whole=True, name="Over rounds")
        self.sd = NumberBox(0.01, 0, MAX_REWARD, name="Step SD")
        self.repeat = row_tick("Again every")
        self.every = NumberBox(100, 1, MAX_BATCH_ROUNDS, whole=True, name="Rounds between shuffles")
        self.table = MachineTable(2, "New values")
        self._explained = label(role="muted", wrap=True)
        self.body.addWidget(self.kind)
        self.body.addWidget(self._explained)
        self._rows = self._form()
        for box in (self.after, self.over, self.sd):
            self._rows.addRow(box.accessibleName(), box)
        self._rows.addRow(self.repeat, self.every)
        self.deal = Deal(self._rows, {_KEPT: "As they are"} if timed else {})
        self.payouts = row_tick("Change the payouts")
        self._rows.addRow(self.payouts)
        self.body.addWidget(self.table, 100)
        self.body.addStretch(1)
        self._watch(self.after, self.over, self.sd, self.every, *self.deal.ends)
        self.table.edited.connect(self._edited)
        self.kind.currentIndexChanged.connect(self._rearranged)
        self.repeat.toggled.connect(self._rearranged)
        self.payouts.toggled.connect(self._rearranged)
        self.deal.rearranged.connect(self._rearranged)
        self.set_drift(default_drift(usual_kind(machines), machines), machines)

    def set_drift(self, drift: Drift, machines: Machines | None = None) -> None:
        self._machines: Machines = machines or self._machines
        with self._quietly():
            kinds = (kind for kind in TITLES if kind == drift.kind or suits(kind, self._machines))
            self.kind.set_options({kind: TITLES[kind] for kind in kinds})
            self.kind.choose(drift.kind)
            self.after.set_value(drift.first)
            for name in ("over", "sd", "every"):
                if (value := getattr(drift, name, None)) is not None:
                    getattr(self, name).set_value(value)
            self.repeat.setChecked(bool(getattr(drift, "every", None)))
            self._load_values(getattr(drift, "changes", {}))
            self._show_parts()
            self._original: Drift = drift
            self._as_shown: Drift | None = None
            with suppress(InputError):
                self._as_shown = self._build()
        self.complain("")

    def drift(self) -> Drift:
        drift: Drift = self.value()
        return drift

    def _load_values(self, changes: dict[str, Any]) -> None:
        machines = self._machines
        self.table.set_rows(machines.size)
        for column, key in enumerate(machines.switchable):
            self.table.fill_numbers(column, usual_values(key, machines))
            if isinstance(given := changes.get(key), list | float):
                self.table.fill_numbers(column, given)
        self.payouts.setChecked("payout" in changes)
        levels = changes.get("p", changes.get("mean"))
        self.deal.load(levels, _KEPT if list(changes) == ["payout"] else TYPED)

    def _keys(self) -> list[str]:
        return keys_of(self.kind.currentData(), self._machines)[: 2 if self._timed else 1]

    def _values(self) -> dict[str, Any]:
        machines, keys, values = self._machines, self._keys(), dict[str, Any]()
        if not keys:
            return values
        if not isinstance(machines, LevelMachines):
            return {keys[0]: self.table.read(LEVEL, partial(parse_list, bounds=Bounds(0)))}
        if self.deal.way != _KEPT:
            read = Bounds(*machines.level_bounds).read
            values[keys[0]] = self.deal.rule() or self.table.read(LEVEL, read)
        if len(keys) > 1 and self.payouts.isChecked():
            values[keys[1]] = self.table.read(PAYOUT, Bounds(0, low_open=True).read)
        if not values:
            raise InputError("This drift changes nothing. Give it new values.")
        return values

    def _build(self) -> Drift:
        model, machines = DRIFT_KINDS[self.kind.currentData()], self._machines
        keys: dict[str, Any] = {"after": self.after.checked()}
        for name in ("over", "sd", "every"):
            if name in model.model_fields and (name != "every" or self.repeat.isChecked()):
                keys[name] = getattr(self, name).checked()
        if keys["after"] == keys.get("every"):
            del keys["after"]  # which is what `every` means by itself
        drift = model.build(**keys, **self._values())
        drift.check(machines)
        # An untouched drift comes back as it was written, which the table may spell out.
        return self._original if drift == self._as_shown else drift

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
        machines, keys = self._machines, self._keys()
        titles = [f"New {key}" for key in keys]
        if keys and isinstance(machines, LevelMachines):
            titles = [f"New {machines.title_of(key).lower()}" for key in keys]
            self.deal.show(f"{titles[LEVEL]}s")
            wanted = self.deal.way == TYPED, self.payouts.isChecked()
            titles = [title if on else "" for title, on in zip(titles, wanted, strict=False)]
        else:
            self.deal.show("")
        self._rows.setRowVisible(self.payouts, len(keys) > 1)
        self.table.set_titles(titles)
        self.table.setVisible(any(titles))
