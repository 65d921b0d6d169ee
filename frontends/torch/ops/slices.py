"""Ops that cut tensors, write to a slice, and join them."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.prim.indexing import OUT_OF_RANGE
from rnnc.dialects.symbolic import Size, ceildiv, clamp, minimum
from rnnc.frontends.operations.views import slice_range
from rnnc.frontends.torch.ops.views import unsqueeze
from rnnc.frontends.torch.table import Call, torch_op


def _from_start(index: Size, size: Size) -> Size:
    return index + size * clamp(-index, 0, 1)


def _range(size: Size, start: Size | None, end: Size | None, step: Size) -> Sequence[Size]:
    return slice_range(size, 0 if start is None else start, size if end is None else end, step)


@torch_op("aten", "slice")
def slice_(
    call: Call, x: Tensor, dim: int, start: Size | None, end: Size | None, step: Size
) -> Tensor:
    return x.narrow(dim, *_range(x.shape[dim], start, end, step))


@torch_op("aten", "narrow")
def narrow(call: Call, x: Tensor, dim: int, start: Size | Tensor, length: Size) -> Tensor:
    start = start.items()[0] if isinstance(start, Tensor) else start
    return x.narrow(dim, _from_start(start, x.shape[dim]), length)


@torch_op("aten", "select")
def select(call: Call, x: Tensor, dim: int, index: Size) -> Tensor:
    size = x.shape[dim]
    call.b.require((size + index, size - 1 - index), OUT_OF_RANGE, index, size)
    others = (axis for axis in range(x.rank) if axis != x.axis(dim))
    return narrow(call, x, dim, index, 1).transpose(*others)


@torch_op("aten", "slice_scatter")
def slice_scatter(
    call: Call, x: Tensor, src: Tensor, dim: int, start: Size | None, end: Size | None, step: Size
) -> Tensor:
    """What `x[start:end:step] = src` leaves in `x`."""
    b, size, src = call.b, x.shape[dim], src.astype(x.element)
    first, count, _ = _range(size, start, end, step)
    if step != 1:
        rows, indices = x.move_axis(dim, 0), b.iota(count) * step + first
        return b.op(prim.ScatterOp, rows, indices, src.move_axis(dim, 0)).move_axis(0, dim)
    first = minimum(first, size)
    kept = x.narrow(dim, 0, first), x.narrow(dim, first + count, size - first - count)
    return b.concat([kept[0], src, kept[1]], dim)


@torch_op("aten", "select_scatter")
def select_scatter(call: Call, x: Tensor, src: Tensor, dim: int, index: Size) -> Tensor:
    start = _from_start(index, x.shape[dim])
    return slice_scatter(call, x, unsqueeze(call, src, x.axis(dim)), dim, start, start + 1, 1)


@torch_op("aten", "cat", "concat", "concatenate")
def cat(call: Call, tensors: Sequence[Tensor], dim: int) -> Tensor:
    """An empty vector joins tensors of any rank."""
    pieces = [x for x in tensors if x.shape != (0,)] or tensors
    return call.b.concat([x.astype(call.element) for x in pieces], dim)


@torch_op("aten", "stack")
def stack(call: Call, tensors: Sequence[Tensor], dim: int) -> Tensor:
    return cat(call, [unsqueeze(call, x, dim) for x in tensors], dim)


@torch_op("aten", "split_with_sizes")
def split_with_sizes(call: Call, x: Tensor, split_sizes: Sequence[Size], dim: int) -> list[Tensor]:
    starts = accumulate(split_sizes, initial=0)
    return [x.narrow(dim, start, count) for start, count in zip(starts, split_sizes, strict=False)]


@torch_op("aten", "split", "unsafe_split")
def split(call: Call, x: Tensor, split_size: Size | list[Size], dim: int) -> list[Tensor]:
    if isinstance(split_size, list):
        return split_with_sizes(call, x, split_size, dim)
    size, whole = x.shape[dim], len(call.node.results) - 1
    last = size - whole * split_size
    message = f"an axis of size {{}} does not split into the {whole + 1} parts that were exported"
    call.b.require((split_size - last, last - min(whole, 1)), message, size)
    return split_with_sizes(call, x, [*[split_size] * whole, last], dim)


@torch_op("aten", "chunk", "unsafe_chunk")
def chunk(call: Call, x: Tensor, chunks: int, dim: int) -> list[Tensor]:
    return split(call, x, ceildiv(x.shape[dim], chunks), dim)


@torch_op("aten", "tensor_split")
def tensor_split(
    call: Call, x: Tensor, dim: int, sections: int = 0, indices: Sequence[Size] = ()
) -> list[Tensor]:
    """The first parts are one longer, where they cannot be equal."""
    size = x.shape[dim]
    cuts = [i * (size // sections) + minimum(i, size % sections) for i in range(1, sections)]
    bounds = pairwise([0, *cuts, *indices, size])
    return [slice_(call, x, dim, start, end, 1) for start, end in bounds]


@torch_op("aten", "unbind")
def unbind(call: Call, x: Tensor, dim: int) -> list[Tensor]:
    return [select(call, x, dim, index) for index in range(len(call.node.results))]
