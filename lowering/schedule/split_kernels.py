"""Shares the tiles of large kernels among threads."""

from dataclasses import dataclass, replace

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.symbolic import Size, clamp, product
from rnnc.lowering.launch import Launch, Tiling, rewrite_launches
from rnnc.lowering.sizes import Sizes
from rnnc.lowering.target import threads_of
from rnnc.rewrites.contract import BUFFERS, Contract, Form

_HANDOVER = 16
"""The operations that it costs to read an element that another core wrote."""


def _operations(launch: Launch) -> Size:
    """Those that sharing could save."""
    terms = sum(product(launch.reduced(term)) for term in launch.terms)
    return product(launch.shape) * (terms + len(launch.body.block.ops) - _HANDOVER)


def _split_axis(launch: Launch, tiling: Tiling, threads: int) -> int | None:
    """The outermost axis that divides about evenly, or else the innermost that may."""
    dynamic = None
    for axis, (size, tile) in enumerate(zip(launch.shape, tiling.tile, strict=True)):
        if not isinstance(size, int):
            dynamic = axis
            continue
        tiles, rest = divmod(size, tile)
        first, last = -(-tiles // threads) * tile, tiles // threads * tile + rest
        if max(first, last) * threads <= 1.2 * size:
            return axis
    return dynamic


@dataclass(frozen=True)
class SplitKernelsPass(ModulePass):
    """Split each tiled kernel among the threads, into parts of at least `grain` operations.

    With dynamic sizes, the number of parts is decided at run time.
    """

    name = "split-kernels"
    contract = Contract(BUFFERS, needs=Form.TILED)

    grain: int = 1 << 16

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        threads = threads_of(op)

        def split(launch: Launch, sizes: Sizes) -> Launch:
            tiling, parts = launch.tiling, clamp(_operations(launch) // self.grain, 1, threads)
            if tiling is None or parts == 1:
                return launch
            axis = _split_axis(launch, tiling, parts if isinstance(parts, int) else threads)
            if axis is None:
                return launch
            return replace(launch, tiling=replace(tiling, split_axis=axis, parts=parts))

        if threads > 1:
            rewrite_launches(op, split)
