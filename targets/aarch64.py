"""64-bit Arm, with NEON."""

from functools import partial

from rnnc.targets.description import Architecture, Extension, register_architecture, register_cpu
from rnnc.targets.systems import BARE, HOSTED

register_architecture(
    Architecture(
        "aarch64",
        aliases=["arm64"],
        systems=[*HOSTED, BARE],
        baseline="generic",
        extensions=[
            Extension("fp-armv8", [], ["convert-f16", "round", "nan-extrema"]),
            Extension("neon", ["fp-armv8"], vector_bytes=16, registers=32),
        ],
        flush_denormals=[
            "%callers_mode = call i64 @llvm.aarch64.get.fpcr()",
            "call void @llvm.aarch64.set.fpcr(i64 u0x1000000)",
        ],
        restore_float_mode=["call void @llvm.aarch64.set.fpcr(i64 %callers_mode)"],
        spin_wait="call void @llvm.aarch64.isb(i32 15)",
    )
)

_cpu = partial(register_cpu, "aarch64", extensions=["neon"])
_cpu("generic", "cortex-a53", "cortex-a55", "cortex-a72")
_cpu("cortex-a76", "cortex-a78", "neoverse-n1", "neoverse-v1", "neoverse-v2", l1_kib=64, l2_kib=512)
_cpu("apple-m1", "apple-m2", "apple-m3", l1_kib=128, l2_kib=4096)
