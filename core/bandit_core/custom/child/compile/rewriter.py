"""Rewrites a user's functions so that every name from outside them is one the compiler knows.

A number becomes a read of `overloads.memory`, and a library function its compiled version.
Whatever might mean something else once compiled is checked as it runs, or refused here.
"""

import ast
import builtins
import hashlib
import math
import symtable
from copy import deepcopy
from graphlib import CycleError, TopologicalSorter
from importlib.resources import files
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from bandit_core.custom.child import script_random
from bandit_core.custom.child.compile import idioms, library, operators, overloads
from bandit_core.custom.child.compile.arithmetic import LARGEST
from bandit_core.custom.child.compile.operators import Operators, Unsupported
from bandit_core.custom.child.compile.unbound import guard_unset_variables
from bandit_core.custom.child.script_agent import ScriptAgent
from bandit_core.custom.classes import signature
from bandit_core.custom.script import ENTRIES, Script

_TOLD = {
    "k": "int(shared[1])",
    "horizon": "int(shared[2])",
    "low": "shared[3]",
    "high": "shared[4]",
}
_FOUNDATION = b"".join(
    (files("bandit_core") / name).read_bytes()
    for name in (
        "numerics/rng.py",
        *(f"custom/child/{n}.py" for n in ("script_random", "script_agent")),
        *(f"custom/child/compile/{n}.py" for n in ("overloads", "rewriter", "compiler")),
        *(f"custom/child/compile/{n}.py" for n in ("arithmetic", "library")),
    )
)
_CALLER = """
def _call_{}(arrays, shared, t, machine, reward):
    try:
        {}
    except Exception:
        return -1
    return 0
"""
_LOCAL = object()
# `try` would swallow the errors by which compiled code hands over to the interpreter.
_REFUSED = (
    *(ast.Try, ast.With, ast.Match, ast.Delete, ast.NamedExpr, ast.Nonlocal, ast.Yield),
    *(ast.Set, ast.SetComp, ast.Dict, ast.DictComp, ast.Starred),
)
_GIVE_FLOATS = (float, math.sqrt, math.log, math.exp, np.sqrt, np.log, np.exp, script_random.random)


class Uncompilable(Exception):
    """The message says why, as the end of a sentence."""


def untranslatable(script: Script, line: int) -> str:
    return f"the compiler cannot translate line {line}, `{script.line(line)}`"


