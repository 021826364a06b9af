"""A slider beside a number box."""

import math
from bisect import bisect_left

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from bandit_gui.widgets.numbers.bounds import Bounds
from bandit_gui.widgets.numbers.box import NumberBox

# Round numbers about evenly spread over one decade of a log scale.
_DECADE = (10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 25, 28, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90)


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a panel must not change the settings that pass under the pointer."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class NumberSlider(QWidget):
    """The slider stops at round numbers from `low` to `high`; the box takes any within `bounds`."""

    changed = Signal(object)  # only for the user's edits

    def __init__(
        self,
        value: float,
        low: float,
        high: float,
        log: bool = False,
        whole: bool = False,
        name: str = "",
        bounds: Bounds | None = None,
    ) -> None:
        super().__init__()
        bounds = bounds or Bounds(low, high, whole)
        stops = _log_stops(low, high) if log else _even_stops(low, high)
        ends = {bounds.low} if log and bounds.low == 0 else set()
        allowed = (stop for stop in {low, high, *stops, *ends} if bounds.allows(stop))
        self._stops = sorted(int(stop) if bounds.whole else float(stop) for stop in allowed)
        self.box = NumberBox(value, name=name, bounds=bounds)
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(self._stops) - 1)
        self.slider.setAccessibleName(f"{name} slider".strip())
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.slider, 1)
        layout.addWidget(self.box)
        self._place(value)
        self.slider.valueChanged.connect(self._slid)
        self.box.changed.connect(self._typed)

    def value(self) -> float:
        return self.box.value()

    def checked(self) -> float:
        return self.box.checked()

    def set_value(self, value: float) -> None:
        self.box.set_value(value)
        self._place(value)

    def _place(self, value: float) -> None:
        self.slider.blockSignals(True)
        self.slider.setValue(bisect_left(self._stops, value))
        self.slider.blockSignals(False)

    def _slid(self, stop: int) -> None:
        self.box.set_value(self._stops[stop])
        self.changed.emit(self._stops[stop])

    def _typed(self, value: float) -> None:
        self._place(value)
        self.changed.emit(value)


def _even_stops(low: float, high: float) -> list[float]:
    power = math.floor(math.log10((high - low) / 30 or 1))
    steps = range(math.ceil(low / 10**power), math.floor(high / 10**power) + 1)
    return [float(f"{step}e{power}") for step in steps]


def _log_stops(low: float, high: float) -> list[float]:
    low = low if low > 0 else high / 1000
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)))
    stops = (float(f"{lead}e{power}") for power in powers for lead in _DECADE)
    return [stop for stop in stops if low <= stop <= high]
