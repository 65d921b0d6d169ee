"""The loops of formats that have no scan, and write one as a `while` that counts."""

from collections.abc import Callable

from xdsl.rewriter import Rewriter

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.rewrites.loops.count_loops import count_loop


def while_loop(
    holds: Tensor, step: Callable[[Tensors], tuple[Tensor, Tensors]], states: Tensors
) -> Tensors:
    """The last states. `step(states)` gives the next condition and the next states.

    `count-loops` is applied at once, since a tensor that a `prim.while` fills may lose its shape.
    """
    b = holds.builder
    last, _ = b.while_loop(holds, lambda present: (*step(present), []), states)
    loop = b.block.last_op
    assert isinstance(loop, prim.WhileOp)
    if (counted := count_loop(loop, b)) is None:
        return last
    b.shapes.forget(loop)
    Rewriter.erase_op(loop)
    return counted
