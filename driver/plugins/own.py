"""rnnc's own dialects and passes, by name.

Each is imported on first use: every start of `xdsl-opt` needs all the names, but few modules.
"""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from xdsl.ir import Dialect
from xdsl.passes import ModulePass

_DIALECTS = {
    "buffer": "dialects.buffer:Buffer",
    "composite": "dialects.composite:Composite",
    "kernel": "dialects.kernel:Kernel",
    "layout": "dialects.layout.ops:Layouts",
    "llvm_extra": "dialects.llvm_extra:LLVMExtra",
    "nn": "dialects.nn:NN",
    "prim": "dialects.prim:Prim",
    "quant": "dialects.quant:Quant",
    "rnn": "dialects.rnn:Rnn",
    "schedule": "dialects.schedule:ScheduleDialect",
    "vec": "dialects.vec:Vec",
}

_PASSES = {
    "bufferize": "lowering.bufferize.bufferize:BufferizePass",
    "plan-memory": "lowering.memory.plan_memory:PlanMemoryPass",
    "convert-to-llvm": "lowering.llvm.convert:ConvertToLLVMPass",
    "generate-loops": "lowering.loops.generate_loops:GenerateLoopsPass",
    "lower-checks": "lowering.loops.lower_checks:LowerChecksPass",
    "lower-layouts": "lowering.loops.lower_layouts:LowerLayoutsPass",
    "time-kernels": "lowering.loops.time_kernels:TimeKernelsPass",
    "expand-math": "lowering.math.expand:ExpandMathPass",
    "choose-scan-tiles": "lowering.scans.choose_scan_tiles:ChooseScanTilesPass",
    "fuse-into-sums": "lowering.scans.fuse_into_sums:FuseIntoSumsPass",
    "outline-parts": "lowering.scans.outline_parts:OutlinePartsPass",
    "tile-scans": "lowering.scans.tile_scans:TileScansPass",
    "alternate-sweeps": "lowering.schedule.single_steps:AlternateSweepsPass",
    "apply-schedules": "lowering.schedule.apply_schedules:ApplySchedulesPass",
    "choose-schedules": "lowering.schedule.choose_schedules:ChooseSchedulesPass",
    "name-kernels": "lowering.schedule.names:NameKernelsPass",
    "pack-bytes": "lowering.pack_bytes:PackBytesPass",
    "random-schedules": "lowering.schedule.random_schedules:RandomSchedulesPass",
    "specialize-kernels": "lowering.schedule.specialize_kernels:SpecializeKernelsPass",
    "stage-operands": "lowering.schedule.stage_operands:StageOperandsPass",
    "merge-axes": "lowering.schedule.merge_axes:MergeAxesPass",
    "pack-weights": "lowering.schedule.single_steps:PackWeightsPass",
    "split-kernels": "lowering.schedule.single_steps:SplitKernelsPass",
    "tile-kernels": "lowering.schedule.single_steps:TileKernelsPass",
    "sanitize": "lowering.memory.sanitize:SanitizePass",
    "convert-to-linalg": "lowering.upstream.linalg.convert:ConvertToLinalgPass",
    "convert-to-upstream-loops": "lowering.upstream.loops:ConvertToUpstreamLoopsPass",
    "rnnc-transform-interpreter": "plugins.as_passes:TransformPass",
    "set-target": "lowering.set_target:SetTargetPass",
    "claim-composites": "rewrites.claims.claim_composites:ClaimCompositesPass",
    "form-composites": "rewrites.composites.form_composites:FormCompositesPass",
    "inline-calls": "rewrites.composites.inline_calls:InlineCallsPass",
    "inline-composites": "rewrites.composites.inline_composites:InlineCompositesPass",
    "fuse-kernels": "rewrites.fusion.fuse:FuseKernelsPass",
    "count-loops": "rewrites.loops.count_loops:CountLoopsPass",
    "fuse-into-scans": "rewrites.loops.fuse_into_scans:FuseIntoScansPass",
    "hoist-from-loops": "rewrites.loops.hoist_from_loops:HoistFromLoopsPass",
    "unroll-scans": "rewrites.loops.unroll_scans:UnrollScansPass",
    "move-scales": "rewrites.narrow.move_scales:MoveScalesPass",
    "move-zero-points": "rewrites.narrow.move_zero_points:MoveZeroPointsPass",
    "quantize": "rewrites.narrow.quantize:QuantizePass",
    "raise-cells": "rewrites.raising.raise_cells:RaiseCellsPass",
    "roll-loops": "rewrites.rolling.roll_loops:RollLoopsPass",
    "infer-shapes": "rewrites.shapes.infer_shapes:InferShapesPass",
    "insert-checks": "rewrites.shapes.insert_checks:InsertChecksPass",
    "print-shapes": "rewrites.shapes.print_shapes:PrintShapesPass",
    "simplify": "rewrites.simplify.simplify:SimplifyPass",
    "derive-stream": "rewrites.streaming.derive_stream:DeriveStreamPass",
    "form-views": "rewrites.views.form_views:FormViewsPass",
    "move-custom-ops": "rewrites.views.move_custom_ops:MoveCustomOpsPass",
    "push-slices": "rewrites.views.push_slices:PushSlicesPass",
    "sink-transposes": "rewrites.views.sink_transposes:SinkTransposesPass",
    "fold-lookups": "rewrites.weights.fold_lookups:FoldLookupsPass",
    "fold-scales": "rewrites.weights.fold_scales:FoldScalesPass",
}


def own_dialects() -> dict[str, Callable[[], Dialect]]:
    return {name: partial(resolve_name, f"rnnc.{place}") for name, place in _DIALECTS.items()}


def own_passes() -> dict[str, Callable[[], type[ModulePass]]]:
    return {name: partial(resolve_name, f"rnnc.{place}") for name, place in _PASSES.items()}
