"""64-bit Arm, with NEON."""

from functools import partial

from rnnc.targets.description import (
    Architecture,
    DotProduct,
    Extension,
    register_architecture,
    register_cpu,
)
from rnnc.targets.systems import BARE, HOSTED

_AS_BYTES = ["%xs = bitcast {i32} %x to {i8}", "%ws = bitcast {i32} %w to {i8}"]
_PRODUCTS = [
    *_AS_BYTES,
    *(f"%{v}.wide = sext {{i8}} %{v}s to <16 x i16>" for v in "xw"),
    "%all = mul <16 x i16> %x.wide, %w.wide",
    "%low = call {i16} @llvm.vector.extract(<16 x i16> %all, i64 0)",
    "%high = call {i16} @llvm.vector.extract(<16 x i16> %all, i64 8)",
]
_WIDEN_THEN_ADD = [
    *(
        f"%{x}.pairs = call {{i32}} @llvm.aarch64.neon.saddlp({{i16}} %{x})"
        for x in ("low", "high")
    ),
    "%fours = call {i32} @llvm.aarch64.neon.addp({i32} %low.pairs, {i32} %high.pairs)",
    "%result = add {i32} %total, %fours",
]
# Without -128 on one side, a pair of products fits in 16 bits.
_ADD_THEN_WIDEN = [
    "%pairs = call {i16} @llvm.aarch64.neon.addp({i16} %low, {i16} %high)",
    "%fours = call {i32} @llvm.aarch64.neon.saddlp({i16} %pairs)",
    "%result = add {i32} %total, %fours",
]
_NEON_DOTS = [
    DotProduct("dot.i8", 4, [*_PRODUCTS, *_WIDEN_THEN_ADD]),
    DotProduct("dot.i8.symmetric", 4, [*_PRODUCTS, *_ADD_THEN_WIDEN]),
]
_SDOT = "%result = call {i32} @llvm.aarch64.neon.sdot({i32} %total, {i8} %xs, {i8} %ws)"

register_architecture(
    Architecture(
        "aarch64",
        aliases=["arm64"],
        systems=[*HOSTED, BARE],
        baseline="generic",
        extensions=[
            Extension("fp-armv8", [], ["convert-f16", "round", "nan-extrema"]),
            Extension("neon", ["fp-armv8"], vector_bytes=16, registers=32, dot_products=_NEON_DOTS),
            Extension(
                "dotprod", ["neon"], dot_products=[DotProduct("dot.i8", 4, [*_AS_BYTES, _SDOT])]
            ),
        ],
        # LLVM ends the process on the timing models of some cores, such as oryon-1 and ampere1b.
        tunes_only_described=True,
        flush_denormals=[
            "%callers_mode = call i64 @llvm.aarch64.get.fpcr()",
            "call void @llvm.aarch64.set.fpcr(i64 u0x1000000)",
        ],
        restore_float_mode=["call void @llvm.aarch64.set.fpcr(i64 %callers_mode)"],
        spin_wait="call void @llvm.aarch64.isb(i32 15)",
    )
)

register_cpu("aarch64", "generic", "cortex-a53", "cortex-a72", extensions=["neon"])
_cpu = partial(register_cpu, "aarch64", extensions=["dotprod"])
_cpu("cortex-a55")
_cpu("cortex-a76", "cortex-a78", "neoverse-n1", "neoverse-v1", "neoverse-v2", l1_kib=64, l2_kib=512)
_cpu("apple-m1", "apple-m2", "apple-m3", l1_kib=128, l2_kib=4096)
