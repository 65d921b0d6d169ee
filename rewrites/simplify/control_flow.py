"""Loops and branches without the values that they need not take, carry or give."""

from xdsl.dialects import scf
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import Rewriter
from xdsl.traits import is_side_effect_free

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.rewrites.loops.loop_body import LoopBody
from rnnc.rewrites.patterns import Replacement, rule
from rnnc.support.regions import read_by


def _terminator(block: Block) -> Operation:
    assert block.last_op is not None
    return block.last_op


def _needed_states(loop: LoopBody) -> set[int]:
    """The states on which a result that is used, a check or the condition depends."""
    op, block = loop.loop, loop.block
    given = zip((*loop.next_states, *loop.output_rows), op.results, strict=True)
    pending = [value for value, result in given if result.first_use]
    pending += loop.end.operands[: isinstance(op, prim.WhileOp)]
    pending += (x for inner in loop.ops if not is_side_effect_free(inner) for x in read_by(inner))
    following = dict[SSAValue, SSAValue](zip(loop.states, loop.next_states, strict=True))
    live: set[SSAValue] = set()
    while pending:
        value = pending.pop()
        if value in live:
            continue
        live.add(value)
        if value in following:
            pending.append(following[value])
        elif isinstance(value.owner, Operation) and value.owner.parent is block:
            pending += read_by(value.owner)
    return {i for i in range(len(op.states)) if block.args[i] in live or op.results[i].first_use}


@rule
def merge_equal_inputs(op: prim.ScanOp, b: Builder) -> Replacement:
    """scan(xs, xs) { f(x, y) } -> scan(xs) { f(x, x) }"""
    if len(set(op.inputs)) == len(op.inputs):
        return None
    body, first = LoopBody(op), dict[SSAValue, SSAValue]()
    for value, row in zip(op.inputs, body.rows, strict=True):
        if (other := first.setdefault(value, row)) is not row and other.type == row.type:
            row.replace_all_uses_with(other)
    return trim_loop.rewrite(op, b)


@rule
def trim_loop(op: prim.ScanOp | prim.WhileOp, b: Builder) -> Replacement:
    """Drop the states that never change or that nothing needs, and unused inputs and outputs."""
    block, count = op.body.block, len(op.states)
    first = int(isinstance(op, prim.WhileOp))
    states = sorted(i for i in _needed_states(LoopBody(op)) if not op.keeps_state(i))
    rows = [i for i in range(count, len(block.args)) if block.args[i].first_use]
    kept = states + [i for i in range(count, len(op.results)) if op.results[i].first_use]
    if len(kept) == len(op.results) and len(states + rows) == len(block.args):
        return None

    fields = b.fields(op) | {"states": [op.states[i] for i in states]}
    if isinstance(op, prim.ScanOp):
        fields["inputs"] = [op.inputs[i - count] for i in rows]
    # The old loop stays whole, since the analysis may come across it until it is replaced.
    body = op.body.clone()
    end = _terminator(body.block)
    end.operands = [*end.operands[:first], *(end.operands[first + i] for i in kept)]
    for i, argument in enumerate(body.block.args):
        if i < count and i not in states and argument.first_use:
            argument.replace_all_uses_with(b.cast(b.tensor(op.states[i]), argument.type).value)
        if i not in states + rows:
            body.block.erase_arg(argument)
    results = dict(zip(kept, b.ops(type(op), regions=[body], **fields), strict=True))
    starts = dict(enumerate(map(b.tensor, op.states)))
    return [(starts | results).get(i) if r.first_use else None for i, r in enumerate(op.results)]


@rule
def trim_branches(op: scf.IfOp, b: Builder) -> Replacement:
    """Drop the results that are unused, or the same value in both branches."""
    if not op.results:
        return None
    ends = [_terminator(region.block) for region in op.regions]
    choices = list(zip(*(end.operands for end in ends), strict=True))
    results: dict[int, Tensor] = {i: b.tensor(x) for i, (x, y) in enumerate(choices) if x is y}
    kept = [i for i, result in enumerate(op.results) if result.first_use and i not in results]
    if len(kept) == len(op.results):
        return None
    for end in ends:
        end.operands = [end.operands[i] for i in kept]
    on_true, on_false = map(Rewriter.move_region_contents_to_new_regions, op.regions)
    trimmed = b.insert(scf.IfOp(op.cond, [op.result_types[i] for i in kept], on_true, on_false))
    results.update(zip(kept, map(b.tensor, trimmed.results), strict=True))
    return [results.get(i) for i in range(len(op.results))]
