"""x86-64, from SSE2 to AVX-512."""

from functools import partial

from rnnc.targets.description import (
    Architecture,
    DotProduct,
    Extension,
    dot_by_halves,
    register_architecture,
    register_cpu,
)
from rnnc.targets.systems import BARE, HOSTED

_AS_BYTES = ["%xs = bitcast {i32} %x to {i8}", "%ws = bitcast {i32} %w to {i8}"]


def _by_pairs(lanes: int, pmaddubsw: str, pmaddwd: str) -> list[DotProduct]:
    """A pair of products saturates at 16 bits, which 2 * 128 * -128 just fits."""
    lines = [
        f"%pairs = call {{i16}} @llvm.x86.{pmaddubsw}({{i8}} %xs, {{i8}} %ws)",
        f"%all = call {{i32}} @llvm.x86.{pmaddwd}({{i16}} %pairs, {{i16}} splat (i16 1))",
        "%result = add {i32} %total, %all",
    ]
    return [DotProduct("dot.magnitudes", lanes, [*_AS_BYTES, *lines])]


def _vnni(lanes: int) -> DotProduct:
    name = f"llvm.x86.avx512.vpdpbusd.{32 * lanes}"
    call = f"%result = call {{i32}} @{name}({{i32}} %total, {{i8}} %xs, {{i8}} %ws)"
    return DotProduct("dot.ui8", lanes, [*_AS_BYTES, call])


_SSE2_DOTS = [dot_by_halves("x86.sse2.pmadd.wd")]
_SSSE3_DOTS = _by_pairs(4, "ssse3.pmadd.ub.sw.128", "sse2.pmadd.wd")
_AVX2_DOTS = _by_pairs(8, "avx2.pmadd.ub.sw", "avx2.pmadd.wd")
_AVX512_DOTS = _by_pairs(16, "avx512.pmaddubs.w.512", "avx512.pmaddw.d.512")

register_architecture(
    Architecture(
        "x86_64",
        aliases=["amd64"],
        systems=[*HOSTED, BARE],
        baseline="x86-64",
        extensions=[
            Extension("sse2", vector_bytes=16, registers=16, dot_products=_SSE2_DOTS),
            Extension("sse3", ["sse2"]),
            Extension("ssse3", ["sse3"], dot_products=_SSSE3_DOTS),
            Extension("sse4.1", ["ssse3"], ["round"]),
            Extension("sse4.2", ["sse4.1"]),
            *map(Extension, ["popcnt", "lzcnt", "bmi", "bmi2"]),
            # It has a masked store too, but AMD's CPUs take some twenty cycles for that.
            Extension("avx", ["sse4.2"], ["masked-load"], vector_bytes=32),
            Extension("avx2", ["avx"], dot_products=_AVX2_DOTS),
            Extension("avxvnni", ["avx2"], dot_products=[_vnni(4), _vnni(8)]),
            Extension("fma", ["avx"]),
            Extension("f16c", ["avx"], ["convert-f16"]),
            Extension("avx512f", ["avx2", "fma", "f16c"]),
            Extension("avx512bw", ["avx512f"], dot_products=_AVX512_DOTS),
            *(Extension(name, ["avx512f"]) for name in ("avx512cd", "avx512dq")),
            Extension(
                "avx512vl",
                ["avx512f"],
                ["masked-store"],
                vector_bytes=64,
                registers=32,
                attributes=['"prefer-vector-width"="512"'],
            ),
            Extension("avx512vnni", ["avx512vl"], dot_products=[*map(_vnni, (4, 8, 16))]),
        ],
        marks=["64bit"],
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
_VNNI = [*_V4, "avx512vnni"]

_cpu = partial(register_cpu, "x86_64")
_cpu("x86-64", extensions=["sse2"])
_cpu("x86-64-v2", "nehalem", "westmere", extensions=_V2)
_cpu("sandybridge", "ivybridge", extensions=[*_V2, "avx"])
_cpu("x86-64-v3", "haswell", "broadwell", "skylake", extensions=_V3)
_cpu("znver1", "znver2", "znver3", extensions=_V3, l2_kib=512)
_cpu("alderlake", "raptorlake", extensions=[*_V3, "avxvnni"], l1_kib=48, l2_kib=1280)
_cpu("x86-64-v4", "skylake-avx512", extensions=_V4, l2_kib=1024)
_cpu("cascadelake", "znver4", "znver5", extensions=_VNNI, l2_kib=1024)
_cpu("icelake-server", "tigerlake", "sapphirerapids", extensions=_VNNI, l1_kib=48, l2_kib=1280)
