"""One op for all the steps of a loop: the same op, with time as a new first axis."""

from collections.abc import Mapping
from string import ascii_letters
from typing import TypeGuard

from xdsl.dialects.builtin import IndexType
from xdsl.ir import Operation, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.loops.loop_body import LoopBody


def can_batch(op: Operation, body: LoopBody) -> TypeGuard[TensorOp]:
    """Whether `batch` knows `op`. Sizes, weights and tables must be the same in every step."""
    if not isinstance(op, TensorOp) or not all(map(body.is_outside, op.size_operands)):
        return False
    if all(map(body.is_outside, op.operands)):
        return False
    match op:
        case prim.ContractOp():
            return any(map(body.is_outside, op.operands)) and bool(_unused_letters(op))
        case prim.GatherOp():
            return body.is_outside(op.input)
        case _:
            return isinstance(op, prim.ElementwiseOp | prim.ViewOp | prim.ReduceOp | prim.ConcatOp)


def batch(op: TensorOp, stacked: Mapping[SSAValue, Tensor], b: Builder) -> Tensor:
    """The results of `op` in every step. An operand that is not `stacked` never changes."""
    first = next(stacked[value] for value in op.operands if value in stacked)
    steps = first.shape[0]

    def every_operand() -> list[Tensor]:
        tensors = [b.tensor(v) for v in op.operands if not isinstance(v.type, IndexType)]
        return [stacked.get(x.value) or x.broadcast_to((steps, *x.shape)) for x in tensors]

    match op:
        case prim.ContractOp():
            time = _unused_letters(op)[0]
            lhs, rhs, result = op.labels
            lhs, rhs = (time + lhs, rhs) if op.lhs in stacked else (lhs, time + rhs)
            operands = (stacked.get(value) or b.tensor(value) for value in op.operands)
            return b.contract(f"{lhs},{rhs}->{time}{result}", *operands)
        case prim.GatherOp():
            axis = op.axis.value.data
            return b.tensor(op.input).take(first, axis).move_axis(axis, 0)
        case prim.ReduceOp():
            return first.reduce(op.kind.data, [axis + 1 for axis in op.axes.get_values()])
        case prim.ConcatOp():
            return b.concat(every_operand(), op.axis.value.data + 1)
        case prim.TransposeOp():
            axes = op.axes.get_values()
            return first.transpose(0, *(a if a == prim.NEW_AXIS else a + 1 for a in axes))
        case prim.SliceOp():
            return first.slice([(0, steps, 1), *op.ranges(b.shapes)])
        case prim.BroadcastOp():
            return first.broadcast_to((steps, *b.shapes.shape(op.result)))
        case prim.ReshapeOp() | prim.CastOp():
            return first.reshape(steps, *b.shapes.shape(op.result))
        case prim.WindowOp():
            return b.rebuild(op, input=first, axis=op.axis.value.data + 1)[0]
        case _:
            return b.op(type(op), *every_operand(), **op.own_properties())


def _unused_letters(op: prim.ContractOp) -> list[str]:
    return [letter for letter in "t" + ascii_letters if letter not in op.equation.data]
