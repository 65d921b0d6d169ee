"""WebAssembly, with its 128-bit vectors."""

from rnnc.targets.description import (
    Architecture,
    Extension,
    dot_by_halves,
    register_architecture,
    register_cpu,
)
from rnnc.targets.systems import System

_NO_SYSTEM = System({"|unknown|none": "unknown-unknown"}, link_arguments=None)
_DOTS = [dot_by_halves("wasm.dot")]


register_architecture(
    Architecture(
        "wasm32",
        systems=[_NO_SYSTEM],
        baseline="generic",
        extensions=[
            *map(Extension, ["bulk-memory", "nontrapping-fptoint", "sign-ext"]),
            # LLVM takes `generic` to have these two.
            *map(Extension, ["multivalue", "reference-types"]),
            # An engine on x86-64 keeps two of its 16 registers. There "nan-extrema" would take
            # it several instructions, and a compare with a select takes one.
            Extension("simd128", [], ["round"], vector_bytes=16, registers=14, dot_products=_DOTS),
            # A multiply-add may be fused, as the engine likes.
            Extension("relaxed-simd", ["simd128"]),
        ],
        relocation="static",
    )
)

_VERSION_2 = ["bulk-memory", "nontrapping-fptoint", "sign-ext", "simd128"]
register_cpu("wasm32", "generic", extensions=_VERSION_2)
register_cpu("wasm32", "relaxed-simd", extensions=[*_VERSION_2, "relaxed-simd"], tune_for="generic")
