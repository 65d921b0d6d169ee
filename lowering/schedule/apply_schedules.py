"""Does what each kernel's schedule says, in steps that are each a rewrite of one launch."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.layout import Layout, LayoutError, split_mode
from rnnc.dialects.module.target import threads_of
from rnnc.dialects.schedule import ALTERNATE, BACKWARD, Schedule
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.launch import Access, Launch, Tiling, counted_loop, launches, replace_launch
from rnnc.lowering.memory.constants import Globals
from rnnc.lowering.schedule.facts import FactFinder
from rnnc.lowering.schedule.legality import check_groups, check_schedule, check_splits
from rnnc.lowering.schedule.merge_axes import merge_axes
from rnnc.lowering.schedule.pack_weights import Packer
from rnnc.lowering.schedule.split_kernels import share_among
from rnnc.rewrites.contract import BUFFERS, Contract, Form
from rnnc.support.errors import CompileError

Step: TypeAlias = Callable[[Launch, Schedule, Sizes], Launch]


def arrange_loops(launch: Launch, schedule: Schedule, sizes: Sizes) -> Launch:
    """With an axis for each loop of the schedule, in their order, and the tile on those axes."""
    if launch.tiling is not None:
        return launch
    order, rank = schedule.order, len(launch.shape)
    is_outer = [axis in order[position + 1 :] for position, axis in enumerate(order)]

    def mode(x: Access, axis: int, over_blocks: bool) -> Layout:
        whole, block = x.layout.modes[axis], schedule.blocks[axis]
        return split_mode(whole, (), block).modes[over_blocks] if block else whole

    def arranged(x: Access) -> Access:
        modes = [mode(x, axis, outer) for axis, outer in zip(order, is_outer, strict=True)]
        return x.through(Layout.of_modes([*modes, *x.layout.modes[rank:]]))

    if order != tuple(range(rank)):
        launch = launch.map_accesses(arranged)
    tile = tuple(1 if outer else schedule.tile[a] for a, outer in zip(order, is_outer, strict=True))
    vectors = max((i for i, axis in enumerate(order) if axis == schedule.axis), default=None)
    return replace(launch, tiling=Tiling(tile, schedule.lanes, vectors))


def turn_sweep(launch: Launch, schedule: Schedule, sizes: Sizes) -> Launch:
    loop = counted_loop(sizes.e.builder.insertion_point.block.parent_op())
    if schedule.sweep == ALTERNATE and loop is not None:
        return launch.with_tiling(turn=sizes.symbol_for(loop.body.block.args[0]))
    return launch.with_tiling(turn=1) if schedule.sweep == BACKWARD else launch


def check_reductions(launch: Launch, schedule: Schedule) -> None:
    """The rules that still bind a kernel once its axes are no longer the schedule's."""
    check_groups([(term.kind, launch.reduced(term)) for term in launch.terms], schedule.groups)
    check_splits(schedule)


def apply_steps(module: ModuleOp, steps: Callable[[Globals], list[Step]], tiles: bool) -> None:
    """Without `tiles`, a kernel whose loops are not arranged is left alone."""
    facts = FactFinder(module)
    rewrites = steps(facts.constants)
    for op, old, sizes in launches(module):
        if old.tiling is None and not tiles:
            continue
        try:
            if (schedule := old.schedule) is None:
                raise CompileError("it has no whole schedule: run choose-schedules first")
            if old.tiling is None:
                check_schedule(facts(op, old), schedule)
            else:
                check_reductions(old, schedule)
            new = old
            for step in rewrites:
                new = step(new, schedule, sizes)
        except (CompileError, LayoutError) as error:
            raise old.refusal(error.message, op.location) from None
        replace_launch(op, old, new, sizes)
    facts.constants.remove_unused()


@dataclass(frozen=True)
class ApplySchedulesPass(ModulePass):
    """Rewrite each `kernel.launch` as its `schedule` says. The pass decides nothing.

    Loops and blocks become the modes of its layouts, its constants are stored anew, and it gets
    its `tile`, `turn` and `parts`.
    """

    name = "apply-schedules"
    contract = Contract(BUFFERS, needs=Form.BUFFERIZED | Form.SCHEDULED, leaves=Form.TILED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        def steps(constants: Globals) -> list[Step]:
            return [
                arrange_loops,
                Packer(constants).pack_launch,
                lambda launch, _schedule, _sizes: merge_axes(launch),
                turn_sweep,
                share_among(threads_of(op)),
            ]

        apply_steps(op, steps, tiles=True)
