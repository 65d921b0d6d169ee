"""Chooses each kernel's vector axis, register tile, loop order and cache block."""

from dataclasses import dataclass, replace

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.layout import Layout, split_mode
from rnnc.lowering.constants import Globals
from rnnc.lowering.launch import Access, Launch, Tiling, rewrite_launches
from rnnc.lowering.schedule.cost_model import CostModel, assumed, cheapest
from rnnc.lowering.sizes import Sizes
from rnnc.lowering.target import target_of
from rnnc.rewrites.contract import BUFFERS, Contract, Form

_LEAST_BLOCK = 48
"""With fewer rows in a block, reading the weights again for each costs more than it saves."""


def _reordered(launch: Launch, tiling: Tiling, order: list[int]) -> Launch:
    axis = None if tiling.vector_axis is None else order.index(tiling.vector_axis)
    tiling = replace(tiling, tile=tuple(tiling.tile[a] for a in order), vector_axis=axis)
    return replace(launch.map_accesses(lambda x: x.permuted(order)), tiling=tiling)


def _split(launch: Launch, tiling: Tiling, axis: int, block: int) -> Launch:
    """With two axes for one: the blocks, then the entries of a block."""

    def split(x: Access) -> Access:
        modes = list(x.layout.modes)
        modes[axis : axis + 1] = reversed(split_mode(modes[axis], (), block).modes)
        return x.through(Layout.of_modes(modes))

    tile = (*tiling.tile[:axis], 1, *tiling.tile[axis:])
    tiling = replace(tiling, tile=tile, vector_axis=len(tile) - 1)
    return replace(launch.map_accesses(split), tiling=tiling)


def _in_blocks(launch: Launch, tiling: Tiling, rows: int) -> Launch:
    """Move the last axis outwards, past as many rows as make a block of at most `rows`."""
    first, inside = len(tiling.tile) - 1, 1
    while first > 0:
        size = launch.shape[first - 1]
        if isinstance(size, int) and inside * size > rows:
            block = max(n for n in range(1, max(rows // inside, 1) + 1) if size % n == 0)
            if inside * block >= _LEAST_BLOCK:
                if block > 1:
                    launch = _split(launch, tiling, first - 1, block)
                break
        first, inside = first - 1, inside * assumed(size)
    tiling = launch.tiling or tiling
    last = len(tiling.tile) - 1
    return _reordered(launch, tiling, [*range(first), last, *range(first, last)])


@dataclass(frozen=True)
class TileKernelsPass(ModulePass):
    """Give each `kernel.launch` that has none a register tile and a loop order for the target.

    The vector axis goes innermost if its weights fit in half the second-level cache. If not, each
    panel of them meets a block of rows that does.
    """

    name = "tile-kernels"
    contract = Contract(BUFFERS, needs=Form.BUFFERIZED, leaves=Form.TILED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        target, constants = target_of(op), Globals(op)
        cache_bytes = target.l2_bytes // 2

        def tiled(launch: Launch, sizes: Sizes) -> Launch:
            if launch.tiling is not None:
                return launch
            model = CostModel.of(launch, target, constants)
            choice = cheapest(model)
            rows, lanes, axes = choice.row_axis, choice.vector_axis, range(len(model.shape))
            extents = {rows: choice.rows, lanes: choice.vectors * model.lanes}
            tiling = Tiling(tuple(extents.get(axis, 1) for axis in axes), model.lanes, lanes)
            inner = [axis for axis in (rows, lanes) if axis is not None]
            launch = _reordered(launch, tiling, [a for a in axes if a not in inner] + inner)
            if rows is None or lanes is None or launch.tiling is None:
                return launch
            weights = model.panel_bytes(rows) * model.shape[lanes]
            if weights <= cache_bytes:
                return launch
            block = cache_bytes // max(model.panel_bytes(lanes), 1)
            return _in_blocks(launch, launch.tiling, block)

        rewrite_launches(op, tiled)
