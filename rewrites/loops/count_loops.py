"""Finds the loops that count, so that their inputs can be scanned and their products batched."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.symbolic import Size, at_least
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.loops.counters import Counters
from rnnc.rewrites.loops.loop_body import LoopBody, unviewed
from rnnc.rewrites.loops.step_counts import step_count
from rnnc.rewrites.loops.walks import filled_by_walk, read_by_walk
from rnnc.rewrites.patterns import apply_patterns, rule


def count_loop(op: prim.WhileOp | prim.ScanOp, b: Builder) -> Tensors | None:
    """while (i < n) { h, ys[i] = f(h, xs[i]); i += 1 } -> h, ys = scan (h), inputs = (xs[:n])"""
    is_while = isinstance(op, prim.WhileOp)
    count = step_count(op, b) if is_while else (op.step_count(b.shapes), None)
    if count is None:
        return None
    (steps, most), body = count, LoopBody(op)
    counters, positions = Counters(body, b, steps), range(len(op.states))
    body.ops = [inner for inner in body.ops if not _always_passes(inner, counters, b)]
    found = (read_by_walk(x, body, counters, steps, b) for x in body.needed_for(body.end.operands))
    reads = list(filter(None, found))
    writes = {i: walk for i in positions if (walk := filled_by_walk(i, body, counters, steps, b))}
    copies = _copies(body, b)
    kept = [i for i in positions if i not in writes and i not in copies]
    if not body.keeps_shapes([*(body.states[i] for i in kept), *body.output_rows], b):
        return None
    if not (is_while or reads or writes or copies):
        return None
    if most is not None:
        b.require(most - steps, "a loop of {} steps is too long for its counter's type", steps)

    # A scan runs backwards for free, where a reversed input or output may need a copy.
    walks = [*reads, *writes.values()]
    reverse = (
        is_while and not body.output_rows and {walk.index.step < 0 for walk in walks} == {True}
    )
    if reverse:
        reads = [walk.reversed(steps) for walk in reads]
        writes = {i: walk.reversed(steps) for i, walk in writes.items()}
    inputs = body.inputs(b) | {walk.part: walk.read(steps) for walk in reads}
    rows = [*body.output_rows, *(walk.part for walk in writes.values())]

    # A counter that only counts need not be carried.
    moves = {
        i: x.step for i in kept if (x := counters.states.get(body.states[i])) and abs(x.step) == 1
    }
    wanted = [body.next_states[i] for i in kept if i not in moves]
    needed = body.inputs_of([*wanted, *rows], inputs)
    kept = [i for i in kept if i not in moves or body.states[i] in needed]
    states, outputs = body.as_scan(b, steps, inputs, rows, kept, reverse)

    last, starts = dict(zip(kept, states, strict=True)), list(map(b.tensor, op.states))
    for i in (i for i in moves if i not in kept):
        last[i] = starts[i] + b.sizes([steps * moves[i]]).astype(starts[i].element)[0]
    for (i, walk), parts in zip(writes.items(), outputs[len(body.output_rows) :], strict=True):
        last[i] = walk.written(parts)
    last |= {i: _unless_no_steps(last[source], starts[i], steps) for i, source in copies.items()}
    return [*(last[i] for i in positions), *outputs[: len(body.output_rows)]]


def _always_passes(op: Operation, counters: Counters, b: Builder) -> bool:
    if not isinstance(op, prim.CheckOp):
        return False
    return all(map(counters.always_holds, op.resolve(b.shapes, op.margins).data))


def _copies(body: LoopBody, b: Builder) -> dict[int, int]:
    """For each state that is never read and only repeats another, the position of that other.

    A layer that returns only its last output keeps it so.
    """
    pairs = list(enumerate(zip(body.states, body.next_states, strict=True)))
    sources = {unviewed(y, b): i for i, (x, y) in pairs if x.first_use}
    return {
        i: sources[unviewed(y, b)]
        for i, (x, y) in pairs
        if not x.first_use
        and unviewed(y, b) in sources
        and b.shapes.shape(y) == b.shapes.shape(body.loop.states[i])
    }


def _unless_no_steps(last: Tensor, first: Tensor, steps: Size) -> Tensor:
    b, last = last.builder, last.reshape(*first.shape)
    return last if at_least(steps, 1) else b.where(b.sizes([steps])[0] > 0, last, first)


@dataclass(frozen=True)
class CountLoopsPass(ModulePass):
    """Turn a `prim.while` that counts into a `prim.scan`.

    What a loop reads at a counter becomes an input, and what it fills there an output.
    """

    name = "count-loops"
    contract = Contract(TENSORS, acts_on=(prim.ScanOp, prim.WhileOp))

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        apply_patterns(op, [rule(count_loop)])
