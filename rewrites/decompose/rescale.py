"""`quant.rescale` as products and shifts."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from xdsl.dialects.builtin import i32, i64
from xdsl.ir import Attribute

from rnnc.dialects import quant
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import dtype_of
from rnnc.dialects.quant import fixed_point
from rnnc.dialects.quant.rescale import values_of
from rnnc.rewrites.decompose.registry import decomposition


def rescaled(x: Tensor, *scales: float, rounding: str = "fixed") -> Tensor:
    """A `quant.rescale`, with one scale if all are alike."""
    scales = scales[:1] if len(set(scales)) == 1 else scales
    return x.builder.op(quant.RescaleOp, x, scales=[*map(float, scales)], rounding=rounding)


def saturated(x: Tensor, element: Attribute) -> Tensor:
    """`x` within the range of a narrower type of integers, but still in its own."""
    limits = np.iinfo(dtype_of(element))
    return x.builder.clip(x, limits.min, limits.max)


@decomposition
def rescale(op: quant.RescaleOp, b: Builder) -> Tensor:
    x, scales = b.tensor(op.input), values_of(op.scales)
    if not scales:
        return x
    if op.rounding.data == "nearest":
        return _nearest(x, scales)
    if x.element == i64:
        m, n = np.array([*map(fixed_point.short_multiplier, scales)]).T
        return (x * _channels(x, m) + _channels(x, 1 << 14 - n)) >> _channels(x, 15 - n)
    m, n = np.array([*map(fixed_point.multiplier, scales)]).T
    left, right = np.maximum(n, 0), np.maximum(-n, 0)
    x = x << _channels(x, left) if left.any() else x
    x = fixed_point.product(x.astype(i64), _channels(x, m).astype(i64), 31).astype(i32)
    if not right.any():
        return x
    # Halving last cannot overflow, as adding a half first could.
    halves = (x + (x >> 31)) >> _channels(x, np.maximum(right - 1, 0))
    y = (halves + 1) >> 1
    return y if right.all() else b.where(_channels(x, right) > 0, y, x)


def _channels(like: Tensor, values: ArrayLike) -> Tensor:
    distinct = np.unique(values)
    return like.builder.constant(distinct[0] if len(distinct) == 1 else values, like.element)


def _nearest(x: Tensor, scales: Sequence[float]) -> Tensor:
    """A long multiplication. The scales are a hair too large, which sends halves away from zero."""
    width, digits = (31, 2) if x.element == i32 else (15, 4)
    scales = [math.nextafter(scale, math.inf) for scale in scales]
    exponent = max(math.frexp(max(scales))[1], width - 62)
    numbers = [math.ceil(math.ldexp(scale, width * digits - exponent)) for scale in scales]
    total = None
    for place in range(digits):
        digit = _channels(x, [n >> width * place & (1 << width) - 1 for n in numbers])
        term = x.astype(i64) * digit.astype(i64)
        total = term if total is None else term + (total >> width)
    assert total is not None
    return ((total + (1 << width - exponent - 1)) >> width - exponent).astype(x.element)
