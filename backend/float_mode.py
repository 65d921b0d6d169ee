"""The call of a model's entry, with denormals flushed to zero and the caller's mode restored.

A decaying state reaches denormals, on which some CPUs are a hundred times slower. xDSL cannot
express these instructions, so they are LLVM text.
"""

from xdsl.dialects import llvm

from rnnc.backend.export import Exported


def flushing_wrapper(name: str, linkage: str, entry: llvm.FuncOp, exported: Exported) -> str:
    """The function `name`, which passes its pointers to `entry` and returns the status.

    The call is not inlined, since LLVM would move arithmetic across the change of mode.
    """
    architecture = exported.target.architecture
    pointers = ", ".join(f"ptr %buffer{i}" for i in range(len(entry.function_type.inputs)))
    body = "\n  ".join(
        [
            *architecture.flush_denormals,
            f'%status = call i32 @"{exported.symbols[entry.sym_name.data]}"({pointers}) noinline',
            *architecture.restore_float_mode,
            "ret i32 %status",
        ]
    )
    return f'\ndefine {linkage} i32 @"{name}"({pointers}) nounwind {{\n  {body}\n}}\n'
