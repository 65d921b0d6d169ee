"""Products of packed words: the further kinds of term that a kernel can sum, beside `dot`.

To tiles, layouts and packing a word is an ordinary element. Only the step of the sum differs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from xdsl.dialects.builtin import i32
from xdsl.ir import Attribute

from rnnc.support.arrays import Array
from rnnc.support.registry import Table


@dataclass(frozen=True)
class Product:
    operands: Sequence[Attribute]
    result: Attribute
    numpy: Callable[..., Array]
    """What one step adds to the sum, of an array for each operand."""
    cost: float
    """The cycles that a step on vectors takes."""
    registers: int
    """How many it needs for itself."""
    step: Callable[..., Any]
    """`step(e, total, *operands)` emits the next total with the `Emitter` `e`."""


def _byte_products(dtype: str, x: Array, w: Array) -> Array:
    pairs = (((x >> n).astype(dtype), (w >> n).astype(np.int8)) for n in (0, 8, 16, 24))
    return np.asarray(sum(a.astype(np.int32) * b for a, b in pairs))


BYTE_PRODUCTS = {
    "dot.i8": "int8",
    "dot.i8.symmetric": "int8",
    "dot.ui8": "uint8",
    "dot.magnitudes": "uint8",
}
"""Each sums the products of the four bytes of one `i32`, of this type, and four signed bytes.

The second bytes of `dot.i8.symmetric` are never -128, and the first of `dot.magnitudes` are at most
128. Either way a pair of products fits in 16 bits.
"""


def _of_bytes(kind: str) -> Product:
    def numpy(x: Array, w: Array) -> Array:
        return _byte_products(BYTE_PRODUCTS[kind], x, w)

    def step(e: Any, total: Any, x: Any, w: Any) -> Any:
        return e.dot(kind, total, x, w)

    return Product([i32] * 2, i32, numpy, 1.0, 3, step)


def _flipped_step(e: Any, total: Any, magnitudes: Any, flips: Any, w: Any) -> Any:
    return e.dot("dot.magnitudes", total, magnitudes, w ^ flips)


def _flipped(magnitudes: Array, flips: Array, w: Array) -> Array:
    return _byte_products("uint8", magnitudes, w ^ flips)


PRODUCTS = Table[str, Product](
    own={
        **{kind: _of_bytes(kind) for kind in BYTE_PRODUCTS},
        "dot.flipped": Product([i32] * 3, i32, _flipped, 1.0, 3, _flipped_step),
    }
)
"""By the kind of term. `dot.flipped` is `dot.magnitudes` of its first word and the others' xor."""
