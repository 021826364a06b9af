import ctypes
import os
from collections import namedtuple

import numba
import pytest

from bandit_core.compiled import cache
from bandit_core.compiled.packed import pack, type_of
from bandit_core.compiled.translate import compile_entry

Pair = namedtuple("Pair", "a b")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "SHIPPED", tmp_path / "shipped")
    return cache.user_folder()


def loaded(addend=1, file="module.py"):
    """Whether the kernel came from a cache. Its source is in no file."""
    scope = {"__name__": "bandit_core"}
    exec(compile(f"def entry(x): return x + {addend}", file, "exec"), scope)
    entry = compile_entry(scope["entry"], {}, numba.int64(numba.int64))
    assert entry.ctypes(1) == 1 + addend
    return bool(entry.cache_hits)


def test_a_kernel_is_found_wherever_its_source_is():
    assert [loaded(file="here/module.py"), loaded(file="there/module.py")] == [False, True]


@pytest.mark.parametrize("place", range(4), ids=["Numba", "llvmlite", "NumPy", "Python"])
def test_another_version_of_a_tool_compiles_again(place, monkeypatch):
    loaded()
    monkeypatch.setattr(cache, "_TOOLS", (*cache._TOOLS[:place], "0", *cache._TOOLS[place + 1 :]))
    assert not loaded()


def test_another_processor_compiles_again(monkeypatch):
    loaded()
    monkeypatch.setattr(cache, "processor", lambda: ("other", ""))
    assert not loaded()


def test_reordered_fields_of_an_argument_compile_again(monkeypatch):
    def entry(pair):
        return pair.a

    for fields in ("a b", "b a"):
        monkeypatch.setitem(globals(), "Pair", namedtuple("Pair", fields))
        pair = Pair(a=1, b=2)
        compiled = compile_entry(entry, {}, numba.int64(type_of(pair)))
        assert ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)(compiled.address)(pack(pair)) == 1


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:40], lambda b: b[:900] + bytes(8) + b[908:]]
)
def test_a_damaged_file_is_compiled_again(folder, damage):
    loaded()
    (kernel,) = folder.iterdir()
    kernel.write_bytes(damage(kernel.read_bytes()))
    assert [loaded(), loaded()] == [False, True]


def test_a_folder_that_cannot_be_made_costs_only_time(folder):
    folder.parent.write_text("")
    assert [loaded(), loaded()] == [False, False]


def test_what_was_used_longest_ago_is_deleted_and_nothing_of_others(folder, monkeypatch):
    loaded(1), loaded(2)
    left, others = folder / "killed.partial", folder.parent / "others.nbc"
    for path in (left, others):
        path.write_bytes(bytes(10**5))
    for path in (*folder.iterdir(), others):
        os.utime(path, (0, 0))
    monkeypatch.setattr(cache, "MAX_BYTES", 2.5 * next(folder.glob("*.kernel")).stat().st_size)
    loaded(1), loaded(3)
    assert (left.exists(), others.exists()) == (False, True)
    assert [loaded(1), loaded(3), loaded(2)] == [True, True, False]


@pytest.mark.parametrize(
    ("features", "named", "used"),
    [("+avx2,+fma,+avx512f", None, True), ("+avx2,-fma", None, False), ("+avx2,+fma", "x", False)],
)
def test_shipped_kernels_are_loaded_only_where_they_can_run(
    folder, monkeypatch, features, named, used
):
    monkeypatch.setattr(cache, "BASELINE", ("baseline", "+avx2,+fma"))
    with monkeypatch.context() as bundling:
        bundling.setattr(cache, "processor", lambda: cache.BASELINE)
        loaded()
    folder.rename(cache.SHIPPED)
    monkeypatch.setattr(cache, "runs_shipped", cache.runs_shipped.__wrapped__)
    monkeypatch.setattr(cache, "get_host_cpu_features", lambda: features)
    monkeypatch.setattr(numba.config, "CPU_NAME", named)
    monkeypatch.setattr(numba.config, "CPU_FEATURES", None)
    assert (loaded(), folder.exists()) == (used, not used)
