"""WebAssembly, with its 128-bit vectors."""

from rnnc.targets.description import (
    Architecture,
    DotProduct,
    Extension,
    register_architecture,
    register_cpu,
)
from rnnc.targets.systems import System

_NO_SYSTEM = System({"|unknown|none": "unknown-unknown"}, link_arguments=None)


def _by_halves() -> DotProduct:
    """The even bytes and the odd ones, each widened to 16 bits where they lie."""
    lines: list[str] = []
    for v in "xw":
        lines += [
            f"%{v}.pairs = bitcast {{i32}} %{v} to {{i16}}",
            f"%{v}.high = shl {{i16}} %{v}.pairs, splat (i16 8)",
            f"%{v}.even = ashr {{i16}} %{v}.high, splat (i16 8)",
            f"%{v}.odd = ashr {{i16}} %{v}.pairs, splat (i16 8)",
        ]
    lines += [
        "%even = call {i32} @llvm.wasm.dot({i16} %x.even, {i16} %w.even)",
        "%odd = call {i32} @llvm.wasm.dot({i16} %x.odd, {i16} %w.odd)",
        "%all = add {i32} %even, %odd",
        "%result = add {i32} %total, %all",
    ]
    return DotProduct("dot.i8", 4, lines)


register_architecture(
    Architecture(
        "wasm32",
        systems=[_NO_SYSTEM],
        baseline="generic",
        extensions=[
            *map(Extension, ["bulk-memory", "nontrapping-fptoint", "sign-ext"]),
            # LLVM takes `generic` to have these two.
            *map(Extension, ["multivalue", "reference-types"]),
            # An engine on x86-64 keeps two of its 16 registers. `max` and `min` take it eight
            # instructions there, and a compare with a select takes one.
            Extension(
                "simd128", [], ["round"], vector_bytes=16, registers=14, dot_products=[_by_halves()]
            ),
        ],
        relocation="static",
    )
)

register_cpu(
    "wasm32", "generic", extensions=["bulk-memory", "nontrapping-fptoint", "sign-ext", "simd128"]
)
