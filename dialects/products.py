"""Products of packed words: the further kinds of term that a kernel can sum, beside `dot`.

To tiles, layouts and packing a word is an ordinary element. Only the step of the sum differs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from xdsl.dialects.builtin import i32
from xdsl.ir import Attribute

from rnnc.dialects.elements import Array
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
    step: Callable[..., Any] | None = None
    """`step(e, total, *operands)` emits the next total. By default that is a `vec.dot`."""


def _byte_products(dtype: str, x: Array, w: Array) -> Array:
    pairs = (((x >> n).astype(dtype), (w >> n).astype(np.int8)) for n in (0, 8, 16, 24))
    return np.asarray(sum(a.astype(np.int32) * b for a, b in pairs))


BYTE_PRODUCTS = {"dot.i8": "int8", "dot.i8.symmetric": "int8", "dot.ui8": "uint8"}
"""Each sums the products of the four bytes of one `i32`, of this type, and four signed bytes.

Those of `dot.i8.symmetric` are never -128.
"""

PRODUCTS = Table[str, Product](
    own={
        kind: Product([i32, i32], i32, partial(_byte_products, dtype), cost=1.0, registers=3)
        for kind, dtype in BYTE_PRODUCTS.items()
    }
)
"""By the kind of term."""
