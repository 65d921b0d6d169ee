"""Cortex-M4 and M7, with a single-precision unit and no vectors."""

from rnnc.targets.description import (
    Architecture,
    DotProduct,
    Extension,
    register_architecture,
    register_cpu,
)
from rnnc.targets.systems import System

_EABI = System(
    {f"(?:none-|unknown-)?{abi}": f"unknown-none-{abi}" for abi in ("eabihf", "eabi")},
    link_arguments=None,
)

# The even bytes and then the odd, each widened to two halves for a dual multiply-add.
_SMLAD = [
    *(f"%{v}.turned = call i32 @llvm.fshr.i32(i32 %{v}, i32 %{v}, i32 8)" for v in "xw"),
    *(f"%{v}.even = call i32 @llvm.arm.sxtb16(i32 %{v})" for v in "xw"),
    *(f"%{v}.odd = call i32 @llvm.arm.sxtb16(i32 %{v}.turned)" for v in "xw"),
    "%half = call i32 @llvm.arm.smlad(i32 %x.even, i32 %w.even, i32 %total)",
    "%result = call i32 @llvm.arm.smlad(i32 %x.odd, i32 %w.odd, i32 %half)",
]

register_architecture(
    Architecture(
        "thumbv7em",
        aliases=["arm", "armv7em", "thumb"],
        systems=[_EABI],
        baseline="cortex-m4",
        extensions=[
            Extension("dsp", dot_products=[DotProduct("dot.i8", 1, _SMLAD)]),
            Extension("vfp4d16sp", [], ["convert-f16"], registers=32),
            # LLVM takes a Cortex-M7 to have these two.
            Extension("fp-armv8d16sp", ["vfp4d16sp"]),
            Extension("fp64", ["vfp4d16sp"]),
        ],
        tunes_by_cpu=True,
        relocation="static",
    )
)

register_cpu(
    "thumbv7em", "cortex-m4", "cortex-m7", extensions=["dsp", "vfp4d16sp"], l1_kib=16, l2_kib=64
)
