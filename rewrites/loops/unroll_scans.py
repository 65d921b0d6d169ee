"""`unroll-scans`: a loop of a known number of steps becomes that many copies of its body."""

from dataclasses import dataclass
from functools import partial

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.rewrites.composites.functions import copy_block
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.patterns import Rule, apply_patterns


@dataclass(frozen=True)
class UnrollScansPass(ModulePass):
    """Unroll each `prim.scan` of static length, or only those of at most `max_steps` steps.

    This is for back ends that have no loops. It applies inside decompositions too.
    """

    name = "unroll-scans"
    contract = Contract(TENSORS, acts_on=(prim.ScanOp,))

    max_steps: int | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        apply_patterns(op, [Rule(prim.ScanOp, partial(unroll, max_steps=self.max_steps))])


def unroll(op: prim.ScanOp, b: Builder, max_steps: int | None = None) -> Tensors | None:
    """scan(f, s, xs) -> s0, y0 = f(s, xs[0]); s1, y1 = f(s0, xs[1]); ...; stack(y0, y1, ...)"""
    steps = op.step_count(b.shapes)
    if not isinstance(steps, int) or steps < 0 or (max_steps is not None and steps > max_steps):
        return None
    states, inputs = list(map(b.tensor, op.states)), list(map(b.tensor, op.inputs))
    for x in inputs:
        b.require_equal(x.shape[0], steps, "an input of a loop has {} rows, not {}")
    if steps == 0:
        return [
            *states,
            *(b.full(y.shape, 0, y.element) for y in map(b.tensor, op.results[len(states) :])),
        ]

    rows: dict[int, list[Tensor]] = {}
    for step in reversed(range(steps)) if op.reverse.value.data else range(steps):
        arguments = [x.value for x in (*states, *(x[step] for x in inputs))]
        yielded = list(map(b.tensor, copy_block(op.body.block, arguments, b)[1]))
        for state, following in zip(states, yielded, strict=False):
            for after, before in zip(following.shape, state.shape, strict=True):
                b.require_equal(after, before, "a state of a loop has size {}, not {}")
        states, rows[step] = yielded[: len(states)], [row[None] for row in yielded[len(states) :]]
    outputs = zip(*(rows[step] for step in range(steps)), strict=True)
    return [*states, *(b.concat(output, 0) for output in outputs)]
