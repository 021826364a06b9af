"""What compiled code needs and Python lacks: bits, pointers and calls by address."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_cast

from bandit_core.compiled.lanes import POINTER, ROW

# Every step of a policy: the five pointers of a view, then the number of runs in the block.
STEP = types.void(*[POINTER] * 5, types.int64)


@intrinsic
def bits_of(typer: Any, x: Any) -> Any:
    return types.int64(types.float64), lambda c, b, s, a: b.bitcast(a[0], ir.IntType(64))


@intrinsic
def float_of(typer: Any, bits: Any) -> Any:
    return types.float64(types.int64), lambda c, b, s, a: b.bitcast(a[0], ir.DoubleType())


@intrinsic
def larger(typer: Any, one: Any, other: Any) -> Any:
    """`max`, in one instruction, of numbers that are not NaN."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        double = ir.DoubleType()
        shape = ir.FunctionType(double, [double, double])
        maximum = builder.module.declare_intrinsic("llvm.maxnum", [double], shape)
        return builder.call(maximum, arguments, fastmath=("nnan", "nsz"))

    return types.float64(types.float64, types.float64), build


@intrinsic
def pointer_to(typer: Any, array: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return POINTER(array), build


@intrinsic
def shifted(typer: Any, pointer: Any, count: Any) -> Any:
    return POINTER(POINTER, types.int64), lambda c, b, s, a: b.gep(a[0], [a[1]], inbounds=True)


@intrinsic
def column_at(typer: Any, rows: Any, lane: Any, like: Any) -> Any:
    """One run's entries in consecutive rows, as a tuple as long as `like`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.gep(arguments[0], [arguments[1]], inbounds=True)
        places = (cgutils.gep_inbounds(builder, first, row * ROW) for row in range(len(like)))
        return context.make_tuple(builder, like, [builder.load(place) for place in places])

    return like(rows, types.int64, like), build


def _call(builder: Any, address: Any, values: Sequence[Any], result: Any) -> Any:
    shape = ir.FunctionType(result, [value.type for value in values])
    return builder.call(builder.inttoptr(address, shape.as_pointer()), values)


@intrinsic
def call_step(typer: Any, address: Any, pointers: Any, width: Any) -> Any:
    """Call a compiled step by its address. The simulator is thus compiled once for all policies."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [*cgutils.unpack_tuple(builder, arguments[1]), arguments[2]]
        _call(builder, arguments[0], values, ir.VoidType())

    return types.void(types.int64, pointers, types.int64), build


@intrinsic
def call_stage(typer: Any, address: Any, job: Any, t: Any, width: Any) -> Any:
    """Call one of the job's `Stages`, and return what it does."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, arguments[0], arguments[1:], ir.IntType(64))

    return types.int64(types.int64, job, types.int64, types.int64), build


@lower_cast(types.Boolean, types.Float)
def _one_or_zero(context: Any, builder: Any, given: Any, wanted: Any, truth: Any) -> Any:
    """Numba's own goes by way of an integer, which is slow in a vector."""
    one, zero = (context.get_constant(wanted, value) for value in (1.0, 0.0))
    return builder.select(truth, one, zero)


def clear(first: Any, count: int) -> None:
    for place in range(count):
        first[place] = 0.0
