"""Respells a function's operators as calls of `arithmetic`, wherever the compiler's own may differ.

Arithmetic that is sure to be on floats is left alone, so that an expression over arrays still
compiles to one loop.
"""

import ast
from copy import deepcopy

PREFIX = "_arithmetic_"
_CHECKED: dict[type, tuple[str, str]] = {
    ast.Add: ("add", "add_to"),
    ast.Sub: ("subtract", "subtract_from"),
    ast.Mult: ("multiply", "multiply_by"),
}
_ALWAYS: dict[type, str] = {ast.Pow: "power", ast.LShift: "shift_left", ast.RShift: "shift_right"}


class Unsupported(Exception):
    """The compiler cannot be trusted with this line."""

    def __init__(self, node: ast.AST):
        self.line: int = getattr(node, "lineno", 0)


def call(name: str, *arguments: ast.expr) -> ast.expr:
    function = ast.Name(PREFIX + name, ast.Load())
    return ast.copy_location(ast.Call(function, list(arguments), []), arguments[0])


class Operators(ast.NodeTransformer):
    def __init__(self, floats: set[str]):
        self._floats = floats  # variables that hold floats or arrays of them; functions that give

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        real, kind = self._is_float(node), type(node.op)
        self.generic_visit(node)
        if kind is ast.MatMult:
            raise Unsupported(node)
        if kind in _ALWAYS:
            return call(_ALWAYS[kind], node.left, node.right)
        if kind in _CHECKED and not real:
            return call(_CHECKED[kind][0], node.left, node.right)
        if kind in (ast.Mod, ast.FloorDiv):
            node.left = call("dividend", node.left)
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        return call("invert", node.operand) if isinstance(node.op, ast.Invert) else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        called = _has_call(node.value)
        self.generic_visit(node)
        match node.slice:
            case ast.Constant() | ast.UnaryOp(operand=ast.Constant()) | ast.Slice() | ast.Tuple():
                return node
        if not called:
            node.slice = call("fitting", deepcopy(node.value), node.slice)
        elif isinstance(node.ctx, ast.Load):
            return call("item_of", node.value, node.slice)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Compare(item, [ast.In()], [items]):
                return call("contains", item, items)
            case ast.Compare(item, [ast.NotIn()], [items]):
                return ast.UnaryOp(ast.Not(), call("contains", item, items))
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                return node
        if any(isinstance(op, ast.In | ast.NotIn | ast.Is | ast.IsNot) for op in node.ops):
            raise Unsupported(node)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        items = [
            part
            for target in node.targets
            for part in ast.walk(target)
            if isinstance(part, ast.Subscript) and isinstance(part.ctx, ast.Store)
        ]
        doubtful = [item for item in items if not self._is_float(item)]
        if doubtful and node.targets != doubtful[:1]:
            raise Unsupported(node)
        container = self.visit(_again(doubtful[0].value)) if doubtful else None
        self.generic_visit(node)
        if container:
            node.value = call("storable", container, node.value)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        if node.value is None:
            return ast.copy_location(ast.Pass(), node)
        return self.visit_Assign(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        kind, target = type(node.op), node.target
        variable = isinstance(target, ast.Name)
        real = self._is_float(target) or (
            variable and (kind is ast.Div or self._is_float(node.value))
        )
        if real and (kind in _CHECKED or kind is ast.Div):
            may_be_view = isinstance(node.value, ast.Name | ast.Subscript)
            self.generic_visit(node)
            if may_be_view:
                node.value = call("unshared", node.value)
            return node
        if kind in _CHECKED:
            value = call(_CHECKED[kind][1], _again(target), node.value)
        else:
            # Only for a number is `x //= 2` the same as `x = x // 2`.
            old = call("number", _again(target)) if variable else _again(target)
            value = ast.copy_location(ast.BinOp(old, node.op, node.value), node)
        return self.visit_Assign(ast.copy_location(ast.Assign([target], value), node))

    def _is_float(self, node: ast.expr) -> bool:
        match node:
            case ast.Constant(float()) | ast.BinOp(op=ast.Div()):
                return True
            case ast.Name(name) | ast.Call(ast.Name(name)):
                return name in self._floats
            case ast.Subscript(inner) | ast.UnaryOp(ast.USub(), inner):
                return self._is_float(inner)
            case ast.BinOp(left, _, right):
                return self._is_float(left) or self._is_float(right)
        return False


def _has_call(node: ast.expr) -> bool:
    return any(isinstance(part, ast.Call) for part in ast.walk(node))


def _again(node: ast.expr) -> ast.expr:
    """A copy that reads it. It is evaluated twice, so it must not draw a random number."""
    if _has_call(node):
        raise Unsupported(node)
    copy = deepcopy(node)
    if isinstance(copy, ast.Name | ast.Subscript):
        copy.ctx = ast.Load()
    return copy
