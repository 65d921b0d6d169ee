"""Gathers and scatters. Several axes are indexed as one, by their row-major offset."""

from collections.abc import Sequence

from xdsl.dialects.builtin import f64, i32, i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_bool, is_float
from rnnc.dialects.prim.indexing import OUT_OF_RANGE
from rnnc.dialects.shape_rules import Shape, ShapeError, is_small
from rnnc.dialects.symbolic import Size, product
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import require_all
from rnnc.frontends.onnx.table import entry
from rnnc.frontends.onnx.undecided import decided

_KINDS = {"none": "replace", "add": "sum", "mul": "product", "max": "max", "min": "min"}
_BOOL_KINDS = {"sum": "max", "product": "min"}


def positions(like: Tensor, axis: int) -> Tensor:
    """Each element's own index along `axis`, with size 1 on the other axes."""
    axes = (0 if other == axis else prim.NEW_AXIS for other in range(like.rank))
    return like.builder.iota(like.shape[axis]).transpose(*axes)


def take_along(x: Tensor, indices: Tensor, axis: int) -> Tensor:
    """As `numpy.take_along_axis`, for indices that are in range and not negative."""
    return _take(x, _element_coordinates(indices, axis))


def _element_coordinates(indices: Tensor, axis: int) -> list[Tensor]:
    return [
        indices if other == axis else positions(indices, other) for other in range(indices.rank)
    ]


def _checked(indices: Tensor, x: Tensor, axis: int) -> Tensor:
    """Indices counted from the start. The gather refuses those that are out of range."""
    return x.builder.iota(x.shape[axis]).take(indices)


def _offsets(x: Tensor, coordinates: Sequence[Tensor]) -> Tensor:
    offsets, *others = coordinates
    for size, coordinate in zip(x.shape[1:], others, strict=False):
        offsets = offsets * size + coordinate
    return offsets


def _rows(x: Tensor, axes: int) -> Tensor:
    return x.reshape(product(x.shape[:axes]), *x.shape[axes:])


def _take(x: Tensor, coordinates: Sequence[Tensor]) -> Tensor:
    """`x[coordinates]`, as in NumPy."""
    return _rows(x, len(coordinates)).take(_offsets(x, coordinates))


def _same_shape(b: Builder, found: Shape, expected: Shape, what: str) -> None:
    if len(found) != len(expected):
        raise ShapeError(f"{what} must have rank {len(expected)}, found {len(found)}")
    for m, n in zip(found, expected, strict=True):
        b.require([m - n, n - m], f"the shape of {what} has size {{}}, not {{}}", m, n)


@entry("Gather")
def gather(node: Node, b: Builder) -> Tensor:
    x, indices = node.input(0), node.input(1)
    axis, known = x.axis(node.integer("axis", 0)), indices.array
    if known is None or known.shape not in ((), (1,)) or known.dtype.kind != "i":
        return x.take(indices, axis)
    index, size = int(known.item()), x.shape[axis]
    if isinstance(size, int):
        b.require([size + index, size - 1 - index], OUT_OF_RANGE, index, size)
    row = x.narrow(axis, index + size if index < 0 else index, 1)
    return row if known.ndim else row.transpose(*(a for a in range(x.rank) if a != axis))


def _checked_elements(node: Node, b: Builder) -> list[Tensor]:
    """The coordinates in the data that GatherElements and ScatterElements address."""
    x, indices = node.input(0), node.input(1)
    axis = x.axis(node.integer("axis", 0))
    if indices.rank != x.rank:
        raise ShapeError(f"indices must have rank {x.rank}, found {indices.rank}")
    for other, (count, size) in enumerate(zip(indices.shape, x.shape, strict=True)):
        if other != axis:
            b.require(size - count, "indices have size {} on an axis of size {}", count, size)
    return _element_coordinates(_checked(indices, x, axis), axis)


@entry("GatherElements")
def gather_elements(node: Node, b: Builder) -> Tensor:
    return _take(node.input(0), _checked_elements(node, b))


def _checked_tuples(x: Tensor, indices: Tensor, first: int) -> list[Tensor]:
    """The coordinates along the last axis of `indices`, which address `x` from axis `first` on."""
    (count,) = decided(x.builder, [indices.shape[indices.axis(-1)]], "the length of an index")
    if not (0 <= first < indices.rank and first + count <= x.rank):
        raise ShapeError(f"indices of {indices.value.type} do not fit data of {x.value.type}")
    return [_checked(indices[..., i], x, first + i) for i in range(count)]


