"""Turns a user's file into machine code, or says why not."""

import re
import warnings
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np

from bandit_core.compiled.primitives import STEP
from bandit_core.compiled.translate import compile_entry
from bandit_core.custom.child.compile import arithmetic, library, operators, overloads, steps
from bandit_core.custom.child.compile.rewriter import Rewriter, Uncompilable, untranslatable
from bandit_core.custom.child.faults import quiet
from bandit_core.custom.child.script_agent import ScriptAgent, average
from bandit_core.custom.policy import OwnPolicy
from bandit_core.custom.script import ENTRIES, Script
from bandit_core.policies import ProblemSpec

_jit = numba.njit(boundscheck=True, forceinline=True, **overloads.OPTIONS)
_compiled: dict[str, list[Any] | str] = {}


class Compiled(NamedTuple):
    addresses: tuple[int, ...]  # of the three steps
    numbers: list[int]  # the bits of the file's numbers

    def load(self) -> tuple[int, ...]:
        """Put its numbers in the memory that all policies share. Returns the addresses."""
        overloads.memory[overloads.FIRST_NUMBER :][: len(self.numbers)] = self.numbers
        return self.addresses


def compile_policy(policy: OwnPolicy, spec: ProblemSpec) -> Compiled:
    if policy.reads_context or policy.stops:
        raise Uncompilable("it has a function stop" if policy.stops else "it asks for the context")
    with quiet():
        agent, other = ScriptAgent(policy, spec, 0), ScriptAgent(policy, spec, 1)
    if agent.source.state:
        raise Uncompilable(agent.source.state)
    rewriter = Rewriter(agent)
    numbers = []
    for name, value in rewriter.numbers.items():
        if other.names.get(name, value) != value == value:
            raise Uncompilable(f"{name} is drawn at random for each run")
        numbers.append(int(np.float64(value).view(np.int64) if isinstance(value, float) else value))
    if (identity := rewriter.identity) not in _compiled:
        _compiled[identity] = _compile(rewriter)
    if isinstance(outcome := _compiled[identity], str):
        raise Uncompilable(outcome)
    return Compiled(tuple(step.address for step in outcome), numbers)


def _compile(rewriter: Rewriter) -> list[Any] | str:
    scope: dict[str, Any] = rewriter.known | {
        "__name__": __name__,
        "_machine": overloads.as_machine,
    }
    scope |= {"_whole": overloads.whole, "_real": overloads.real, "_average": _jit(average)}
    scope |= library.FIRST
    scope |= {operators.PREFIX + name: value for name, value in vars(arithmetic).items()}
    code = compile(rewriter.tree, str(rewriter.script.path), "exec", dont_inherit=True)
    exec(_without_handlers(code), scope)
    exec(rewriter.callers, scope)
    for name, value in scope.items():
        if isinstance(value, FunctionType) and value.__globals__ is scope:
            # Machine code is linked by name, so two versions of a file must not share one.
            identity = rewriter.identities[name]
            value.__qualname__ = f"{name}_{identity}"
            scope[name] = _jit(value)
            scope[name].cache_name = identity
    bindings = {name.upper(): scope[f"_call_{name}"] for name in ENTRIES}
    bindings["ARRAYS"] = len(rewriter.script.arrays)
    try:
        with warnings.catch_warnings(action="ignore"):
            return [
                compile_entry(s, bindings, STEP) for s in (steps.begin, steps.choose, steps.absorb)
            ]
    except Exception as error:  # Numba raises many kinds
        return _complaint(rewriter.script, str(error))


def _without_handlers(code: CodeType) -> CodeType:
    """From Python 3.12, a comprehension has a handler that tidies up after an error.

    If it also has an `if`, Numba takes the rest of the function to be in a `try`, and carries on
    after errors. No other handler is lost, as the rewriter refuses `try` and `with`.
    """
    inner = (_without_handlers(c) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_exceptiontable=b"", co_consts=tuple(inner))


def _complaint(script: Script, message: str) -> str:
    if lines := re.findall(rf'{re.escape(script.path.name)}", line (\d+)', message):
        return untranslatable(script, int(lines[0]))
    if "as_machine" in message:
        return "the compiler cannot tell that choose always returns a whole number"
    return "the compiler cannot translate it"
