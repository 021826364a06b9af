"""A named tuple that compiled code reads through one pointer.

Numba would pass every field to every function that takes the tuple, which is slow to compile.
"""

import hashlib
import struct
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numba import from_dtype
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr_generic, models, register_model

from bandit_core.compiled.lanes import borrowed_array

_WORD = 8  # bytes


class Packed(types.Type):  # type: ignore[misc]
    """Its fields are numbers, tuples of them, arrays and other named tuples. None can be set."""

    def __init__(self, fields: tuple[tuple[str, Any], ...]):
        self.fields, self.starts, self.words = dict(fields), {}, 0
        for name, kind in fields:
            self.starts[name] = self.words
            self.words += _words_of(kind)
        super().__init__(f"Packed{hashlib.sha256(str(fields).encode()).hexdigest()[:16]}")


def pack(value: Any) -> bytes:
    """It has the addresses of the arrays, so `value` must outlive its use."""
    numbers = list(_numbers(value))
    return struct.pack("".join("d" if isinstance(n, float) else "q" for n in numbers), *numbers)


def contiguous(value: Any) -> Any:
    """The named tuple with its arrays as `pack` needs them."""
    return value._make(np.ascontiguousarray(v) if isinstance(v, np.ndarray) else v for v in value)


def type_of(value: Any) -> Any:
    return _type_with(_layout_of(value))


def _layout_of(value: Any) -> Any:
    """What decides a value's type. It is much quicker to make than the type."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), tuple(map(_layout_of, value))
    return float if isinstance(value, float) else int


@cache
def _type_with(layout: Any) -> Any:
    match layout:
        case np.dtype() as dtype, dimensions:
            return types.Array(from_dtype(dtype), dimensions, "C")
        case (), items:
            (kind,) = set(map(_type_with, items))
            return types.UniTuple(kind, len(items))
        case names, items:
            return Packed(tuple(zip(names, map(_type_with, items), strict=True)))
    return types.float64 if layout is float else types.int64


def _numbers(values: tuple[Any, ...]) -> Iterator[float]:
    for value in values:
        if isinstance(value, np.ndarray):
            if not value.flags.c_contiguous:
                raise ValueError("An array for compiled code must be in one piece, row by row.")
            yield value.ctypes.data
            yield from value.shape
        elif isinstance(value, tuple):
            yield from _numbers(value)
        else:
            yield value


def _words_of(kind: Any) -> int:
    if isinstance(kind, types.Array):
        return int(1 + kind.ndim)
    return kind.words if isinstance(kind, Packed) else int(getattr(kind, "count", 1))


register_model(Packed)(models.OpaqueModel)


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = Packed

    def generic_resolve(self, packed: Packed, name: str) -> Any:
        return packed.fields.get(name)


@lower_getattr_generic(Packed)
def _get(context: Any, builder: Any, packed: Packed, value: Any, name: str) -> Any:
    def place(word: int) -> Any:
        return builder.gep(value, [cgutils.intp_t(_WORD * (packed.starts[name] + word))], True)

    def load(word: int, kind: Any) -> Any:
        loaded = builder.load(
            builder.bitcast(place(word), context.get_value_type(kind).as_pointer())
        )
        loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
        return loaded

    kind = packed.fields[name]
    if isinstance(kind, Packed):
        return place(0)
    if isinstance(kind, types.UniTuple):
        return context.make_tuple(builder, kind, [load(n, kind.dtype) for n in range(len(kind))])
    if not isinstance(kind, types.Array):
        return load(0, kind)
    shape = [load(1 + axis, types.intp) for axis in range(kind.ndim)]
    return borrowed_array(context, builder, kind, load(0, types.CPointer(kind.dtype)), shape)
