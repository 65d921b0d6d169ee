"""Ops that rearrange and repeat the elements of a tensor."""

from collections.abc import Sequence
from typing import cast

from xdsl.dialects.builtin import i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.symbolic import Size, is_nonzero, maximum, minimum, product
from rnnc.frontends.operations.reductions import cumulative_sum
from rnnc.frontends.operations.views import reshaped, tiled
from rnnc.frontends.torch.squeezes import may_keep_axis
from rnnc.frontends.torch.table import Call, torch_op


def _listed(dims: int | Sequence[int]) -> Sequence[int]:
    return [dims] if isinstance(dims, int) else dims


@torch_op("aten", "view", "_unsafe_view")
def view(call: Call, x: Tensor, size: Sequence[Size]) -> Tensor:
    return reshaped(x, size)


@torch_op("aten", "reshape")
def reshape(call: Call, x: Tensor, shape: Sequence[Size]) -> Tensor:
    return reshaped(x, shape)


@torch_op("aten", "view_as", "reshape_as")
def reshape_as(call: Call, x: Tensor, other: Tensor) -> Tensor:
    return x.reshape(*other.shape)


@torch_op("aten", "flatten")
def flatten(call: Call, x: Tensor, start_dim: int, end_dim: int) -> Tensor:
    x = x.with_rank(1)
    start, stop = x.axis(start_dim), x.axis(end_dim) + 1
    return x.reshape(*x.shape[:start], product(x.shape[start:stop]), *x.shape[stop:])


@torch_op("aten", "unflatten")
def unflatten(call: Call, x: Tensor, dim: int, sizes: Sequence[Size]) -> Tensor:
    return reshaped(x, (*x.shape[: x.axis(dim)], *sizes, *x.shape[x.axis(dim) + 1 :]))


@torch_op("aten", "squeeze")
def squeeze(call: Call, x: Tensor, dim: int | Sequence[int] | None = None) -> Tensor:
    """A dynamic axis stays, as in the trace. Size 1 is refused there, if that would matter."""
    named = range(x.rank) if dim is None or not x.rank else list(map(x.axis, _listed(dim)))
    kept = [axis for axis, size in enumerate(x.shape) if size != 1 or axis not in named]
    for axis in kept:
        if axis in named and not may_keep_axis(call.node, is_first=axis == kept[0]):
            message = f"squeeze keeps the dynamic axis {axis}, so that axis must not have size 1"
            call.b.require(is_nonzero(x.shape[axis] - 1) - 1, message)
    return x.transpose(*kept)


@torch_op("aten", "unsqueeze")
def unsqueeze(call: Call, x: Tensor, dim: int) -> Tensor:
    axis = dim % (x.rank + 1)
    return x.transpose(*range(axis), prim.NEW_AXIS, *range(axis, x.rank))


@torch_op("aten", "permute")
def permute(call: Call, x: Tensor, dims: Sequence[int]) -> Tensor:
    return x.transpose(*map(x.axis, dims))


@torch_op("aten", "transpose", "swapdims", "mT")
def transpose(call: Call, x: Tensor, dim0: int = -2, dim1: int = -1) -> Tensor:
    axes = list(range(x.rank))
    if axes:
        axes[dim0], axes[dim1] = axes[dim1], axes[dim0]
    return x.transpose(*axes)


@torch_op("aten", "swapaxes")
def swapaxes(call: Call, x: Tensor, axis0: int, axis1: int) -> Tensor:
    return transpose(call, x, axis0, axis1)


@torch_op("aten", "t", "numpy_T")
def reverse_axes(call: Call, x: Tensor) -> Tensor:
    return x.transpose(*reversed(range(x.rank)))


@torch_op("aten", "movedim")
def movedim(
    call: Call, x: Tensor, source: int | Sequence[int], destination: int | Sequence[int]
) -> Tensor:
    moved = dict(zip(map(x.axis, _listed(destination)), map(x.axis, _listed(source)), strict=True))
    others = (axis for axis in range(x.rank) if axis not in moved.values())
    return x.transpose(*(moved[axis] if axis in moved else next(others) for axis in range(x.rank)))


