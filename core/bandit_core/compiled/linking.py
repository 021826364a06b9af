"""How functions become machine code: each is only translated, and its entry point optimises all.

Numba would optimise each function and turn it into machine code, and then do both again inside
every caller.
"""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.ccallback import CFunc
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.controlflow import CFGraph
from numba.core.registry import CPUDispatcher

_MARK = "llvm.loop."  # how the name of an instruction starts that only marks its loop


def promise_independence(builder: Any, hint: str, count: int) -> None:
    """Let the loop that is being written vectorise, with no proof that its turns are apart.

    `hint` is one of LLVM's, on how to do so.
    """
    builder.add(ir.IntType(32)(count), ir.IntType(32)(0), name=_MARK + hint)


def _annotate_loops(function: Any) -> None:
    steps = [step for block in function.blocks for step in block.instructions]
    marks = [step for step in steps if step.name.startswith(_MARK)]
    if not marks:
        return
    graph, module = _flow_of(function), function.module
    for mark in marks:
        loop, group = graph.in_loops(mark.parent.name)[0], _Distinct(module)
        hint = [mark.name.rstrip(".0123456789"), mark.operands[0]]
        identity, parallel = _Distinct(module), ["llvm.loop.parallel_accesses", group]
        identity.operands = identity, module.add_metadata(parallel), module.add_metadata(hint)
        for step in (step for step in steps if step.parent.name in loop.body):
            if isinstance(step, ir.LoadInstr | ir.StoreInstr | ir.CallInstr):
                step.set_metadata("llvm.access.group", group)
            # LLVM looks at the branch that ends a turn, and any of them may become that one.
            elif isinstance(step, ir.Terminator) and graph.in_loops(step.parent.name)[0] is loop:
                step.set_metadata("llvm.loop", identity)


def _flow_of(function: Any) -> CFGraph:
    graph = CFGraph()
    for block in function.blocks:
        graph.add_node(block.name)
    for block in function.blocks:
        for target in block.terminator.operands:
            if isinstance(target, ir.Block):
                graph.add_edge(block.name, target.name)
    graph.set_entry_point(function.blocks[0].name)
    graph.process()
    return graph


class _Distinct(ir.MDValue):  # type: ignore[misc]
    """Metadata that LLVM does not merge with its like."""

    def __init__(self, module: Any):
        super().__init__(module, (), str(len(module.metadata)))

    def descr(self, text: list[str]) -> None:
        text.append("distinct ")
        super().descr(text)

    __eq__, __hash__ = object.__eq__, object.__hash__


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            _annotate_loops(function)
        super().add_ir_module(module)


class _Unoptimised(_Library):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class Entry(Compiler):  # type: ignore[misc]
    """For a function that is called by its address."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.flags.noalias = True
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class Addressed(CFunc):  # type: ignore[misc]
    """An entry point with an `address`."""

    def _compile_uncached(self) -> Any:
        """Give its helpers their globals, as loading it from the cache does. `print` needs them."""
        result = super()._compile_uncached()
        result.library._ensure_finalized()
        for environment in result._find_referenced_environments():
            result.library.codegen.set_env(environment.env_name, environment)
        return result


class LinkedOnly(Compiler):  # type: ignore[misc]
    """For a function that only other compiled code calls."""

    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.flags.no_compile = True
        state.library = _Unoptimised(state.targetctx.codegen(), function.__qualname__)
        result = super().compile_extra(function)
        # Callers look it up by its entry point, which must be some built-in of its own.
        entry_point = list[None]().clear
        state.targetctx.insert_user_function(entry_point, result.fndesc, [result.library])
        return result._replace(entry_point=entry_point)


class Helper(CPUDispatcher):  # type: ignore[misc]
    """Compiles a function once for integers, where Numba would do so for each constant given."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(tuple(map(types.unliteral, arguments)), keywords)
