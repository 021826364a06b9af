"""Everyday Python that the compiler lacks or runs slowly, respelt so that it means the same."""

import ast
import re
from typing import TypeVar

Node = TypeVar("Node", bound=ast.AST)
_COUNTS_MACHINES = re.compile(r"range\((k|len\([qn]\))\)", re.IGNORECASE)
_IN_PLACE = """
_room, _found = _spare(), 0
for _item in {}:
    if {}:
        _room[_found] = _item
        _found += 1
{} = _room[:_found]
"""


def type_empty_lists(function: ast.FunctionDef) -> None:
    """In `best = []` ... `best = [a]`, the compiler cannot see that the first holds machines."""
    lists = [
        (node, ast.unparse(node.targets[0]), bool(node.value.elts))
        for node in ast.walk(function)
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.List)
    ]
    refilled = {name for _, name, filled in lists if filled}
    for node, name, filled in lists:
        if name in refilled and not filled:
            node.value = parsed_at("[0][:0]", node.value)


def list_ties_in_place(function: ast.FunctionDef) -> None:
    """Keep `best = [a for a in range(k) if ...]` in spare room: a new list costs half of a pull."""
    for place, statement in enumerate(function.body):
        match statement:
            case ast.Assign(
                [ast.Name(name)],
                ast.ListComp(
                    ast.Name(item),
                    [ast.comprehension(ast.Name(target), ast.Call(ast.Name("range"), [_])) as loop],
                ),
            ) if (
                item == target
                and len(loop.ifs) == 1
                and _COUNTS_MACHINES.fullmatch(ast.unparse(loop.iter))
                and not any(isinstance(node, ast.Lambda) for node in ast.walk(loop))
                and _only_looked_at(function, name)
            ):
                for node in ast.walk(loop.ifs[0]):
                    if isinstance(node, ast.Name) and node.id == item:
                        node.id = "_item"
                text = _IN_PLACE.format(ast.unparse(loop.iter), ast.unparse(loop.ifs[0]), name)
                function.body[place : place + 1] = placed(ast.parse(text), statement).body
                return


def _only_looked_at(function: ast.FunctionDef, name: str) -> bool:
    """Whether it is set once, and then used only in ways that cannot tell an array from a list."""
    others = sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(function))
    for node in ast.walk(function):
        match node:
            case ast.Call(ast.Name("len") | ast.Attribute(attr="choice"), [ast.Name(used)], []):
                others -= used == name
            case ast.Subscript(ast.Name(used), ast.Constant() | ast.Call(), ast.Load()):
                others -= used == name
    return others == 1


def without_laziness(call: ast.Call) -> ast.expr:
    """The compiler has lists, but neither generators nor `max` with a key."""
    match call:
        case ast.Call(ast.Name("max" | "min" | "sum"), [ast.GeneratorExp() as lazy], []):
            call.args = [ast.copy_location(ast.ListComp(lazy.elt, lazy.generators), lazy)]
        case ast.Call(
            ast.Name("max" | "min" as which),
            [(ast.Name() | ast.Call(ast.Name("range"))) as items],
            [ast.keyword("key", ast.Lambda(ast.arguments(args=[item]), key))],
        ):
            loop = f"for {item.arg} in {ast.unparse(items)}"
            lists = f"[{item.arg} {loop}], [({ast.unparse(key)}) {loop}]"
            return parsed_at(f"_first_{which}({lists})", call)
    return call


def parsed_at(text: str, place: ast.expr) -> ast.expr:
    return placed(ast.parse(text, mode="eval").body, place)


def placed(parsed: Node, place: ast.AST) -> Node:
    for part in ast.walk(parsed):
        ast.copy_location(part, place)
    return parsed
