"""Streams the ops that make a time axis from a length, with no frames to read."""

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.streaming.track import Time
from rnnc.rewrites.streaming.tracker import Refusal, Tracker


def broadcast(op: prim.BroadcastOp, axis: int, t: Tracker) -> None:
    """Every frame is the same."""
    x, time = op.input, t.time(op.result, axis)
    if t.fixed(t.b.shapes.shape(x)[axis]) != 1:
        raise Refusal("it pairs the frames with those of a tensor that has no time axis")

    def compute(_: int, count: int) -> Tensors:
        return [t.tensor(x).broadcast_to(time.shape(count))]

    t.add(op, {op.result: time}, (), time.shortfall, compute, is_cheap=True, is_uniform=True)


def iota(op: prim.IotaOp, t: Tracker) -> None:
    """Each frame is its position."""
    time = _plain_time(op, 0, t)

    def compute(start: int, count: int) -> Tensors:
        return [_positions(time, start, count, t)]

    t.add(op, {op.result: time}, (), time.shortfall, compute, is_cheap=True)


def note_table(op: prim.SliceOp, t: Tracker) -> None:
    """`table[:T]` may have been cut to the table's size. The stream fails beyond it instead."""
    for size, (start, count, _) in zip(
        t.b.shapes.shape(op.input), op.ranges(t.b.shapes), strict=True
    ):
        if isinstance(rows := size - start, int) and not isinstance(count, int):
            t.clock.add_limit(rows)


def table(op: prim.SliceOp, axis: int, t: Tracker) -> None:
    """table[:T] has for each frame the row at its position"""
    time, ranges = _plain_time(op, axis, t), op.ranges(t.b.shapes)
    first, _, step = ranges[axis]
    first, step = t.number(first, "where it starts"), t.number(step, "its stride")
    ranges[axis] = (0, t.b.shapes.shape(op.input)[axis], 1)
    ranges = [[*map(t.fixed, sizes)] for sizes in ranges]

    def compute(start: int, count: int) -> Tensors:
        rows = _positions(time, start, count, t) * step + first
        return [t.tensor(op.input).slice(ranges).take(rows, axis)]

    t.add(op, {op.result: time}, (), time.shortfall, compute, is_cheap=True)


def _plain_time(op: TensorOp, axis: int, t: Tracker) -> Time:
    if (time := t.time(op.results[0], axis)).is_merged or t.is_in_loop:
        raise Refusal("it counts frames where time is merged with another axis, or in a loop")
    return time


def _positions(time: Time, start: int, count: int, t: Tracker) -> Tensor:
    """Outside the sequence they stay at its ends, and so are safe as indices."""
    positions = t.step.positions(time.rate, start, count)
    return t.b.maximum(t.b.minimum(positions, t.step.size(time.length) - 1), 0)
