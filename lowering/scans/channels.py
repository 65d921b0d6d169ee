"""The channels of a scan: axes of its largest state along which no step mixes entries.

An axis map tells which entries of its operands an op needs for some entries of its result. Followed
back from the next states and the outputs, the maps must lead to the same entries of the states.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property
from typing import TypeAlias

from xdsl.ir import Operation, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.symbolic import Size
from rnnc.dialects.tensor_op import AxisMap, Relation, TensorOp
from rnnc.rewrites.loops.loop_body import LoopBody
from rnnc.rewrites.views.axes import estimate
from rnnc.rewrites.views.rebuilding import axis_map_of, mapped_operands, mapped_shapes, sizes_along

Cut: TypeAlias = tuple[int | None, ...]
"""For each of some channels, the axis of a tensor that has it, or None."""
Piece: TypeAlias = tuple[SSAValue, Cut]
"""What one tile of the channels needs of a tensor."""

_FOLLOWED = (prim.Computation, prim.ViewOp, prim.ConcatOp)


class Channels:
    def __init__(self, scan: prim.ScanOp, shapes: ShapeAnalysis):
        self.scan, self.shapes, self.body = scan, shapes, LoopBody(scan)
        self.main = max(self.body.states, key=lambda state: estimate(shapes.shape(state)))
        self.shape = shapes.shape(self.main)
        self._carried = cache(self._find_carried)
        self.rows = set[SSAValue](self.body.rows)
        """And the views of them, which can be taken of all the steps at once."""
        for op in self.body.ops:
            if isinstance(op, prim.ViewOp) and op.input in self.rows:
                self.rows.add(op.result)

    def is_plain(self) -> bool:
        """Whether a step only computes and views tensors."""
        return all(isinstance(op, prim.ConstantOp) or self.axis_map(op) for op in self.body.ops)

    def axis_map(self, op: Operation) -> AxisMap | None:
        """Of an op that each tile does for itself. Outside the scan, only views are."""
        if not isinstance(op, _FOLLOWED) or isinstance(op, prim.CastOp):
            return None
        is_repeated = op.parent is self.body.block or isinstance(op, prim.ViewOp)
        return axis_map_of(op, self.shapes) if is_repeated else None

    def long(self, piece: Piece) -> Piece:
        """All tiles share an axis of size 1."""
        shape = self.shapes.shape(piece[0])
        return piece[0], tuple(None if a is None or shape[a] == 1 else a for a in piece[1])

    def operands(self, piece: Piece) -> list[Piece] | None:
        """What `piece` is computed from. None if it is given, or if its op mixes the channels."""
        value, cut = piece
        op = value.owner
        if not isinstance(op, TensorOp) or (axes := self.axis_map(op)) is None:
            return None
        if self.body.is_outside(value) and not has_channels(cut):
            return None
        labels = [None if axis is None else axes.results[0][axis] for axis in cut]
        for label in (label for label in labels if label is not None):
            if axes.relation(label) is Relation.REPEATED:
                if self.shapes.shape(op.operands[0])[axes.position(label)] != 1:
                    return None
            elif not axes.carries(label):
                return None
        return [
            (x, tuple(own.index(label) if label in own else None for label in labels))
            for x, own in zip(mapped_operands(op), axes.operands, strict=True)
        ]

    def needed(self, roots: Sequence[Piece]) -> list[Piece] | None:
        """All that `roots` need at any step, or None if that is more than their own channels."""
        following = dict[SSAValue, SSAValue](
            zip(self.body.states, self.body.next_states, strict=True)
        )
        found, states, pending = dict[Piece, None](), dict[SSAValue, Cut](), list(roots)
        while pending:
            if (piece := self.long(pending.pop())) in found:
                continue
            found[piece], (value, cut) = None, piece
            if value in following:
                if states.setdefault(value, cut) != cut:
                    return None
                pending.append((following[value], cut))
            elif (operands := self.operands(piece)) is not None:
                pending += operands
            elif not self._is_given(value):
                return None
        return list(found)

    def _is_given(self, value: SSAValue) -> bool:
        is_constant = isinstance(value.owner, prim.ConstantOp)
        return is_constant or value in self.rows or self.body.is_outside(value)

    def roots(self, axes: Sequence[int]) -> list[Piece] | None:
        """The states and then the output rows, cut along these axes of the largest state."""
        found = [self._carried(axis) for axis in axes]
        if any(own is None for own in found):
            return None
        values = (*self.body.states, *self.body.output_rows)
        cuts = [tuple(own[value] for own in found if own) for value in values]
        is_distinct = all(cut.count(a) == 1 for cut in cuts for a in cut if a is not None)
        return list(zip(values, cuts, strict=True)) if is_distinct else None

    def _find_carried(self, axis: int) -> dict[SSAValue, int | None] | None:
        """A state or an output that lacks the channel is computed whole by every tile."""
        size, found = self.shape[axis], dict[SSAValue, int | None]({self.main: axis})
        if size in (0, 1) or self.needed([(self.main, (axis,))]) is None:
            return None
        for value in (*self.body.output_rows, *self.body.states):
            known = [(x, (a,)) for x, a in found.items()]
            for candidate in () if value in found else self._candidates(value, size):
                if self.needed([*known, (value, (candidate,))]) is not None:
                    found[value] = candidate
                    break
            if value not in found:
                return None
        return found

    @cached_property
    def _checked_equal(self) -> list[set[Size]]:
        """Sizes that meet in an op, such as the batch of the first state and that of an input."""
        return [
            set(sizes_along(label, axes, mapped_shapes(op, self.shapes)))
            for op in self.body.ops
            if isinstance(op, TensorOp) and self.shapes.requirements(op)
            if (axes := self.axis_map(op)) is not None
            for label in filter(axes.carries, axes.labels)
        ]

    def _candidates(self, value: SSAValue, size: Size) -> list[int | None]:
        """A dynamic channel may have no tile at all, and so must be in everything."""
        equal = {size}
        for sizes in self._checked_equal:
            equal |= set[Size]() if equal.isdisjoint(sizes) else sizes
        axes = [axis for axis, n in enumerate(self.shapes.shape(value)) if n in equal]
        return [*reversed(axes), *([None] if isinstance(size, int) else [])]


def has_channels(cut: Cut) -> bool:
    return any(axis is not None for axis in cut)