class Rewriter(ast.NodeTransformer):
    def __init__(self, agent: ScriptAgent):
        self.script, self._names = agent.script, agent.names
        self.numbers: dict[str, float] = {}
        self.known: dict[str, Any] = {}
        self._outer: set[str] = set()
        functions = [f for f in self.script.tree.body if isinstance(f, ast.FunctionDef)]
        self._floats = {"_real"}
        _refuse_recursion(functions)
        try:
            rewritten: list[ast.stmt] = [self._function(deepcopy(f)) for f in functions]
        except Unsupported as error:
            raise Uncompilable(untranslatable(self.script, error.line)) from None
        self.tree = ast.fix_missing_locations(ast.Module(rewritten, []))
        self.callers = "\n".join(map(self._caller, ENTRIES))
        if len(self.numbers) > overloads.MOST_NUMBERS:
            raise Uncompilable(f"it has more than {overloads.MOST_NUMBERS} numbers at its top")
        self.identities = _identities([*self.tree.body, *ast.parse(self.callers).body])
        self.identity = f"{self.identities}{len(self.script.arrays)}"

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, _REFUSED):
            raise Unsupported(node)
        return super().visit(node)

    def visit_Name(self, node: ast.expr) -> ast.AST:
        if (value := self._resolve(node)) is not _LOCAL:
            return ast.copy_location(self._stand_in(node, value), node)
        if isinstance(node, ast.Attribute) and node.attr not in library.ATTRIBUTES:
            raise Unsupported(node)
        return self.generic_visit(node)

    visit_Attribute = visit_Name

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if not (node.value is None or isinstance(node.value, str) or _is_numeric(node.value)):
            raise Unsupported(node)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        match node:  # as in 10**-6, which is a float
            case ast.BinOp(
                ast.Constant(int(a)), ast.Pow(), ast.UnaryOp(ast.USub(), ast.Constant())
            ):
                node.left = ast.copy_location(ast.Constant(float(a)), node)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        function = self._resolve(node.func)
        if hasattr(function, "simple"):
            if len(node.args) > function.most or {k.arg for k in node.keywords} - function.keywords:
                raise Unsupported(node)
        elif ast.unparse(node.func).endswith("default_rng"):
            raise Uncompilable(f"line {node.lineno} makes a generator; move it to the top")
        if function in (max, min, sum) and (eager := idioms.without_laziness(node)) is not node:
            return self.generic_visit(eager)
        if function in (max, min) and node.args and not node.keywords:
            return self._extreme(node, function)
        if function is _LOCAL and isinstance(node.func, ast.Attribute):
            method, owner = node.func.attr, node.func.value
            if method in library.ARRAY_METHODS:  # which a list lacks, as it does .T
                array = ast.Attribute(self.visit(owner), "T", ast.Load())
                return self._method_call(node, library.ARRAY_METHODS[method], array)
            if method in library.LIST_METHODS:
                return self._method_call(node, library.LIST_METHODS[method], self.visit(owner))
        node.func = self.visit(node.func)
        node.args = [self._argument(argument, function) for argument in node.args]
        for keyword in node.keywords:
            keyword.value = self._argument(keyword.value, function)
        return node

    def _argument(self, node: ast.expr, function: Any) -> ast.expr:
        if any((kind := self._resolve(node)) is each for each in library.TYPES):
            return self._known(f"type {kind.__name__}", np.dtype(kind).type)
        speaks = function is print or function in library.ERRORS
        if isinstance(getattr(node, "value", 0), str) and not speaks:  # a dtype, as in "int8"
            raise Unsupported(node)
        argument: ast.expr = self.visit(node)
        whole = function in library.WHOLE_ARGUMENTS
        return operators.call("integer", argument) if whole else argument

    def _extreme(self, node: ast.Call, function: Any) -> ast.expr:
        among, between = library.EXTREMES[function]
        found: ast.expr
        found, *others = map(self.visit, node.args)
        if not others:
            return ast.Call(self._known(f"{function.__name__} among", among), [found], [])
        for other in others:
            found = ast.Call(self._known(f"{function.__name__} of", between), [found, other], [])
        return found

    def _method_call(self, node: ast.Call, method: Any, owner: ast.expr) -> ast.expr:
        if node.keywords:
            raise Unsupported(node)
        name = self._known(f"method {method.__name__}", method)
        return ast.Call(name, [owner, *map(self.visit, node.args)], [])

    def _function(self, node: ast.FunctionDef) -> ast.FunctionDef:
        table = symtable.symtable(ast.unparse(node), "", "exec").get_children()[-1]
        self._outer = _global_names(table)
        floats = self._float_arguments(node)
        guard_unset_variables(node)
        idioms.type_empty_lists(node)
        node.body = [self.visit(statement) for statement in node.body]
        ast.fix_missing_locations(node)
        node.body = list(map(Operators(floats | self._floats).visit, node.body))
        node.returns, args = None, node.args
        for argument in args.args + args.kwonlyargs:
            argument.annotation = None
        if node.name in ENTRIES:  # their defaults are parameters, which the caller passes
            args.args, args.kwonlyargs = args.args + args.kwonlyargs, []
            args.defaults, args.kw_defaults = [], []
        elif not all(isinstance(d, ast.Constant) for d in [*args.defaults, *args.kw_defaults]):
            raise Unsupported(node)
        return node

    def _float_arguments(self, function: ast.FunctionDef) -> set[str]:
        """Those that the engine fills with floats, and that are never bound to anything else."""
        if function.name not in ENTRIES or self._is_called(function.name):
            return set()
        kinds = (*self.script.arrays, "reward", "low", "high")
        given = self.script.arguments(function.name)
        nodes = [node for statement in function.body for node in ast.walk(statement)]
        kept = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
        stored = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        rebound = {node.id for node in stored if node not in kept}
        rebound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        return {name for name, meaning in given.items() if meaning in kinds} - rebound

    def _is_called(self, name: str) -> bool:
        return name in _called_by(self.script.tree)

    def _caller(self, name: str) -> str:
        call = self._call(name)
        return _CALLER.format(name, f"return _machine({call})" if name == "choose" else call)

    def _call(self, name: str) -> str:
        if name not in self.script.functions:
            return "_average(arrays, machine, reward)" if name == "update" else "pass"
        given = _TOLD | {array: f"arrays[{row}]" for row, array in enumerate(self.script.arrays)}
        passed = {a: given.get(m, m) for a, m in self.script.arguments(name).items()}
        function, node = self._names[name], self.script.functions[name]
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        optional = [argument for argument, default in signature(node) if default]
        for argument, value in zip(optional, defaults, strict=True):
            if isinstance(value, tuple) or not _is_numeric(value):
                raise Uncompilable(untranslatable(self.script, node.lineno))
            passed[argument] = self._read(f"{name}.{argument}", value)
        return f"{name}({', '.join(f'{k}={v}' for k, v in passed.items())})"

    def _resolve(self, node: ast.expr) -> Any:
        """The value of a name from the top of the file, such as `np.random.rand`."""
        if isinstance(node, ast.Name) and node.id in self._outer:
            return self._names.get(node.id, vars(builtins).get(node.id, _LOCAL))
        if isinstance(node, ast.Attribute) and isinstance(self._resolve(node.value), ModuleType):
            return getattr(self._resolve(node.value), node.attr, None)
        return _LOCAL

    def _stand_in(self, node: ast.expr, value: Any) -> ast.expr:
        value = getattr(value, "simple", value)
        if isinstance(value, int | float) and _is_numeric(value):
            return idioms.parsed_at(self._read(ast.unparse(node), value), node)
        if isinstance(value, FunctionType) and value.__globals__ is self._names:
            return ast.Name(value.__name__, ast.Load())
        if isinstance(value, tuple) and _is_numeric(value):
            return self._known(repr(value), value)
        home = getattr(value, "__module__", None)
        if not (callable(value) and (home == script_random.__name__ or value in library.FUNCTIONS)):
            raise Unsupported(node)
        name = self._known(f"{home}.{value.__name__}", library.FUNCTIONS.get(value, value))
        if value in _GIVE_FLOATS:
            self._floats.add(name.id)
        return name

    def _known(self, identity: str, value: Any) -> ast.Name:
        name = f"_{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
        self.known[name] = value
        return ast.Name(name, ast.Load())

    def _read(self, name: str, value: float) -> str:
        self.numbers[name] = value
        call = (
            f"{'_real' if isinstance(value, float) else '_whole'}({list(self.numbers).index(name)})"
        )
        return f"({call} != 0)" if isinstance(value, bool) else call


