"""Ops that rearrange, join and split tensors. Sizes may be left to run time, but not axes."""

from rnnc.dialects import prim, symbolic
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_rules import Shape, ShapeError
from rnnc.dialects.symbolic import Size, clamp, is_nonzero, maximum, product
from rnnc.frontends.operations.views import FAR, reshaped, slice_range, tiled
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.ops.activations import fused
from rnnc.frontends.tflite.table import entry
from rnnc.support.errors import CompileError


@entry("RESHAPE", moves=True)
def reshape(node: Node, b: Builder) -> Tensor:
    x, given, listed = node.input(0), node.optional(1), node.option("new_shape", ())
    # Old converters wrote the shape of a scalar as [0].
    asked = node.sizes(1) if given is not None and given.rank == 1 else listed
    asked = () if given is None and asked == (0,) else asked
    if asked.count(-1) > 1:
        raise ShapeError(f"the shape {list(asked)} has more than one -1")
    if not any(b.shapes.origins[name].is_element for name in symbolic.symbols_in(*asked)):
        return reshaped(x, asked)
    is_open = [clamp(-size, 0, 1) for size in asked]
    for size in asked:
        b.require(size + 1, "the size {} in a RESHAPE is negative", size)
    rest = product(x.shape) // maximum(product(map(maximum, asked, is_open)), 1)
    return x.reshape(*(maximum(s, flag * rest) for s, flag in zip(asked, is_open, strict=True)))


