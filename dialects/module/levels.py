"""The levels of the IR, and which of them a module is at."""

from __future__ import annotations

from enum import IntEnum
from itertools import chain
from typing import TypeGuard

from xdsl.dialects import func
from xdsl.dialects.builtin import MemRefType, ModuleOp
from xdsl.ir import Attribute, Operation

from rnnc.dialects.elements import as_tensor_type
from rnnc.dialects.module.entry import TENSOR_TYPES
from rnnc.dialects.prim.elementwise import ADDED_OPS
from rnnc.support.errors import CompileError
from rnnc.support.regions import blocks_of


class Level(IntEnum):
    """From the highest to the lowest. A module is at the level of the highest op that it has."""

    GRAPH = 0
    """Ops on tensors from any dialect, `rnn` and `nn` among them."""
    COMPOSITE = 1
    """Primitives, and composites of them."""
    PRIM = 2
    """Primitives, perhaps fused into kernels."""
    BUFFERS = 3
    """Kernels that are launched on buffers. They are scheduled here."""
    LOOPS = 4
    """Vector loops."""
    LLVM_DIALECT = 5

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def has_tensors(self) -> bool:
        return self <= Level.PRIM


_OF_PRIM = {"builtin", "func", "scf", "prim", "kernel", "layout"}


def level_of(module: ModuleOp) -> Level:
    # A claim may put a function of loops beside those on tensors.
    on_tensors = [] if TENSOR_TYPES in module.attributes else list(filter(_has_tensors, module.ops))
    if on_tensors or module.body.block.is_empty:
        kinds = {type(op) for root in on_tensors for op in root.walk()}
        dialects = {kind.dialect_name() for kind in kinds - {*ADDED_OPS.values()}} - _OF_PRIM
        if not dialects:
            return Level.PRIM
        return Level.COMPOSITE if dialects == {"composite"} else Level.GRAPH
    if all(op.dialect_name() == "llvm" for op in module.ops):
        return Level.LLVM_DIALECT
    return Level.BUFFERS if any(op.name == "kernel.launch" for op in module.walk()) else Level.LOOPS


def _has_tensors(op: Operation) -> bool:
    inner = (type for block in blocks_of(op) for x in block.ops for type in x.result_types)
    return any(map(as_tensor_type, chain(_types(op), op.result_types, inner)))


def expect_tensors(module: ModuleOp, user: str) -> None:
    if not (level := level_of(module)).has_tensors:
        raise CompileError(f"{user} needs tensor-level IR, but this is at the {level} level")


def is_tensor_function(op: Operation | None) -> TypeGuard[func.FuncOp]:
    """Whether a pass on tensors can rewrite `op`: a function of one block, with no buffers."""
    return (
        isinstance(op, func.FuncOp)
        and len(op.body.blocks) == 1
        and op.get_return_op() is not None
        and any(map(as_tensor_type, _types(op)))
        and not any(isinstance(type, MemRefType) for type in _types(op))
    )


def _types(op: Operation) -> tuple[Attribute, ...]:
    if not isinstance(op, func.FuncOp):
        return ()
    return *op.function_type.inputs, *op.function_type.outputs
