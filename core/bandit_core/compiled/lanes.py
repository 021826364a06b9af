"""`state` and `machine` in compiled code: views of one run within a block of runs.

Each number is stored as a row with an entry per run, so a loop over runs that reads `machine.q`
walks along memory and the compiler turns it into vector instructions. A view is only pointers;
once a function is inlined, nothing of it is left.
"""

import operator
from collections.abc import Mapping, Sequence
from functools import cache, reduce
from typing import Any

from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
)

from bandit_core.compiled.linking import promise_independence

LANES = 128  # the most runs in a block
ROW = LANES + 8  # padded, so that rows do not compete for the same cache sets
POINTER = types.CPointer(types.float64)
_POINTERS = ("row", "cells", "shared", "notes", "table")

Fields = Mapping[str, type]  # int or float, in storage order


class LaneView(types.Type):  # type: ignore[misc]
    """`own` fields have a row each. `shared` ones are single numbers for the whole block.

    `arrays` lie one after another in a run's notes, and each dimension names a shared field.
    """

    def __init__(
        self,
        own: Fields,
        shared: Fields | None = None,
        machine: "LaneView | None" = None,
        arrays: Mapping[str, tuple[str, ...]] | None = None,
    ):
        self.own, self.shared, self.machine = dict(own), dict(shared or {}), machine
        self.arrays = dict(arrays or {})
        fields = f"{_spell(self.own)}; {_spell(self.shared)}; {machine}; {self.arrays}"
        super().__init__(f"LaneView({fields})")

    def type_of(self, name: str) -> Any:
        if kind := self.own.get(name) or self.shared.get(name):
            return types.int64 if kind is int else types.float64
        if name in self.arrays:
            return types.Array(types.float64, len(self.arrays[name]), "C")
        if self.machine and name in self.machine.own:  # that number of every machine
            return types.Array(types.float64, 1, "A", readonly=True)
        others = {"index": types.int64, "notes": POINTER, "table": POINTER}
        return self.machine if name == "machines" else others.get(name)


def _spell(fields: Fields) -> str:
    return " ".join(f"{name}:{kind.__name__}" for name, kind in fields.items())


@register_model(LaneView)
class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, view: LaneView):
        members = [*((name, POINTER) for name in _POINTERS), ("index", types.int64)]
        super().__init__(manager, view, members)


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = LaneView

    def generic_resolve(self, view: LaneView, name: str) -> Any:
        return view.type_of(name)


def _parts(context: Any, builder: Any, view: LaneView, value: Any = None) -> Any:
    return cgutils.create_struct_proxy(view)(context, builder, value=value)


def _step(builder: Any, pointer: Any, count: Any) -> Any:
    count = cgutils.intp_t(count) if isinstance(count, int) else count
    return builder.gep(pointer, [count], inbounds=True)


def _address(context: Any, builder: Any, view: LaneView, value: Any, name: str) -> Any:
    parts = _parts(context, builder, view, value)
    if name in view.own:
        pointer = _step(builder, parts.row, list(view.own).index(name) * ROW)
    else:
        pointer = _step(builder, parts.shared, list(view.shared).index(name))
    return builder.bitcast(pointer, context.get_value_type(view.type_of(name)).as_pointer())


@lower_getattr_generic(LaneView)
def _get(context: Any, builder: Any, view: LaneView, value: Any, name: str) -> Any:
    if name in view.own or name in view.shared:
        return builder.load(_address(context, builder, view, value, name))
    if isinstance(view.type_of(name), types.Array):
        return _array(context, builder, view, value, name)
    parts = _parts(context, builder, view, value)
    if name != "machines":
        return getattr(parts, name)
    parts.row = parts.cells  # the first machine, which indexing then moves along
    return parts._getvalue()


def _array(context: Any, builder: Any, view: LaneView, value: Any, name: str) -> Any:
    parts, kind = _parts(context, builder, view, value), view.type_of(name)
    if name in view.arrays:
        data = parts.notes
        for each, dimensions in view.arrays.items():
            shape = [_get(context, builder, view, value, field) for field in dimensions]
            if each == name:
                break
            data = _step(builder, data, reduce(builder.mul, shape))
        return borrowed_array(context, builder, kind, data, shape)
    assert view.machine
    data = _step(builder, parts.cells, list(view.machine.own).index(name) * ROW)
    shape = [_get(context, builder, view, value, "size")]
    return borrowed_array(context, builder, kind, data, shape, ROW * len(view.machine.own))


