"""Arm's microcontrollers, from the Cortex-M0 to the M85 with Helium.

A chip's maker may leave out the floating-point unit, or its double precision. So no core here has
the latter, and `+nofp` after a name, as GCC spells it, is the core with no unit at all.
"""

from functools import partial

from rnnc.targets.description import (
    Architecture,
    DotProduct,
    Extension,
    register_architecture,
    register_cpu,
)
from rnnc.targets.systems import System

_HARD, _SOFT = (
    System({f"(?:none-|unknown-)?{abi}": f"unknown-none-{abi}"}, link_arguments=None, needs=needs)
    for abi, needs in (("eabihf", ["fpregs"]), ("eabi", []))
)

# The even bytes and then the odd, each widened to two halves for a dual multiply-add.
_SMLAD = [
    *(f"%{v}.turned = call i32 @llvm.fshr.i32(i32 %{v}, i32 %{v}, i32 8)" for v in "xw"),
    *(f"%{v}.even = call i32 @llvm.arm.sxtb16(i32 %{v})" for v in "xw"),
    *(f"%{v}.odd = call i32 @llvm.arm.sxtb16(i32 %{v}.turned)" for v in "xw"),
    "%half = call i32 @llvm.arm.smlad(i32 %x.even, i32 %w.even, i32 %total)",
    "%result = call i32 @llvm.arm.smlad(i32 %x.odd, i32 %w.odd, i32 %half)",
]


def _helium_dot() -> DotProduct:
    """The products of the even bytes and of the odd, each then widened where it lies."""
    lines = [f"%{v}s = bitcast {{i32}} %{v} to {{i8}}" for v in "xw"]
    for top, p in enumerate(("%even", "%odd")):
        operands = f"{{i8}} %xs, {{i8}} %ws, i32 0, i32 {top}"
        lines += [
            f"{p} = call {{i16}} @llvm.arm.mve.vmull({operands})",
            f"{p}.pairs = bitcast {{i16}} {p} to {{i32}}",
            f"{p}.raised = shl {{i32}} {p}.pairs, splat (i32 16)",
            f"{p}.low = ashr {{i32}} {p}.raised, splat (i32 16)",
            f"{p}.high = ashr {{i32}} {p}.pairs, splat (i32 16)",
            f"{p}.sum = add {{i32}} {p}.low, {p}.high",
        ]
    lines += ["%all = add {i32} %even.sum, %odd.sum", "%result = add {i32} %total, %all"]
    return DotProduct("dot.i8", 4, lines)


_EXTENSIONS = [
    Extension("dsp", dot_products=[DotProduct("dot.i8", 1, _SMLAD)]),
    Extension("fpregs"),
    Extension("vfp4d16sp", ["fpregs"], ["convert-f16"], registers=32),
    Extension("fp-armv8d16sp", ["vfp4d16sp"]),
    Extension("fp64", ["vfp4d16sp"]),
    Extension("fullfp16", ["fp-armv8d16sp"]),
    Extension("mve", ["dsp", "fpregs"]),
    Extension(
        "mve.fp",
        ["mve", "fullfp16"],
        ["masked-load", "masked-store"],
        vector_bytes=16,
        registers=8,
        dot_products=[_helium_dot()],
    ),
]


def _profile(name: str, llvm_name: str, least: str, usual: str | None = None, *more: str) -> None:
    """`more` are further words with which a triple means this profile."""
    register_architecture(
        Architecture(
            name,
            aliases=[name.replace("thumb", "arm"), *more],
            family=["arm", "thumb"],
            systems=[_HARD, _SOFT],
            baseline=least,
            default_cpus={name: usual or least},
            extensions=_EXTENSIONS,
            marks=[llvm_name],
            tunes_by_cpu=True,
            relocation="static",
        )
    )


_profile("thumbv6m", "armv6-m", "cortex-m0")
_profile("thumbv7m", "armv7-m", "cortex-m3")
_profile("thumbv7em", "armv7e-m", "cortex-m4+nofp", "cortex-m4", "arm", "thumb")
_profile("thumbv8m.base", "armv8-m.base", "cortex-m23")
_profile("thumbv8m.main", "armv8-m.main", "cortex-m33+nodsp+nofp", "cortex-m33")
_profile("thumbv8.1m.main", "armv8.1-m.main", "cortex-m55+nomve+nofp", "cortex-m55")

_cpu = partial(register_cpu, l1_kib=16, l2_kib=64)
_cpu("thumbv6m", "cortex-m0", "cortex-m0plus", "cortex-m1")
_cpu("thumbv7m", "cortex-m3")
_cpu("thumbv7em", "cortex-m4", "cortex-m7", extensions=["dsp", "vfp4d16sp"])
_cpu("thumbv7em", "cortex-m4+nofp", extensions=["dsp"], tune_for="cortex-m4")
_cpu("thumbv7em", "cortex-m7+nofp", extensions=["dsp"], tune_for="cortex-m7")
_cpu("thumbv8m.base", "cortex-m23")
_cpu("thumbv8m.main", "cortex-m33", "cortex-m35p", extensions=["dsp", "fp-armv8d16sp"])
_cpu("thumbv8m.main", "cortex-m33+nofp", extensions=["dsp"], tune_for="cortex-m33")
_cpu("thumbv8m.main", "cortex-m35p+nofp", extensions=["dsp"], tune_for="cortex-m35p")
_cpu("thumbv8m.main", "cortex-m33+nodsp+nofp", tune_for="cortex-m33")
_cpu("thumbv8.1m.main", "cortex-m52", "cortex-m55", "cortex-m85", extensions=["mve.fp"])
_cpu("thumbv8.1m.main", "cortex-m55+nomve+nofp", extensions=["dsp"], tune_for="cortex-m55")
