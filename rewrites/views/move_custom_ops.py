"""`move-custom-ops`: a user's op is moved by its axis map, while it still is one op.

Once it is a composite it cannot be: its decomposition is typed for these shapes, and a claim trusts
its attributes. And once it is inlined or claimed, it may be loops that no pass sees through. The
decompositions of rnnc's own ops are written so that passes do, and need none of this.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.loops.count_loops import CountLoopsPass
from rnnc.rewrites.loops.hoist_from_loops import HoistFromLoopsPass
from rnnc.rewrites.simplify.simplify import SimplifyPass
from rnnc.rewrites.views.push_slices import PushSlicesPass
from rnnc.rewrites.views.rebuilding import is_custom
from rnnc.rewrites.views.sink_transposes import SinkTransposesPass

_PASSES = (CountLoopsPass, HoistFromLoopsPass, PushSlicesPass, SinkTransposesPass, SimplifyPass)


@dataclass(frozen=True)
class MoveCustomOpsPass(ModulePass):
    """If an op from outside rnnc has an axis map, move work out of loops and views out of chains.

    That is `count-loops`, `hoist-from-loops`, `push-slices`, `sink-transposes` and `simplify`.
    """

    name = "move-custom-ops"
    contract = Contract(TENSORS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if any(map(is_custom, op.walk())):
            for step in _PASSES:
                step().apply(ctx, op)
