"""The one pass that decides how kernels run."""

import warnings
from dataclasses import dataclass
from typing import Any

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from rnnc.dialects import kernel
from rnnc.dialects.module.target import target_of
from rnnc.dialects.schedule import REDUCTION, FieldsAttr, KernelOp
from rnnc.lowering.launch import Launch, launches
from rnnc.lowering.schedule.cost_model import COST_MODELS, DEFAULT, CostModel
from rnnc.lowering.schedule.defaults import completed
from rnnc.lowering.schedule.facts import FactFinder
from rnnc.lowering.schedule.names import name_kernels
from rnnc.rewrites.contract import BUFFERS, Contract, Form
from rnnc.rewrites.requests import expect_matches
from rnnc.support.errors import CompileError
from rnnc.support.names import check_known
from rnnc.targets import Target

_ALWAYS_WRITTEN = {"tile", "lanes", "vector_axis"}
"""The fields that every line has in a file that rnnc wrote."""


def _stated(op: kernel.LaunchOp, launch: Launch) -> dict[str, Any]:
    """What the op itself says. One of release 0.1 has a tile and no schedule."""
    fields = {} if op.schedule is None else dict(op.schedule.fields)
    if (tiling := launch.tiling) is not None:
        axis = REDUCTION if tiling.vector_axis is None else tiling.vector_axis
        order = range(len(tiling.tile))
        fields |= {"order": order, "tile": tiling.tile, "lanes": tiling.lanes, "vector_axis": axis}
    return fields


def choose_schedules(module: ModuleOp, cost_model: str = DEFAULT, only_tiled: bool = False) -> None:
    check_known("cost model", [cost_model], COST_MODELS)
    requests = [op for op in module.ops if isinstance(op, KernelOp)]
    try:
        _choose(module, requests, COST_MODELS[cost_model], only_tiled)
    except CompileError as error:
        if not (requests and all(request.fields.keys() >= _ALWAYS_WRITTEN for request in requests)):
            raise
        cause = "a file of `rnnc schedule` or `rnnc tune` fits only the CPU and flags that it had"
        raise CompileError(f"{error.message} ({cause})", error.location) from None
    for request in requests:
        Rewriter.erase_op(request)


def _choose(module: ModuleOp, requests: list[KernelOp], cost: CostModel, only_tiled: bool) -> None:
    if requests:
        expect_matches(requests, name_kernels(module), "kernel")
        _warn_of_wide_vectors(requests, target_of(module))
    facts = FactFinder(module)
    for op, launch, _ in launches(module):
        own = [request for request in requests if request.matches(launch.label or "")]
        is_settled = launch.schedule is not None if launch.tiling else only_tiled
        try:
            if own and launch.tiling is not None:
                raise CompileError("its loops have been arranged already")
            if not is_settled:
                fields = _stated(op, launch) | {k: x for r in own for k, x in r.fields.items()}
                wish = FieldsAttr.of(fields)
                op.schedule = completed(facts(op, launch), wish, cost)
        except CompileError as error:
            raise launch.refusal(error.message, (own[-1] if own else op).location) from None


def _warn_of_wide_vectors(requests: list[KernelOp], target: Target) -> None:
    lanes, most = max(request.fields.get("lanes", 1) for request in requests), target.lanes(4)
    if lanes > most:
        message = (
            f"the schedule asks for {lanes} lanes, and a vector of {target.cpu} has {most}, so the "
            "code will be large and may be slow: was the schedule written for another CPU?"
        )
        warnings.warn(message, RuntimeWarning, stacklevel=1)


@dataclass(frozen=True)
class ChooseSchedulesPass(ModulePass):
    """Give each `kernel.launch` a whole `schedule`, and change nothing else.

    Fields that the kernel or a `schedule.kernel` op gives are checked and kept. The others are
    chosen to suit them, the register tile by `cost_model`.
    """

    name = "choose-schedules"
    contract = Contract(BUFFERS, needs=Form.BUFFERIZED, leaves=Form.SCHEDULED)

    cost_model: str = DEFAULT

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        choose_schedules(op, self.cost_model)
