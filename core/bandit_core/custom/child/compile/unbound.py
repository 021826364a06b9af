"""Reading a variable that was never set is an error in Python, but gives 0 in compiled code."""

import ast
from collections.abc import Iterator

from bandit_core.custom.child.compile.idioms import placed

_SCOPES = ast.ListComp, ast.GeneratorExp, ast.Lambda, ast.FunctionDef


def guard_unset_variables(function: ast.FunctionDef) -> None:
    """Give each variable that may be read too early a flag, and raise unless the flag is up."""
    given = {argument.arg for argument in ast.walk(function.args) if isinstance(argument, ast.arg)}
    local = {name for statement in function.body for name in _stored(statement)} - given
    doubts: dict[ast.stmt, set[str]] = {}
    _follow(function.body, local, doubts)
    if flagged := set().union(*doubts.values()):
        lowered = _for_each("_has_{} = False", flagged, function)
        function.body = lowered + _guarded(function.body, flagged, doubts)


def _follow(block: list[ast.stmt], unset: set[str], doubts: dict[ast.stmt, set[str]]) -> set[str]:
    """Notes the doubtful reads of each statement. Returns what may be unset after the block."""
    for statement in block:
        parts = [part for part in ast.iter_child_nodes(statement) if not isinstance(part, ast.stmt)]
        doubts[statement] = unset & {name for part in parts for name in _read(part)}
        match statement:
            case ast.If(_, body, orelse):
                unset = _follow(body, unset, doubts) | _follow(orelse, unset, doubts)
            case ast.For() | ast.While():
                target = set(_stored(statement.target)) if isinstance(statement, ast.For) else set()
                _follow(statement.body, unset - target, doubts)
                _follow(statement.orelse, unset, doubts)
            case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
                unset = set()
            case ast.AugAssign(ast.Name(name)):
                doubts[statement] |= unset & {name}
            case _:
                unset = unset - set(_stored(statement))
    return unset


def _guarded(
    block: list[ast.stmt], flagged: set[str], doubts: dict[ast.stmt, set[str]]
) -> list[ast.stmt]:
    def raised(node: ast.expr | ast.stmt) -> list[ast.stmt]:
        return _for_each("_has_{} = True", flagged & set(_stored(node)), node)

    guarded = []
    for statement in block:
        guarded += [*_for_each("assert _has_{}", doubts[statement], statement), statement]
        if isinstance(statement, ast.If | ast.For | ast.While):
            first = raised(statement.target) if isinstance(statement, ast.For) else []
            statement.body = first + _guarded(statement.body, flagged, doubts)
            statement.orelse = _guarded(statement.orelse, flagged, doubts)
        else:
            guarded += raised(statement)
    return guarded


def _for_each(text: str, names: set[str], place: ast.AST) -> list[ast.stmt]:
    return placed(ast.parse("\n".join(map(text.format, sorted(names)))), place).body


def _stored(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, _SCOPES) and not (isinstance(node, ast.AnnAssign) and not node.value):
        for child in ast.iter_child_nodes(node):
            yield from _stored(child)


def _read(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    names: set[str] = set().union(*map(_read, ast.iter_child_nodes(node)))
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        own = {name for loop in node.generators for name in _stored(loop.target)}
        return names - own | _read(node.generators[0].iter)
    return names - {a.arg for a in node.args.args} if isinstance(node, ast.Lambda) else names
