"""The `buffer` dialect: what `memref` lacks for flat buffers in a caller's workspace.

Below the tensor level every buffer is a `memref<?xT>`, which is a bare pointer. Layouts do the
indexing.
"""

from collections.abc import Sequence
from functools import cache
from typing import ClassVar

from xdsl.dialects import func
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    I32,
    BoolAttr,
    FunctionType,
    IndexType,
    IntegerAttr,
    MemRefType,
    SymbolRefAttr,
    i32,
)
from xdsl.ir import Attribute, Dialect, Operation, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    VarConstraint,
    base,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import Pure, SymbolTable

from rnnc.dialects.elements import stored_type
from rnnc.dialects.properties import Integer
from rnnc.dialects.shape_rules import Inferred, ShapeContext
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.tensor_op import TensorOp

FRESH = "rnnc.fresh"
"""Marks a `memref.view` that is a new allocation: nothing that lay there before is read."""
NARROW_INDICES = "rnnc.narrow_indices"
"""On a function: 32 bits hold the bounds of its loops, and so serve for all its indices."""
PARTS = "rnnc.parts"
"""Marks an `scf.for` from 0 whose rounds, of which there is at least one, may run at once."""


@cache
def buffer_type(element: Attribute) -> MemRefType:
    """The type of a buffer that holds a tensor of `element`."""
    return MemRefType(stored_type(element), [DYNAMIC_INDEX])


def expect_callee(
    context: ShapeContext, op: Operation, name: SymbolRefAttr, parameters: Sequence[Attribute]
) -> None:
    """Rule C1 of an op that calls a function of the loops level."""
    callee, expected = SymbolTable.lookup_symbol(op, name), FunctionType.from_lists(parameters, [])
    context.expect(
        isinstance(callee, func.FuncOp) and callee.function_type == expected,
        f"(C1) {name} must be a function of type {expected}",
    )


@irdl_op_definition
class AllocOp(TensorOp):
    """Room for a tensor of `shape`, with undefined contents, until its last use.

    With `publish`, it outlasts the call, and its byte offset goes to that slot of the header.
    """

    name = "buffer.alloc"

    sizes = var_operand_def(IndexType)
    shape = prop_def(SizesAttr)
    publish = opt_prop_def(Integer)
    result = result_def(MemRefType)

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        return [Inferred(self.result.type)]


@irdl_op_definition
class ResizeOp(TensorOp):
    """The present room of the allocation `source`, moved first if it is too small for `shape`.

    What it held stays unless it moves, and with `keep` even then.

    (C1) `source` is the result of a `buffer.alloc`.
    """

    name = "buffer.resize"

    source = operand_def(MemRefType)
    sizes = var_operand_def(IndexType)
    shape = prop_def(SizesAttr)
    keep = prop_def(BoolAttr, default_value=BoolAttr.from_bool(False))
    result = result_def(MemRefType)

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        context.expect(isinstance(self.source.owner, AllocOp), "(C1) source must be a buffer.alloc")
        return [Inferred(self.source.type)]


@irdl_op_definition
class AdvanceOp(IRDLOperation):
    """The buffer that starts `offset` elements into `source`."""

    name = "buffer.advance"
    T: ClassVar = VarConstraint("T", base(MemRefType))

    source = operand_def(T)
    offset = operand_def(IndexType)
    result = result_def(T)

    traits = traits_def(Pure())
    assembly_format = "$source `by` $offset attr-dict `:` type($source)"

    def __init__(self, source: SSAValue, offset: SSAValue):
        super().__init__(operands=[source, offset], result_types=[source.type])


@irdl_op_definition
class ExitOp(IRDLOperation):
    """Return `status` from the enclosing function at once, from any depth of loops."""

    name = "buffer.exit"

    status = prop_def(IntegerAttr[I32])

    assembly_format = "$status attr-dict"

    def __init__(self, status: int):
        super().__init__(properties={"status": IntegerAttr(status, i32)})


@irdl_op_definition
class ForkOp(TensorOp):
    """Call `callee(arguments..., part, parts)` for each `part` below `parts`, which is positive.

    The calls may run in any order or at once, and have all returned when the next op starts.

    (C1) `callee` is a function of `arguments` and two indices, with no results.
    """

    name = "buffer.fork"

    arguments = var_operand_def()
    parts = operand_def(IndexType)
    callee = prop_def(SymbolRefAttr)

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        types = [*(value.type for value in self.arguments), IndexType(), IndexType()]
        expect_callee(context, self, self.callee, types)
        return []


Buffer = Dialect("buffer", [AllocOp, ResizeOp, AdvanceOp, ExitOp, ForkOp])