@entry("GatherND")
def gather_nd(node: Node, b: Builder) -> Tensor:
    x, indices, batch = node.input(0), node.input(1), node.integer("batch_dims", 0)
    tuples = _checked_tuples(x, indices, batch)
    if not tuples:
        raise ShapeError("the last axis of indices must not be empty")
    _same_shape(b, indices.shape[:batch], x.shape[:batch], "the batch of indices")
    return _take(x, [*(positions(tuples[0], axis) for axis in range(batch)), *tuples])


def _scatter(node: Node, b: Builder, axes: int, offsets: Tensor) -> Tensor:
    """The data, with the updates combined into its rows at `offsets` over the first `axes`."""
    x, updates = node.input(0), node.input(2)
    _same_shape(b, updates.shape, offsets.shape + x.shape[axes:], "updates")
    rows, updates, offsets = (
        _rows(x, axes),
        _rows(updates, offsets.rank),
        _rows(offsets, offsets.rank),
    )
    reduction = node.choice("reduction", *_KINDS, "mean")
    if reduction == "mean":
        return _scatter_mean(rows, offsets, updates).reshape(*x.shape)
    kind = _KINDS[reduction]
    kind = _BOOL_KINDS.get(kind, kind) if is_bool(x.element) else kind
    return b.op(prim.ScatterOp, rows, offsets, updates, kind=kind).reshape(*x.shape)


def _scatter_mean(rows: Tensor, offsets: Tensor, updates: Tensor) -> Tensor:
    b, element = rows.builder, rows.element
    if is_bool(element):
        raise ShapeError("bools have no mean")
    wide = f64 if is_float(element) else i64
    totals = b.op(prim.ScatterOp, rows.astype(wide), offsets, updates.astype(wide), kind="sum")
    ones = [b.full(tensor.shape, 1, wide) for tensor in (rows, updates)]
    counts = b.op(prim.ScatterOp, ones[0], offsets, ones[1], kind="sum")
    means = totals / counts
    if not is_float(element):
        means -= (means * counts > totals).astype(wide)
    return means.astype(element)


@entry("ScatterElements", "Scatter")
def scatter_elements(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    return _scatter(node, b, x.rank, _offsets(x, _checked_elements(node, b)))


@entry("ScatterND")
def scatter_nd(node: Node, b: Builder) -> Tensor:
    x, indices = node.input(0), node.input(1)
    tuples = _checked_tuples(x, indices, 0)
    offsets = _offsets(x, tuples) if tuples else b.full(indices.shape[:-1], 0, i64)
    return _scatter(node, b, len(tuples), offsets)


@entry("ReverseSequence")
def reverse_sequence(node: Node, b: Builder) -> Tensor:
    x, lengths = node.input(0), node.input(1).astype(i64)
    axes = [node.integer("time_axis", 0), node.integer("batch_axis", 1)]
    if sorted(axes) != [0, 1] or x.rank < 2:
        raise ShapeError(f"time_axis and batch_axis must be 0 and 1 of the input, found {axes}")
    time, batch = axes
    _same_shape(b, lengths.shape, (x.shape[batch],), "sequence_lens")
    if _repeated_size(lengths) == x.shape[time]:
        return x.flip(time)
    fits = (lengths >= 0) & (lengths <= x.shape[time])
    require_all(fits, "sequence_lens must be between 0 and the length of the sequence")
    lengths = lengths[None, :] if time == 0 else lengths[:, None]
    steps = b.iota(x.shape[time])
    steps = steps[:, None] if time == 0 else steps[None, :]
    sources = b.where(steps < lengths, lengths - 1 - steps, steps)
    return take_along(x, sources, time)


def _repeated_size(tensor: Tensor) -> Size | None:
    """The size that every element of an integer tensor holds, if that can be told."""
    while not is_small(tensor.shape):
        source = tensor.value.owner
        if not isinstance(source, prim.ViewOp | prim.ConvertOp):
            return None
        tensor = tensor.builder.tensor(source.input)
        if tensor.element not in (i32, i64):
            return None
    sizes = set(tensor.items())
    return sizes.pop() if len(sizes) == 1 else None
