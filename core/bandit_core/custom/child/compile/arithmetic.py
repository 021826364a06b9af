"""Python's operators for compiled code: each gives the interpreter's answer, or raises.

Raising is always safe, since the interpreter then takes over. So is an overload that returns None,
which stops the file from compiling. Whole numbers are kept below 2**53, where they neither wrap
nor lose digits on becoming floats.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import overload, register_jitable

from bandit_core.custom.child.compile import overloads

LARGEST = 2**53
_WHOLE = types.Integer, types.Boolean
_NUMBER = (*_WHOLE, types.Float)


def by_type(choose: Callable[..., Any]) -> Any:
    """A function for compiled code only. `choose` is given types, and returns the code for them."""

    def function(*arguments: Any) -> Any:
        raise NotImplementedError

    function.__name__ = function.__qualname__ = choose.__name__
    overload(function, strict=False, jit_options=overloads.OPTIONS)(choose)
    return function


@overloads.jitable
def small(value: Any) -> Any:
    if not -LARGEST < value < LARGEST:
        raise OverflowError
    return value


def _checked(operation: Any, in_place: Any) -> tuple[Any, Any]:
    """One of +, - and *, and its form with an equals sign."""

    def whole(a: Any, b: Any) -> Any:
        small(operation(float(a), float(b)))
        return operation(a, b)

    def fresh(a: Any, b: Any) -> Any:
        if isinstance(a, types.Boolean) and isinstance(b, types.Boolean):
            return None  # True + True is 2, but with NumPy's True it is True
        if isinstance(a, _WHOLE) and isinstance(b, _WHOLE):
            return whole
        return lambda a, b: operation(a, b)

    def changed(a: Any, b: Any) -> Any:
        if isinstance(a, types.List) and isinstance(b, types.List) and a.dtype != b.dtype:
            return None
        if isinstance(a, types.Array | types.List):
            return lambda a, b: in_place(a, unshared(b))
        return fresh(a, b)

    return by_type(fresh), by_type(changed)


add, add_to = _checked(operator.add, operator.iadd)
subtract, subtract_from = _checked(operator.sub, operator.isub)
multiply, multiply_by = _checked(operator.mul, operator.imul)


@by_type
def unshared(value: Any) -> Any:
    """In `q[1:] += q[:-1]`, NumPy reads all of the right side before it writes."""
    return (lambda value: value.copy()) if isinstance(value, types.Array) else lambda value: value


@overloads.jitable
def real_power(a: float, b: float) -> float:
    """By the C library's `pow`, as in Python. A known 2 or 0.5 would get a short cut instead."""
    result = math.pow(a * overloads.one(), b * overloads.one())
    if not math.isfinite(result):
        raise OverflowError
    return result


@by_type
def power(a: Any, b: Any) -> Any:
    def whole(a: Any, b: Any) -> Any:
        if b < 0:
            raise ValueError  # the answer is a float
        small(math.pow(a, b))
        return a**b

    def each(a: Any, b: Any) -> Any:
        if b == 2:
            return a * a
        return np.sqrt(a) if b == 0.5 else 1 / a if b == -1 else a ** (b * overloads.one())

    if isinstance(a, types.Integer) and isinstance(b, types.Integer):
        return whole
    if isinstance(a, _NUMBER) and isinstance(b, _NUMBER):
        real = isinstance(a, types.Float) or isinstance(b, types.Float)
        return (lambda a, b: real_power(a, b)) if real else None
    if isinstance(getattr(a, "dtype", a), types.Float) and isinstance(b, _NUMBER):
        return each
    if any(isinstance(getattr(x, "dtype", x), types.Float) for x in (a, b)):
        return lambda a, b: (a * overloads.one()) ** (b * overloads.one())
    return None


@by_type
def dividend(value: Any) -> Any:
    """For % and //. A variable that is a float on one path is a float on all, and loses digits."""
    return (lambda value: small(value)) if isinstance(value, types.Float) else lambda value: value


@overloads.jitable
def shift_left(a: int, b: int) -> Any:
    return multiply(integer(a), power(2, integer(b)))


@overloads.jitable
def shift_right(a: int, b: int) -> Any:
    if b < 0:
        raise ValueError
    return integer(a) >> min(integer(b), 63)


@by_type
def invert(value: Any) -> Any:
    """~True is -2, but with NumPy's True it is False."""
    return None if isinstance(value, types.Boolean) else lambda value: ~value


@by_type
def integer(value: Any) -> Any:
    """Where Python insists on a whole number, and the compiler would round a float."""
    return (lambda value: value) if isinstance(value, types.Integer) else None


@by_type
def number(value: Any) -> Any:
    return (lambda value: value) if isinstance(value, _NUMBER) else None


@by_type
def storable(container: Any, value: Any) -> Any:
    """A compiled list has one type, so that `[0] * k` would round whatever is put in it."""
    held, given = getattr(container, "dtype", None), getattr(value, "dtype", value)
    if isinstance(container, types.Array):
        if isinstance(held, types.Integer) and isinstance(value, types.Float):
            return lambda container, value: small(value)
    elif not isinstance(held, types.Float) and held != types.unliteral(given):
        return None
    return lambda container, value: unshared(value)


@by_type
def fitting(container: Any, index: Any) -> Any:
    """The index, unless it is a mask of the wrong length, which the compiler would accept."""

    def mask(container: Any, index: Any) -> Any:
        if len(index) != len(container):
            raise IndexError
        return index

    masks = isinstance(getattr(index, "dtype", None), types.Boolean)
    return mask if masks else lambda container, index: index


@register_jitable(boundscheck=True, **overloads.OPTIONS)  # type: ignore[untyped-decorator]
def item_of(container: Any, index: Any) -> Any:
    return container[fitting(container, index)]


@by_type
def contains(item: Any, items: Any) -> Any:
    """`in`. The compiler's own rounds the item to the type of the list."""

    def search(item: Any, items: Any) -> bool:
        if item != item:
            raise ValueError
        found = False
        for each in items:
            found |= each == item
        return found

    if isinstance(items, types.RangeType) and isinstance(item, types.Integer):
        return lambda item, items: item in items
    return search
