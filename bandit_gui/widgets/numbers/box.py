"""Boxes for one number and for a list of them."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QToolTip

from bandit_core.errors import InputError
from bandit_core.numerics.formatting import editable
from bandit_gui import theme
from bandit_gui.widgets.events import ENTER
from bandit_gui.widgets.numbers.bounds import Bounds, parse_list
from bandit_gui.widgets.text import tooltip

_STEPS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


class _CheckedBox(QLineEdit):
    """Bad text stays, in red and with its reason, until it is mended or Escape takes it back."""

    changed = Signal(object)  # only for the user's edits; an object, as seeds outgrow a C int
    refused = Signal(str)

    def __init__(self, value: Any, bounds: Bounds, name: str) -> None:
        super().__init__()
        self.bounds = bounds
        self.problem = ""
        self._value = value
        self.setAccessibleName(name)
        self.editingFinished.connect(self.commit)
        self._show(value)

    def _read(self, text: str) -> Any:
        raise NotImplementedError

    def _write(self, value: Any) -> str:
        raise NotImplementedError

    def commit(self) -> bool:
        """Take what has been typed. Returns whether it was good."""
        if self.text() == self._write(self._value) and not self.problem:
            return True
        try:
            value = self._read(self.text())
        except InputError as error:
            self._flag(str(error))
            return False
        self._edit(value)
        return True

    def _peek(self) -> Any:
        """What is typed, if it is good, and otherwise the last good value. Typing goes on."""
        try:
            return self._read(self.text())
        except InputError:
            return self._value

    def _set(self, value: Any) -> None:
        """Emits nothing, and leaves half-typed text alone unless the value really differs."""
        if value != self._value or not (self.hasFocus() and self.isModified()):
            self._show(value)

    def _checked(self) -> Any:
        if not self.commit():
            name = self.accessibleName()
            raise InputError(f"{name}: {self.problem}" if name else self.problem)
        return self._value

    def _edit(self, value: Any) -> None:
        news = value != self._value or bool(self.problem)
        self._show(value)
        if news:
            self.changed.emit(value)

    def _show(self, value: Any) -> None:
        self._value = value
        if self.text() != self._write(value):
            self.setText(self._write(value))
            self.setCursorPosition(0)
        self._flag("")

    def _flag(self, problem: str) -> None:
        if problem == self.problem:
            return
        self.problem = problem
        theme.set_role(self, "invalid" if problem else None)
        self.setAccessibleDescription(problem)
        if problem:
            if self.isVisible() and not self.receivers("2refused(QString)"):
                QToolTip.showText(
                    self.mapToGlobal(self.rect().bottomLeft()), tooltip(problem), self
                )
            self.refused.emit(problem)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._write(self._value):
            self._edit(self._value)
        elif event.key() not in ENTER or self.commit():
            super().keyPressEvent(event)


class NumberBox(_CheckedBox):
    """Up and Down step it. `value()` is the last good number; `checked()` raises on bad text."""

    def __init__(
        self,
        value: float = 0,
        low: float = -math.inf,
        high: float = math.inf,
        whole: bool = False,
        name: str = "",
        bounds: Bounds | None = None,
    ) -> None:
        super().__init__(value, bounds or Bounds(low, high, whole), name)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.textChanged.connect(self.updateGeometry)

    def value(self) -> float:
        value: float = self._peek()
        return value

    def checked(self) -> float:
        value: float = self._checked()
        return value

    def set_value(self, value: float) -> None:
        self._set(value)

    def _read(self, text: str) -> float:
        return self.bounds.read(text)

    def _write(self, value: float) -> str:
        return editable(value)

    def sizeHint(self) -> QSize:
        digits = max(5, min(len(self._write(self._value)), 9))
        return QSize(
            self.fontMetrics().horizontalAdvance("0" * digits) + theme.px(20),
            super().sizeHint().height(),
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _STEPS:
            super().keyPressEvent(event)
        elif self.commit() and not self.isReadOnly():
            self._step(_STEPS[event.key()])

    def _step(self, direction: int) -> None:
        """By one in the last digit shown, or a tenth of that where a bound is in the way."""
        value = Decimal(self.text())
        step = Decimal(1).scaleb(min(0, int(value.as_tuple().exponent)))
        if self.bounds.high - self.bounds.low <= 1 and not self.bounds.whole:
            step = min(step, Decimal("0.01"))
        for size in (step, step / 10):
            moved = value + direction * size
            if self.bounds.allows(
                number := int(moved) if self.bounds.whole and size == 1 else float(moved)
            ):
                self._edit(number)
                return


class NumberListBox(_CheckedBox):
    """Several numbers on one line, as in "0.1, 0.2, 0.5"."""

    def __init__(
        self, values: Sequence[float], bounds: Bounds | None = None, name: str = ""
    ) -> None:
        super().__init__([], bounds or Bounds(), name)
        self.setMaxLength(10**6)
        self.set_values(values)

    def values(self) -> list[float]:
        return list(self._peek())

    def checked(self) -> list[float]:
        return list(self._checked())

    def set_values(self, values: Sequence[float]) -> None:
        self._set(list(values))

    def _read(self, text: str) -> list[float]:
        return parse_list(text, self.bounds)

    def _write(self, value: list[float]) -> str:
        return ", ".join(editable(number) for number in value)
