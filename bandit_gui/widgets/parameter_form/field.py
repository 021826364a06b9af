"""One parameter's row of a form."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from bandit_core.policies import Parameter
from bandit_core.policies.parameters import each_of
from bandit_gui.widgets.controls import button, row_tick
from bandit_gui.widgets.numbers import NumberSlider
from bandit_gui.widgets.parameter_form.controls import (
    Control,
    each_control,
    first_sweep,
    first_value,
    held_control,
    single_control,
    sweep_control,
    words,
)
from bandit_gui.widgets.text import ElidedLabel, label, tooltip


class Field(QWidget):
    """Its value is None while an optional parameter is unticked, and a list while it is swept."""

    edited = Signal()

    def __init__(self, parameter: Parameter, sweepable: bool) -> None:
        super().__init__()
        self.parameter = parameter
        name, symbol = words(parameter), parameter.symbol
        title = name if symbol in parameter.name else f"{name} {symbol}"
        self.given = row_tick(title) if parameter.optional else None
        self.title: QWidget = self.given or label(title)
        self.single = single_control(parameter, self._edit)
        self.single.set(first_value(parameter))
        self._unset = ElidedLabel(parameter.unset or "none", "muted")
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(2)
        self._row.addWidget(self._unset, 1)
        self.many = sweep_control(parameter, self._edit) if sweepable else None
        self.sweep = button(
            "", "layers-triple-outline", "flat", f"Sweep {name}: try several values"
        )
        self.sweep.setCheckable(True)
        self.machines = 2  # how many there are; the form knows
        self.each = each_control(parameter, self._edit) if parameter.each else None
        self._rows = held_control() if parameter.each and sweepable else None
        self.per_machine = button(
            "", "format-list-numbered", "flat", f"Give each machine its {name}"
        )
        self.per_machine.setCheckable(True)
        self._controls = [c for c in (self.single, self.many, self.each, self._rows) if c]
        for control in self._controls:
            self._row.addWidget(control.widget, 1)
        self._row.addWidget(self.per_machine)
        self._row.addWidget(self.sweep)
        for part in (self, self.title):
            part.setToolTip(tooltip(parameter.help))
        self.single.widget.setAccessibleDescription(parameter.help)
        self.sweep.clicked.connect(self._toggle_sweep)
        self.per_machine.clicked.connect(self._toggle_each)
        if self.given:
            self.given.clicked.connect(self._edit)

    def tab_stops(self) -> list[QWidget]:
        single = self.single.widget
        singles = (single.slider, single.box) if isinstance(single, NumberSlider) else (single,)
        others = (control.widget for control in self._controls[1:])
        parts = (self.given, *singles, *others, self.per_machine, self.sweep)
        return [part for part in parts if part and part.focusPolicy() != Qt.FocusPolicy.NoFocus]

    def value(self) -> Any:
        return None if self.given and not self.given.isChecked() else self._control().get()

    def set_value(self, value: Any, swept: bool) -> None:
        self.sweep.setChecked(swept)
        self.per_machine.setChecked(any(map(each_of, value if swept else [value])))
        if self.given:
            self.given.setChecked(value is not None)
        if value is not None:
            self._control().set(value)
        self._show_parts()

    def _control(self) -> Control:
        if self.per_machine.isChecked():
            return (self._rows if self.sweep.isChecked() else self.each) or self.single
        return self.many if self.many and self.sweep.isChecked() else self.single

    def _toggle_sweep(self, on: bool) -> None:
        assert self.many
        if on:
            self.many.set(first_sweep(self.parameter, self.single.last()))
        elif self._rows and self.per_machine.isChecked():
            self.set_value(self._rows.last()[0], swept=False)
        else:
            values = self.many.last()
            self.single.set(self.single.last() if self.single.last() in values else values[0])
        self._edit()
        self._focus_list()

    def _toggle_each(self, on: bool) -> None:
        assert self.each
        if on:
            self.each.set({"each": [self.single.last()] * self.machines})
        else:
            self.single.set(self.each.last()["each"][0])
        self._edit()
        self._focus_list()

    def _focus_list(self) -> None:
        """A list that has just appeared is ready to be typed over."""
        box = self._control().widget
        if box is not self.single.widget and isinstance(box, QLineEdit):
            box.setFocus()
            box.selectAll()

    def _edit(self, *_: object) -> None:
        self._show_parts()
        self.edited.emit()

    def _show_parts(self) -> None:
        given, swept = not self.given or self.given.isChecked(), self.sweep.isChecked()
        self._unset.setVisible(not given)
        for control in self._controls:
            control.widget.setVisible(given and control is self._control())
        sweeps = self.many is not None and self.parameter.kind != "list"
        self.sweep.setVisible(given and sweeps and (swept or not self.per_machine.isChecked()))
        self.per_machine.setVisible(given and self.parameter.each and not swept)
