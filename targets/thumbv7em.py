"""Cortex-M4 and M7, with a single-precision unit and no vectors."""

from rnnc.targets.description import Architecture, Extension, register_architecture, register_cpu
from rnnc.targets.systems import System

_EABI = System(
    {"(?:none-)?eabihf": "unknown-none-eabihf", "(?:none-)?eabi": "unknown-none-eabi"},
    link_arguments=None,
)

register_architecture(
    Architecture(
        "thumbv7em",
        aliases=["arm", "armv7em", "thumb"],
        systems=[_EABI],
        baseline="cortex-m4",
        extensions=[
            Extension("vfp4d16sp", [], ["convert-f16"], registers=32),
            # LLVM takes a Cortex-M7 to have these two.
            Extension("fp-armv8d16sp", ["vfp4d16sp"]),
            Extension("fp64", ["vfp4d16sp"]),
        ],
        tunes_by_cpu=True,
        relocation="static",
    )
)

register_cpu("thumbv7em", "cortex-m4", "cortex-m7", extensions=["vfp4d16sp"], l1_kib=16, l2_kib=64)
