"""x86-64, from SSE2 to AVX-512."""

from functools import partial

from rnnc.targets.description import Architecture, Extension, register_architecture, register_cpu
from rnnc.targets.systems import BARE, HOSTED

register_architecture(
    Architecture(
        "x86_64",
        aliases=["amd64"],
        systems=[*HOSTED, BARE],
        baseline="x86-64",
        extensions=[
            Extension("sse2", vector_bytes=16, registers=16),
            Extension("sse3", ["sse2"]),
            Extension("ssse3", ["sse3"]),
            Extension("sse4.1", ["ssse3"], ["round"]),
            Extension("sse4.2", ["sse4.1"]),
            *map(Extension, ["popcnt", "lzcnt", "bmi", "bmi2"]),
            # It has a masked store too, but AMD's CPUs take some twenty cycles for that.
            Extension("avx", ["sse4.2"], ["masked-load"], vector_bytes=32),
            Extension("avx2", ["avx"]),
            Extension("fma", ["avx"]),
            Extension("f16c", ["avx"], ["convert-f16"]),
            Extension("avx512f", ["avx2", "fma", "f16c"]),
            *(Extension(name, ["avx512f"]) for name in ("avx512bw", "avx512cd", "avx512dq")),
            Extension(
                "avx512vl",
                ["avx512f"],
                ["masked-store"],
                vector_bytes=64,
                registers=32,
                attributes=['"prefer-vector-width"="512"'],
            ),
        ],
        # Round to nearest, with exceptions masked, flush-to-zero and denormals-are-zero.
        flush_denormals=[
            "%callers_mode = alloca i32",
            "%mode = alloca i32",
            "call void @llvm.x86.sse.stmxcsr(ptr %callers_mode)",
            "store i32 u0x9FC0, ptr %mode",
            "call void @llvm.x86.sse.ldmxcsr(ptr %mode)",
        ],
        restore_float_mode=["call void @llvm.x86.sse.ldmxcsr(ptr %callers_mode)"],
        spin_wait="call void @llvm.x86.sse2.pause()",
    )
)

_V2 = ["sse4.2", "popcnt"]
_V3 = [*_V2, "avx2", "fma", "f16c", "bmi", "bmi2", "lzcnt"]
_V4 = [*_V3, "avx512bw", "avx512cd", "avx512dq", "avx512vl"]

_cpu = partial(register_cpu, "x86_64")
_cpu("x86-64", extensions=["sse2"])
_cpu("x86-64-v2", "nehalem", "westmere", extensions=_V2)
_cpu("sandybridge", "ivybridge", extensions=[*_V2, "avx"])
_cpu("x86-64-v3", "haswell", "broadwell", "skylake", extensions=_V3)
_cpu("znver1", "znver2", "znver3", extensions=_V3, l2_kib=512)
_cpu("alderlake", "raptorlake", extensions=_V3, l1_kib=48, l2_kib=1280)
_cpu("x86-64-v4", "skylake-avx512", "cascadelake", "znver4", "znver5", extensions=_V4, l2_kib=1024)
_cpu("icelake-server", "tigerlake", "sapphirerapids", extensions=_V4, l1_kib=48, l2_kib=1280)