def borrowed_array(
    context: Any, builder: Any, kind: Any, data: Any, shape: list[Any], step: int = 1
) -> Any:
    """An array over memory that it neither copies nor owns, with items `step` apart."""
    size = kind.dtype.bitwidth // 8
    last = cgutils.intp_t(size * step)
    strides = [reduce(builder.mul, shape[axis + 1 :], last) for axis in range(len(shape))]
    array = context.make_array(kind)(context, builder)
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
    )
    return array._getvalue()


@lower_setattr_generic(LaneView)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    view, given = signature.args
    value = context.cast(builder, arguments[1], given, view.type_of(name))
    builder.store(value, _address(context, builder, view, arguments[0], name))


@intrinsic
def _machine_at(typer: Any, first: LaneView, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = _parts(context, builder, first, arguments[0])
        parts.index = arguments[1]
        stride = cgutils.intp_t(len(first.own) * ROW)
        parts.row = _step(builder, parts.row, builder.mul(parts.index, stride))
        return parts._getvalue()

    return first(first, types.int64), build


@overload(operator.getitem, jit_options={"forceinline": True}, strict=False)
def _getitem(first: Any, index: Any) -> Any:
    if isinstance(first, LaneView):
        return lambda first, index: _machine_at(first, index)
    return None


@intrinsic
def lane_of(typer: Any, block: LaneView, lane: Any) -> Any:
    """The view of one run, from the view of the block's first."""
    return block(block, types.int64), _lane


@intrinsic
def separate_lane(typer: Any, block: LaneView, lane: Any) -> Any:
    """`lane_of`, with a promise that no turn of this loop touches what another turn writes."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        promise_independence(builder, "interleave.count", 2)
        return _lane(context, builder, signature, arguments)

    return block(block, types.int64), build


@intrinsic
def vector_lane(typer: Any, block: LaneView, lane: Any) -> Any:
    """`separate_lane`, in a loop that is to vectorise whatever LLVM thinks of the cost.

    Without AVX-512 it overrates branches and look-ups. It prints a complaint if it cannot
    vectorise, as when the loop holds another.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        promise_independence(builder, "vectorize.width", 8)
        return _lane(context, builder, signature, arguments)

    return block(block, types.int64), build


def _lane(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    block, offset = signature.args[0], arguments[1]
    parts = _parts(context, builder, block, arguments[0])
    parts.row = _step(builder, parts.row, offset)
    parts.cells = _step(builder, parts.cells, offset)
    if "notes_size" in block.shared:
        size = _get(context, builder, block, arguments[0], "notes_size")
        parts.notes = _step(builder, parts.notes, builder.mul(offset, size))
    return parts._getvalue()


@intrinsic
def with_local_settings(typer: Any, block: LaneView) -> Any:
    """Copies the shared numbers to where no store can reach, so that they stay in registers.

    Whatever depends on them alone, such as ln t, is then worked out once for the whole block.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts, count = _parts(context, builder, block, arguments[0]), len(block.shared)
        local = cgutils.alloca_once(builder, parts.shared.type.pointee, size=count)
        parts.shared = local
        # One by one: the optimiser would see through a block copy and read the original again.
        for name in block.shared:
            value = _get(context, builder, block, arguments[0], name)
            builder.store(value, _address(context, builder, block, parts._getvalue(), name))
        return parts._getvalue()

    return block(block), build


@cache
def opener(view: LaneView) -> Any:
    """A compiled function that makes this view from a tuple of the five pointers."""

    @intrinsic
    def open_view(typer: Any, pointers: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            parts = _parts(context, builder, view)
            values: Sequence[Any] = cgutils.unpack_tuple(builder, arguments[0])
            for name, pointer in zip(_POINTERS, values, strict=True):
                setattr(parts, name, pointer)
            return parts._getvalue()

        return view(pointers), build

    open_view.cache_name = view.name
    return open_view
