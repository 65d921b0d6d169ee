"""The tensors that a loop reads or fills at a counter, one entry of an axis in each step."""

from __future__ import annotations

from dataclasses import dataclass, replace

from xdsl.ir import Operation, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.symbolic import Size, at_least
from rnnc.rewrites.loops.counters import Counters, Progression
from rnnc.rewrites.loops.loop_body import LoopBody, unviewed


@dataclass(frozen=True)
class Walk:
    """A step reads or writes `part`, which holds the entry `index` of an `axis` of `whole`."""

    whole: Tensor
    axis: int
    index: Progression
    part: SSAValue
    units: range
    """The axes of size 1 that `part` has beside those of the entry."""

    def reversed(self, steps: Size) -> Walk:
        return replace(self, index=self.index.reversed(steps))

    def with_plain_part(self, other: SSAValue) -> Walk:
        """With `other`, which has the elements of `part`, if it lacks the axes of size 1."""
        entry = (*self.whole.shape[: self.axis], *self.whole.shape[self.axis + 1 :])
        is_plain = self.whole.builder.shapes.shape(other) == entry
        return replace(self, part=other, units=range(0)) if is_plain else self

    def read(self, steps: Size) -> Tensor:
        """The parts of all the steps, along a first axis."""
        axes = [axis for axis in range(self.whole.rank) if axis != self.axis]
        axes[self.units.start : self.units.start] = [prim.NEW_AXIS] * len(self.units)
        rows = self.whole.narrow(self.axis, self.index.first, steps, self.index.step)
        return rows.transpose(self.axis, *axes)

    def written(self, parts: Tensor) -> Tensor:
        """`whole`, with the parts of all the steps in it."""
        whole, axis, steps = self.whole, self.axis, parts.shape[0]
        rows = parts.transpose(*(a for a in range(parts.rank) if a - 1 not in self.units))
        rows = (rows if self.index.step > 0 else rows.flip(0)).move_axis(0, axis)
        start = _lowest(self.index, steps)
        head = whole.narrow(axis, 0, start)
        tail = whole.narrow(axis, start + steps, whole.shape[axis] - start - steps)
        pieces = [x for x in (head, rows, tail) if x is rows or x.shape[axis] != 0]
        return whole.builder.concat(pieces, axis)


def read_by_walk(
    op: Operation, body: LoopBody, counters: Counters, steps: Size, b: Builder
) -> Walk | None:
    """`xs[i]`. Every step reads, so what fails in front of the loop would have failed inside."""
    if not isinstance(op, prim.GatherOp | prim.SliceOp) or not body.is_outside(op.input):
        return None
    x = b.tensor(op.input)
    if isinstance(op, prim.GatherOp):
        axis, index, units = op.axis.value.data, counters.of(op.indices), b.tensor(op.indices).rank
        # A negative index counts from the end, which a slice cannot do.
        if index is None or not at_least(_lowest(index, steps), 0):
            return None
    elif (cut := _cut(op.result, op.input, counters)) is not None and cut[2] == 1:
        axis, index, units = cut[0], counters.of_size(cut[1]), 1
    else:
        return None
    if index is None or not index.step:
        return None
    # Such a read is left to fail when it is run, since a slice would be refused now.
    ends = (index.first, index.at(steps - 1))
    if any(at_least(-1, end) or at_least(end, x.shape[axis]) for end in ends):
        return None
    walk, value = Walk(x, axis, index, op.result, range(axis, axis + units)), op.result
    while isinstance(view := value.get_user_of_unique_use(), prim.ViewOp):
        if view.parent is not body.block or unviewed(view.result, b) is not unviewed(value, b):
            break
        walk = walk.with_plain_part(value := view.result)
    return walk


def filled_by_walk(
    position: int, body: LoopBody, counters: Counters, steps: Size, b: Builder
) -> Walk | None:
    """`ys[i] = part`, where `ys` is the state at `position`, and serves nothing else."""
    state, following = body.states[position], body.next_states[position]
    whole = b.tensor(body.loop.states[position])
    update = _spliced if isinstance(following.owner, prim.ConcatOp) else _scattered
    walk = update(whole, state, following, counters)
    if walk is None or abs(walk.index.step) != 1:
        return None
    entry = [size for axis, size in enumerate(whole.shape) if axis != walk.axis]
    entry.insert(walk.units.start, 1)
    start = _lowest(walk.index, steps)
    fits = at_least(start, 0) and at_least(whole.shape[walk.axis], start + steps)
    if not fits or list(b.shapes.shape(walk.part)) != entry:
        return None
    others = [y for i, y in enumerate(body.next_states) if i != position]
    if state in body.inputs_of([*others, *body.output_rows, walk.part]):
        return None
    if isinstance(view := walk.part.owner, prim.ViewOp) and view.keeps_order(b.shapes):
        return walk.with_plain_part(view.input)
    return walk


def _spliced(
    whole: Tensor, state: SSAValue, following: SSAValue, counters: Counters
) -> Walk | None:
    """concat(ys[:i], part, ys[i + 1:])"""
    if not isinstance(op := following.owner, prim.ConcatOp) or len(op.inputs) != 3:
        return None
    (head, part, tail), axis = op.inputs, op.axis.value.data
    before, after = (_cut(x, state, counters) for x in (head, tail))
    if before is None or before[:2] != (axis, 0) or (index := counters.of_size(before[2])) is None:
        return None
    is_rest = after == (axis, before[2] + 1, counters.shape(state)[axis] - before[2] - 1)
    return Walk(whole, axis, index, part, range(axis, axis + 1)) if is_rest else None


def _scattered(
    whole: Tensor, state: SSAValue, following: SSAValue, counters: Counters
) -> Walk | None:
    """scatter(ys, [i], part), where the axis may have been moved to the front and back"""
    back = following.owner if isinstance(following.owner, prim.TransposeOp) else None
    op = (following if back is None else back.input).owner
    if not isinstance(op, prim.ScatterOp) or op.kind.data != "replace":
        return None
    source, axis = op.input, 0
    if back is not None:
        if not isinstance(front := source.owner, prim.TransposeOp):
            return None
        (axis, *rest), source = front.axes.get_values(), front.input
        others = [other for other in range(whole.rank) if other != axis]
        restored = [*range(1, axis + 1), 0, *range(axis + 1, whole.rank)]
        if axis < 0 or rest != others or list(back.axes.get_values()) != restored:
            return None
    index = counters.of(op.indices) if source is state else None
    return index and Walk(whole, axis, index, op.updates, range(1))


def _cut(value: SSAValue, whole: SSAValue, counters: Counters) -> tuple[int, Size, Size] | None:
    """The axis, the start and the count, if `value` is `whole[..., start : start + count, ...]`."""
    if not isinstance(op := value.owner, prim.SliceOp) or op.input is not whole:
        return None
    ranges = [tuple(map(counters.size, own)) for own in op.ranges(counters)]
    shape = counters.shape(whole)
    cuts = [(axis, *own) for axis, own in enumerate(ranges) if own != (0, shape[axis], 1)]
    match cuts:
        case [(int(axis), start, count, stride)] if 1 in (count, stride):
            return axis, start, count
        case _:
            return None


def _lowest(index: Progression, steps: Size) -> Size:
    return index.first if index.step > 0 else index.at(steps - 1)
