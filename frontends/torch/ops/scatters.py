"""Ops that write to a tensor at given indices."""

from collections.abc import Sequence

from xdsl.dialects.builtin import i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.elements import is_bool, is_float
from rnnc.dialects.prim.reductions import identity
from rnnc.dialects.symbolic import product
from rnnc.frontends.operations.indexing import as_rows, flat_offsets
from rnnc.frontends.operations.masks import nonzero_offsets
from rnnc.frontends.operations.reductions import cumulative_sum
from rnnc.frontends.torch.ops.arithmetic import floor_quotient
from rnnc.frontends.torch.ops.indexing import Subscript, element_coordinates, embedding
from rnnc.frontends.torch.ops.views import diagonal
from rnnc.frontends.torch.table import Call, torch_op
from rnnc.support.errors import CompileError

_KINDS = {
    **dict.fromkeys(("sum", "add", "mean"), "sum"),
    **dict.fromkeys(("prod", "multiply"), "product"),
    **{"amax": "max", "amin": "min", "replace": "replace"},
}
_ON_BOOLS = {"sum": "max", "product": "min"}


def _put(x: Tensor, coordinates: Sequence[Tensor], updates: Tensor, kind: str) -> Tensor:
    """What `x[coordinates] = updates` leaves in `x`, or another `kind` of assignment."""
    offsets = flat_offsets(x, coordinates)
    kind = _ON_BOOLS.get(kind, kind) if is_bool(x.element) else kind
    rows = as_rows(x, len(coordinates)), *(as_rows(t, offsets.rank) for t in (offsets, updates))
    return x.builder.op(prim.ScatterOp, *rows, kind=kind).reshape(*x.shape)


def _reduced(
    x: Tensor, coordinates: Sequence[Tensor], updates: Tensor, reduce: str, include_self: bool
) -> Tensor:
    """An element that no update reaches is kept in any case."""
    b, kind = x.builder, _KINDS[reduce]
    if not include_self:
        start = identity(_ON_BOOLS.get(kind, kind) if is_bool(x.element) else kind, x.element)
        x = _put(x, coordinates, b.full(updates.shape, start, x.element), "replace")
    y = _put(x, coordinates, updates, kind)
    if reduce != "mean":
        return y
    ones = b.full(updates.shape, 1, i64)
    counts = _put(b.full(x.shape, int(include_self), i64), coordinates, ones, "sum")
    counts = b.maximum(counts, 1).astype(x.element)
    return y / counts if is_float(x.element) else floor_quotient(y, counts)


@torch_op("aten", "scatter", "scatter_add", "scatter_reduce")
def scatter(
    call: Call,
    x: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor | None = None,
    value: Operand = 0,
    reduce: str = "replace",
    include_self: bool = True,
) -> Tensor:
    if reduce == "multiply" and call.node.is_complex:
        raise CompileError("complex numbers cannot be scattered with reduce='multiply'")
    if 0 in index.shape:
        return x
    if src is None:
        src = call.tensor(value, x.element).broadcast_to(index.shape)
    updates = src.with_rank(1).slice([(0, size, 1) for size in index.with_rank(1).shape])
    reduce = "sum" if call.name == "scatter_add" else reduce
    y = _reduced(x.with_rank(1), element_coordinates(x, index, dim), updates, reduce, include_self)
    return y.reshape(*x.shape)


@torch_op("aten", "index_put", "_unsafe_index_put")
def index_put(
    call: Call, x: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool
) -> Tensor:
    *skipped, mask = indices
    if mask is not None and is_bool(mask.element) and not any(skipped) and values.rank == 0:
        mask = mask[(..., *[None] * (x.rank - len(skipped) - mask.rank))]
        values = call.tensor(x) + call.tensor(values) if accumulate else values
        return call.b.where(mask, call.tensor(values, x.element), x)
    subscript = Subscript(x, indices)
    rank = len(subscript.shape)
    # Leading axes of size 1 may be too many.
    values = values.transpose(*range(max(values.rank - rank, 0), values.rank)).with_rank(rank)
    updates = values.transpose(*_inverse(subscript.order)).broadcast_to(subscript.shape)
    y = _put(subscript.rows, subscript.coordinates, updates, "sum" if accumulate else "replace")
    return y.transpose(*_inverse(subscript.axes))


def _inverse(axes: Sequence[int]) -> list[int]:
    return sorted(range(len(axes)), key=axes.__getitem__)


@torch_op("aten", "diagonal_scatter")
def diagonal_scatter(
    call: Call, x: Tensor, src: Tensor, offset: int, dim1: int, dim2: int
) -> Tensor:
    elements = as_rows(x, x.rank)
    offsets = diagonal(call, call.b.iota(*elements.shape).reshape(*x.shape), offset, dim1, dim2)
    return _put(elements, [offsets], src.astype(x.element), "replace").reshape(*x.shape)


@torch_op("aten", "masked_scatter")
def masked_scatter(call: Call, x: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    x, mask = call.b.align(x, mask)
    offsets, elements = nonzero_offsets(mask), as_rows(source, source.rank)
    count, available = offsets.shape[0], elements.shape[0]
    call.b.require(available - count, "the mask selects {} of only {} values", count, available)
    y = _put(x.reshape(product(x.shape)), [offsets], elements.narrow(0, 0, count), "replace")
    return y.reshape(*x.shape)


@torch_op(
    "aten",
    *("embedding_bag", "_embedding_bag", "_embedding_bag_forward_only"),
    ignores=("scale_grad_by_freq", "sparse"),
)
def embedding_bag(
    call: Call,
    weight: Tensor,
    indices: Tensor,
    offsets: Tensor,
    mode: int,
    per_sample_weights: Tensor | None,
    include_last_offset: bool,
    padding_idx: int | None = None,
) -> list[Tensor]:
    """Its other results serve only gradients."""
    b, (count,), (starts,) = call.b, indices.shape, offsets.shape
    rows = call.tensor(embedding(call, weight, indices))
    rows = rows if per_sample_weights is None else rows * call.tensor(per_sample_weights)[:, None]
    marks = _put(b.full([count + 1], 0, i64), [offsets], b.full([starts], 1, i64), "sum")
    bags, spare = cumulative_sum(marks.narrow(0, 0, count), 0) - 1, starts - include_last_offset
    if padding_idx is not None and (padding_idx >= 0 or call.name == "embedding_bag"):
        bags = b.where(b.compare("eq", indices, padding_idx % weight.shape[0]), spare, bags)
    zeros = b.full([spare + 1, weight.shape[1]], 0, rows.element)
    return [_reduced(zeros, [bags], rows, ("sum", "mean", "amax")[mode], False).narrow(0, 0, spare)]
