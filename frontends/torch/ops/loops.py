"""The nodes that `loops/folding.py` puts round the scan of a Python loop.

Step `i` has the index `start + i * stride` along `dim`, or the `width` indices from there on. A
complex tensor is read and written as pairs along a last axis.
"""

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.symbolic import Size, at_least, clamp, maximum, minimum
from rnnc.frontends.torch.pairs import packed
from rnnc.frontends.torch.table import Call, torch_op
from rnnc.rewrites.rolling.stacks import concatenated_rows


@torch_op("loop", "steps")
def steps(call: Call, count: Size, first: int, least: int, at: str) -> Size:
    if not least and not at_least(count, -1):
        return maximum(count, 0)
    place = at.replace("{", "(").replace("}", ")")
    message = f"the loop at {place} has {{}} steps, but was traced for at least {least}"
    call.b.require(count - least, message, count)
    return count - first


@torch_op("loop", "numbers")
def numbers(call: Call, steps: Size, first: int) -> Tensor:
    return call.b.iota(steps) + first


@torch_op("loop", "same")
def same(call: Call, value: object) -> object:
    return value


@torch_op("loop", "zeros")
def zeros(call: Call, like: Tensor) -> Tensor:
    like = packed(like)
    return call.b.full(like.shape, 0, like.element)


@torch_op("loop", "stack")
def stack(call: Call, front: Tensors, rows: Tensor) -> Tensor:
    return call.b.concat([*(packed(x)[None] for x in front), rows], 0)


def _lowest(size: Size, start: Size, stride: int, steps: Size) -> Size | None:
    """The least index, counted from the start of the axis. None if some may be from its end."""
    last = start + (maximum(steps, 1) - 1) * stride
    low, high = (start, last) if stride > 0 else (start + (steps - 1) * stride, start)
    return low if at_least(low, 0) else low + size if at_least(-1, high) else None


def _indices(call: Call, start: Size, stride: int, steps: Size, width: int | None) -> Tensor:
    indices = call.b.iota(steps) * stride + start
    return indices if width is None else indices[:, None] + call.b.iota(width)


@torch_op("loop", "read")
def read(
    call: Call, x: Tensor, dim: int, start: Size, stride: int, width: int | None, steps: Size
) -> Tensor:
    x = packed(x)
    axis, size, reach = dim, x.shape[dim], abs(stride)
    if (low := _lowest(size, start, stride, steps)) is None:
        return x.take(_indices(call, start, stride, steps, width), axis).move_axis(axis, 0)
    if width is None or width == 1:
        first = low if stride > 0 else low + (steps - 1) * reach
        rows = x.narrow(axis, first, steps, stride)
        within = (prim.NEW_AXIS if own == axis else own for own in range(x.rank))
        return rows.move_axis(axis, 0) if width is None else rows.transpose(axis, *within)
    tail = x.narrow(axis, minimum(low, size), clamp(size - low, 0, size))
    rows = tail.window(axis, steps, width, reach).move_axis(axis, 0)
    return rows if stride > 0 else rows.flip(0)


@torch_op("loop", "write")
def write(
    call: Call,
    x: Tensor,
    rows: Tensor,
    dim: int,
    start: Size,
    stride: int,
    width: int | None,
    fills: bool,
) -> Tensor:
    """`fills` is whether PyTorch knows that the axis has just one row for each step."""
    x = packed(x)
    b, axis, size, steps = call.b, dim, x.shape[dim], rows.shape[0]
    rows = rows.astype(x.element)
    if width is None:
        rows = rows.transpose(*range(axis + 1), prim.NEW_AXIS, *range(axis + 1, rows.rank))
    low, count = _lowest(size, start, stride, steps), steps * (width or 1)
    if low is None or abs(stride) != (width or 1):
        message = "a loop of {} steps writes more than once to a row of an axis of size {}"
        b.require(size - 1 - (steps - 1) * abs(stride), message, steps, size)
        indices = _indices(call, start, stride, steps, width).reshape(count)
        updates = concatenated_rows(rows, axis).move_axis(axis, 0)
        return b.op(prim.ScatterOp, x.move_axis(axis, 0), indices, updates).move_axis(0, axis)
    middle = concatenated_rows(rows if stride > 0 else rows.flip(0), axis)
    if fills and low == 0:
        b.require_equal(count, size, "a loop writes {} rows of an axis of size {}")
        return middle
    ends = x.narrow(axis, 0, low), x.narrow(axis, low + count, size - low - count)
    return b.concat([ends[0], middle, ends[1]], axis)
