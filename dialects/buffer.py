"""The `buffer` dialect: what `memref` lacks for flat buffers in a caller's workspace.

Below the tensor level every buffer is a `memref<?xT>`, which is a bare pointer. Layouts do the
indexing.
"""

from typing import ClassVar

from xdsl.dialects.builtin import I32, IndexType, IntegerAttr, MemRefType, i32
from xdsl.ir import Dialect, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    VarConstraint,
    base,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure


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


Buffer = Dialect("buffer", [AdvanceOp, ExitOp])
