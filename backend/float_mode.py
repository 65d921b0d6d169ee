"""The call of a model's entry, with denormals flushed to zero and the caller's mode restored.

A decaying state reaches denormals, on which some CPUs are a hundred times slower. xDSL cannot
express these instructions, so they are LLVM text.
"""

from xdsl.dialects import llvm

from rnnc.backend.export import Exported

# Each is (declarations, before the call, after it). The mode is the default one, which rounds to
# nearest and masks exceptions, with flush-to-zero and denormals-are-zero.
_MODES = {
    "x86_64": (
        """
declare void @llvm.x86.sse.stmxcsr(ptr)
declare void @llvm.x86.sse.ldmxcsr(ptr)""",
        """
  %callers_mode = alloca i32
  %mode = alloca i32
  call void @llvm.x86.sse.stmxcsr(ptr %callers_mode)
  store i32 u0x9FC0, ptr %mode
  call void @llvm.x86.sse.ldmxcsr(ptr %mode)""",
        """
  call void @llvm.x86.sse.ldmxcsr(ptr %callers_mode)""",
    ),
    "aarch64": (
        """
declare i64 @llvm.aarch64.get.fpcr()
declare void @llvm.aarch64.set.fpcr(i64)""",
        """
  %callers_mode = call i64 @llvm.aarch64.get.fpcr()
  call void @llvm.aarch64.set.fpcr(i64 u0x1000000)""",
        """
  call void @llvm.aarch64.set.fpcr(i64 %callers_mode)""",
    ),
}


def flushing_wrapper(name: str, linkage: str, entry: llvm.FuncOp, exported: Exported) -> str:
    """The function `name`, which passes its pointers to `entry` and returns the status.

    The call is not inlined, since LLVM would move arithmetic across the change of mode.
    """
    declarations, before, after = _MODES.get(exported.target.architecture, ("", "", ""))
    pointers = ", ".join(f"ptr %buffer{i}" for i in range(len(entry.function_type.inputs)))
    return f"""{declarations}
define {linkage} i32 @"{name}"({pointers}) nounwind {{{before}
  %status = call i32 @"{exported.symbols[entry.sym_name.data]}"({pointers}) noinline{after}
  ret i32 %status
}}
"""
