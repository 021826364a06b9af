import runpy
import subprocess
import sys
from types import ModuleType, SimpleNamespace

import numba
import numpy as np
import pytest

from bandit_core.compiled.translate import compile_entry

SOURCE = "def helper(x):\n    return x + {}\n\ndef entry(x):\n    return 2 * helper(x)\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "module.py").write_text(SOURCE.format(1))
    scope = runpy.run_path(str(tmp_path / "module.py"), run_name=__name__)["entry"].__globals__

    def compiled(addend=1):
        # The file and its date stay as they are, as when the helper lives in another file.
        exec(compile(SOURCE.format(addend), str(tmp_path / "module.py"), "exec"), scope)
        return compile_entry(scope["entry"], {}, numba.int64(numba.int64))

    scope["__name__"] = "bandit_core"
    return compiled


def test_the_cache_is_used_until_something_reached_changes(load):
    first, again, edited = load(), load(), load(addend=2)
    assert [entry.ctypes(1) for entry in (first, again, edited)] == [4, 4, 6]
    assert [entry.cache_hits for entry in (first, again, edited)] == [0, 1, 0]


def long_table(last):
    """Its repr leaves the middle out."""
    return np.r_[np.zeros(2000), last, np.zeros(2000)]


def module_with(table):
    module = ModuleType("tables")
    module.table = table
    return module


def jitted(table):
    scope = {"TABLE": table, "__name__": __name__}
    exec("def read(): return TABLE[2000]", scope)
    return numba.njit(scope["read"])


@pytest.fixture
def reading(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))

    def compiled(expression, value, arguments=""):
        source = f"def read({arguments}): return {expression}\ndef entry(): return read()\n"
        if not (path := tmp_path / "module.py").exists():
            path.write_text(source)
        scope = {"VALUE": value, "__name__": __name__}
        exec(compile(source, str(path), "exec"), scope)
        return compile_entry(scope["entry"], {}, numba.float64())

    return compiled


@pytest.mark.parametrize(
    ("expression", "make"),
    [
        ("VALUE[2000]", long_table),
        ("VALUE[1][2000]", lambda x: (0, long_table(x))),
        ("VALUE", np.int32),
        ("len(VALUE)", lambda x: "a" * x),
        ("VALUE.table[2000]", lambda x: module_with(long_table(x))),
        ("[VALUE[a] for a in range(2001)][-1]", long_table),
        ("VALUE()", lambda x: jitted(long_table(x))),
    ],
    ids=["array", "in a tuple", "scalar", "text", "in a module", "comprehension", "jitted"],
)
def test_an_edited_global_renews_the_cache(reading, expression, make):
    entries = [reading(expression, make(x)) for x in (1, 2, 1)]
    assert [entry.ctypes() for entry in entries] == [1, 2, 1]
    assert [entry.cache_hits for entry in entries] == [0, 0, 1]


def test_an_edited_default_renews_the_cache(reading):
    assert [reading("x", value, "x=VALUE").ctypes() for value in (1, 2)] == [1, 2]


@pytest.mark.parametrize("value", [[1], {0: 1}, SimpleNamespace(), (0, [1]), np.array([None])])
def test_a_global_that_cannot_be_digested_is_refused(reading, value):
    with pytest.raises(TypeError, match="VALUE in read is a"):
        reading("VALUE[0]", value)


@pytest.mark.slow
def test_a_second_process_compiles_nothing():
    script = """
from numba.core import event
from bandit_core.lab import run_experiment
with event.install_recorder("numba:compile") as recorder:
    run_experiment("miller-softmax", runs=1)
print(len(recorder.buffer))
"""
    compiled = [subprocess.check_output([sys.executable, "-c", script]) for _ in range(2)]
    assert int(compiled[1]) == 0
