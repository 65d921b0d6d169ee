"""The kernels of a model at the moment when their schedules have been chosen."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

from xdsl.dialects.builtin import LocationAttr, ModuleOp

from rnnc.build import Native
from rnnc.dialects import kernel
from rnnc.dialects.module.convention import format_shape
from rnnc.dialects.module.levels import Level, level_of
from rnnc.dialects.schedule import FORWARD, PANELS, Fields, Schedule
from rnnc.lowering.launch import Launch, launches
from rnnc.lowering.schedule.choose_schedules import ChooseSchedulesPass
from rnnc.lowering.schedule.facts import FactFinder, KernelFacts
from rnnc.lowering.schedule.names import name_kernels
from rnnc.pipeline.pipeline import Pipeline
from rnnc.rewrites.contract import Form, contract_of
from rnnc.schedules import Schedules
from rnnc.support.errors import CompileError


@dataclass(frozen=True)
class ScheduledKernel:
    name: str
    facts: KernelFacts
    schedule: Schedule
    values: tuple[str, ...]
    """The names of the values that it computes."""
    location: LocationAttr

    def summary(self) -> str:
        """`[128] from 4 x dot over [128], 5 x element`"""
        terms = Counter(
            x.kind if x.kind == kernel.ELEMENT else f"{x.kind} over {format_shape(x.reduced)}"
            for x in self.facts.terms
        )
        parts = [term if count == 1 else f"{count} x {term}" for term, count in terms.items()]
        return f"{format_shape(self.facts.shape)} from {', '.join(parts) or 'constants'}"

    def brief(self) -> Fields:
        """The fields that matter to this kernel. They lead to the same code as all would."""
        facts, schedule = self.facts, self.schedule
        is_dynamic = not all(isinstance(size, int) for size in facts.shape)
        has_edges = is_dynamic or any(
            size % tile for size, tile in zip(facts.sizes, schedule.tile, strict=True)
        )
        reduces, is_shared = bool(schedule.groups), schedule.threads > 1
        packs = any(x.is_packable for x in facts.operands)
        matters = {
            "order": len(facts.shape) > 1 or any(schedule.blocks),
            "blocks": any(schedule.blocks),
            "edge_tile": is_dynamic and (reduces or max(schedule.counts) > 2),
            # Left open, they also fit a CPU for which the terms are numbered otherwise.
            "groups": schedule.groups != facts.usual_groups(),
            "splits": reduces,
            "edge_splits": (has_edges or any(schedule.blocks))
            and schedule.edge_splits != schedule.splits,
            "unroll": reduces,
            "prefetch": reduces,
            "prefetch_body": schedule.prefetch_body,
            "weights": packs and (reduces or schedule.weights != PANELS),
            "sweep": (facts.is_in_loop and reduces) or schedule.sweep != FORWARD,
            "threads": facts.threads > 1 or is_shared,
            "split_loop": is_shared,
            "grain": is_shared and schedule.grain > 0,
        }
        return {name: x for name, x in schedule.fields().items() if matters.get(name, True)}


@dataclass(frozen=True)
class Survey:
    module: ModuleOp
    """At the buffers level. Each kernel has its whole schedule, and none is applied."""
    kernels: dict[str, ScheduledKernel]
    rest: Pipeline
    """The passes that are still to run."""
    given: Schedules

    @staticmethod
    def of(module: ModuleOp, backend: Native) -> Survey:
        """Lowers `module` in place."""
        passes = (backend.pipeline or Pipeline.default()).passes
        forms = [contract_of(step).leaves for step in passes]
        first = next((i for i, form in enumerate(forms) if Form.SCHEDULED in form), None)
        if first is None:
            raise CompileError("the pipeline has no pass that chooses schedules")
        if (level := level_of(module)) > Level.BUFFERS:
            raise CompileError(f"IR at the {level} level has no kernels left to schedule")
        # `tile-kernels` would go on to apply them.
        applies = Form.TILED in forms[first]
        chooser = ChooseSchedulesPass() if applies else passes[first]
        replace(backend, pipeline=Pipeline((*passes[:first], chooser))).lower(module)
        rest = Pipeline(passes[first + (not applies) :])
        return Survey(module, scheduled_kernels(module), rest, backend.schedules or Schedules())

    def schedules(self) -> Schedules:
        """As `rnnc schedule` writes them."""
        kernels = {
            name: (f"\n{x.summary()}" + (f": {', '.join(x.values)}" if x.values else ""), x.brief())
            for name, x in self.kernels.items()
        }
        return self.given.with_kernels(kernels)


def scheduled_kernels(module: ModuleOp) -> dict[str, ScheduledKernel]:
    """Those whose schedules are chosen and not yet applied, in the order in which they run."""
    name_kernels(module)
    facts = FactFinder(module)
    return {
        launch.label: ScheduledKernel(
            launch.label, facts(op, launch), schedule, _values(launch), op.location
        )
        for op, launch, _ in launches(module)
        if launch.label and launch.tiling is None and (schedule := launch.schedule)
    }


def _values(launch: Launch) -> tuple[str, ...]:
    hints = (result.name_hint for op in launch.body.block.ops for result in op.results)
    return tuple(dict.fromkeys(filter(None, hints)))
