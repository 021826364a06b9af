"""Where compiled kernels are kept between runs."""

import os
from contextlib import suppress
from pickle import UnpicklingError
from types import FunctionType
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba's disk cache, in the user's folder. A full disk or a cut entry costs only time."""

    def __init__(self, function: FunctionType):
        usual = numba.config.CACHE_DIR
        ours = platformdirs.user_cache_path("bandit-arcade", appauthor=False) / "kernels"
        numba.config.CACHE_DIR = os.environ.get("NUMBA_CACHE_DIR") or str(ours)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = usual

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except (OSError, EOFError, UnpicklingError):
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)