@torch_op("aten", "expand", "broadcast_to", ignores=("implicit",))
def expand(call: Call, x: Tensor, size: Sequence[Size]) -> Tensor:
    pairs = zip(x.with_rank(len(size)).shape, size, strict=True)
    return x.broadcast_to([own if asked == -1 else asked for own, asked in pairs])


@torch_op("aten", "expand_as")
def expand_as(call: Call, x: Tensor, other: Tensor) -> Tensor:
    return x.broadcast_to(other.shape)


@torch_op("aten", "repeat")
def repeat(call: Call, x: Tensor, repeats: Sequence[Size]) -> Tensor:
    return tiled(x.with_rank(len(repeats)), [*[1] * (x.rank - len(repeats)), *repeats])


@torch_op("aten", "tile")
def tile(call: Call, x: Tensor, dims: Sequence[Size]) -> Tensor:
    return repeat(call, x, dims)


@torch_op("aten", "repeat_interleave")
def repeat_interleave(
    call: Call,
    repeats: Size | Tensor,
    x: Tensor | None = None,
    dim: int | None = None,
    output_size: Size | None = None,
) -> Tensor:
    """Without `x`, it repeats the indices of `repeats`."""
    x = call.b.iota(product(cast(Tensor, repeats).shape)) if x is None else x
    x, axis = (x.reshape(product(x.shape)), 0) if dim is None else (x, x.axis(dim))
    before, size, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    if isinstance(repeats, Tensor):
        y = x.take(_repeated_indices(repeats.astype(i64).broadcast_to([size])), axis)
    else:
        copies = unsqueeze(call, x, axis + 1).broadcast_to((*before, size, repeats, *after))
        y = copies.reshape(*before, size * repeats, *after)
    if output_size is not None:
        call.b.require_equal(y.shape[axis], output_size, "the repeats sum to {}, and not to {}")
    return y


def _repeated_indices(counts: Tensor) -> Tensor:
    """The index at a place is the number of runs that have ended by then."""
    b, (least,) = counts.builder, counts.reduce("min").items()
    b.require(least, "the count {} is negative", least)
    total = maximum(counts.reduce("sum").items()[0], 0)
    zeros, ones = b.full([total + 1], 0, i64), b.full(counts.shape, 1, i64)
    ends = b.op(prim.ScatterOp, zeros, cumulative_sum(counts, 0), ones, kind="sum")
    return cumulative_sum(ends.narrow(0, 0, total), 0)


@torch_op("aten", "flip")
def flip(call: Call, x: Tensor, dims: Sequence[int]) -> Tensor:
    for dim in dims if x.rank else ():
        x = x.flip(dim)
    return x


@torch_op("aten", "roll")
def roll(call: Call, x: Tensor, shifts: Sequence[Size], dims: Sequence[int]) -> Tensor:
    y = x if dims else x.reshape(product(x.shape))
    for shift, dim in zip(shifts, dims or [0], strict=True):
        size = y.shape[dim]
        moved = minimum(shift % maximum(size, 1), size)
        y = call.b.concat([y.narrow(dim, size - moved, moved), y.narrow(dim, 0, size - moved)], dim)
    return y.reshape(*x.shape)


@torch_op("aten", "unfold")
def unfold(call: Call, x: Tensor, dimension: int, size: int, step: int) -> Tensor:
    axis = x.axis(dimension)
    call.b.require(x.shape[axis] - size, "a window of {} does not fit {}", size, x.shape[axis])
    return x.window(axis, (x.shape[axis] - size) // step + 1, size, step).move_axis(axis + 1, -1)


@torch_op("aten", "diagonal")
def diagonal(call: Call, x: Tensor, offset: int, dim1: int, dim2: int) -> Tensor:
    pair = x.axis(dim1), x.axis(dim2)
    x = x.transpose(*(axis for axis in range(x.rank) if axis not in pair), *pair)
    *others, rows, columns = x.shape
    count = maximum(minimum(rows + min(offset, 0), columns - max(offset, 0)), 0)
    first = offset if offset >= 0 else -offset * columns
    return x.reshape(*others, rows * columns).narrow(-1, first, count, columns + 1)
