"""The pass from the loops level to the llvm dialect."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from xdsl.context import Context
from xdsl.dialects import arith, func, llvm, memref
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, ModuleOp, StringAttr, UnitAttr, i32, i64
from xdsl.ir import Attribute, Block, Operation, Region
from xdsl.passes import ModulePass

from rnnc.dialects.buffer import NARROW_INDICES
from rnnc.dialects.llvm_extra import ALWAYS_INLINE, NO_INLINE
from rnnc.dialects.module.convention import GLOBAL_ALIGNMENT
from rnnc.dialects.module.target import target_of
from rnnc.lowering.llvm.control_flow import convert_body, refusal
from rnnc.lowering.llvm.instructions import Instructions
from rnnc.lowering.llvm.types import UnsupportedError, llvm_type, memory_type, type_with_index
from rnnc.rewrites.contract import LOOPS, Contract, Form
from rnnc.targets import Target

# A function with more ops than this stays out of line. A model makes thousands of calls, and
# LLVM's time grows faster than the size of a function.
_MAX_INLINED_OPS = 8


@dataclass(frozen=True)
class ConvertToLLVMPass(ModulePass):
    """Replace every function and global by one of the llvm dialect, or name an op that has none.

    An index has 64 bits, or 32 in a function with the attribute `rnnc.narrow_indices`.
    """

    name = "convert-to-llvm"
    contract = Contract(
        LOOPS, needs=Form.PLANNED | Form.GUARDED | Form.INDEXED | Form.EXPANDED, leaves=Form.LLVM
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        target = target_of(op)
        indices = {x.sym_name.data: _index_of(x) for x in op.ops if isinstance(x, func.FuncOp)}
        converted = Block([_convert_symbol(symbol, target, indices) for symbol in op.ops])
        op.body.detach_block(op.body.block)
        op.body.add_block(converted)


def _index_of(function: func.FuncOp) -> Attribute:
    return i32 if NARROW_INDICES in function.attributes else i64


def _convert_symbol(op: Operation, target: Target, indices: Mapping[str, Attribute]) -> Operation:
    try:
        match op:
            case func.FuncOp():
                converted = _convert_function(op, target, indices)
            case memref.GlobalOp():
                converted = _convert_global(op)
            case llvm.FuncOp() | llvm.GlobalOp():
                converted = op.clone()
            case _:
                raise UnsupportedError("a module holds only functions and globals")
    except UnsupportedError as reason:
        raise refusal(op, str(reason)) from None
    converted.location = op.location
    return converted


def _convert_function(
    op: func.FuncOp, target: Target, indices: Mapping[str, Attribute]
) -> llvm.FuncOp:
    inputs = [type_with_index(type, _index_of(op)) for type in op.function_type.inputs]
    outputs = [type_with_index(type, _index_of(op)) for type in op.function_type.outputs]
    if len(outputs) > 1:
        raise UnsupportedError("it has more than one result")
    body, attributes, linkage = Region(), dict(op.attributes), "external"
    attributes.pop(NARROW_INDICES, None)
    if op.body.blocks:
        instructions = Instructions(op, target, indices)
        convert_body(instructions, op.body)
        body = instructions.body
        if op.sym_visibility == StringAttr("private"):
            linkage = "internal"
            if ALWAYS_INLINE not in attributes and not _is_tiny(op):
                attributes[NO_INLINE] = UnitAttr()
    return llvm.FuncOp(
        op.sym_name,
        llvm.LLVMFunctionType(inputs, outputs[0] if outputs else None),
        llvm.LinkageAttr(linkage),
        body=body,
        other_props={"arg_attrs": op.arg_attrs},
        extra_attrs=attributes,
    )


def _is_tiny(function: func.FuncOp) -> bool:
    computed = (
        op for block in function.body.blocks for op in block.ops if type(op) is not arith.ConstantOp
    )
    ops = list(islice(computed, _MAX_INLINED_OPS + 1))
    has_more_inside = any(op.regions or isinstance(op, func.CallOp) for op in ops)
    return len(ops) <= _MAX_INLINED_OPS and not has_more_inside


def _convert_global(op: memref.GlobalOp) -> llvm.GlobalOp:
    value = op.initial_value
    if op.constant is None or not isinstance(value, DenseIntOrFPElementsAttr):
        raise UnsupportedError("it is not a constant, and compiled code keeps no state")
    if len(value) != op.type.element_count() or value.get_element_type() != op.type.element_type:
        raise UnsupportedError(f"its value is a {value.get_type()}, not a {op.type}")
    llvm_type(op.type)
    return llvm.GlobalOp(
        llvm.LLVMArrayType(len(value), memory_type(op.type)),
        op.sym_name,
        "internal",
        constant=True,
        value=value,
        alignment=GLOBAL_ALIGNMENT,
    )
