"""Windows that an exporter wrote as a gather: `x[hop * arange(n)[:, None] + arange(size)]`."""

from typing import NamedTuple

import numpy as np
from xdsl.ir import SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensors
from rnnc.dialects.elements import element_type, is_integer
from rnnc.dialects.shape_rules import static_shape
from rnnc.rewrites.views.rebuilding import mapped_operands
from rnnc.support.arrays import Array

_DEEPEST = 12


class _Ramp(NamedTuple):
    """Index `i` along `axis` holds `start + i * stride`. `start` broadcasts along that axis."""

    start: Array
    stride: int = 0
    axis: int | None = None


def as_windows(op: prim.GatherOp, b: Builder) -> Tensors | None:
    """gather(x, stride * iota(n) + c) -> gather(window(x, n, stride), c)"""
    ramp, axis = _ramp(op.indices, b, _DEEPEST), op.axis.value.data
    if ramp is None or ramp.axis is None or ramp.stride < 1:
        return None
    shape = list(b.shapes.shape(op.indices))
    count, taps = shape.pop(ramp.axis), static_shape(shape)
    if taps is None or 0 in taps or ramp.start.min() < 0:
        return None
    offsets = np.broadcast_to(ramp.start.squeeze(ramp.axis), taps)
    extent = int(offsets.max()) + 1
    windows = b.tensor(op.input).window(axis, count, extent, ramp.stride)
    return [windows.take(b.constant(offsets), axis + 1).move_axis(axis, axis + ramp.axis)]


def _ramp(value: SSAValue, b: Builder, depth: int) -> _Ramp | None:
    op = value.owner
    if not is_integer(element_type(value)) or not depth:
        return None
    if (array := prim.constant_value(value)) is not None:
        return _Ramp(array.astype(np.int64))
    if isinstance(op, prim.IotaOp):
        return _Ramp(np.zeros(1, np.int64), 1, 0)
    if not isinstance(op, prim.ViewOp | prim.ElementwiseOp):
        return None
    match op, [_ramp(x, b, depth - 1) for x in mapped_operands(op)]:
        case prim.ConvertOp() | prim.BroadcastOp(), [x]:
            return x
        case prim.TransposeOp(), [_Ramp(start, stride, axis)]:
            axes = op.axes.get_values()
            if axis is None or axis in axes:
                moved = None if axis is None else axes.index(axis)
                return _Ramp(op.rearrange(b.shapes, start), stride, moved)
            return None
        case prim.AddOp(), [_Ramp(x, p, i), _Ramp(y, q, j)] if None in (i, j) or i == j:
            return _Ramp(x + y, p + q, j if i is None else i)
        case prim.MulOp(), ([_Ramp() as x, _Ramp(y, 0)] | [_Ramp(y, 0), _Ramp() as x]) if (
            y.size == 1
        ):
            return _Ramp(x.start * y, x.stride * int(y.item()), x.axis)
        case _:
            return None
