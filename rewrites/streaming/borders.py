"""Streams what puts frames before and after a sequence: pads, and concats along time.

A step cannot tell by their values which frames lie outside the sequence, so it compares their
positions with 0 and with the length.
"""

from collections.abc import Sequence

import numpy as np
from xdsl.ir import Operation, SSAValue

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.elements import dtype_of, element_type
from rnnc.dialects.symbolic import Size, maximum, total
from rnnc.rewrites.folding import splat_value
from rnnc.rewrites.streaming.track import KeptTrack, Time, Track
from rnnc.rewrites.streaming.tracker import Refusal, Tracker
from rnnc.support.arrays import Array

Border = Array | Sequence[SSAValue]
"""One value for all its frames, or the tensors that hold them."""


def pad(op: nn.PadOp, track: Track, t: Tracker) -> None:
    """A pad of time alone."""
    widths = (op.padded_axes(t.b.shapes) or [])[track.time.axis]
    before = t.number(widths.before, "the width of its first border")
    if op.mode.data == "wrap":
        raise Refusal("it wraps around, so its first frames need the last")
    if op.mode.data != "constant":
        return _repeated(op, track, before, widths.after, t)
    fill = (
        np.zeros((), dtype_of(element_type(op.input))) if op.fill is None else _border([op.fill], t)
    )
    return _bordered(op, track, before, fill, None if widths.after == 0 else fill, t)


def concat(op: prim.ConcatOp, t: Tracker) -> None:
    """A concat along time, of one sequence and of tensors without time."""
    pieces = list(op.inputs)
    timed = [i for i, x in enumerate(pieces) if isinstance(t.tracks.get(x), Track)]
    at = min(timed, key=lambda i: splat_value(t.b.tensor(pieces[i])) is not None)
    track, heads, tails = t.track(pieces[at]), pieces[:at], pieces[at + 1 :]
    assert track is not None
    head, tail = (_border(side, t) if side else None for side in (heads, tails))
    width = total(t.b.shapes.shape(x)[track.time.axis] for x in heads)
    _bordered(op, track, t.number(width, "the width of its first border"), head, tail, t)


def _border(pieces: Sequence[SSAValue], t: Tracker) -> Border:
    if len(pieces) == 1 and (value := splat_value(t.b.tensor(pieces[0]))) is not None:
        return value
    if any(map(t.track, pieces)):
        raise Refusal("it puts one sequence after another")
    return pieces


def _time(op: Operation, track: Track, t: Tracker) -> Time:
    if t.is_in_loop or track.time.is_merged:
        raise Refusal("it adds frames where time is merged with another axis, or in a loop")
    time = t.time(op.results[0], track.time.axis)
    t.match(track.time.length, time.length)
    return time


def _bordered(
    op: Operation, track: Track, before: int, head: Border | None, tail: Border | None, t: Tracker
) -> None:
    """y[i] = head[i] if i < before, else x[i - before] if that exists, else the tail's frame"""
    b, time = t.b, _time(op, track, t)

    def frames_of(border: Border, indices: Tensor) -> Tensor:
        if isinstance(border, np.ndarray):
            return b.constant(border)
        if isinstance(op, nn.PadOp):
            return t.tensor(border[0]).transpose()
        table = b.concat([*map(t.tensor, border)], time.axis)
        return table.take(b.clip(indices, 0, table.shape[time.axis] - 1), time.axis)

    def compute(start: int, count: int) -> Tensors:
        y = track.read(start - before, count)
        if head is not None and before > 0 and start < before:
            positions = t.step.positions(time.rate, start, count)
            is_early = time.along((positions < before).named("is_before_start"))
            y = b.where(is_early, frames_of(head, positions), y)
        if tail is not None:
            positions = t.step.positions(time.rate, start - before, count)
            length = t.step.size(track.time.length)
            is_past = time.along((positions >= length).named("is_past_end"))
            y = b.where(is_past, frames_of(tail, positions - length), y)
        return [y]

    (result,) = op.results
    t.add(op, {result: time}, [track], track.delay - before, compute, is_cheap=True)
    # The frames of a constant head need no step of their own: they are the initial state.
    padded = t.track(result)
    assert padded is not None
    is_settled = track.delay == track.settled_delay and not track.is_free
    if isinstance(head, np.ndarray) and is_settled and padded.delay < padded.settled_delay:
        t.tracks[result] = KeptTrack(padded, t.step, result, head)


def _repeated(op: nn.PadOp, track: Track, before: int, after: Size, t: Tracker) -> None:
    """y[i] = x[fold(i - before)], which is read from the recent frames of `x`"""
    b, time, reflects = t.b, _time(op, track, t), op.mode.data == "reflect"
    if (widest := max(t.clock.values(after), default=None)) is None:
        raise Refusal("the width of its last border is not known when compiling")

    def compute(start: int, count: int) -> Tensors:
        first, stop = start - before - widest * (1 + reflects), time.rate - track.delay
        last = t.step.size(maximum(track.time.length - 1, 0))
        positions = t.step.positions(time.rate, start - before, count)
        indices = _reflected(positions, last) if reflects else b.clip(positions, 0, last)
        indices = b.clip(indices - t.step.positions(time.rate, first, 1), 0, stop - first - 1)
        return [track.read(first, stop - first).take(indices, time.axis)]

    # The first frame is a copy of this one.
    mirrored = before if reflects else 0
    wait = max((mirrored + track.delay) // time.rate if before else 0, track.wait)
    waiting = Track(track.time, track.delay, track.read, wait, track.is_free)
    t.add(op, {op.result: time}, [waiting], track.delay - before, compute, is_cheap=True)


def _reflected(positions: Tensor, last: Size) -> Tensor:
    """A sequence that is shorter than its border is mirrored again and again."""
    folded = positions.builder.elementwise(prim.RemOp, abs(positions), maximum(2 * last, 1))
    return last - abs(folded - last)
