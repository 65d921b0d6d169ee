"""The steps of `apply-schedules` as passes of their own, for a pipeline that goes between them.

Each first chooses the schedules that are missing.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.module.target import threads_of
from rnnc.dialects.schedule import FieldsAttr
from rnnc.lowering.launch import launches
from rnnc.lowering.schedule.apply_schedules import apply_steps, arrange_loops, turn_sweep
from rnnc.lowering.schedule.choose_schedules import choose_schedules
from rnnc.lowering.schedule.defaults import threads_for
from rnnc.lowering.schedule.facts import FactFinder
from rnnc.lowering.schedule.pack_weights import PANEL_LAYOUT, Packer
from rnnc.lowering.schedule.split_kernels import GRAIN, share_among
from rnnc.rewrites.contract import BUFFERS, Contract, Form


@dataclass(frozen=True)
class TileKernelsPass(ModulePass):
    """Choose schedules, and apply only their loop order, cache blocks and register tile.

    With `pack-weights`, `merge-axes`, `alternate-sweeps` and `split-kernels` after it, this does
    what `choose-schedules` and `apply-schedules` do.
    """

    name = "tile-kernels"
    contract = Contract(BUFFERS, needs=Form.BUFFERIZED, leaves=Form.SCHEDULED | Form.TILED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        choose_schedules(op)
        apply_steps(op, lambda _: [arrange_loops], tiles=True)


@dataclass(frozen=True)
class PackWeightsPass(ModulePass):
    """Apply only the `weights` of each tiled kernel's schedule, with `layout` for `panels`.

    Its modes are the vector axis, in `P` panels of a tile's width `W`; the `G` products that share
    a loop, such as the gates of a cell; and the `K` steps of that loop.
    """

    name = "pack-weights"
    contract = Contract(BUFFERS, needs=Form.TILED)

    layout: str = PANEL_LAYOUT

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        choose_schedules(op, only_tiled=True)
        apply_steps(op, lambda constants: [Packer(constants, self.layout).pack_launch], tiles=False)


@dataclass(frozen=True)
class AlternateSweepsPass(ModulePass):
    """Apply only the `sweep` of each tiled kernel's schedule."""

    name = "alternate-sweeps"
    contract = Contract(BUFFERS, needs=Form.TILED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        choose_schedules(op, only_tiled=True)
        apply_steps(op, lambda _: [turn_sweep], tiles=False)


@dataclass(frozen=True)
class SplitKernelsPass(ModulePass):
    """Apply only the thread split of each tiled kernel's schedule.

    With another `grain` the split is chosen anew, into parts of at least that many operations.
    """

    name = "split-kernels"
    contract = Contract(BUFFERS, needs=Form.TILED)

    grain: int = GRAIN

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        choose_schedules(op, only_tiled=True)
        facts = FactFinder(op)
        for launch_op, launch, _ in launches(op) if self.grain != GRAIN else ():
            if launch.tiling is not None and launch.schedule is not None:
                loops = list(zip(launch.shape, launch.tiling.tile, strict=True))
                split = threads_for(facts(launch_op, launch), loops, {"grain": self.grain})
                launch_op.schedule = FieldsAttr.of({**launch.schedule.fields(), **split})
        apply_steps(op, lambda _: [share_among(threads_of(op))], tiles=False)
