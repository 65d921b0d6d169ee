"""One scan becomes two, where a recurrence feeds another through weights and takes nothing back.

The second one's input product can then be done for all steps at once, and each loop keeps only its
own weights in the cache.
"""

from collections.abc import Collection, Iterator

from xdsl.ir import Operation, SSAValue
from xdsl.traits import is_side_effect_free

from rnnc.dialects import prim, rnn
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.rewrites.loops.loop_body import LoopBody
from rnnc.rewrites.patterns import rule
from rnnc.support.regions import read_by


@rule
def split_scan(op: prim.ScanOp, b: Builder) -> Tensors | None:
    """scan(g, h) { g = f(g); h = e(g @ w, h) } -> gs = scan(g) { f }; scan(h, gs) { e }"""
    if len(op.states) < 2:
        return None
    body = LoopBody(op)
    reads = _states_read(body)
    if any(reads.get(x) for y in body.ops if not is_side_effect_free(y) for x in read_by(y)):
        return None
    varying = body.dependents(body.block.args)
    for product in body.ops:
        for x in _multiplied(product, varying):
            early = _closed(reads.get(x, frozenset()), body, reads)
            if not early or len(early) == len(op.states):
                continue
            fed = body.dependents(product.results)
            if any(y in fed for i, y in enumerate(body.next_states) if i not in early):
                return _split(body, sorted(early), x, reads, b)
    return None


def _states_read(body: LoopBody) -> dict[SSAValue, frozenset[int]]:
    """For each value, the positions of the states that it is computed from."""
    reads = dict[SSAValue, frozenset[int]]((x, frozenset([i])) for i, x in enumerate(body.states))
    for op in body.ops:
        found = frozenset[int]().union(*(reads.get(x, ()) for x in read_by(op)))
        reads.update(dict.fromkeys(op.results, found))
    return reads


def _closed(
    states: frozenset[int], body: LoopBody, reads: dict[SSAValue, frozenset[int]]
) -> frozenset[int]:
    """`states`, and all that they need at any later step."""
    wider = states.union(*(reads.get(body.next_states[i], ()) for i in states))
    return states if wider == states else _closed(wider, body, reads)


def _multiplied(op: Operation, varying: Collection[SSAValue]) -> Iterator[SSAValue]:
    """What `op` multiplies by weights, or the pieces that it is put together from."""
    if isinstance(op, rnn.LayerOp):
        yield op.x
    elif isinstance(op, prim.ContractOp) and not all(x in varying for x in op.operands):
        for x in op.operands:
            yield from x.owner.inputs if isinstance(x.owner, prim.ConcatOp) else [x]


def _split(
    body: LoopBody, early: list[int], x: SSAValue, reads: dict[SSAValue, frozenset[int]], b: Builder
) -> Tensors | None:
    late = [i for i in range(len(body.states)) if i not in early]
    first = body.needed_for([x, *(body.next_states[i] for i in early)])
    made = {*(body.states[i] for i in early), *(y for op in first for y in op.results if reads[y])}
    wanted = [*(body.next_states[i] for i in late), *body.output_rows]
    handed_on = [y for y in body.inputs_of(wanted, made) if y in made]
    if not body.keeps_shapes(handed_on, b):
        return None
    assert isinstance(body.loop, prim.ScanOp)
    steps, inputs = body.loop.step_count(b.shapes), body.inputs(b)
    early_last, rows = body.as_scan(b, steps, inputs, handed_on, early)
    inputs |= zip(handed_on, rows, strict=True)
    late_last, outputs = body.as_scan(b, steps, inputs, body.output_rows, late)
    last = dict[int, Tensor](zip([*early, *late], [*early_last, *late_last], strict=True))
    return [*(last[i] for i in range(len(body.states))), *outputs]
