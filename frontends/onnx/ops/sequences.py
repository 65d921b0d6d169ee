"""The ops on sequences."""

from onnx import TensorProto
from xdsl.dialects.builtin import i64

from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.shape_rules import ShapeError, static_shape
from rnnc.dialects.symbolic import Size, ceildiv, clamp, exact_quotient
from rnnc.frontends.onnx.lists import OUT_OF_RANGE, Items, Packed, Rows, TensorList, concatenated
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import scalar, size_in, sizes_in
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.operations.checks import require_all


def _alone(x: Tensor) -> Items:
    return Items(x.builder, x.element, (x,))


@onnx_op("", "SequenceEmpty")
def empty(node: Node, b: Builder) -> TensorList:
    return Items(b, node.element("dtype", TensorProto.FLOAT))


@onnx_op("", "SequenceConstruct")
def construct(node: Node, b: Builder) -> TensorList:
    return concatenated([_alone(x) for x in (node.input(0), *node.variadic(1))])


@onnx_op("", "SequenceLength")
def length(node: Node, b: Builder) -> Tensor:
    return b.sizes([node.sequence(0).count]).transpose()


@onnx_op("", "SequenceAt")
def at(node: Node, b: Builder) -> Tensor:
    position = scalar(node.input(1), "the position")
    size_in(position, "the position")  # It must be an integer.
    return node.sequence(0).at(position)


def _from_start(b: Builder, position: Size, count: Size, last: Size) -> Size:
    b.require([position + count, last - position], OUT_OF_RANGE, position, count)
    return position + count * clamp(-position, 0, 1)


@onnx_op("", "SequenceInsert")
def insert(node: Node, b: Builder) -> TensorList:
    whole, new, given = node.sequence(0), _alone(node.input(1)), node.optional(2)
    nothing = Items(b, whole.element)
    if given is None:
        return whole.extended(nothing, new)
    if (position := size_in(given, "the position")) == 0:
        return whole.extended(new, nothing)
    start = _from_start(b, position, whole.count, whole.count)
    return concatenated([whole.part(0, start), new, whole.part(start, whole.count - start)])


@onnx_op("", "SequenceErase")
def erase(node: Node, b: Builder) -> TensorList:
    whole, given = node.sequence(0), node.optional(1)
    position = -1 if given is None else size_in(given, "the position")
    start = _from_start(b, position, whole.count, whole.count - 1)
    return concatenated([whole.part(0, start), whole.part(start + 1, whole.count - start - 1)])


@onnx_op("", "ConcatFromSequence")
def join(node: Node, b: Builder) -> Tensor:
    whole, axis = node.sequence(0), node.integer("axis")
    return whole.stacked().move_axis(0, axis) if node.flag("new_axis") else whole.joined(axis)


@onnx_op("", "SplitToSequence")
def split(node: Node, b: Builder) -> TensorList:
    x, given, keeps_axis = node.input(0), node.optional(1), node.flag("keepdims", True)
    axis = x.axis(node.integer("axis", 0))
    if given is None and not keeps_axis:
        return Rows.of(x.move_axis(axis, 0))
    if given is not None and given.rank > 1:
        raise ShapeError(f"split must be a scalar or a vector, found rank {given.rank}")
    size = x.shape[axis]
    if given is not None and given.rank == 1:
        return _split_by(x, axis, given)
    chunk = 1 if given is None else size_in(given, "split")
    b.require(chunk - 1, "split must be positive, found {}", chunk)
    if (count := exact_quotient(size, chunk)) is not None:
        rows = x.unflatten(axis, count, chunk).move_axis(axis, 0)
        # ONNX Runtime heeds `keepdims` for a scalar too.
        return Rows.of(x.move_axis(axis, 0) if chunk == 1 and not keeps_axis else rows)
    starts = b.iota(ceildiv(size, chunk)) * chunk
    return _split_by(x, axis, b.minimum(-starts + size, chunk))


def _split_by(x: Tensor, axis: int, counts: Tensor) -> TensorList:
    b, message = x.builder, "the parts add up to {}, but the axis has size {}"
    require_all(
        (counts >= 0) & (counts.astype(i64) <= x.shape[axis]), "a part has no possible size"
    )
    if static_shape(counts.shape) is not None:
        sizes = sizes_in(counts, "split")
        starts = b.running_sums(sizes)
        b.require_equal(starts[-1], x.shape[axis], message)
        parts = (x.narrow(axis, start, n) for start, n in zip(starts, sizes, strict=False))
        return Items(b, x.element, tuple(parts))
    counts = counts.astype(i64)
    b.require_equal(counts.reduce("sum").items()[0], x.shape[axis], message)
    pattern = tuple(None if other == axis else n for other, n in enumerate(x.shape))
    nothing = Items(b, x.element).packed(pattern)

    def append(states: Tensors) -> tuple[Tensor, Tensors, Tensors]:
        heap, table, index, start = states
        count = counts.take(index)
        part = _alone(x.narrow(axis, start.items()[0], count.items()[0]))
        grown = Packed(b, x.element, heap, table, pattern).extended(nothing, part).packed(pattern)
        return index + 1 < counts.shape[0], [grown.heap, grown.table, index + 1, start + count], []

    zero = b.constant(0, i64)
    first = [nothing.heap, nothing.table, zero, zero]
    (heap, table, *_), _ = b.while_loop(zero < counts.shape[0], append, first)
    return Packed(b, x.element, heap, table, pattern)
