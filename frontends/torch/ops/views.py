"""Ops that rearrange, cut and join tensors."""

from collections.abc import Sequence
from itertools import accumulate

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.prim.indexing import OUT_OF_RANGE
from rnnc.dialects.symbolic import Size, ceildiv, clamp, is_nonzero, maximum, minimum, product
from rnnc.frontends.operations.views import reshaped, slice_range, tiled
from rnnc.frontends.torch.squeezes import may_keep_axis
from rnnc.frontends.torch.table import Call, entry
from rnnc.support.errors import CompileError


def _listed(dims: int | Sequence[int]) -> Sequence[int]:
    return [dims] if isinstance(dims, int) else dims


@entry("view", "_unsafe_view")
def view(call: Call, x: Tensor, size: Sequence[Size]) -> Tensor:
    return reshaped(x, size)


@entry("reshape")
def reshape(call: Call, x: Tensor, shape: Sequence[Size]) -> Tensor:
    return reshaped(x, shape)


@entry("view_as", "reshape_as")
def reshape_as(call: Call, x: Tensor, other: Tensor) -> Tensor:
    return x.reshape(*other.shape)


@entry("flatten")
def flatten(call: Call, x: Tensor, start_dim: int, end_dim: int) -> Tensor:
    x = x.with_rank(1)
    start, stop = x.axis(start_dim), x.axis(end_dim) + 1
    return x.reshape(*x.shape[:start], product(x.shape[start:stop]), *x.shape[stop:])


@entry("unflatten")
def unflatten(call: Call, x: Tensor, dim: int, sizes: Sequence[Size]) -> Tensor:
    return reshaped(x, (*x.shape[: x.axis(dim)], *sizes, *x.shape[x.axis(dim) + 1 :]))


@entry("squeeze")
def squeeze(call: Call, x: Tensor, dim: int | Sequence[int] | None = None) -> Tensor:
    """A dynamic axis stays, as in the trace. Size 1 is refused there, if that would matter."""
    named = range(x.rank) if dim is None or not x.rank else list(map(x.axis, _listed(dim)))
    kept = [axis for axis, size in enumerate(x.shape) if size != 1 or axis not in named]
    for axis in kept:
        if axis in named and not may_keep_axis(call.node, is_first=axis == kept[0]):
            message = f"squeeze keeps the dynamic axis {axis}, so that axis must not have size 1"
            call.b.require(is_nonzero(x.shape[axis] - 1) - 1, message)
    return x.transpose(*kept)


@entry("unsqueeze")
def unsqueeze(call: Call, x: Tensor, dim: int) -> Tensor:
    axis = dim % (x.rank + 1)
    return x.transpose(*range(axis), prim.NEW_AXIS, *range(axis, x.rank))


@entry("permute")
def permute(call: Call, x: Tensor, dims: Sequence[int]) -> Tensor:
    return x.transpose(*map(x.axis, dims))


@entry("transpose", "swapdims", "mT")
def transpose(call: Call, x: Tensor, dim0: int = -2, dim1: int = -1) -> Tensor:
    axes = list(range(x.rank))
    if axes:
        axes[dim0], axes[dim1] = axes[dim1], axes[dim0]
    return x.transpose(*axes)


@entry("swapaxes")
def swapaxes(call: Call, x: Tensor, axis0: int, axis1: int) -> Tensor:
    return transpose(call, x, axis0, axis1)


@entry("t", "numpy_T")
def reverse_axes(call: Call, x: Tensor) -> Tensor:
    return x.transpose(*reversed(range(x.rank)))


@entry("movedim")
def movedim(
    call: Call, x: Tensor, source: int | Sequence[int], destination: int | Sequence[int]
) -> Tensor:
    moved = dict(zip(map(x.axis, _listed(destination)), map(x.axis, _listed(source)), strict=True))
    others = (axis for axis in range(x.rank) if axis not in moved.values())
    return x.transpose(*(moved[axis] if axis in moved else next(others) for axis in range(x.rank)))


@entry("expand", "broadcast_to", ignores=("implicit",))
def expand(call: Call, x: Tensor, size: Sequence[Size]) -> Tensor:
    pairs = zip(x.with_rank(len(size)).shape, size, strict=True)
    return x.broadcast_to([own if asked == -1 else asked for own, asked in pairs])


@entry("expand_as")
def expand_as(call: Call, x: Tensor, other: Tensor) -> Tensor:
    return x.broadcast_to(other.shape)


@entry("repeat")
def repeat(call: Call, x: Tensor, repeats: Sequence[Size]) -> Tensor:
    return tiled(x.with_rank(len(repeats)), [*[1] * (x.rank - len(repeats)), *repeats])


@entry("tile")
def tile(call: Call, x: Tensor, dims: Sequence[Size]) -> Tensor:
    return repeat(call, x, dims)


