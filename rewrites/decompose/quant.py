"""The `quant` ops in `prim`. `move-scales` later finds these formulas beside a product."""

from collections.abc import Sequence

from xdsl.dialects.builtin import i8
from xdsl.ir import Attribute, SSAValue

from rnnc.dialects import prim, quant
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.elements import element_type
from rnnc.rewrites.decompose.registry import decomposition


@decomposition
def quantize(op: quant.QuantizeOp, b: Builder) -> Tensor:
    x, scale = b.tensor(op.input).widened(), _for_each_entry(op, op.scale, b).widened()
    zero_point = _for_each_entry(op, op.operands[-1], b)
    steps = b.op(prim.RoundOp, x / scale)
    return (steps + zero_point.astype(x.element)).astype(zero_point.element)


@decomposition
def dequantize(op: quant.DequantizeOp, b: Builder) -> Tensor:
    scale = _for_each_entry(op, op.scale, b).widened()
    steps = b.tensor(op.input).astype(scale.element)
    if op.zero_point is not None:
        steps -= _for_each_entry(op, op.zero_point, b).astype(scale.element)
    return (steps * scale).astype(element_type(op.scale))


@decomposition(name="quant_range")
def covering_range(op: quant.RangeOp, b: Builder) -> Tensors:
    x, axes = b.tensor(op.input).widened(), op.axes.get_values()
    below = b.maximum(-x.reduce("min", axes), 0)
    above = b.maximum(x.reduce("max", axes), 0)
    span = b.maximum(below, above) if op.to == i8 else below + above
    scale = b.where(b.compare("eq", span, 0), 1, span / op.steps)
    zero_point = b.full(scale.shape, 0, i8) if op.to == i8 else b.op(prim.RoundOp, below / scale)
    kept = iter(range(scale.rank))
    restored = [prim.NEW_AXIS if axis in axes else next(kept) for axis in range(x.rank)]
    results = scale.astype(element_type(op.input)), zero_point.astype(op.to)
    return [result.transpose(*restored) for result in results]


def _for_each_entry(op: quant.ScaledOp, value: SSAValue, b: Builder) -> Tensor:
    """A scale or a zero point, repeated within its groups."""
    x = b.tensor(value)
    for axis, group in op.groups.items():
        if x.shape[axis] != 1:
            entries = b.iota(b.tensor(op.input).shape[axis])
            x = x.take(entries / group, axis)
    return x


def rounded_to_range(
    x: Tensor, axes: Sequence[int], to: Attribute, highest: int | None = None
) -> Tensor:
    """`x` quantized at run time, with one scale for all the elements along `axes`, and restored."""
    b = x.builder
    scale, zero_point = b.ops(quant.RangeOp, x, axes=axes, to=to, highest=highest)
    return b.op(quant.DequantizeOp, b.op(quant.QuantizeOp, x, scale, zero_point), scale, zero_point)
