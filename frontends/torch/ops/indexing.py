"""Indexing by tensors, and masks by position."""

from collections.abc import Sequence

from xdsl.dialects.builtin import i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.elements import is_bool, is_unsigned
from rnnc.dialects.symbolic import Size
from rnnc.frontends.operations.indexing import (
    as_rows,
    checked_elements,
    checked_indices,
    flat_offsets,
    positions,
    take_at,
)
from rnnc.frontends.torch.table import Call, torch_op
from rnnc.support.errors import CompileError


def _natural(indices: Tensor) -> Tensor:
    """Most ops of PyTorch do not count from the end."""
    (least,) = indices.reduce("min").items()
    indices.builder.require(least, "the index {} is negative", least)
    return indices


@torch_op("aten", "embedding", ignores=("padding_idx", "scale_grad_by_freq", "sparse"))
def embedding(call: Call, weight: Tensor, indices: Tensor) -> Tensor:
    """The options bear only on gradients."""
    return weight.take(_natural(indices))


@torch_op("aten", "one_hot")
def one_hot(call: Call, x: Tensor, num_classes: Size) -> Tensor:
    count = x.reduce("max").items()[0] + 1 if num_classes == -1 else num_classes
    classes = call.b.iota(count)
    return call.b.compare("eq", classes.take(_natural(x))[..., None], classes)


@torch_op("aten", "index_select")
def index_select(call: Call, x: Tensor, dim: int, index: Tensor) -> Tensor:
    y = x.with_rank(1).take(_natural(index).with_rank(1), dim)
    return y if x.rank else y.reshape()


def _coordinates(x: Tensor, index: Tensor, dim: int) -> list[Tensor]:
    """A scalar counts as a vector of one element."""
    return checked_elements(x.with_rank(1), _natural(index).with_rank(1), dim)


@torch_op("aten", "gather", ignores=("sparse_grad",))
def gather(call: Call, x: Tensor, dim: int, index: Tensor) -> Tensor:
    return take_at(x.with_rank(1), _coordinates(x, index, dim)).reshape(*index.shape)


@torch_op("aten", "scatter", "scatter_add")
def scatter(
    call: Call, x: Tensor, dim: int, index: Tensor, src: Tensor | None = None, value: Operand = 0
) -> Tensor:
    if src is None:
        src = call.tensor(value, x.element).broadcast_to(index.shape)
    updates = src.with_rank(1).slice([(0, size, 1) for size in index.with_rank(1).shape])
    y = _put(x.with_rank(1), _coordinates(x, index, dim), updates, call.name == "scatter_add")
    return y.reshape(*x.shape)


def _put(x: Tensor, coordinates: Sequence[Tensor], updates: Tensor, accumulate: bool) -> Tensor:
    """What `x[coordinates] = updates` leaves in `x`."""
    offsets = flat_offsets(x, coordinates)
    kind = ("max" if is_bool(x.element) else "sum") if accumulate else "replace"
    rows = as_rows(x, len(coordinates)), *(as_rows(t, offsets.rank) for t in (offsets, updates))
    return x.builder.op(prim.ScatterOp, *rows, kind=kind).reshape(*x.shape)


def _is_mask(index: Tensor) -> bool:
    """PyTorch reads bytes as a mask too."""
    return is_bool(index.element) or is_unsigned(index.element)


class _Subscript:
    """`x[indices]`, with the axes that have an index moved to the front."""

    def __init__(self, x: Tensor, indices: Sequence[Tensor | None]):
        given = {axis: index for axis, index in enumerate(indices) if index is not None}
        if any(_is_mask(index) for index in given.values()):
            raise CompileError("a mask as an index is not supported: use torch.where")
        self.axes = [*given, *(axis for axis in range(x.rank) if axis not in given)]
        self.rows = x.transpose(*self.axes)
        checked = (checked_indices(index.astype(i64), x, axis) for axis, index in given.items())
        self.coordinates = x.builder.align(*checked)
        self.shape = (*self.coordinates[0].shape, *self.rows.shape[len(given) :])
        # The axes of the indices take the place of adjacent axes, and else come first.
        place = min(given) if max(given) - min(given) == len(given) - 1 else 0
        rank = self.coordinates[0].rank
        self.order = [
            *range(rank, rank + place),
            *range(rank),
            *range(rank + place, len(self.shape)),
        ]


def _inverse(axes: Sequence[int]) -> list[int]:
    return sorted(range(len(axes)), key=axes.__getitem__)


@torch_op("aten", "index")
def index(call: Call, x: Tensor, indices: Sequence[Tensor | None]) -> Tensor:
    subscript = _Subscript(x, indices)
    return take_at(subscript.rows, subscript.coordinates).transpose(*subscript.order)


@torch_op("aten", "index_put")
def index_put(
    call: Call, x: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool
) -> Tensor:
    *skipped, mask = indices
    if mask is not None and is_bool(mask.element) and not any(skipped) and values.rank == 0:
        mask = mask[(..., *[None] * (x.rank - len(skipped) - mask.rank))]
        values = call.tensor(x) + call.tensor(values) if accumulate else values
        return call.b.where(mask, call.tensor(values, x.element), x)
    subscript = _Subscript(x, indices)
    updates = values.with_rank(len(subscript.shape)).transpose(*_inverse(subscript.order))
    y = _put(
        subscript.rows, subscript.coordinates, updates.broadcast_to(subscript.shape), accumulate
    )
    return y.transpose(*_inverse(subscript.axes))


@torch_op("aten", "tril", "triu")
def triangle(call: Call, x: Tensor, diagonal: Size) -> Tensor:
    offsets = positions(x, x.rank - 1) - positions(x, x.rank - 2)
    return call.b.where(offsets <= diagonal if call.name == "tril" else offsets >= diagonal, x, 0)
