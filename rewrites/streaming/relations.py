"""Streams an op that carries time, reads it through a window, or merges or splits it."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from xdsl.ir import SSAValue

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.symbolic import Size, exact_quotient, product
from rnnc.dialects.tensor_op import AxisMap, Label, Relation, TensorOp, Windowed
from rnnc.rewrites.streaming.parts import missing_frames
from rnnc.rewrites.streaming.track import Time, Track
from rnnc.rewrites.streaming.tracker import Refusal, Tracker
from rnnc.rewrites.views.rebuilding import accepts, is_named, mapped_operands


def aligned(tracks: Sequence[Track], t: Tracker) -> Time:
    """The time of tracks whose frames an op pairs. Reading them at one delay lines them up."""
    time = min(tracks, key=lambda track: track.is_uniform).time
    for other in tracks:
        t.match(*(x.outer * x.length * x.inner for x in (time, other.time)))
        if not other.is_uniform and (other.time.outer, other.time.inner) != (
            time.outer,
            time.inner,
        ):
            raise Refusal("its operands have time merged with other axes in different ways")
    return time


def operand_tracks(op: TensorOp, axes: AxisMap, label: Label, t: Tracker) -> dict[SSAValue, Track]:
    """The operands that have `label`, which must all have time there."""
    tracks: dict[SSAValue, Track] = {}
    for value, labels in zip(mapped_operands(op), axes.operands, strict=True):
        if (track := t.track(value)) is not None:
            tracks[value] = track
        elif label in labels and t.fixed(t.b.shapes.shape(value)[labels.index(label)]) != 1:
            raise Refusal("it pairs the frames with those of a tensor that has no time axis")
    return tracks


def windowed(op: TensorOp, axes: AxisMap, label: Label, t: Tracker) -> None:
    """y[i : i + n] = f(x[i * stride + offset :][: (n - 1) * stride + extent])

    An op that carries time has the window of one frame.
    """
    relation, tracks = axes.relation(label), operand_tracks(op, axes, label, t)
    window = relation if isinstance(relation, Windowed) else Windowed()
    extent, stride = t.number(window.extent, "its window"), t.number(window.stride, "its stride")
    if stride < 1:
        raise Refusal("it reverses time, so its first frame needs the last")
    offset = t.number(window.offset, "where it starts")
    reads = [*tracks.values()]
    source = aligned(reads, t)
    times = {
        y: t.time(y, labels.index(label), source.outer)
        for y, labels in zip(op.results, axes.results, strict=True)
    }
    time = times[op.results[0]]
    t.match(source.length, time.length * stride)
    if relation is Relation.REPEATED:
        t.require_equal(source.length, time.length)
    moves = (extent, stride, offset, time.shortfall) != (1, 1, 0, source.shortfall)
    if moves and (t.is_in_loop or source.is_merged):
        raise Refusal("it moves frames where time is merged with another axis, or in a loop")
    if isinstance(relation, Windowed):
        relations = {**axes.relations, label: Windowed(window.extent, window.stride)}
        axes = AxisMap(axes.operands, axes.results, relations, axes.properties)
        if is_named(op) and not _fits(op, axes, tracks, [*times.values()], extent, stride, t):
            raise Refusal("its windows reach past the ends of the sequence")
    if axes.properties(axes, time.shape(time.rate)) is None:
        raise Refusal("its axis map declines another number of frames")

    def compute(start: int, count: int) -> Tensors:
        frames = start * stride + offset, (count - 1) * stride + extent
        operands = [
            t.read_like(tracks[x], source, *frames) if x in tracks else t.tensor(x)
            for x in mapped_operands(op)
        ]
        if isinstance(op, prim.GatherOp) and op.indices in tracks:
            operands[1] = _zero_outside(operands[1], tracks[op.indices], *frames, t)
        return t.rebuild(op, operands, **(axes.properties(axes, time.shape(count)) or {}))

    delays = [track.delay for track in reads if not track.is_uniform]
    delay = (max(delays) + offset + extent - 1) // stride if delays else time.shortfall
    own = (labels for x, labels in zip(op.operands, axes.operands, strict=False) if x in tracks)
    reduces = any(axes.relation(label) is Relation.REDUCED for labels in own for label in labels)
    is_cheap = extent == 1 and (isinstance(op, prim.ViewOp) or not reduces)
    t.add(op, times, reads, delay, compute, is_cheap, is_uniform=not delays)


def _fits(
    op: TensorOp,
    axes: AxisMap,
    tracks: dict[SSAValue, Track],
    results: Sequence[Time],
    extent: int,
    stride: int,
    t: Tracker,
) -> bool:
    """Whether the op has a frame for each whole window from index 0 on, and no other."""
    for frames in {extent + stride, extent + 2 * stride - 1}:
        shapes = [
            tracks[x].time.shape(frames) if x in tracks else t.b.shapes.shape(x)
            for x in mapped_operands(op)
        ]
        if not accepts(op, axes, axes, [*shapes, *(time.shape(2) for time in results)], t.b):
            return False
    return True


def _zero_outside(indices: Tensor, track: Track, start: int, count: int, t: Tracker) -> Tensor:
    """An index that means nothing must not fail the step."""
    if track.is_uniform or t.is_in_loop:
        return indices
    positions = t.step.positions(track.time.rate, start, count)
    inside = (positions >= 0) & (positions < t.step.size(track.time.length))
    return t.b.where(track.time.along(inside), indices, 0)


def regrouped(op: TensorOp, axes: AxisMap, label: Label, t: Tracker) -> None:
    """y[i * p : j * p] = f(x[i * q : j * q]), where `p` frames of `y` hold `q` of `x`

    In row-major order, time keeps the elements that lie before it: the batch, if it is merged.
    """
    tracks = operand_tracks(op, axes, label, t)
    if len(tracks) != 1 or len(op.results) != 1:
        raise Refusal("it regroups time in several tensors")
    ((x, track),), (y,) = tracks.items(), op.results
    source, operands = track.time, mapped_operands(op)

    def beside(value: SSAValue, labels: Sequence[Label], axis: int) -> tuple[Size, Size]:
        sizes = [
            size if own == label else 1
            for own, size in zip(labels, t.b.shapes.shape(value), strict=True)
        ]
        return product(map(t.fixed, sizes[:axis])), product(map(t.fixed, sizes[axis + 1 :]))

    if not (growing := t.growing_axes(y)):
        raise Refusal("its result does not grow with the sequence: was it exported for one length?")
    axis = growing[0]
    before, after = beside(x, axes.operands[operands.index(x)], source.axis)
    new_before, new_after = beside(y, axes.results[0], axis)
    outer = exact_quotient(before * source.outer, new_before)
    size = t.clock.when_long(t.b.shapes.shape(y)[axis])
    if outer is None or exact_quotient(size, outer) is None:
        raise Refusal("it deals the frames out to places that depend on their number")
    time = t.time(y, axis, outer)
    t.match(source.length * source.inner * after, time.length * time.inner * new_after)
    p, q = Fraction(time.rate, source.rate).as_integer_ratio()
    if t.is_in_loop and p != q:
        raise Refusal("it changes the rate of the frames in a loop")

    def compute(start: int, count: int) -> Tensors:
        first, stop = start // p, -(-(start + count) // p)
        frames, whole = track.read(first * q, (stop - first) * q), (stop - first) * p
        changes = axes.properties(axes, time.shape(whole)) or {}
        (result,) = t.rebuild(op, [frames if v is x else t.tensor(v) for v in operands], **changes)
        return [time.narrow(result, start - first * p, count, whole)]

    is_uniform = track.is_uniform and (p, outer, time.inner) == (1, 1, source.inner)
    t.add(op, {y: time}, [track], -(-track.delay // q) * p, compute, True, is_uniform)


def spread(op: nn.ConvTransposeOp, track: Track, t: Tracker) -> None:
    """y[i : i + n] = crop(conv_transpose(the frames of x that reach those))"""
    windows, axis = op.windows(t.b.shapes), track.time.axis
    window, stride = windows[axis - 2], windows[axis - 2].stride
    extent, before = t.number(window.extent, "its window"), t.number(window.before, "its pad")
    if t.is_in_loop or track.time.is_merged or missing_frames(window) != (0, 0):
        raise Refusal("its windows reach past the ends of the sequence")
    weights, time = mapped_operands(op)[1:], t.time(op.result, axis)
    if any(map(t.track, weights)):
        raise Refusal("it relates every frame to every other")

    def compute(start: int, count: int) -> Tensors:
        first = (start + before - max(extent, stride)) // stride + 1
        frames = (start + before + count - 1) // stride + 1 - first
        crop = start + before - first * stride
        after = (frames - 1) * stride + extent - crop - count
        windows[axis - 2] = replace(window, before=crop, after=after)
        operands = [track.read(first, frames), *map(t.tensor, weights)]
        return t.rebuild(op, operands, **nn.window_fields(windows))

    t.add(op, {op.result: time}, [track], track.delay * stride + before, compute, is_cheap=False)


def first_frames(op: prim.SliceOp, track: Track, t: Tracker) -> None:
    """x[i:j], for numbers `i` and `j`, is read at one step and is state from then on"""
    time, ranges = track.time, op.ranges(t.b.shapes)
    first, count, stride = (t.number(size, "where it starts") for size in ranges[time.axis])
    # A count that is cut to a short sequence would make the result another shape.
    if (
        t.is_in_loop
        or time.is_merged
        or min(count, stride) < 1
        or count not in (1, ranges[time.axis][1])
    ):
        raise Refusal("it keeps only some of the frames")
    frames = (count - 1) * stride + 1
    wait = max((first + frames - 1 + track.delay) // time.rate, track.wait)
    starts = [0 if axis == time.axis else start for axis, (start, _, _) in enumerate(ranges)]

    def compute() -> Tensors:
        (y,) = t.rebuild(op, [track.read(first - wait * time.rate, frames)], starts=starts)
        state = t.step.state(f"{op.result.name_hint or 'frames'}.first", y.element, y.shape, None)
        t.step.set_next(state, y := t.b.where((t.step.number <= wait)[0], y, state))
        return [y]

    t.add_latches(op, wait, compute)
