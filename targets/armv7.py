"""32-bit Arm under Linux, with NEON: a Raspberry Pi 2 or later, or a BeagleBone."""

from functools import partial

from rnnc.targets.description import (
    Architecture,
    DotProduct,
    Extension,
    register_architecture,
    register_cpu,
)
from rnnc.targets.systems import System

_LINUX = System({f"linux-{c}eabihf": f"unknown-linux-{c}eabihf" for c in ("gnu", "musl")})

# Each half of the products is added in pairs, and those again.
_NEON_DOT = [
    *(f"%{v}s = bitcast {{i32}} %{v} to {{i8}}" for v in "xw"),
    *(f"%{v}.wide = sext {{i8}} %{v}s to <16 x i16>" for v in "xw"),
    "%all = mul <16 x i16> %x.wide, %w.wide",
    *(
        line
        for x, start in (("%low", 0), ("%high", 8))
        for line in (
            f"{x} = call {{i16}} @llvm.vector.extract(<16 x i16> %all, i64 {start})",
            f"{x}.pairs = call {{i32}} @llvm.arm.neon.vpaddls({{i16}} {x})",
            f"{x}.0 = call <2 x i32> @llvm.vector.extract({{i32}} {x}.pairs, i64 0)",
            f"{x}.1 = call <2 x i32> @llvm.vector.extract({{i32}} {x}.pairs, i64 2)",
            f"{x}.fours = call <2 x i32> @llvm.arm.neon.vpadd(<2 x i32> {x}.0, <2 x i32> {x}.1)",
        )
    ),
    "%fours = shufflevector <2 x i32> %low.fours, <2 x i32> %high.fours,"
    " {i32} <i32 0, i32 1, i32 2, i32 3>",
    "%result = add {i32} %total, %fours",
]

register_architecture(
    Architecture(
        "armv7",
        aliases=["arm", "armv7a", "armv7l", "armv7hl", "armv8l", "thumbv7neon"],
        systems=[_LINUX],
        baseline="generic",
        extensions=[
            Extension(
                "neon",
                vector_bytes=16,
                registers=16,
                dot_products=[DotProduct("dot.i8", 4, _NEON_DOT)],
            ),
            Extension("fp16", [], ["convert-f16"]),
            Extension("vfp4", ["fp16"]),
            Extension("hwdiv-arm"),
        ],
        marks=["aclass", "v7"],
        # NEON always flushes denormals. This has the scalar unit do so too.
        flush_denormals=[
            "%callers_mode = call i32 @llvm.arm.get.fpscr()",
            "call void @llvm.arm.set.fpscr(i32 u0x1000000)",
        ],
        restore_float_mode=["call void @llvm.arm.set.fpscr(i32 %callers_mode)"],
    )
)

register_cpu("armv7", "generic", "cortex-a8", "cortex-a9", extensions=["neon"])
_cpu = partial(register_cpu, "armv7", extensions=["neon", "vfp4", "hwdiv-arm"])
_cpu("cortex-a7", "cortex-a15", "cortex-a17", "cortex-a53", "cortex-a72")
