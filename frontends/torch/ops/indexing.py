"""Reading a tensor by indices and masks."""

from collections.abc import Sequence

from xdsl.dialects.builtin import i64

from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import is_bool, is_unsigned
from rnnc.dialects.symbolic import Size
from rnnc.frontends.operations import masks
from rnnc.frontends.operations.indexing import (
    as_rows,
    checked_elements,
    checked_indices,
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


def element_coordinates(x: Tensor, index: Tensor, dim: int) -> list[Tensor]:
    """A scalar counts as a vector of one element."""
    return checked_elements(x.with_rank(1), _natural(index).with_rank(1), dim)


@torch_op("aten", "gather", ignores=("sparse_grad",))
def gather(call: Call, x: Tensor, dim: int, index: Tensor) -> Tensor:
    if 0 in index.shape:
        return call.b.full(index.shape, 0, x.element)
    return take_at(x.with_rank(1), element_coordinates(x, index, dim)).reshape(*index.shape)


def _is_mask(index: Tensor) -> bool:
    """PyTorch reads bytes as a mask too."""
    return is_bool(index.element) or is_unsigned(index.element)


def _without_masks(x: Tensor, indices: Sequence[Tensor | None]) -> list[Tensor | None]:
    """A mask stands for the indices of its true elements, on as many axes as it has."""
    plain: list[Tensor | None] = []
    for index in indices:
        if index is None or not _is_mask(index):
            plain.append(index)
            continue
        if not index.rank:
            raise CompileError("a mask of rank 0 is not supported as an index: use torch.where")
        for found, size in zip(index.shape, x.shape[len(plain) :], strict=False):
            x.builder.require_equal(found, size, "a mask of size {} indexes an axis of size {}")
        plain += masks.nonzero(index)
    return plain


class Subscript:
    """`x[indices]`, with the axes that have an index moved to the front."""

    def __init__(self, x: Tensor, indices: Sequence[Tensor | None]):
        given = {a: i for a, i in enumerate(_without_masks(x, indices)) if i is not None}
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


@torch_op("aten", "index", "_unsafe_index")
def index(call: Call, x: Tensor, indices: Sequence[Tensor | None]) -> Tensor:
    subscript = Subscript(x, indices)
    return take_at(subscript.rows, subscript.coordinates).transpose(*subscript.order)


@torch_op("aten", "masked_select")
def masked_select(call: Call, x: Tensor, mask: Tensor) -> Tensor:
    x, mask = call.b.align(x, mask)
    return as_rows(x, x.rank).take(masks.nonzero_offsets(mask))


@torch_op("aten", "nonzero")
def nonzero(call: Call, x: Tensor) -> Tensor:
    columns = call.b.concat([indices[:, None] for indices in masks.nonzero(x)], 1)
    return columns.narrow(1, 0, x.rank)


@torch_op("aten", "tril", "triu")
def triangle(call: Call, x: Tensor, diagonal: Size) -> Tensor:
    return masks.triangle(x, diagonal, upper=call.name == "triu")


@torch_op("aten", "as_strided")
def as_strided(
    call: Call, x: Tensor, size: Sequence[Size], stride: Sequence[Size], storage_offset: Size | None
) -> Tensor:
    """Only the elements of `x` itself can be read."""
    offsets = call.tensor(storage_offset or 0, i64)
    for count, step in zip(size, stride, strict=True):
        offsets = offsets[..., None] + call.b.iota(count) * step
    return as_rows(x, x.rank).take(offsets)