@entry("repeat_interleave")
def repeat_interleave(call: Call, x: Tensor, repeats: Size | Tensor, dim: int | None) -> Tensor:
    if isinstance(repeats, Tensor):
        raise CompileError("repeats must be a number, not a tensor")
    x, axis = (x.reshape(product(x.shape)), 0) if dim is None else (x, x.axis(dim))
    before, size, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    copies = unsqueeze(call, x, axis + 1).broadcast_to((*before, size, repeats, *after))
    return copies.reshape(*before, size * repeats, *after)


@entry("flip")
def flip(call: Call, x: Tensor, dims: Sequence[int]) -> Tensor:
    for dim in dims if x.rank else ():
        x = x.flip(dim)
    return x


@entry("roll")
def roll(call: Call, x: Tensor, shifts: Sequence[Size], dims: Sequence[int]) -> Tensor:
    y = x if dims else x.reshape(product(x.shape))
    for shift, dim in zip(shifts, dims or [0], strict=True):
        size = y.shape[dim]
        moved = minimum(shift % maximum(size, 1), size)
        y = call.b.concat([y.narrow(dim, size - moved, moved), y.narrow(dim, 0, size - moved)], dim)
    return y.reshape(*x.shape)


@entry("unfold")
def unfold(call: Call, x: Tensor, dimension: int, size: int, step: int) -> Tensor:
    axis = x.axis(dimension)
    call.b.require(x.shape[axis] - size, "a window of {} does not fit {}", size, x.shape[axis])
    return x.window(axis, (x.shape[axis] - size) // step + 1, size, step).move_axis(axis + 1, -1)


def _from_start(index: Size, size: Size) -> Size:
    return index + size * clamp(-index, 0, 1)


def _range(size: Size, start: Size | None, end: Size | None, step: Size) -> Sequence[Size]:
    return slice_range(size, 0 if start is None else start, size if end is None else end, step)


@entry("slice")
def slice_(
    call: Call, x: Tensor, dim: int, start: Size | None, end: Size | None, step: Size
) -> Tensor:
    return x.narrow(dim, *_range(x.shape[dim], start, end, step))


@entry("narrow")
def narrow(call: Call, x: Tensor, dim: int, start: Size | Tensor, length: Size) -> Tensor:
    start = start.items()[0] if isinstance(start, Tensor) else start
    return x.narrow(dim, _from_start(start, x.shape[dim]), length)


@entry("select")
def select(call: Call, x: Tensor, dim: int, index: Size) -> Tensor:
    size = x.shape[dim]
    call.b.require((size + index, size - 1 - index), OUT_OF_RANGE, index, size)
    others = (axis for axis in range(x.rank) if axis != x.axis(dim))
    return narrow(call, x, dim, index, 1).transpose(*others)


@entry("slice_scatter")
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


@entry("select_scatter")
def select_scatter(call: Call, x: Tensor, src: Tensor, dim: int, index: Size) -> Tensor:
    start = _from_start(index, x.shape[dim])
    return slice_scatter(call, x, unsqueeze(call, src, x.axis(dim)), dim, start, start + 1, 1)


@entry("cat", "concat", "concatenate")
def cat(call: Call, tensors: Sequence[Tensor], dim: int) -> Tensor:
    """An empty vector joins tensors of any rank."""
    pieces = [x for x in tensors if x.shape != (0,)] or tensors
    return call.b.concat([x.astype(call.element) for x in pieces], dim)


@entry("stack")
def stack(call: Call, tensors: Sequence[Tensor], dim: int) -> Tensor:
    return cat(call, [unsqueeze(call, x, dim) for x in tensors], dim)


@entry("split_with_sizes")
def split_with_sizes(call: Call, x: Tensor, split_sizes: Sequence[Size], dim: int) -> list[Tensor]:
    starts = accumulate(split_sizes, initial=0)
    return [x.narrow(dim, start, count) for start, count in zip(starts, split_sizes, strict=False)]


@entry("split", "unsafe_split")
def split(call: Call, x: Tensor, split_size: Size | list[Size], dim: int) -> list[Tensor]:
    if isinstance(split_size, list):
        return split_with_sizes(call, x, split_size, dim)
    size, whole = x.shape[dim], len(call.node.results) - 1
    last = size - whole * split_size
    message = f"an axis of size {{}} does not split into the {whole + 1} parts that were exported"
    call.b.require((split_size - last, last - min(whole, 1)), message, size)
    return split_with_sizes(call, x, [*[split_size] * whole, last], dim)


@entry("chunk", "unsafe_chunk")
def chunk(call: Call, x: Tensor, chunks: int, dim: int) -> list[Tensor]:
    return split(call, x, ceildiv(x.shape[dim], chunks), dim)


@entry("unbind")
def unbind(call: Call, x: Tensor, dim: int) -> list[Tensor]:
    return [select(call, x, dim, index) for index in range(len(call.node.results))]
