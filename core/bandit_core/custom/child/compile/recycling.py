"""Cheap arrays and lists for compiled users' code, which makes a few of them in every round.

Numba counts references atomically and calls `malloc` for each. A host plays on one thread, so
within a user's steps its runtime functions are replaced: counts are plain additions, and a small
block that is finished with is kept for the next array or list. A block is an ordinary `MemInfo`
of Numba's, so code that still uses Numba's own functions may share it.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

_BLOCK = cgutils.intp_t(1024)  # bytes
_WORD, _POINTER, _VOID = cgutils.intp_t, cgutils.voidptr_t, ir.VoidType()
# The fields of a MemInfo. A spare block has the next spare in place of its items' destructor.
_MEMINFO = ir.LiteralStructType([_WORD, _POINTER, _POINTER, _POINTER, _WORD])
_COUNT, _DESTRUCTOR, _ITEMS_DESTRUCTOR, _DATA, _SIZE = range(5)


@intrinsic  # type: ignore[untyped-decorator]
def recycle_memory(typer: Any) -> Any:
    """Call it from an entry point. It holds for all that is linked into that, and runs nothing."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        module = builder.module
        for name, (body, result, *given) in _REPLACEMENTS.items():
            function = _define(module, name, body, result, given)
            function.linkage = "linkonce_odr"
            function.attributes.add("alwaysinline")
            # The linker would drop a replacement that nothing in this module calls.
            caller = _define(module, f"recycling_{name}", _calling(function), result, given)
            caller.linkage = "weak_odr"
        return context.get_dummy_value()

    return types.none(), build


def _increase(builder: Any, block: Any) -> None:
    with builder.if_then(cgutils.is_not_null(builder, block)):
        _add_to_count(builder, block, 1)


def _decrease(builder: Any, block: Any) -> None:
    with builder.if_then(cgutils.is_not_null(builder, block)):
        last = cgutils.is_null(builder, _add_to_count(builder, block, -1))
        with builder.if_then(last):
            _call_own(builder, _release, _VOID, block)


def _for_array(builder: Any, size: Any, alignment: Any) -> Any:
    return _for_list(builder, size, _POINTER(None))


def _for_list(builder: Any, size: Any, destructor: Any) -> Any:
    return _call_own(builder, _take, _POINTER, size, destructor)


def _resize(builder: Any, block: Any, size: Any) -> Any:
    """A block never shrinks."""
    data, room = _field(builder, block, _DATA), builder.load(_field(builder, block, _SIZE))
    with builder.if_then(builder.icmp_unsigned(">", size, room), likely=False):
        old = builder.load(data)
        new = _call(builder, "NRT_MemInfo_varsize_alloc", _POINTER, block, size)
        with builder.if_then(cgutils.is_not_null(builder, new)):
            cgutils.raw_memcpy(builder, new, old, room, 1)
        _call(builder, "NRT_Free", _VOID, old)
    return builder.load(data)


def _take(builder: Any, size: Any, destructor: Any) -> Any:
    first = _variable(builder, "first_spare")
    spare, small = builder.load(first), builder.icmp_unsigned("<=", size, _BLOCK)
    with builder.if_then(builder.and_(small, cgutils.is_not_null(builder, spare)), likely=True):
        link = _field(builder, spare, _ITEMS_DESTRUCTOR)
        builder.store(builder.load(link), first)
        builder.store(destructor, link)
        _add_to_count(builder, spare, 1)
        builder.ret(spare)
    block = _call(builder, "NRT_MemInfo_new_varsize", _POINTER, builder.select(small, _BLOCK, size))
    with builder.if_then(cgutils.is_not_null(builder, block)):
        builder.store(destructor, _field(builder, block, _ITEMS_DESTRUCTOR))
        builder.store(builder.load(_field(builder, block, _DESTRUCTOR)), _variable(builder, "kind"))
    return block


def _release(builder: Any, block: Any) -> None:
    """Keep it if `_take` could have made it, which its size and its destructor tell."""
    size, kind = (builder.load(_field(builder, block, each)) for each in (_SIZE, _DESTRUCTOR))
    foreign = builder.or_(
        builder.icmp_unsigned("!=", kind, builder.load(_variable(builder, "kind"))),
        builder.or_(cgutils.is_null(builder, kind), builder.icmp_unsigned("!=", size, _BLOCK)),
    )
    with builder.if_then(foreign, likely=False):
        _call(builder, "NRT_MemInfo_call_dtor", _VOID, block)
        builder.ret_void()
    link, first = _field(builder, block, _ITEMS_DESTRUCTOR), _variable(builder, "first_spare")
    with builder.if_then(cgutils.is_not_null(builder, items := builder.load(link))):
        destroy = builder.bitcast(items, ir.FunctionType(_VOID, [_POINTER]).as_pointer())
        builder.call(destroy, [builder.load(_field(builder, block, _DATA))])
    builder.store(builder.load(first), link)
    builder.store(block, first)


_REPLACEMENTS: dict[str, tuple[Any, ...]] = {
    "NRT_incref": (_increase, _VOID, _POINTER),
    "NRT_decref": (_decrease, _VOID, _POINTER),
    "NRT_MemInfo_alloc_aligned": (_for_array, _POINTER, _WORD, ir.IntType(32)),
    "NRT_MemInfo_new_varsize_dtor": (_for_list, _POINTER, _WORD, _POINTER),
    "NRT_MemInfo_varsize_realloc": (_resize, _POINTER, _POINTER, _WORD),
}


def _define(module: Any, name: str, body: Callable[..., Any], result: Any, given: Any) -> Any:
    function = cgutils.get_or_insert_function(module, ir.FunctionType(result, given), name)
    builder = ir.IRBuilder(function.append_basic_block())
    value = body(builder, *function.args)
    builder.ret_void() if result == _VOID else builder.ret(value)
    return function


def _calling(function: Any) -> Callable[..., Any]:
    return lambda builder, *arguments: builder.call(function, arguments)


def _call_own(builder: Any, body: Callable[..., Any], result: Any, *arguments: Any) -> Any:
    if (name := f"recycling{body.__name__}") not in builder.module.globals:
        function = _define(builder.module, name, body, result, [each.type for each in arguments])
        function.linkage = "internal"
        function.attributes.add("noinline")
    return _call(builder, name, result, *arguments)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _variable(builder: Any, name: str) -> Any:
    if (name := f"recycling_{name}") not in builder.module.globals:
        variable = cgutils.add_global_variable(builder.module, _POINTER, name)
        variable.linkage, variable.initializer = "internal", _POINTER(None)
    return builder.module.globals[name]


def _field(builder: Any, block: Any, place: int) -> Any:
    return cgutils.gep(builder, builder.bitcast(block, _MEMINFO.as_pointer()), 0, place)


def _add_to_count(builder: Any, block: Any, change: int) -> Any:
    count = _field(builder, block, _COUNT)
    builder.store(total := builder.add(builder.load(count), _WORD(change)), count)
    return total
