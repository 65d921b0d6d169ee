"""The passes that lead to each level of the IR from the one before."""

_PASSES = {
    "graph": ["infer-shapes", "simplify", "raise-cells"],
    "composite": ["insert-checks", "form-composites"],
    "prim": [
        *("claim-composites", "inline-composites", "inline-calls", "infer-shapes", "simplify"),
        # Optimisations
        *("count-loops", "unroll-scans{max_steps=1}", "infer-shapes", "simplify"),
        *("hoist-from-loops", "push-slices", "sink-transposes", "simplify"),
        *("fold-scales", "fold-lookups"),
        *("insert-checks", "fuse-kernels", "form-views"),
    ],
    "loops": [
        *("bufferize", "merge-axes", "tile-kernels", "pack-weights", "merge-axes"),
        *("alternate-sweeps", "split-kernels"),
        *("plan-memory", "lower-checks", "generate-loops", "lower-layouts"),
    ],
    "llvm-dialect": ["expand-math", "convert-to-llvm"],
}

# The passes without which a program does not reach LLVM. `--check-each` runs IR through these only.
NEEDED = [
    *("insert-checks", "form-composites", "inline-composites", "inline-calls", "infer-shapes"),
    *("insert-checks", "fuse-kernels", "form-views", "bufferize", "tile-kernels", "plan-memory"),
    *("lower-checks", "generate-loops", "lower-layouts", "expand-math", "convert-to-llvm"),
]

STAGES: dict[str, str] = {level: ",".join(passes) for level, passes in _PASSES.items()}
