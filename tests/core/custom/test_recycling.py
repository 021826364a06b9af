import numpy as np
import pytest
from numba.core import types

from bandit_core.compiled.translate import compile_entry
from bandit_core.custom.child.compile.recycling import recycle_memory


def places(count, size):
    """The span of the addresses of arrays in a list that is made and dropped `count` times."""
    recycle_memory()
    lowest, highest = 2**62, 0
    for _ in range(count):
        held = [np.zeros(size), np.zeros(size)]
        for each in held:
            lowest, highest = (
                min(lowest, int(each.ctypes.data)),
                max(highest, int(each.ctypes.data)),
            )
    return highest - lowest


@pytest.mark.slow
def test_the_same_few_blocks_serve_every_turn():
    entry = compile_entry(places, {}, types.int64(types.int64, types.int64)).ctypes
    entry(100, 5)
    assert 0 < entry(100, 5) == entry(100_000, 5)
