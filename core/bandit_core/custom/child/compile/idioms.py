"""Everyday Python that the compiler lacks, rewritten so that it means the same."""

import ast
from typing import TypeVar

Node = TypeVar("Node", bound=ast.AST)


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
