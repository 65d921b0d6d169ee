"""The `llvm_extra` dialect: instructions that xDSL's `llvm` lacks, or refuses on vectors.

Only `convert-to-llvm` makes them, and LLVM's verifier checks their types.
"""

from typing import ClassVar

from xdsl.dialects.builtin import I64, IntegerAttr, StringAttr, SymbolRefAttr, VectorType, i1, i64
from xdsl.dialects.llvm import LLVMPointerType
from xdsl.ir import Dialect
from xdsl.irdl import (
    AnyAttr,
    IRDLOperation,
    VarConstraint,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import Pure

ALWAYS_INLINE = "rnnc.always_inline"
NO_INLINE = "rnnc.no_inline"
"""Unit attributes of a `func.func` or an `llvm.func`."""

LIBM_PREFIX = "libm."
"""The declaration `@libm.exp` is C's `exp`, whatever else the module calls `@exp`."""


@irdl_op_definition
class FCmpOp(IRDLOperation):
    """`fcmp` on scalars or vectors."""

    name = "llvm_extra.fcmp"
    T: ClassVar = VarConstraint("T", AnyAttr())

    lhs = operand_def(T)
    rhs = operand_def(T)
    predicate = prop_def(StringAttr)
    result = result_def()

    traits = traits_def(Pure())
    assembly_format = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs) `to` type($result)"


@irdl_op_definition
class SelectOp(IRDLOperation):
    """`select` with a mask."""

    name = "llvm_extra.select"
    T: ClassVar = VarConstraint("T", AnyAttr())

    mask = operand_def(VectorType.constr(i1))
    if_true = operand_def(T)
    if_false = operand_def(T)
    result = result_def(T)

    traits = traits_def(Pure())
    assembly_format = "$mask `,` $if_true `,` $if_false attr-dict `:` type($mask) `,` type($result)"


@irdl_op_definition
class ExtractElementOp(IRDLOperation):
    name = "llvm_extra.extractelement"
    T: ClassVar = VarConstraint("T", AnyAttr())

    vector = operand_def(VectorType.constr(T))
    position = prop_def(IntegerAttr[I64])
    result = result_def(T)

    traits = traits_def(Pure())
    assembly_format = "$vector `[` $position `]` attr-dict `:` type($vector)"


@irdl_op_definition
class LaneAddressesOp(IRDLOperation):
    """`getelementptr` with a vector of offsets, for a gather or a scatter."""

    name = "llvm_extra.lane_addresses"

    base = operand_def(LLVMPointerType())
    offsets = operand_def(VectorType.constr(i64))
    element = prop_def()
    result = result_def(VectorType.constr(LLVMPointerType()))

    traits = traits_def(Pure())
    assembly_format = (
        "$base `[` $offsets `]` `,` $element attr-dict `:` type($offsets) `to` type($result)"
    )


@irdl_op_definition
class ForkOp(IRDLOperation):
    """`buffer.fork`, of LLVM values. The last operand is the number of parts."""

    name = "llvm_extra.fork"

    arguments = var_operand_def()
    callee = prop_def(SymbolRefAttr)

    assembly_format = "$callee `(` $arguments `)` attr-dict `:` type($arguments)"


class CastOp(IRDLOperation):
    input = operand_def()
    result = result_def()

    traits = traits_def(Pure())
    assembly_format = "$input attr-dict `:` type($input) `to` type($result)"


@irdl_op_definition
class FPToSIOp(CastOp):
    name = "llvm_extra.fptosi"


@irdl_op_definition
class FPToUIOp(CastOp):
    name = "llvm_extra.fptoui"


@irdl_op_definition
class UIToFPOp(CastOp):
    name = "llvm_extra.uitofp"


LLVMExtra = Dialect(
    "llvm_extra",
    [FCmpOp, SelectOp, ExtractElementOp, LaneAddressesOp, ForkOp, FPToSIOp, FPToUIOp, UIToFPOp],
)
