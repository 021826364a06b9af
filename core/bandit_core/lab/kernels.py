"""Compiles the built-in kernels before anyone waits for them.

The window uses it while idle, the tests through `prepare_all`, and a bundle through `ship`.
This module imports Numba only in the functions that need it, so the window can name them.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bandit_core.compiled.plan import Plan, cores
from bandit_core.config.presets import preset_names
from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_preset
from bandit_core.errors import InputError
from bandit_core.lab.runner import batch_player
from bandit_core.policies import Policy
from bandit_core.policies.registry import BUILT_IN
from bandit_core.process import ChildProcess

Need = tuple[Setup, Policy]  # one problem, and a policy that meets it

_MOST_PROCESSES = 4
_MACHINES: list[dict[str, Any]] = [
    {"kind": "bernoulli", "p": [0.3, 0.6]},
    {"kind": "gaussian", "mean": [1, 2]},
    {"kind": "poisson", "mean": [1, 2]},
    {"kind": "exponential", "mean": [1, 2]},
    {"kind": "discrete", "values": [0, 1], "weights": [[1, 2], [2, 1]]},
    {"kind": "mixed", "each": [{"kind": "bernoulli", "p": 0.5}, {"kind": "gaussian", "mean": 1}]},
    {"kind": "linear", "count": 2, "features": 2},
]
# Parameters that a policy cannot do without, or that give it other code.
_PARAMETERS: list[dict[str, Any]] = [
    {},
    {"probabilities": [0.5, 0.5]},
    {"prior_wins": 2},
    {"noise": 1},
]


def needs_of(setups: Iterable[Setup]) -> Iterator[Need]:
    for setup in setups:
        for problem in setup.each_problem():
            forms = {_form(problem.setup, e.policy): e.policy for e in problem.setup.entrants()}
            yield from ((problem.setup, policy) for policy in forms.values())


def presets() -> Iterator[Need]:
    return needs_of(map(load_preset, preset_names()))


def built_in() -> Iterator[Need]:
    """Each form of each policy, then each kind of machine, then the stages of late rewards."""
    problems = [Setup.model_validate({"machines": each, "rounds": 10}) for each in _MACHINES]
    forms: dict[type[Policy], Need] = {}
    for setup in problems:
        for policy in _policies(setup):
            forms.setdefault(_form(setup, policy), (setup, policy))
    yield from forms.values()
    for setup in (*problems, *_tables(), problems[0].changed(delay=1)):
        yield setup, BUILT_IN[0].build()


def prepare(needs: Iterable[Need]) -> None:
    """Load their kernels into this process, compiling those that are not in the cache."""
    for setup, policy in needs:
        batch_player(policy, Plan(setup))


def receipt(extent: str) -> Path:
    """A file to write once so much is prepared. Another install or processor has another."""
    from bandit_core.compiled import cache

    code = [Path(sys.executable), *sorted(Path(str(files("bandit_core"))).rglob("*.py"))]
    dates = [(status.st_mtime, status.st_size) for status in map(Path.stat, code)]
    return cache.user_folder() / f"{extent}-{cache.key(cache.processor(), dates)}.prepared"


class _Compiler(ChildProcess):
    """A process with these further variables in its environment."""

    def __init__(self, variables: dict[str, str]):
        super().__init__()
        self._variables = variables

    def launch(self, **options: Any) -> subprocess.Popen[bytes]:
        return super().launch(env=os.environ | self._variables, **options)


def prepare_all(**variables: str) -> None:
    """Fill the cache, on several cores."""
    count = min(cores(), _MOST_PROCESSES)
    with ExitStack() as stack:
        compilers = [stack.enter_context(closing(_Compiler(variables))) for _ in range(count)]
        shares = [c.submit(partial(_prepare_share, n, count)) for n, c in enumerate(compilers)]
        for share in shares:
            share.result()


def ship() -> Path:
    """Compile everything for the baseline processor, into this install. Returns the folder."""
    from bandit_core.compiled.cache import BASELINE, SHIPPED

    with TemporaryDirectory() as scratch:
        prepare_all(
            NUMBA_CACHE_DIR=scratch,
            NUMBA_CPU_NAME=BASELINE[0],
            NUMBA_CPU_FEATURES=BASELINE[1],
            NUMBA_DISABLE_INTEL_SVML="1",
        )
        shutil.rmtree(SHIPPED, ignore_errors=True)
        SHIPPED.mkdir()
        for kernel in Path(scratch).rglob("*.kernel"):
            shutil.copy(kernel, SHIPPED)
    return SHIPPED


def _prepare_share(number: int, count: int) -> None:
    """All that needs one form of a policy is in one share, so that it is compiled once."""
    places: dict[type[Policy], int] = {}
    for need in (*presets(), *built_in()):
        if places.setdefault(_form(*need), len(places)) % count == number:
            prepare([need])


def _form(setup: Setup, policy: Policy) -> type[Policy]:
    return type(policy.variant(setup.spec))


def _policies(setup: Setup) -> Iterator[Policy]:
    for kind in BUILT_IN:
        for parameters in _PARAMETERS:
            with suppress(InputError):  # These parameters or machines are not for it.
                policy = kind.build(**parameters)
                policy.check_problem(setup.spec)
                yield policy


def _tables() -> list[Setup]:
    with TemporaryDirectory() as folder:
        table = Path(folder) / "table.csv"
        table.write_text("a,b\n0,1\n1,0\n", encoding="utf-8")
        each = [{"kind": "data", "file": str(table), "replay": way} for way in (False, True)]
        return [Setup.model_validate({"machines": machines, "rounds": 2}) for machines in each]
