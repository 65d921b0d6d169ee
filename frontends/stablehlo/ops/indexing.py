"""Gathers and scatters. The axes that are indexed are moved to the front, and become one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from xdsl.dialects.builtin import i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.symbolic import Size, product
from rnnc.frontends.operations.indexing import as_rows, flat_offsets
from rnnc.frontends.stablehlo.ops.reductions import kind_of
from rnnc.frontends.stablehlo.program import Node
from rnnc.frontends.stablehlo.table import Scope, entry
from rnnc.support.errors import CompileError


@dataclass(frozen=True)
class _Slices:
    """A slice of `x` for each vector of `indices`. Together they are a tensor of these axes:
    those of the indices, those along which a slice is a part of `x`, and those that it spans."""

    x: Tensor
    indices: Tensor
    """With the vectors along the last axis."""
    sizes: Sequence[Size]
    indexed: Sequence[int]
    """The axis of `x` for each entry of a vector."""
    batched: dict[int, int]
    """The axes of `x` that go with an axis of `indices`."""
    windows: Sequence[int]
    """The axes of `x` that a slice keeps."""

    @property
    def spanned(self) -> list[int]:
        return [
            a for a in self.windows if a not in self.indexed and self.sizes[a] == self.x.shape[a]
        ]

    @property
    def leading(self) -> list[int]:
        return [axis for axis in range(self.x.rank) if axis not in self.spanned]

    @property
    def partial(self) -> list[int]:
        return [axis for axis in self.windows if axis not in self.spanned]

    @property
    def shape(self) -> list[Size]:
        """Without the axes that a slice spans."""
        return [*self.indices.shape[:-1], *(self.sizes[axis] for axis in self.partial)]

    def table(self) -> Tensor:
        return self.x.transpose(*self.leading, *self.spanned)

    def order(self, window_places: Sequence[int]) -> list[int]:
        """Where each of our axes lies in the op's own result or updates."""
        places = dict(zip(self.windows, window_places, strict=True))
        others = range(self.indices.rank - 1 + len(places))
        batch = [place for place in others if place not in window_places]
        return [*batch, *(places[axis] for axis in (*self.partial, *self.spanned))]

    def starts(self) -> list[Tensor]:
        extra = [prim.NEW_AXIS] * len(self.partial)
        vectors = (self.indices[..., i] for i in range(len(self.indexed)))
        return [x.transpose(*range(x.rank), *extra).astype(i64) for x in vectors]

    def ends(self) -> list[Size]:
        """The last start that keeps a slice inside."""
        return [self.x.shape[axis] - self.sizes[axis] for axis in self.indexed]

    def rows(self) -> Tensor:
        """Which rows of the flat table are meant, once each slice is moved inside."""
        b, shape = self.x.builder, self.shape
        starts = (b.clip(x, 0, end) for x, end in zip(self.starts(), self.ends(), strict=True))
        coordinates = dict(zip(self.indexed, starts, strict=True))
        ramps = self.batched | {
            a: len(shape) - len(self.partial) + i for i, a in enumerate(self.partial)
        }
        for axis, place in ramps.items():
            axes = (0 if other == place else prim.NEW_AXIS for other in range(len(shape)))
            ramp = b.iota(shape[place]).transpose(*axes)
            coordinates[axis] = coordinates[axis] + ramp if axis in coordinates else ramp
        leading = [coordinates.get(axis, b.constant(0)) for axis in self.leading] or [b.constant(0)]
        return flat_offsets(self.table(), leading).broadcast_to(shape)


def _vectors_last(indices: Tensor, axis: int, batch: Sequence[int]) -> tuple[Tensor, list[int]]:
    """Also where the axes `batch` lie then."""
    moved = indices[..., None] if axis == indices.rank else indices.move_axis(axis, -1)
    return moved, [other - (other > axis) for other in batch]


@entry("gather", "dynamic_gather")
def gather(scope: Scope, node: Node, x: Tensor, indices: Tensor, *given: Tensor) -> Tensor:
    n = node.attributes
    indices, batch = _vectors_last(indices, n["index_vector_dim"], n["start_indices_batching_dims"])
    dropped = (*n["collapsed_slice_dims"], *n["operand_batching_dims"])
    slices = _Slices(
        x,
        indices,
        given[0].items() if given else n["slice_sizes"],
        n["start_index_map"],
        dict(zip(n["operand_batching_dims"], batch, strict=True)),
        [axis for axis in range(x.rank) if axis not in dropped],
    )
    y = as_rows(slices.table(), len(slices.leading)).take(slices.rows())
    return y.transpose(*np.argsort(slices.order(n["offset_dims"])).tolist())


@entry("scatter")
def scatter(scope: Scope, node: Node, x: Tensor, indices: Tensor, *given: Tensor) -> Tensor:
    b, n, formula = scope.b, node.attributes, node.regions[0].formula()
    if (kind := "replace" if formula == "p1" else kind_of(node.regions[0])) is None or given[1:]:
        raise CompileError("it must update one tensor, by replacing, add, multiply, min or max")
    indices, batch = _vectors_last(
        indices, n["index_vector_dim"], n["scatter_indices_batching_dims"]
    )
    dropped = (*n["inserted_window_dims"], *n["input_batching_dims"])
    windows = [axis for axis in range(x.rank) if axis not in dropped]
    sizes: dict[int, Size] = {
        axis: given[0].shape[at] for axis, at in zip(windows, n["update_window_dims"], strict=True)
    }
    slices = _Slices(
        x,
        indices,
        [sizes.get(axis, 1) for axis in range(x.rank)],
        n["scattered_dims_to_operand_dims"],
        dict(zip(n["input_batching_dims"], batch, strict=True)),
        windows,
    )
    table, count = as_rows(slices.table(), len(slices.leading)), product(slices.shape)
    # As in XLA, a slice that does not fit is dropped whole: it goes to a spare row.
    fits = ((s >= 0) & (s <= end) for s, end in zip(slices.starts(), slices.ends(), strict=True))
    rows = b.where(reduce(Tensor.__and__, fits, b.constant(True)), slices.rows(), table.shape[0])
    spare = b.full([1, *table.shape[1:]], 0, x.element)
    updates = given[0].transpose(*slices.order(n["update_window_dims"]))
    updates = updates.reshape(count, *table.shape[1:])
    y = b.op(prim.ScatterOp, b.concat([table, spare], 0), rows.reshape(count), updates, kind=kind)
    y = y.narrow(0, 0, table.shape[0]).reshape(*slices.table().shape)
    return y.transpose(*np.argsort([*slices.leading, *slices.spanned]).tolist())
