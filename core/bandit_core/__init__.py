"""The bandit engine: no Qt, and usable from a script or a notebook.

    from bandit_core import run_experiment

    results = run_experiment("miller-comparison", runs=500)
    print(results["UCB1"].regret_curve.mean)

Each name is imported when it is first used, so that importing the package costs nothing.
"""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bandit_core.config.presets import preset_names as preset_names
    from bandit_core.config.setup import Setup as Setup
    from bandit_core.config.toml import load_setup as load_setup
    from bandit_core.config.toml import save_setup as save_setup
    from bandit_core.errors import InputError as InputError
    from bandit_core.game.game import Game as Game
    from bandit_core.lab import paired_difference as paired_difference
    from bandit_core.lab import run_experiment as run_experiment
    from bandit_core.lab.lai_robbins import lai_robbins as lai_robbins
    from bandit_core.lab.ranking import ranking as ranking
    from bandit_core.report.export import make_figure as make_figure
    from bandit_core.report.export import save_figure as save_figure
    from bandit_core.report.export import save_results as save_results
    from bandit_core.report.latex import latex_table as latex_table

if sys.platform == "win32":
    from importlib.util import find_spec

    # Numba needs the Visual C++ runtime, which Windows may lack. Qt's wheel has a copy.
    if (_qt := find_spec("shiboken6")) and _qt.submodule_search_locations:
        os.add_dll_directory(_qt.submodule_search_locations[0])

_HOMES = {
    "Game": "game.game",
    "InputError": "errors",
    "Setup": "config.setup",
    "lai_robbins": "lab.lai_robbins",
    "latex_table": "report.latex",
    "load_setup": "config.toml",
    "make_figure": "report.export",
    "paired_difference": "lab",
    "preset_names": "config.presets",
    "ranking": "lab.ranking",
    "run_experiment": "lab",
    "save_figure": "report.export",
    "save_results": "report.export",
    "save_setup": "config.toml",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
