"""Where compiled kernels are kept between runs: one file each, named by all that it depends on.

A function's name already has a digest of its code (`translate.py`). The file's name adds the
argument types, the compiler's versions and the processor, but no path or date, so a kernel
outlives a reinstall and can be shipped.
"""

import hashlib
import os
import pickle
import secrets
import sys
import zlib
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numba
import numpy as np
import platformdirs
from numba.core.caching import NullCache
from numba.core.codegen import get_host_cpu_features
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps
from numba.core.sigutils import normalize_signature

MAX_BYTES = 100 * 10**6  # of the user's folder
SHIPPED = Path(str(files("bandit_resources"))) / "kernels"  # only a bundle has it

_ARCHITECTURE = llvm.get_process_triple().partition("-")[0]
_TOOLS = (numba.__version__, llvmlite.__version__, np.__version__, sys.implementation.cache_tag)
# The name and the features of the processor that shipped kernels are compiled for.
BASELINE = {
    "x86_64": ("x86-64-v3", "+avx,+avx2,+bmi,+bmi2,+f16c,+fma,+lzcnt,+movbe,+popcnt,+sse4.2"),
    "arm64": ("apple-m1", ""),  # Only Apple calls it this, and has made none older.
}.get(_ARCHITECTURE, ("generic", ""))


class KernelCache(NullCache):  # type: ignore[misc]
    """What Numba asks before it compiles. A full disk or a damaged file costs only time."""

    def __init__(self, function: FunctionType):
        self._name, self._folder = function.__qualname__, user_folder()
        self._loaded: list[Any] = []

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        paths = [self._path(signature)]
        if runs_shipped():
            paths.insert(0, SHIPPED / self._file(signature, BASELINE))
        for path in paths:
            try:
                data = zlib.decompress(path.read_bytes())  # which also checks their sum
            except (OSError, zlib.error):
                continue
            if path.parent == self._folder:
                with suppress(OSError):
                    os.utime(path)
            # It is kept, as the machine code has the addresses of its environments.
            self._loaded.append(CompileResult._rebuild(context, *pickle.loads(data)))
            return self._loaded[-1]
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        path = self._path(signature)
        partial = path.with_suffix(f".{secrets.token_hex(4)}.partial")
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_bytes(zlib.compress(dumps(result._reduce()), 1))
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
            _trim(self._folder)

    def _path(self, signature: Any) -> Path:
        return self._folder / self._file(signature, processor())

    def _file(self, signature: Any, target: tuple[str, str]) -> str:
        arguments = [_layout(each) for each in normalize_signature(signature)[0]]
        return f"{self._name}-{key(target, arguments)}.kernel"


def user_folder() -> Path:
    """It holds nothing but ours, as old files are deleted from it."""
    if shared := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(shared) / "bandit-arcade"
    return platformdirs.user_cache_path("bandit-arcade", appauthor=False) / "kernels"


def processor() -> tuple[str, str]:
    """The name and the features of the processor that Numba compiles for."""
    _, name, features = cpu_target.target_context.codegen().magic_tuple()
    return name, features


def key(*parts: object) -> str:
    """A digest of these, and of the system and compiler. macOS's version is left out."""
    whole = repr((sys.platform, _ARCHITECTURE, _TOOLS, parts))
    return hashlib.sha256(whole.encode()).hexdigest()[:20]


@cache
def runs_shipped() -> bool:
    """Not on a processor that lacks an instruction, nor if the user has named one to Numba."""
    if numba.config.CPU_NAME is not None or numba.config.CPU_FEATURES is not None:
        return False
    return set(BASELINE[1].split(",")) <= {"", *get_host_cpu_features().split(",")}


def _layout(kind: Any) -> object:
    """A type's own name leaves out the names of a named tuple's fields."""
    inner = [_layout(each) for each in getattr(kind, "types", ())]
    return str(kind), getattr(kind, "fields", None), inner


def _trim(folder: Path) -> None:
    """Delete what was used longest ago, such as earlier versions' kernels, down to MAX_BYTES."""
    found = [(path.stat(), path) for path in folder.rglob("*") if path.is_file()]
    room = MAX_BYTES
    for status, path in sorted(found, key=lambda each: -each[0].st_mtime):
        if (room := room - status.st_size) < 0:
            path.unlink()
