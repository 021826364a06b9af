"""A user's file, as far as it can be understood without running it."""

import ast
import hashlib
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite
from pathlib import Path
from typing import NamedTuple

from bandit_core.custom.helpers import Helper, read_helpers
from bandit_core.errors import InputError, suggest

TOLD = ("t", "k", "horizon", "low", "high")
ENTRIES = {"start": TOLD, "choose": TOLD, "update": (*TOLD, "machine", "reward")}
"""The functions that the engine calls, and the numbers that each may ask for by name."""

_OTHER_NAMES = {
    "machine": ("a", "action", "arm", "i", "choice", "chosen", "chosen_arm"),
    "reward": ("r", "payout"),
    "k": ("n_arms", "n_actions", "num_arms", "n_machines"),
    "t": ("round", "step", "time", "timestep"),
}
_MEANINGS = {other: name for name, others in _OTHER_NAMES.items() for other in others}
_AROUND_A_CLASS = """
def start(k):
    global agent
    agent = {}(k)

def choose(t):
    return agent.select_action(t)

def update(machine, reward):
    agent.update(machine, reward)"""


class Constant(NamedTuple):
    """A number written at the top of the file, or as the default of an argument."""

    name: str
    value: float
    comment: str
    node: ast.expr


@dataclass(frozen=True)
class Script:
    path: Path
    source: str
    loaded: int  # when; of two versions, the later one holds the name
    helpers: tuple[Helper, ...] = ()

    @classmethod
    def of(cls, path: Path, source: str) -> "Script":
        """Raises InputError unless the text has the shape of a policy."""
        script = cls(path, re.sub(r"\r\n?", "\n", source), time.time_ns())
        try:
            compile(script.tree, str(path), "exec", dont_inherit=True)
        except SyntaxError as error:
            line = f", line {error.lineno}" if error.lineno else ""
            code = f"\n    {script.line(error.lineno)}" if script.line(error.lineno) else ""
            raise InputError(f"{path}{line}: {type(error).__name__}: {error.msg}{code}") from None
        except (ValueError, RecursionError, MemoryError):
            raise InputError(f"{path}: Python cannot read this file as code.") from None
        script._check_functions()
        return replace(script, helpers=read_helpers(path, script.tree))

    def __reduce__(self) -> tuple[type["Script"], tuple[object, ...]]:
        return Script, (self.path, self.source, self.loaded, self.helpers)

    @cached_property
    def folder(self) -> Path:
        return self.path.resolve().parent

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.source, str(self.path))

    @cached_property
    def digest(self) -> str:
        """The same for files that differ only in comments and layout. It covers its helpers."""
        texts = [ast.unparse(self.tree), *(each.code for each in self.helpers if each.source)]
        return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        """Those of `start`, `choose` and `update` that it has."""
        found = (node for node in self.tree.body if isinstance(node, ast.FunctionDef))
        return {node.name: node for node in found if node.name in ENTRIES}

    @property
    def spans(self) -> dict[str, tuple[int, int]]:
        """The first and the last line of each function, from 1."""
        return {name: (f.lineno, f.end_lineno or f.lineno) for name, f in self.functions.items()}

    @cached_property
    def arrays(self) -> tuple[str, ...]:
        """The numbers kept per machine: q, n, and whatever else `start` or `update` asks for."""
        asked = (m for name in ("start", "update") for m in self.arguments(name).values())
        return tuple(dict.fromkeys(("q", "n", *(m for m in asked if m not in ENTRIES["update"]))))

    @cached_property
    def constants(self) -> dict[str, Constant]:
        """Without the counters, which start at 0 and are changed through `global`."""
        statements = (node for node in ast.walk(self.tree) if isinstance(node, ast.Global))
        changed = {name for node in statements for name in node.names}
        found = {}
        for name, node in self._named_values():
            value = _number(node)
            if value is not None and (value or name not in changed):
                comment = self.line(node.end_lineno).partition("#")[2].strip()
                found[name] = Constant(name, value, comment, node)
        return found

    def arguments(self, function: str) -> dict[str, str]:
        """Each argument that has no default, and what it is given."""
        if function not in self.functions:
            return {}
        required = [name for name, default in signature(self.functions[function]) if not default]
        return {name: _meaning(name) for name in required}

    def line(self, number: int | None) -> str:
        return "".join(self.source.split("\n")[number - 1 : number]).strip() if number else ""

    def _named_values(self) -> Iterator[tuple[str, ast.expr]]:
        for node in self.tree.body:
            match node:
                case (
                    ast.Assign(targets=[ast.Name(id=name)], value=value)
                    | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                ):
                    yield name, value
        for function in self.functions.values():
            yield from ((name, default) for name, default in signature(function) if default)

    def _check_functions(self) -> None:
        if "choose" not in self.functions:
            for node in (node for node in self.tree.body if isinstance(node, ast.ClassDef)):
                raise InputError(
                    f"{self.path}: there is no function choose. Keep {node.name}, and call it "
                    "from functions at the left margin, with your own methods' names:\n"
                    + _AROUND_A_CLASS.format(node.name)
                )
            raise InputError(
                f"{self.path}: there is no function choose. Write `def choose(q, n, t):` at the "
                "left margin, and return a machine from it. `bandit-arcade new-policy` writes an "
                "example."
            )
        for name, function in self.functions.items():
            offered, given = (*self.arrays, *ENTRIES[name]), self.arguments(name)
            place = f"{self.path}, line {function.lineno}: {name}"
            if function.args.posonlyargs or function.args.vararg:
                raise InputError(f"{place} is given its arguments by name; remove the / or *.")
            for argument, meaning in given.items():
                if meaning not in offered:
                    raise InputError(
                        f'{place} asks for "{argument}", which it cannot be given. '
                        f"{suggest(argument, offered)} To keep a number of your own for each "
                        "machine, make it an argument of update too."
                    )
            if name == "update" and "machine" not in given.values():
                raise InputError(f'{place} needs an argument named "machine", the one pulled.')
            if name == "update" and (typo := _mistyped_reward(given)):
                raise InputError(f'{place} asks for "{typo}". Did you mean "reward"?')


def signature(function: ast.FunctionDef) -> list[tuple[str, ast.expr | None]]:
    """Each argument's name and default."""
    args = function.args
    defaults = [*[None] * (len(args.args) - len(args.defaults)), *args.defaults, *args.kw_defaults]
    return list(zip((a.arg for a in args.args + args.kwonlyargs), defaults, strict=False))


def _meaning(argument: str) -> str:
    if argument == "T":
        return "horizon"
    name = _MEANINGS.get(argument.casefold(), argument.casefold())
    return name if name in ("q", "n", *ENTRIES["update"]) else argument


def _mistyped_reward(given: dict[str, str]) -> str | None:
    """Left alone, it would silently be an array of zeros."""
    if "reward" in given.values():
        return None
    return next((name for name in given if name.casefold().startswith("re")), None)


def _number(node: ast.expr) -> float | None:
    match node:
        case ast.Constant(value=int() | float() as value) if abs(value) < 2**53 and isfinite(value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=operand) if (size := _number(operand)) is not None:
            return -size
    return None