@entry("SQUEEZE", moves=True)
def squeeze(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    dropped = {x.axis(axis) for axis in node.option("squeeze_dims", ())}
    if not dropped:
        if not all(size == 1 or symbolic.differ(size, 1) for size in x.shape):
            raise CompileError("without squeeze_dims, the rank depends on a dynamic size")
        dropped = {axis for axis, size in enumerate(x.shape) if size == 1}
    return x.transpose(*(axis for axis in range(x.rank) if axis not in dropped))


@entry("EXPAND_DIMS", moves=True)
def expand_dims(node: Node, b: Builder) -> Tensor:
    return _expanded(node.input(0), *node.constants(1, 1))


def _expanded(x: Tensor, axis: int) -> Tensor:
    if not -x.rank - 1 <= axis <= x.rank:
        raise ShapeError(f"axis {axis} is out of range for rank {x.rank + 1}")
    axis %= x.rank + 1
    return x.transpose(*range(axis), prim.NEW_AXIS, *range(axis, x.rank))


@entry("TRANSPOSE", moves=True)
def transpose(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    axes = [x.axis(axis) for axis in node.constants(1, x.rank)]
    if len(set(axes)) != x.rank:
        raise ShapeError(f"{axes} is no permutation of {x.rank} axes")
    return x.transpose(*axes)


@entry("BROADCAST_TO", moves=True)
def broadcast_to(node: Node, b: Builder) -> Tensor:
    return node.input(0).broadcast_to(node.sizes(1))


@entry("TILE", moves=True)
def tile(node: Node, b: Builder) -> Tensor:
    return tiled(node.input(0), node.sizes(1))


@entry("REVERSE_V2", moves=True)
def reverse(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    for axis in sorted({x.axis(axis) for axis in node.constants(1)}):
        x = x.flip(axis)
    return x


@entry("CONCATENATION")
def concatenation(node: Node, b: Builder) -> Tensor:
    return fused(node, b.concat(node.inputs(), node.integer("axis")))


@entry("PACK", moves=True)
def pack(node: Node, b: Builder) -> Tensor:
    node.ignore("values_count")
    axis = node.integer("axis")
    return b.concat([_expanded(x, axis) for x in node.inputs()], axis)


@entry("UNPACK", moves=True)
def unpack(node: Node, b: Builder) -> list[Tensor]:
    node.ignore("num")
    x, count = node.input(0), len(node.operator.outputs)
    axis = x.axis(node.integer("axis"))
    b.require_equal(x.shape[axis], count, "an axis of size {} is unpacked into {} tensors")
    others = [other for other in range(x.rank) if other != axis]
    return [x.narrow(axis, index, 1).transpose(*others) for index in range(count)]


@entry("SPLIT", moves=True)
def split(node: Node, b: Builder) -> list[Tensor]:
    x, parts = node.input(1), len(node.operator.outputs)
    axis = x.axis(*node.constants(0, 1))
    return _parts(node, x, axis, [x.shape[axis] // max(parts, 1)] * parts)


@entry("SPLIT_V", moves=True)
def split_v(node: Node, b: Builder) -> list[Tensor]:
    """One size may be -1, for the rest."""
    x, counts = node.input(0), node.sizes(1, len(node.operator.outputs))
    axis = x.axis(*node.constants(2, 1))
    rest = x.shape[axis] - symbolic.total(counts) - 1
    return _parts(node, x, axis, [rest if count == -1 else count for count in counts])


def _parts(node: Node, x: Tensor, axis: int, counts: list[Size]) -> list[Tensor]:
    node.ignore("num_splits")
    b, message = x.builder, "the parts add up to {}, but the axis has size {}"
    starts = b.running_sums(counts)
    b.require_equal(starts[-1], x.shape[axis], message)
    return [x.narrow(axis, start, count) for start, count in zip(starts, counts, strict=False)]


@entry("SLICE", moves=True)
def slice_(node: Node, b: Builder) -> Tensor:
    """A size of -1 reaches to the end."""
    x = node.input(0)
    ranges: list[Shape] = []
    for size, start, count in zip(
        x.shape, node.sizes(1, x.rank), node.sizes(2, x.rank), strict=True
    ):
        b.require(count + 1, "the size {} in a SLICE is negative", count)
        ranges.append((start, count + clamp(-count, 0, 1) * (size - start + 1), 1))
    return x.slice(ranges)


@entry("STRIDED_SLICE", moves=True)
def strided_slice(node: Node, b: Builder) -> Tensor:
    """NumPy's indexing. Bit `i` of a mask says what entry `i` of the three vectors stands for."""
    x, starts = node.input(0), node.sizes(1)
    ends, steps = node.sizes(2, len(starts)), node.sizes(3, len(starts))
    no_start, no_end, ellipsis, new, shrunk = (
        {i for i in range(len(starts)) if node.integer(f"{name}_mask") >> i & 1}
        for name in ("begin", "end", "ellipsis", "new_axis", "shrink_axis")
    )
    node.ignore(*(name for name in node.operator.options if name.endswith("_mask")))
    spare, is_offset = x.rank - len(starts) + len(ellipsis | new), node.flag("offset")
    if spare < 0 or len(ellipsis) > 1:
        raise ShapeError(f"the indices do not fit a tensor of rank {x.rank}")
    ranges: list[Shape] = []
    axes: list[int] = []
    for i, (start, end, step) in enumerate(zip(starts, ends, steps, strict=True)):
        axis = len(ranges)
        if i in ellipsis:
            axes += range(axis, axis + spare)
            ranges += [(0, size, 1) for size in x.shape[axis : axis + spare]]
        elif i in new:
            axes.append(prim.NEW_AXIS)
        elif i in shrunk:
            start = 0 if i in no_start else start
            ranges.append((start + x.shape[axis] * clamp(-start, 0, 1), 1, 1))
        else:
            b.require(is_nonzero(step) - 1, "the stride of a STRIDED_SLICE is zero")
            far = FAR * clamp(step, -1, 1)
            first = (0 if symbolic.at_least(step, 1) else -far) if i in no_start else start
            last = far if i in no_end else end + start if is_offset else end
            axes.append(axis)
            ranges.append(slice_range(x.shape[axis], first, last, step))
    axes += range(len(ranges), x.rank)
    ranges += [(0, size, 1) for size in x.shape[len(ranges) :]]
    return x.slice(ranges).transpose(*axes)
