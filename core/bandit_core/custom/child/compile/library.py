"""The functions and methods that compiled users' code may call, and what runs in their place.

Whatever is not listed here is interpreted. To be listed it must give the interpreter's answer or
raise, which `argsort` (ties), `set` (order), `round(x, 2)` and `dot` (rounding) do not.
"""

import math
from typing import Any

import numpy as np
from numba.core import types

from bandit_core.custom.child.compile.arithmetic import (
    add,
    by_type,
    dividend,
    power,
    real_power,
    small,
)
from bandit_core.custom.child.compile.overloads import jitable

# Where `math` raises an error, the compiler's own would carry on with inf, NaN or a wrong integer.


def _finite(function: Any) -> Any:
    def checked(x: float) -> Any:
        result = function(x)
        if math.isnan(result) or (math.isinf(result) and not math.isinf(x)):
            raise ValueError
        return result

    return jitable(checked)


def _to_whole(function: Any) -> Any:
    return jitable(lambda x: function(small(x)))


_ln = _finite(math.log)


@jitable
def _log(x: float, base: float | None = None) -> Any:
    if base is None:
        return _ln(x)
    return _ln(x) / _ln(base)


@jitable
def _isclose(a: float, b: float, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    return a == b or (math.inf > abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


@jitable
def _divmod(a: float, b: float) -> Any:
    return divmod(dividend(a), b)


# Python's built-in functions, and the methods of lists.


def _extreme(sign: int) -> Any:
    """`max` or `min`. The first is kept unless a later one beats it, which decides NaN's fate."""

    def among(items: Any) -> Any:
        if len(items) == 0:
            raise ValueError
        best = items[0]
        for item in items:
            if item > best if sign > 0 else item < best:
                best = item
        return best

    def between(a: Any, b: Any) -> Any:
        return b if (b > a if sign > 0 else b < a) else a

    return jitable(among), jitable(between)


EXTREMES = {max: _extreme(1), min: _extreme(-1)}
"""Of one argument, and of two."""


@by_type
def _total(items: Any) -> Any:
    def whole(items: Any) -> Any:
        total = 0
        for item in items:
            total = add(total, item)
        return total

    def real(items: Any) -> float:
        total = lost = 0.0
        for item in items:
            step = total + item
            lost += total - step + item if abs(total) >= abs(item) else item - step + total
            total = step
        if abs(lost) > 0 and total + lost != total:
            raise ArithmeticError
        return total

    if not isinstance(getattr(items, "dtype", None), types.Float):
        return whole
    # From 3.12, Python makes up for rounding when it adds its own floats, but not NumPy's.
    compensates = sum([0.1] * 10) == 1.0 and not isinstance(items, types.Array)
    return real if compensates else lambda items: sum(items)


@jitable
def _sorted(items: Any, reverse: bool = False) -> Any:
    for item in items:
        if item != item:
            raise ValueError
    return sorted(items, reverse=reverse)


@by_type
def index(items: Any, item: Any) -> Any:
    """The compiler's own rounds the item to the type of the list."""

    def search(items: Any, item: Any) -> int:
        for place in range(len(items)):
            if items[place] == item:
                return place
        raise ValueError

    return None if isinstance(items, types.Array) else search


@by_type
def _count(items: Any, item: Any) -> Any:
    def search(items: Any, item: Any) -> int:
        if item != item:
            raise ValueError
        return len([1 for each in items if each == item])

    return None if isinstance(items, types.Array) else search


@jitable
def _remove(items: Any, item: Any) -> None:
    items.pop(index(items, item))


def _first(among: Any) -> Any:
    return jitable(lambda items, keys: items[index(keys, among(keys))])


FIRST = {f"_first_{which.__name__}": _first(among) for which, (among, _) in EXTREMES.items()}
"""`max` and `min` with a key function, which the compiler lacks."""


# NumPy.


@jitable
def _flatnonzero(a: Any) -> Any:
    """With one allocation, where the compiler's own makes several."""
    values = np.asarray(a)
    found, count = np.empty(values.size, np.int64), 0
    for place, value in enumerate(values.flat):
        found[count] = place
        count += value != 0
    return found[:count]


@jitable
def _pairwise(a: Any) -> Any:
    """In NumPy's order, which decides whether q[a] >= q.mean() when all estimates are equal."""
    if a.ndim != 1 or len(a) > 128:  # beyond which NumPy halves the array
        raise ValueError
    total, done = 0.0, len(a) - len(a) % 8
    if done:
        r = a[:8].copy()
        for place in range(8, done):
            r[place % 8] += a[place]
        total = ((r[0] + r[1]) + (r[2] + r[3])) + ((r[4] + r[5]) + (r[6] + r[7]))
    for place in range(done, len(a)):
        total += a[place]
    return total


@by_type
def _sum(a: Any) -> Any:
    if isinstance(getattr(a, "dtype", None), types.Float):
        return lambda a: _pairwise(np.asarray(a))
    return (lambda a: np.asarray(a).sum()) if _holds_whole(a) else None


def _holds_whole(a: Any) -> bool:
    return isinstance(getattr(a, "dtype", None), types.Integer | types.Boolean)


@jitable
def _mean(a: Any) -> Any:
    return _sum(a) / np.asarray(a).size


@jitable
def _var(a: Any) -> Any:
    return _mean(np.square(np.asarray(a) - _mean(a)))


@jitable
def _std(a: Any) -> Any:
    return np.sqrt(_var(a))


def _named(module: Any, names: str) -> list[Any]:
    return [getattr(module, name) for name in names.split()]


ERRORS = (Exception, AssertionError, RuntimeError, ValueError)
_AS_THEY_ARE = [
    *(abs, all, any, bool, enumerate, float, len, list, print, range, zip),
    *ERRORS,
    *_named(math, "atan copysign erf erfc fabs isfinite isinf isnan tanh"),
    *_named(np, "array asarray arange copy empty full ones zeros float64"),
    *_named(np, "empty_like full_like ones_like zeros_like append concatenate delete"),
    *_named(np, "abs fabs sign square sqrt exp expm1 log log1p log2 log10 tanh sin cos floor ceil"),
    *_named(np, "maximum minimum clip where nonzero count_nonzero isclose isfinite isinf isnan"),
    *_named(np, "all any argmax argmin max min amax amin cumsum prod sort searchsorted"),
    *_named(np, "logical_and logical_or logical_not"),
]
FUNCTIONS: dict[Any, Any] = {
    **{f: f for f in _AS_THEY_ARE},
    **{f: _finite(f) for f in _named(math, "cos exp expm1 log10 log1p log2 sin sqrt")},
    **{f: _to_whole(f) for f in (int, round, math.ceil, math.floor, math.trunc)},
    **{sum: _total, sorted: _sorted, pow: power, divmod: _divmod},
    **{math.log: _log, math.pow: real_power, math.isclose: _isclose},
    **{np.sum: _sum, np.mean: _mean, np.var: _var, np.std: _std},
    **{np.flatnonzero: _flatnonzero, np.power: power},
}
TYPES = (int, float, bool, np.float64, np.int64)
"""What may be given as a `dtype`."""

WHOLE_ARGUMENTS = (range, np.arange)
LIST_METHODS = {"index": index, "count": _count, "remove": _remove}
ARRAY_METHODS = {"sum": _sum, "mean": _mean, "var": _var, "std": _std}
ATTRIBUTES = {
    *("append", "pop", "reverse", "copy", "size", "shape", "fill", "astype", "flatten", "ravel"),
    *("all", "any", "argmax", "argmin", "max", "min", "cumsum", "prod", "nonzero", "clip"),
}
