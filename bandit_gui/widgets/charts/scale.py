"""An axis: its range, its ticks, and the way from a value to a place on it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from bandit_core.numerics.formatting import brief, number
from bandit_core.numerics.types import Floats

Limits = tuple[float | None, float | None]


@dataclass(frozen=True)
class Scale:
    low: float = 0.0
    high: float = 1.0
    log: bool = False
    ticks: tuple[tuple[float, str], ...] = ()

    def share(self, values: ArrayLike) -> Floats:
        """0 at the low end and 1 at the high end. A log axis puts what it cannot show at -inf."""
        array = np.asarray(values, dtype=np.float64)
        if not self.log:
            return (array - self.low) / (self.high - self.low)
        with np.errstate(divide="ignore"):
            return np.log(np.maximum(array, 0) / self.low) / math.log(self.high / self.low)

    def value(self, share: float) -> float:
        if self.log:
            return self.low * math.pow(self.high / self.low, share)
        return self.low + share * (self.high - self.low)

    def position(self, values: ArrayLike) -> Floats:
        """In a view box: the value or its logarithm, kept near enough for Qt's rasteriser."""
        array = np.asarray(values, dtype=np.float64)
        if self.log:
            array = np.log10(np.where(array > 0, array, np.nan))
        low, high = self.span
        reach = 100 * (high - low)
        near = np.minimum(np.maximum(array / self._unit, low - reach), high + reach)
        return np.where(np.isinf(array), np.nan, near)

    def value_at(self, position: float) -> float:
        return math.pow(10, position) if self.log else position * self._unit

    @cached_property
    def span(self) -> tuple[float, float]:
        """The positions of the two ends."""
        if self.log:
            return math.log10(self.low), math.log10(self.high)
        return self.low / self._unit, self.high / self._unit

    @cached_property
    def _unit(self) -> float:
        """Qt cannot invert the transform of a very wide or narrow range, so that is rescaled."""
        width = self.high - self.low
        return 1 if self.log or 1e-4 < width < 1e8 else width

    def narrowed(self, low: float, high: float, ticks: int, whole: bool) -> "Scale":
        """Exactly this part of the axis."""
        found = fit_scale(low, high, ticks, self.log, (low, high), whole).ticks
        inside = tuple(tick for tick in found if low <= tick[0] <= high)
        return replace(self, low=low, high=high, ticks=inside)


@lru_cache
def fit_scale(
    low: float,
    high: float,
    ticks: int,
    log: bool = False,
    limits: Limits = (None, None),
    whole: bool = False,
    unit: str = "",
) -> Scale:
    """A range with round ends around the data, so a growing curve seldom moves its axes."""
    floor, ceiling = (None if log and end is not None and end <= 0 else end for end in limits)
    if not low <= high:
        low, high = (1, 10) if log else (0, 10 if whole else 1)
    low, high = low if floor is None else floor, high if ceiling is None else ceiling
    if high - low <= max(1e-9 * abs(low), 0 if log else 1e-12):
        low, high = min(low, high), max(low, high)
        high = low * 10 if log else low + max(abs(low) * 0.1, 1)
    if log:
        return _log_scale(low, high, ticks, unit)
    step = _round_step((high - low) / ticks, whole)
    grain = step / 2
    if floor is None:
        low = math.floor(low / grain + 1e-9) * grain
        # Rounds count from 1, but their axis reads better from 0.
        low = 0 if 0 < low <= step and whole else low
    if ceiling is None:
        high = max(math.ceil(high / grain - 1e-9) * grain, low + grain)
    places = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    labels = ((place * step, _tick_text(place * step, step) + unit) for place in places)
    return Scale(low, high, False, tuple(labels))


def _round_step(least: float, whole: bool) -> float:
    power = math.pow(10, math.floor(math.log10(least)))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= least * 0.999)
    return max(step, 1) if whole else step


def _tick_text(value: float, step: float) -> str:
    if abs(value) >= 1e12:
        return f"{value:.12g}"
    if step >= 1e4 and abs(value) <= step * 100:
        return brief(value)
    return number(value, max(0, -math.floor(math.log10(step) + 1e-9)))


def _log_scale(low: float, high: float, most: int, unit: str) -> Scale:
    decades = math.log10(high / low)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    low, high = low / 10 ** (decades * 0.02), high * 10 ** (decades * 0.02)
    if decades < 0.7:
        ticks = fit_scale(low, high, most, limits=(low, high), unit=unit).ticks
        return Scale(low, high, True, ticks)
    leads = (1, 2, 5) if decades * 3 <= most * 1.2 else (1,)
    values = (
        lead * 10.0**power for power in powers[:: math.ceil(decades / most)] for lead in leads
    )
    return Scale(low, high, True, tuple((v, brief(v) + unit) for v in values if low <= v <= high))
