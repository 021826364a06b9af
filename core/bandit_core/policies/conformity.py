"""The rules that a policy's functions must keep, so that a game and a batch play alike.

A user's policy is checked when its class is made, and a breach is refused by name.
"""

import dis
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from inspect import isfunction
from itertools import pairwise
from types import CodeType
from typing import Any, NamedTuple

from bandit_core.policies.state import RUN_NAMES, SETTING_NAMES, State

Function = Callable[..., Any]


class _Uses(NamedTuple):
    read: set[str]  # attributes
    written: set[str]
    looped_over: set[str]


def breaches(
    keeps: State, parameters: Collection[str], functions: Mapping[str, Function], stops: bool
) -> Iterator[str]:
    """`functions` are the policy's own, by name."""
    reserved = RUN_NAMES | SETTING_NAMES
    for name, count in Counter([*keeps.names, *parameters]).items():
        if name in reserved:
            yield f'"{name}" is a name that the engine uses; choose another'
        elif count > 1:
            yield f'"{name}" is declared twice'
    own = {"q", "n", *keeps.per_machine, *keeps.per_run}
    own |= {"dropped", "stopped", "answer"} if stops else set()
    for step, function in functions.items():
        uses = [_uses(each.__code__) for each in with_helpers(function)]
        read, written, looped_over = (set[str]().union(*names) for names in zip(*uses, strict=True))
        if step == "prepare":
            for name in sorted((read | written) & {*RUN_NAMES, *keeps.names}):
                yield (
                    f'prepare uses "{name}", but it runs once for many runs, and has only the '
                    "settings; to look at all machines together, subclass ArrayPolicy"
                )
        elif step in ("score", "scores"):
            yield from (
                f'{step} sets "{name}", but choosing may change nothing' for name in written
            )
        else:
            yield from (f'{step} sets "{name}", which `keeps` lacks' for name in written - own)
        if "inverse_root_n" in read and step != "score":
            yield f'{step} uses "inverse_root_n", which only a score may'
        if "machines" in looped_over:
            yield f"{step} loops over state.machines; index it, or subclass ArrayPolicy"


@cache
def reads_prepared(prepare: Function, *functions: Function) -> bool:
    """Whether any of the functions reads a setting that `prepare` sets."""
    written = {name for each in with_helpers(prepare) for name in _uses(each.__code__).written}
    return any(written & names_read(function) for function in functions)


@cache
def names_read(function: Function) -> frozenset[str]:
    """The attributes that it or its helpers read."""
    return frozenset(name for each in with_helpers(function) for name in _uses(each.__code__).read)


@cache
def with_helpers(function: Function) -> tuple[Function, ...]:
    """A policy's function, then those that it calls in its own package."""
    package = function.__module__.rpartition(".")[0] or function.__module__
    named = (function.__globals__.get(name) for name in function.__code__.co_names)
    called = [f for f in named if isfunction(f) and f.__module__.startswith(package)]
    helpers = (f for each in called if each is not function for f in with_helpers(each))
    return tuple(dict.fromkeys([function, *helpers]))


@cache
def _uses(code: CodeType) -> _Uses:
    uses = _Uses(set(), set(), set())
    for op, following in pairwise(dis.get_instructions(code) if code.co_names else ()):
        if op.opname == "STORE_ATTR":
            uses.written.add(op.argval)
        elif op.opname == "LOAD_ATTR":
            (uses.looped_over if following.opname == "GET_ITER" else uses.read).add(op.argval)
    uses.read.update(uses.looped_over)
    return uses
