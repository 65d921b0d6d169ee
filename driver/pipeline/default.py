"""The passes that lead to each level of the IR from the one before."""

_PASSES = {
    "graph": ["infer-shapes", "simplify", "roll-loops", "raise-cells"],
    "composite": ["move-custom-ops", "insert-checks", "form-composites"],
    "prim": [
        *("claim-composites", "inline-composites", "inline-calls", "infer-shapes", "simplify"),
        # Optimisations
        *("count-loops", "unroll-scans{max_steps=1}", "infer-shapes", "simplify"),
        *("fuse-into-scans", "hoist-from-loops", "push-slices", "sink-transposes", "simplify"),
        *("fold-scales", "fold-lookups"),
        *("move-scales", "move-zero-points", "pack-bytes"),
        *("choose-scan-tiles", "tile-scans", "fuse-into-sums"),
        *("insert-checks", "fuse-kernels", "form-views"),
    ],
    "loops": [
        *("bufferize", "merge-axes", "name-kernels", "stage-operands", "specialize-kernels"),
        *("choose-schedules", "apply-schedules", "outline-parts"),
        *("plan-memory", "lower-checks", "generate-loops", "lower-layouts"),
    ],
    "llvm-dialect": ["expand-math", "convert-to-llvm"],
}

STAGES: dict[str, str] = {level: ",".join(passes) for level, passes in _PASSES.items()}

SCHEDULING_STEPS = "tile-kernels,pack-weights,merge-axes,alternate-sweeps,split-kernels"
"""These do what `choose-schedules,apply-schedules` do, and an edit of a pipeline may name them."""

EXPORTS = {
    "linalg": ("constant-weights", "insert-checks,convert-to-linalg"),
    "upstream-loops": ("loops", "convert-to-upstream-loops"),
}
"""Each leaves the default passes at a place, for MLIR's own dialects."""

NAMED_PIPELINES = {f"to-{end}": end for end in (*STAGES, *EXPORTS)}
