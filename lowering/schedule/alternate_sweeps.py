"""Walks a loop's large weights forwards and backwards in turn."""

import math
from dataclasses import dataclass, replace

from xdsl.context import Context
from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.elements import dtype_of
from rnnc.lowering.launch import Launch, rewrite_launches
from rnnc.lowering.sizes import Sizes
from rnnc.lowering.target import target_of
from rnnc.rewrites.contract import BUFFERS, Contract, Form


def _swept_bytes(launch: Launch) -> int:
    """The static size of the reduced operands of which each tile of the first axis has its own."""
    return sum(
        dtype_of(x.element).itemsize
        * math.prod(n for n, stride in x.layout.leaves if stride != 0 and isinstance(n, int))
        for group in launch.groups()
        for x in launch.operands(group)
        if x.strides[0] != 0
    )


@dataclass(frozen=True)
class AlternateSweepsPass(ModulePass):
    """Reverse a kernel's first axis on every other step of the loop around it.

    Weights that outgrow a cache evict themselves when they are always read in one order. Turning
    round at the end starts on those that are still there.
    """

    name = "alternate-sweeps"
    contract = Contract(BUFFERS, needs=Form.TILED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        cache_bytes = target_of(op).l1_bytes

        def alternate(launch: Launch, sizes: Sizes) -> Launch:
            block, tiling = sizes.e.builder.insertion_point.block, launch.tiling
            if tiling is None or not tiling.tile or not isinstance(block.parent_op(), scf.ForOp):
                return launch
            if _swept_bytes(launch) <= cache_bytes:
                return launch
            return replace(launch, tiling=replace(tiling, turn=sizes.symbol_for(block.args[0])))

        rewrite_launches(op, alternate)
