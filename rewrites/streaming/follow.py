"""Follows time through a block, choosing for each op the rule that its axis map calls for."""

from collections.abc import Callable
from functools import partial

from xdsl.ir import Block, Operation
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import IsTerminator

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Tensors
from rnnc.dialects.tensor_op import Relation, Scanned, TensorOp, Windowed
from rnnc.rewrites.streaming import borders, relations, scans, sources
from rnnc.rewrites.streaming.parts import is_plain_pad, parts_of
from rnnc.rewrites.streaming.track import Track
from rnnc.rewrites.streaming.tracker import Refusal, Tracker
from rnnc.rewrites.views.rebuilding import axis_map_of, mapped_operands
from rnnc.support.errors import CompileError
from rnnc.support.regions import function_around


def follow_time(block: Block, t: Tracker) -> None:
    """Nothing of the step is built yet, since the chunk may still turn out to be too short."""
    pending = list(reversed(block.ops))
    while pending:
        if not t.reads_time(op := pending.pop()) or op.has_trait(IsTerminator):
            continue
        try:
            pending += reversed(_follow(op, t))
        except CompileError as error:
            # It matters only if an output needs it: a shape may be all that is read of a value.
            t.tracks |= dict.fromkeys(op.results, error)
            if not op.results:
                raise


def _follow(op: Operation, t: Tracker) -> list[Operation]:
    """Gives the ops that replace `op`, if it is to be streamed in parts."""
    t.b.location = op.location
    try:
        _apply_rule(op, t)
    except Refusal as refusal:
        first = t.tracks.get(op.operands[0]) if op.operands else None
        axis = first.time.axis if isinstance(first, Track) else -1
        if (parts := _replace(op, partial(parts_of, op, axis, t.b), t)) is None:
            raise t.error(op, str(refusal)) from None
        t.wholes |= dict.fromkeys(parts, t.wholes.get(op, op.name))
        return parts
    return []


def _apply_rule(op: Operation, t: Tracker) -> None:
    if isinstance(op, prim.DimOp | prim.ItemOp):
        return None
    if isinstance(op, prim.CheckOp):
        return t.check(op.requirement(t.b.shapes))
    if not isinstance(op, TensorOp) or (op.regions and not isinstance(op, prim.ScanOp)):
        raise Refusal("it is a branch or a loop that is not decided when compiling")
    if isinstance(op, prim.ScanOp):
        if t.clock.fixed(op.step_count(t.b.shapes)) is not None:
            return scans.across(op, follow_time, t)
        axes = scans.map_of_scan(op, t.b.shapes)
    elif not any(isinstance(t.tracks.get(x), Track) for x in mapped_operands(op)):
        return _without_frames(op, t)
    elif (axes := axis_map_of(op, t.b.shapes)) is None:
        t.inherit(mapped_operands(op))
        raise Refusal("it has no axis map that says how it reads time")

    tracks = [t.tracks.get(x) for x in mapped_operands(op)]
    pairs = zip(tracks, axes.operands, strict=True)
    labels = {own[x.time.axis] for x, own in pairs if isinstance(x, Track)}
    labels |= {scans.STEPS} if isinstance(op, prim.ScanOp) else set()
    if len(labels) != 1:
        t.inherit(mapped_operands(op))
        raise Refusal("it relates every frame to every other")
    (label,) = labels
    match op, axes.relation(label), tracks[0] if tracks else None:
        case nn.PadOp(), Windowed(), Track() as track:
            if not is_plain_pad(op, track.time.axis, t.b):
                raise Refusal("it pads several axes")
            return borders.pad(op, track, t)
        case prim.SliceOp(), Windowed(), Track() as track if not t.growing_axes(op.result):
            return relations.first_frames(op, track, t)
        case prim.ConcatOp(), Relation.MIXED, _:
            return borders.concat(op, t)
        case nn.ConvTransposeOp(), Relation.MIXED, Track() as track if track.time.axis > 1:
            return relations.spread(op, track, t)
        case _, Relation.CARRIED | Relation.REPEATED | Windowed(), _:
            return relations.windowed(op, axes, label, t)
        case _, Relation.REGROUPED, _:
            return relations.regrouped(op, axes, label, t)
        case _, Scanned() as relation, _:
            return scans.scanned(op, axes, label, relation, t)
        case _, Relation.REDUCED, _:
            raise Refusal("it reduces or indexes time, so it needs the whole sequence")
        case _:
            raise Refusal("each of its frames may depend on the whole sequence")


def _without_frames(op: TensorOp, t: Tracker) -> None:
    """An op whose operands have no time axis, but that has a length among its sizes or a latch."""
    operands = mapped_operands(op)
    # A select inherits the reason of what it chooses from, which says more than its condition's.
    t.inherit(operands[::-1])
    if isinstance(op, prim.SliceOp):
        sources.note_table(op, t)
    match op, [axis for y in op.results for axis in t.growing_axes(y)]:
        case prim.BroadcastOp(), [axis, *_]:
            sources.broadcast(op, axis, t)
        case prim.IotaOp(), [_]:
            sources.iota(op, t)
        case prim.SliceOp(), [axis, *_]:
            sources.table(op, axis, t)
        case _, [_, *_]:
            raise Refusal("its result grows with the sequence, but has no frames")
        case _ if any(x in t.tracks for x in operands):
            t.add_latches(op, 0, lambda: t.rebuild(op, [*map(t.tensor, operands)]))
        case prim.SizesOp(), _ if None in map(t.clock.fixed, t.b.shapes.items(op.result)):
            raise Refusal("it uses the length of the whole sequence as a number")
        case _:
            # Such as a batch that was worked out as `B * T // T`.
            main = function_around(op)
            assert main is not None
            _replace(op, partial(t.rebuild, op, [*map(t.tensor, operands)]), t)
            t.b.shapes.assume(main.body.block, [*map(t.b.shapes.shape, main.args)])


def _replace(
    op: Operation, build: Callable[[], Tensors | None], t: Tracker
) -> list[Operation] | None:
    """Put what `build` makes in the place of `op`, and give the new ops."""
    b, block = t.b, op.parent_block()
    assert block is not None
    last = op.prev_op
    with b.at(InsertPoint.before(op)):
        if (results := build()) is None:
            return None
        values = [b.cast(x, old.type).value for x, old in zip(results, op.results, strict=True)]
    new: list[Operation] = []
    while (other := (new[-1] if new else op).prev_op) not in (None, last):
        new.append(other)
    b.shapes.forget(op)
    Rewriter.replace_op(op, (), values)
    return new[::-1]
