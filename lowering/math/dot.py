"""`vec.dot`, for a target that has no instruction for it."""

from rnnc.dialects.products import BYTE_PRODUCTS
from rnnc.lowering.emitter import Value


def dot(kind: str, total: Value, x: Value, w: Value) -> Value:
    for above in (0, 8, 16, 24):
        factor, weight = ((word << above) >> 24 for word in (x, w))
        total += (factor & 0xFF if BYTE_PRODUCTS[kind] == "uint8" else factor) * weight
    return total
