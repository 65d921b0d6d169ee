"""A loop whose body is one step of a layer becomes the layer."""

from typing import Any

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from rnnc.dialects import prim, rnn
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.elements import compute_type, element_type
from rnnc.dialects.symbolic import Size
from rnnc.rewrites.loops.batching import Batch
from rnnc.rewrites.loops.count_loops import count_loop
from rnnc.rewrites.loops.hoist_from_loops import hoist_invariant
from rnnc.rewrites.loops.loop_body import LoopBody, insert_copy, unviewed
from rnnc.rewrites.patterns import Replacement, Rule, apply_patterns, rule
from rnnc.rewrites.simplify.control_flow import trim_loop


def layers_in(loop: Operation | None) -> list[rnn.LayerOp]:
    ops = loop.body.block.ops if isinstance(loop, prim.ScanOp | prim.WhileOp) else ()
    return [op for op in ops if isinstance(op, rnn.LayerOp)]


def only_layer(loop: Operation | None) -> rnn.LayerOp | None:
    """The layer in the body of a loop that has exactly one."""
    layers = layers_in(loop)
    return layers[0] if len(layers) == 1 else None


def raise_loops(module: ModuleOp) -> None:
    """Loops round a layer first lose their counters and their invariant ops. No other changes."""
    rules = map(_near_layer, (rule(count_loop), trim_loop, hoist_invariant))
    apply_patterns(module, [*rules, raise_scan])


def _near_layer(general: Rule[Any]) -> Rule[Any]:
    def rewrite(op: Operation, b: Builder) -> Replacement:
        loop = op if op.regions else op.parent_op()
        return general.rewrite(op, b) if only_layer(loop) else None

    return Rule(general.matches, rewrite)


@rule
def raise_scan(op: prim.ScanOp, b: Builder) -> Tensors | None:
    """scan(h0, xs) { h = layer(f(x), h); yield h, h } -> layer(f(xs), h0)"""
    layer = only_layer(op)
    if layer is None or layer.is_bidirectional or layer.lengths is not None:
        return None
    # The loop rounds a 16-bit state after every step, and a layer does not.
    if compute_type(element_type(layer.x)) != element_type(layer.x):
        return None
    body = LoopBody(op)
    weights = layer.sweeps()[0].weights.values()
    if b.shapes.shape(layer.x)[0] != 1 or not all(map(body.is_outside, weights)):
        return None

    # The loop's states are the layer's, in any order, and each of its outputs is `h`.
    # A broadcast of a state changes nothing, since the state keeps its shape.
    carried = [unviewed(state, b, prim.BroadcastOp) for state in layer.initial_states]
    last = layer.results[-len(carried) :]
    following = {s: unviewed(y, b) for s, y in zip(body.states, body.next_states, strict=True)}
    if len(carried) != len(following) or following != dict(zip(carried, last, strict=True)):
        return None
    if any(unviewed(row, b) not in (layer.h_n, layer.output) for row in body.output_rows):
        return None
    if (x := _every_input(layer.x, body, op.step_count(b.shapes), b)) is None:
        return None

    states = {
        name: b.tensor(op.states[body.states.index(state)]).reshape(*b.shapes.shape(own))
        for name, state, own in zip(("initial_h", "initial_c"), carried, last, strict=False)
    }
    results = b.rebuild(
        layer,
        x=x.broadcast_to((op.step_count(b.shapes), *b.shapes.shape(layer.x)))[:, 0],
        direction="reverse" if body.is_reverse else "forward",
        output_sequence=bool(body.output_rows),
        **states,
    )
    final = dict(zip(carried, results[-len(carried) :], strict=True))
    tensors = [*map(final.__getitem__, body.states), *[results[0]] * len(body.output_rows)]
    return [y.reshape(*b.shapes.shape(old)) for y, old in zip(tensors, op.results, strict=True)]


def _every_input(x: SSAValue, body: LoopBody, steps: Size, b: Builder) -> Tensor | None:
    """`x` in every step, if it needs no state. The body's checks of outer sizes come along."""
    recurrent, varying = body.dependents(body.states), body.dependents(body.block.args)
    ops = body.needed_for([x])
    batched = [op for op in ops if op.results and op.results[0] in varying]
    checks = [op for op in ops if op not in batched]
    if (
        x in recurrent
        or not all(isinstance(op, prim.CheckOp) for op in checks)
        or not all(body.is_outside(value) for op in checks for value in op.operands)
    ):
        return None
    batches = [Batch.of(op, varying, steps, b) for op in batched]
    if None in batches:
        return None
    for check in checks:
        insert_copy(b, check, {})
    stacked = body.inputs(b)
    for batch in filter(None, batches):
        batch.build(stacked, b)
    return stacked.get(x) or b.tensor(x)
