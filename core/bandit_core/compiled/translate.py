"""Turns a plain Python function, and all that it calls, into cached machine code.

The functions themselves import no Numba. Each is copied with its globals replaced by compiled
versions, and a digest of everything reached names the cache entry, so an edit anywhere renews it.
A global that cannot be digested is refused.
"""

import dis
import gc
import hashlib
import inspect
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from bandit_core.compiled import replacements
from bandit_core.compiled.cache import KernelCache
from bandit_core.compiled.linking import Addressed, Entry, Helper, LinkedOnly

_OPTIONS = {"error_model": "numpy"}
_FOUNDATION = b"".join(
    (files("bandit_core.compiled") / name).read_bytes()
    for name in ("lanes.py", "linking.py", "packed.py", "primitives.py", "translate.py")
)
_LIBRARIES = ("builtins", "math", "_operator", "operator", "numpy", "numba")
# These modules of the simulator make no arrays, and so need not count references to any.
_BORROWING = ("simulator", "machines", "drifting", "sums", "relay", "contexts")
_lock = threading.Lock()
_translated: dict[FunctionType, tuple[Any, str]] = {}


def relaxed(*freedoms: str) -> Callable[[Any], Any]:
    """Let the compiler regroup ("reassoc") or fuse ("contract") this function's arithmetic."""

    def mark(function: Any) -> Any:
        function.freedoms = set(freedoms)
        return function

    return mark


def outlined(function: Any) -> Any:
    """Compile this rarely called function once, and do not copy it into its callers."""
    function.outlined = True
    return function


relaxed("contract")(replacements.exp)
relaxed("contract")(replacements.log)
for _loop in replacements.VECTOR_LOOPS:
    relaxed("reassoc", "contract")(_loop)


def compile_entry(function: Any, bindings: Mapping[str, Any], signature: Any) -> Any:
    """Compile a function with some of its module's names bound to other values.

    The result is called by its `address`.
    """
    copy, digest = _translate(function, bindings, {})
    copy.__qualname__ = copy.__name__ = f"{function.__name__}_{digest[:20]}"
    options = _OPTIONS | {"_nrt": _counts_references(function)}
    with _lock, _no_collecting():
        entry = Addressed(copy, (signature.args, signature.return_type), {}, options, Entry)
        entry._cache = KernelCache(copy)
        entry.compile()
    return entry


@contextmanager
def _no_collecting() -> Iterator[None]:
    """The search for garbage would take an eighth of the time to compile."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _translate(
    function: FunctionType, bindings: Mapping[str, Any], bound: dict[FunctionType, tuple[Any, str]]
) -> tuple[FunctionType, str]:
    code = function.__code__
    digest = hashlib.sha256(_FOUNDATION + _fingerprint(code))
    scope = {"__name__": function.__module__, "__builtins__": __builtins__}
    known = function.__globals__ | dict(bindings)
    for name in dict.fromkeys(_global_names(code)):
        if name in known:
            value = known[name]
            # Bindings reach the function's own module, and no further.
            if bindings and getattr(value, "__globals__", 0) is function.__globals__:
                scope[name], identity = _compiled(value, bindings, bound)
            else:
                scope[name], identity = _convert(
                    f"{name} in {function.__name__}", value, code.co_names
                )
            digest.update(f"{name}={identity};".encode())
    digest.update(_identity(f"a default of {function.__name__}", function.__defaults__).encode())
    return FunctionType(code, scope, function.__name__, function.__defaults__), digest.hexdigest()


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _global_names(inner)


def _convert(what: str, value: Any, names: tuple[str, ...]) -> tuple[Any, str]:
    """What compiled code should see in place of a global, and a text that changes when it does."""
    if callable(value):
        value = replacements.REPLACEMENTS.get(value, value)
    if isinstance(value, FunctionType) and not _from_library(value):
        return _compiled(value, {}, _translated)
    if isinstance(value, ModuleType) and not _from_library(value):
        module, identities = ModuleType(value.__name__), []
        for name in names:
            if name in vars(value) and not isinstance(vars(value)[name], ModuleType):
                member, identity = _convert(f"{value.__name__}.{name}", vars(value)[name], ())
                setattr(module, name, member)
                identities.append(identity)
        return module, ",".join(identities)
    return value, _identity(what, value)


def _identity(what: str, value: Any) -> str:
    """Compiled code holds a copy of each global, so the digest must cover all of its value."""
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        items = [_identity(what, item) for item in value]
        return f"{getattr(value, '_fields', '')}{items}"
    if value is None or isinstance(value, int | float | complex | str | bytes):
        return repr(value)
    if name := getattr(value, "cache_name", None):
        return str(name)
    if is_jitted(value):
        return f"{_translate(value.py_func, {}, {})[1]}{value.targetoptions}"
    if isinstance(value, type) and issubclass(value, tuple):
        return f"{value.__name__}{getattr(value, '_fields', '')}"
    if inspect.isfunction(definition := getattr(value, "__wrapped__", None)):  # an intrinsic
        return f"{definition.__qualname__}{_file_digest(inspect.getfile(definition))}"
    if _from_library(value):
        return f"{getattr(value, '__module__', '')}.{value.__name__}"
    raise TypeError(
        f"{what} is a {type(value).__name__}, which compiled code cannot depend on: an edit would "
        "not renew the cache. Use a number, a tuple, a NumPy array or a function."
    )


def _from_library(value: Any) -> bool:
    """A module, function or class of Python, NumPy or Numba."""
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0] in _LIBRARIES
    home = "numpy" if isinstance(value, np.ufunc) else getattr(value, "__module__", None) or ""
    return hasattr(value, "__name__") and home.partition(".")[0] in _LIBRARIES


@cache
def _file_digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def _compiled(
    function: FunctionType, bindings: Mapping[str, Any], done: dict[FunctionType, tuple[Any, str]]
) -> tuple[Any, str]:
    if function not in done:
        copy, digest = _translate(function, bindings, done)
        freedoms: set[str] = getattr(function, "freedoms", set())
        options = {
            "fastmath": freedoms or False,
            "forceinline": not getattr(function, "outlined", False),
            "nopython": True,
            "no_cpython_wrapper": True,
            "no_cfunc_wrapper": True,
            "_nrt": _counts_references(function),
        }
        # Machine code is linked by name, so copies that differ must not share one.
        copy.__qualname__ = f"{function.__name__}_{digest[:12]}"
        compiled = Helper(copy, {}, _OPTIONS | options, LinkedOnly)
        done[function] = compiled, f"{digest}{sorted(freedoms)}"
    return done[function]


def _counts_references(function: FunctionType) -> bool:
    return function.__module__.removeprefix(f"{__package__}.") not in _BORROWING


def _fingerprint(code: CodeType) -> bytes:
    constants = [_fingerprint(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return code.co_code + repr((constants, code.co_names, code.co_varnames)).encode()
