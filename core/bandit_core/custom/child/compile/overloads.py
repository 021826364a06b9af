"""The memory that compiled users' code shares with Python, and compiled random functions."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import carray, njit
from numba.core import cgutils, types
from numba.extending import intrinsic, overload, register_jitable

from bandit_core.compiled.linking import LinkedOnly
from bandit_core.compiled.primitives import float_of
from bandit_core.custom.child import control, script_random
from bandit_core.numerics import rng

OPTIONS = {
    "error_model": "python",
    "pipeline_class": LinkedOnly,
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}
"""For all that a user's steps call."""
jitable: Callable[[Any], Any] = register_jitable(**OPTIONS)

_ONE, FIRST_NUMBER, MOST_NUMBERS = 3, 4, 256
_CONTROL = FIRST_NUMBER + MOST_NUMBERS
memory = np.zeros(_CONTROL + control.SIZE, np.int64)
"""The random cursor; 1; the file's numbers, so that changing one needs no compiling; control."""
control_block = memory[_CONTROL:]
memory[_ONE] = 1

# Found by name and not by address, so that the machine code can be cached.
_SYMBOL = "bandit_arcade_memory"
binding.add_symbol(_SYMBOL, memory.ctypes.data)


@intrinsic  # type: ignore[untyped-decorator]
def _memory(typer: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.module.globals.get(_SYMBOL) or cgutils.add_global_variable(
            builder.module, ir.IntType(64), _SYMBOL
        )

    return types.CPointer(types.int64)(), build


@njit(forceinline=True, **OPTIONS)  # type: ignore[untyped-decorator]
def seek_random(key: int, t: int, slot: int) -> None:
    cursor = _memory()
    cursor[script_random.KEY] = key
    cursor[script_random.ROUND] = t
    cursor[script_random.SLOT] = slot


@jitable
def whole(place: int) -> Any:
    return _memory()[FIRST_NUMBER + place]


@jitable
def real(place: int) -> Any:
    return float_of(_memory()[FIRST_NUMBER + place])


@jitable
def one() -> float:
    """A 1 that the optimiser cannot see through."""
    return float(_memory()[_ONE])


@njit(forceinline=True, **OPTIONS)  # type: ignore[untyped-decorator]
def compiled_control_block() -> Any:
    return carray(_memory(), _CONTROL + control.SIZE)[_CONTROL:]


def _bits() -> Any:
    cursor = _memory()
    cursor[script_random.SLOT] += 1
    return rng.draw(
        cursor[script_random.KEY], cursor[script_random.ROUND], cursor[script_random.SLOT]
    )


def _three() -> Any:
    return script_random.random(), script_random.random(), script_random.random()


def _put_back() -> None:
    _memory()[script_random.SLOT] -= 1


def _each(sample: Any, first: Any, second: Any, size: Any) -> Any:
    def once(sample: Any, first: Any, second: Any, size: Any) -> Any:
        return sample(first, second)

    def counted(sample: Any, first: Any, second: Any, size: Any) -> Any:
        if size < 0:
            raise ValueError
        return np.array([sample(first, second) for _ in range(size)])

    def paired(sample: Any, first: Any, second: Any, size: Any) -> Any:
        zeros = np.zeros_like(first + second)
        firsts, seconds = first + zeros, second + zeros
        return np.array([sample(firsts[i], seconds[i]) for i in range(len(firsts))])

    single = isinstance(first, types.Number) and isinstance(second, types.Number)
    if isinstance(size, types.NoneType | types.Omitted):
        return once if single else paired
    return counted if single and isinstance(size, types.Integer) else None


def _items(a: Any) -> Any:
    def itself(a: Any) -> Any:
        return a

    def numbered(a: Any) -> Any:
        return np.arange(a)

    def listed(a: Any) -> Any:
        return list(a)

    if isinstance(a, types.RangeType):
        return listed
    return numbered if isinstance(a, types.Integer) else itself


def as_machine(answer: Any) -> Any:
    """Compiles only for a whole number."""


def _as_machine(answer: Any) -> Any:
    def accept(answer: Any) -> Any:
        return np.int64(answer)

    return accept if isinstance(getattr(answer, "type", answer), types.Integer) else None


_OWN: dict[Any, Any] = {
    script_random.bits: lambda: _bits,
    script_random.three: lambda: _three,
    script_random.put_back: lambda: _put_back,
    script_random.each: _each,
    script_random.items: _items,
    as_machine: _as_machine,
}
for _function, _overload in _OWN.items():
    overload(_function, strict=False, jit_options=OPTIONS)(_overload)
for _function in (rng.draw, rng.uniform, *vars(script_random).values()):
    if isinstance(_function, FunctionType) and _function not in _OWN:
        jitable(_function)
