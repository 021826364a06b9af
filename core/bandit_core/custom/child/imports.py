"""A user's own modules. Each copy of a policy gets fresh copies of them, on our generator."""

import sys
from collections.abc import Sequence
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import ClassVar

from bandit_core.custom.child.modules import BUILTINS
from bandit_core.custom.script import Script

_INSTALLED = list(sys.path)


class Imports:
    """The search path and the user's modules, as one copy of a policy sees them."""

    active: ClassVar["Imports | None"] = None

    def __init__(self, script: Script):
        self.script = script
        self.modules: dict[str, ModuleType] = {}
        self.found: set[str] = set()
        self._path = [*_INSTALLED, str(script.folder)]

    def activate(self) -> None:
        if (before := Imports.active) is self:
            return
        if before:
            before._path = sys.path
            before.modules = {n: sys.modules.pop(n) for n in before.found if n in sys.modules}
        Imports.active, sys.path = self, self._path
        sys.modules.update(self.modules)

    def namespaces(self) -> dict[str, dict[str, object]]:
        loaded = sys.modules if Imports.active is self else self.modules
        return {name: vars(loaded[name]) for name in self.found if name in loaded}


class _Finder:
    """Claims what is beside the user's file, or in a folder that it adds to `sys.path`."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if (imports := Imports.active) is None:
            return None
        package = name.rpartition(".")[0]
        if package not in imports.found if package else PathFinder.find_spec(name, _INSTALLED):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or "site-packages" in (spec.origin or ""):
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        elif spec.origin:  # machine code, which cannot be loaded twice
            return None
        imports.found.add(name)
        return spec


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Never from __pycache__, which misses an edit of the same length in the same second."""
        assert Imports.active
        source = dict(Imports.active.script.helpers).get(Path(self.path))
        return _compiled(self.get_data(self.path) if source is None else source, self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = BUILTINS
        super().exec_module(module)


@lru_cache(maxsize=128)
def _compiled(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder())