def _identities(code: list[ast.stmt]) -> dict[str, str]:
    """A digest of each function and of those that it reaches, so an edit renews no other."""
    functions = {each.name: each for each in code if isinstance(each, ast.FunctionDef)}
    found = {}
    for name in functions:
        reached = [name]
        for each in reached:
            named = {node.id for node in ast.walk(functions[each]) if isinstance(node, ast.Name)}
            reached += sorted(named.intersection(functions).difference(reached))
        text = "".join(ast.dump(functions[each]) for each in reached)
        found[name] = hashlib.sha256(_FOUNDATION + text.encode()).hexdigest()[:20]
    return found


def _is_numeric(value: object) -> bool:
    """A float, a whole number that a float holds exactly, or a tuple of those."""
    if isinstance(value, tuple):
        return all(map(_is_numeric, value))
    return isinstance(value, float) or (isinstance(value, int) and abs(value) < LARGEST)


def _refuse_recursion(functions: list[ast.FunctionDef]) -> None:
    """The interpreter stops at a depth of 1,000 calls, and compiled code would not."""
    try:
        TopologicalSorter({f.name: _called_by(f) for f in functions}).prepare()
    except CycleError as error:
        raise Uncompilable(f"{error.args[1][0]} calls itself") from None


def _called_by(code: ast.AST) -> set[str]:
    calls = (node.func for node in ast.walk(code) if isinstance(node, ast.Call))
    return {called.id for called in calls if isinstance(called, ast.Name)}


def _global_names(table: symtable.SymbolTable) -> set[str]:
    """Those that mean the file's own top level throughout the function."""
    tables, names = [table], set()
    for scope in tables:
        tables.extend(scope.get_children())
        names |= {(symbol.get_name(), symbol.is_global()) for symbol in scope.get_symbols()}
    return {name for name, outer in names if outer and (name, False) not in names}
