"""Streams recurrences: one along time keeps its states, and one across it works on each chunk."""

from collections.abc import Callable, Sequence

from xdsl.ir import Block, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.elements import is_tensor
from rnnc.dialects.shape_rules import ShapeContext
from rnnc.dialects.tensor_op import AxisMap, Label, Scanned, TensorOp
from rnnc.rewrites.folding import constant_source
from rnnc.rewrites.loops.loop_body import LoopBody, insert_copy
from rnnc.rewrites.streaming.relations import aligned, operand_tracks
from rnnc.rewrites.streaming.track import Track
from rnnc.rewrites.streaming.tracker import Refusal, Tracker
from rnnc.rewrites.views.rebuilding import mapped_operands
from rnnc.support.regions import read_by

STEPS = "steps"


def map_of_scan(op: prim.ScanOp, context: ShapeContext) -> AxisMap:
    """All that can be said without looking at the body."""

    def labels(states: Sequence[SSAValue], stacked: Sequence[SSAValue]) -> list[list[str]]:
        rows = [[STEPS, *[""] * (len(context.shape(x)) - 1)] for x in stacked]
        return [*([""] * len(context.shape(x)) for x in states), *rows]

    count = len(op.states)
    relation = Scanned(tuple(range(count)), bool(op.reverse.value.data))
    results = labels(op.results[:count], op.results[count:])
    return AxisMap(labels(op.states, op.inputs), results, {STEPS: relation})


def scanned(op: TensorOp, axes: AxisMap, label: Label, relation: Scanned, t: Tracker) -> None:
    """states, y[i : i + n] = f(states, x[i : i + n]), from the initial states on at frame 0"""
    if relation.reverse:
        raise Refusal("it runs backwards in time, so its first frame needs the last")
    b, operands, tracks = t.b, mapped_operands(op), operand_tracks(op, axes, label, t)
    if any(t.reads_time(inner) for region in op.regions for inner in region.ops):
        raise Refusal("each of its steps may read the whole sequence, or its length")
    results = dict(zip(op.results, axes.results, strict=True))
    times = {y: t.time(y, own.index(label)) for y, own in results.items() if label in own}
    if not times:
        raise Refusal(_LAST_STATE)
    time, reads = next(iter(times.values())), [*tracks.values()]
    if t.is_in_loop or time.is_merged or (reads and aligned(reads, t).is_merged):
        raise Refusal("it steps along an axis in which time is merged with another, or in a loop")
    for track in reads:
        t.match(track.time.length, time.length)

    def run(states: Tensors, start: int, count: int) -> tuple[Tensors, Tensors]:
        given = [tracks[x].read(start, count) if x in tracks else t.tensor(x) for x in operands]
        for position, state in zip(relation.states, states, strict=True):
            given[position] = state
        changes = {STEPS: [count]} if isinstance(op, prim.ScanOp) else {}
        new = dict(zip(op.results, t.rebuild(op, given, **changes), strict=True))
        return [new[y] for y in results if y not in times], [new[y] for y in times]

    def compute(start: int, count: int) -> Tensors:
        initial = [t.tensor(operands[position]) for position in relation.states]
        values = [None if start else constant_source(x) for x in initial]
        name = f"{next(iter(times)).name_hint or 'scan'}.state"
        kept = [
            t.step.state(name, x.element, x.shape, value)
            for x, value in zip(initial, values, strict=True)
        ]
        # Frame 0 lies `early` frames into its step. Those before it are run apart, and forgotten.
        first_step, early = divmod(-start, count)
        states, heads = run(kept, start, early) if early else (kept, ())
        states = [
            state if value is not None else b.where((t.step.number <= first_step)[0], x, state)
            for state, x, value in zip(states, initial, values, strict=True)
        ]
        states, outputs = run(states, start + early, count - early)
        for state, following in zip(kept, states, strict=True):
            t.step.set_next(state, following)
        pairs = zip(heads, outputs, times.values(), strict=False)
        return [b.concat([head, y], own.axis) for head, y, own in pairs] or outputs

    t.add(op, times, reads, max((x.delay for x in reads), default=0), compute, is_cheap=False)
    for y in results.keys() - times.keys():
        t.tracks[y] = t.error(op, _LAST_STATE)
        t.last_states.add(y)


_LAST_STATE = "its last state is used, and is known only when the sequence has ended"


def is_last_state(value: SSAValue, t: Tracker) -> bool:
    """Whether `value` only repacks the last states of recurrences along time."""
    match op := value.owner:
        case prim.ViewOp():
            return is_last_state(op.input, t)
        case prim.ConcatOp():
            return all(is_last_state(piece, t) for piece in op.inputs)
        case prim.SelectOp():
            # ONNX gives zeros for a sequence of no steps.
            return [is_last_state(x, t) for x in op.operands[1:] if x in t.tracks] == [True]
        case _:
            return value in t.last_states


def across(op: prim.ScanOp, follow: Callable[[Block, Tracker], None], t: Tracker) -> None:
    """scan(x)[.., i : i + n] = scan(x[.., i : i + n]), if the body carries time"""
    b, body, operands = t.b, LoopBody(op), mapped_operands(op)
    steps = t.fixed(op.step_count(b.shapes), "its number of steps")
    tracks = {x: track for x in filter(is_tensor, read_by(op)) if (track := t.track(x))}
    if not tracks:
        raise Refusal("its body uses the length of the whole sequence")
    source, inside = aligned([*tracks.values()], t), Tracker(t.clock, t.step, is_in_loop=True)
    inside.tracks, inside.checks, given = dict(t.tracks), t.checks, dict[SSAValue, Tensor]()
    # The body reads its arguments, and the values from outside, as tracks of the frames at hand.
    stand_ins = {x: x for x in tracks} | dict(zip(body.block.args, operands, strict=True))
    for value, operand in stand_ins.items():
        if operand in tracks:
            axis = tracks[operand].time.axis - (value in body.rows)
            if axis < 0:
                raise Refusal("each of its steps may read the whole sequence")
            time = t.time(value, axis, source.outer)
            inside.tracks[value] = Track.given(time, given, value)
    follow(body.block, inside)
    ends = [inside.track(value) for value in body.end.operands]
    for state, end in zip(body.states, ends, strict=False):
        if (end and end.time.axis) != ((start := inside.track(state)) and start.time.axis):
            raise Refusal("time moves from one axis of a state to another")
    if not all(ends):
        raise Refusal("some of its results have time and others do not")
    times = {
        y: t.time(y, end.time.axis + (i >= len(op.states)), end.time.outer)
        for i, (y, end) in enumerate(zip(op.results, ends, strict=True))
        if end
    }

    def compute(start: int, count: int) -> Tensors:
        given.update({x: t.read_like(track, source, start, count) for x, track in tracks.items()})
        outer = {x: given.get(x) or t.tensor(x) for x in filter(is_tensor, read_by(op))}

        def step(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
            given.update(zip(body.block.args, (*states, *rows), strict=True))
            inside.copies = t.copies | {value: x.value for value, x in given.items()}
            for inner in body.ops:
                if not inside.reads_time(inner):
                    insert_copy(b, inner, inside.copies)
            results = [inside.read_like(end, source, 0, count) for end in ends if end]
            return results[: len(states)], results[len(states) :]

        states, inputs = ([outer[x] for x in group] for group in (op.states, op.inputs))
        last, stacked = b.scan(step, states, inputs, steps, bool(op.reverse.value.data))
        return [*last, *stacked]

    reads = [*tracks.values()]
    t.add(op, times, reads, max(track.delay for track in reads), compute, is_cheap=False)
