"""Ops that rearrange a tensor. Their shapes may be left to run time, but not their axes."""

from rnnc.dialects import prim, symbolic
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_rules import Shape, ShapeError, unless_empty
from rnnc.dialects.symbolic import Size, is_nonzero, maximum, minimum, product
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import listed, listed_axes, normalized, shaped, sizes_in
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.onnx.undecided import decided
from rnnc.frontends.operations.views import reshaped, tiled
from rnnc.support.errors import CompileError


@onnx_op("", "Transpose")
def transpose(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    axes = node.integers("perm", range(x.rank)[::-1])
    if sorted(axes) != list(range(x.rank)):
        raise ShapeError(f"perm {axes} is no permutation of {x.rank} axes")
    return x.transpose(*axes)


@onnx_op("", "Squeeze")
def squeeze(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    if axes := listed_axes(node, 1):
        dropped = normalized(list(dict.fromkeys(map(x.axis, axes))), x.rank)
    else:
        doubtful = [axis for axis, size in enumerate(x.shape) if not symbolic.differ(size, 1)]
        sizes = decided(b, [x.shape[axis] for axis in doubtful], "the rank after a Squeeze")
        dropped = [axis for axis, size in zip(doubtful, sizes, strict=True) if size == 1]
    return x.transpose(*(axis for axis in range(x.rank) if axis not in dropped))


@onnx_op("", "Unsqueeze")
def unsqueeze(node: Node, b: Builder) -> Tensor:
    x, axes = node.input(0), listed_axes(node, 1)
    if axes is None:
        raise CompileError("axes are missing")
    rank, kept = x.rank + len(axes), iter(range(x.rank))
    added = normalized(axes, rank)
    return x.transpose(*(prim.NEW_AXIS if axis in added else next(kept) for axis in range(rank)))


@onnx_op("", "Flatten")
def flatten(node: Node, b: Builder) -> Tensor:
    x, axis = node.input(0), node.integer("axis", 1)
    axis = axis if axis == x.rank else x.axis(axis)
    return x.reshape(product(x.shape[:axis]), product(x.shape[axis:]))


@onnx_op("", "Reshape")
def reshape(node: Node, b: Builder) -> Tensor:
    x, asked = node.input(0), sizes_in(node.input(1), "the shape")
    allows_zero = node.flag("allowzero")
    # What a 0 stands for on each axis.
    copied = [*(() if allows_zero else x.shape), *[0] * len(asked)][: len(asked)]
    if asked.count(-1) > 1:
        raise ShapeError(f"the shape {list(asked)} has more than one -1")
    if allows_zero and 0 in asked and -1 in asked:
        raise ShapeError(f"with allowzero, the -1 in {list(asked)} could be any size")
    if any(b.shapes.origins[name].is_element for name in symbolic.symbols_in(*asked)):
        return x.reshape(*_resolved_at_run_time(x, asked, copied))
    shape = [copy if size == 0 else size for size, copy in zip(asked, copied, strict=True)]
    # A size computed from other sizes is meant as it stands, and keeping it so keeps shapes plain.
    for size, copy in zip(shape, copied, strict=True):
        if isinstance(size, symbolic.Expr) and size != copy:
            b.require(unless_empty(copy, size - 1), "a Reshape computes a size of {}", size)
    return reshaped(x, shape)


def _resolved_at_run_time(x: Tensor, asked: Shape, copied: list[Size]) -> list[Size]:
    """The shape, where any size that is not constant may turn out to be 0 or -1."""
    b = x.builder
    for size in asked:
        b.require(size + 1, "the size {} in a Reshape is negative", size)
    is_open = [symbolic.clamp(-size, 0, 1) for size in asked]
    b.require(1 - sum(is_open), "the shape of a Reshape has more than one -1")
    given = [
        maximum(size, (1 - is_nonzero(size)) * copy, 0)
        for size, copy in zip(asked, copied, strict=True)
    ]
    rest = product(x.shape) // product(map(maximum, given, is_open))
    return [maximum(size, flag * rest) for size, flag in zip(given, is_open, strict=True)]


@onnx_op("", "Expand")
def expand(node: Node, b: Builder) -> Tensor:
    asked = sizes_in(node.input(1), "the shape")
    x = node.input(0).with_rank(len(asked))
    shape: list[Size] = []
    for size, other in zip(x.shape, (1,) * (x.rank - len(asked)) + asked, strict=True):
        shape.append(both := symbolic.broadcast(size, other))
        if other not in (1, both):
            fits = maximum(minimum(other - 1, 1 - other), minimum(other - both, both - other))
            b.require(other, "the size {} in an Expand is negative", other)
            b.require(fits, "the shapes do not broadcast: sizes {} and {}", size, other)
    return x.broadcast_to(shape)


@onnx_op("", "Tile")
def tile(node: Node, b: Builder) -> Tensor:
    return tiled(node.input(0), sizes_in(node.input(1), "repeats"))


@onnx_op("", "Concat")
def concat(node: Node, b: Builder) -> Tensor:
    return b.concat([node.input(0), *node.variadic(1)], node.integer("axis"))


@onnx_op("", "Split")
def split(node: Node, b: Builder) -> list[Tensor]:
    x, parts = node.input(0), node.output_count
    axis = x.axis(node.integer("axis", 0))
    total, counts = x.shape[axis], listed(node, "split", 1)
    if not counts:
        count = symbolic.ceildiv(total, parts)
        last = total - count * (parts - 1) if node.has("num_outputs") else count
        counts = (*[count] * (parts - 1), last)
    if not len(counts) == parts == node.integer("num_outputs", parts):
        raise ShapeError(f"split or num_outputs does not match the {parts} outputs")
    for count in counts:
        b.require(count, "a part of a Split has the negative size {}", count)
    message = "the parts of a Split add up to {}, but the axis has size {}"
    starts = b.running_sums(counts)
    b.require_equal(starts[-1], total, message)
    return [x.narrow(axis, start, count) for start, count in zip(starts, counts, strict=False)]


@onnx_op("", "DepthToSpace", "SpaceToDepth")
def move_blocks(node: Node, b: Builder) -> Tensor:
    """In the mode `DCR` a channel's number counts blocks first, and in `CRD` last."""
    x = shaped(node.input(0), [None] * 4, "the input")
    is_blocks_first = node.choice("mode", "DCR", "CRD") == "DCR"
    if (side := node.integer("blocksize")) < 1:
        raise CompileError(f"blocksize must be positive, found {side}")
    # Where the axes of the deep tensor go in (batch, channel, row, i, column, j).
    order = (0, 3, 5, 1, 2, 4) if is_blocks_first else (0, 1, 3, 5, 2, 4)
    n, c, h, w = x.shape
    if node.op_type == "SpaceToDepth":
        x = x.reshape(n, c, h // side, side, w // side, side).transpose(*order)
        return x.reshape(n, c * side * side, h // side, w // side)
    sizes = (n, c // (side * side), h, side, w, side)
    x = x.reshape(*(sizes[axis] for axis in order)).transpose(*map(order.index, range(6)))
    return x.reshape(n, sizes[1], h * side, w * side)
