import ctypes
from typing import NamedTuple

import numpy as np
import pytest
from numba.core import types

from bandit_core.compiled.packed import contiguous, pack, type_of
from bandit_core.compiled.translate import compile_entry


class Inner(NamedTuple):
    bounds: tuple[float, float]
    counts: np.ndarray


class Outer(NamedTuple):
    key: int
    inner: Inner
    grid: np.ndarray
    scale: float
    out: np.ndarray


def read(outer):
    outer.out[0] = outer.scale * outer.grid[1, 2] + outer.inner.bounds[1]
    outer.out[1] = outer.inner.counts[-1] + outer.grid.shape[0]
    outer.out[2] = outer.key >> 62


def test_compiled_code_reads_every_kind_of_field():
    grid, out = np.arange(6, dtype=np.float32).reshape(2, 3), np.zeros(3)
    outer = Outer(-(2**63), Inner((0.0, 0.25), np.array([7, 8, 9])), grid, 1.5, out)
    entry = compile_entry(read, {}, types.void(type_of(outer)))
    ctypes.CFUNCTYPE(None, ctypes.c_char_p)(entry.address)(pack(outer))
    assert out.tolist() == [7.75, 11, -2]


def test_another_layout_is_another_type():
    counts = np.zeros(2, np.int64)
    one, same = Inner((0.0, 1.0), counts), Inner((2.0, 3.0), counts[:1])
    others = Inner((0, 1), counts), Inner((0.0, 1.0), counts * 1.0), Inner((0.0, 1.0), counts[None])
    assert type_of(one) == type_of(same)
    assert type_of(one) not in map(type_of, others)


def test_an_array_with_gaps_is_refused_until_it_is_made_contiguous():
    inner = Inner((0.0, 1.0), np.arange(6)[::2])
    with pytest.raises(ValueError, match="in one piece"):
        pack(inner)
    assert len(pack(contiguous(inner))) == 4 * 8
