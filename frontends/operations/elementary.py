"""The elementary functions that are no `prim` op. Each is within a few ulps over its whole range.

They take floats. A 16-bit one is computed in float32, and rounded once.
"""

import math
from collections.abc import Callable
from functools import wraps

import numpy as np

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import dtype_of, is_float
from rnnc.dialects.shape_rules import ShapeError

ELEMENTARY: dict[str, Callable[..., Tensor]] = {}
"""By their names in C."""

_HUGE = 2.0**28
"""From here on `x^2 + 1` rounds to `x^2`, which may overflow."""

_TAN_EIGHTH = math.tan(math.pi / 8)


def _elementary(formula: Callable[..., Tensor]) -> Callable[..., Tensor]:
    @wraps(formula)
    def function(*operands: Tensor) -> Tensor:
        if not is_float(element := operands[0].element):
            raise ShapeError(f"{formula.__name__} takes floats, found {element}")
        return formula(*(x.widened() for x in operands)).astype(element)

    ELEMENTARY[formula.__name__] = function
    return function


def odd(x: Tensor, of_magnitude: Tensor) -> Tensor:
    """An odd function of `x`. A zero or a NaN stays as it is."""
    b = x.builder
    return b.where(x > 0, of_magnitude, b.where(x < 0, -of_magnitude, x))


def _has_sign_bit(x: Tensor) -> Tensor:
    return (x < 0) | (1 / x < 0)


def _log1p(x: Tensor) -> Tensor:
    return x.builder.op(prim.Log1pOp, x)


def _log_of_sum(x: Tensor, excess: Tensor) -> Tensor:
    """`log(x + sqrt(x^2 ± 1))`, given by how much that sum exceeds 1."""
    b, is_huge = x.builder, x > _HUGE
    y = _log1p(b.where(is_huge, x - 1, excess))
    return b.where(is_huge, y + math.log(2), y)


@_elementary
def tan(x: Tensor) -> Tensor:
    return x.builder.op(prim.SinOp, x) / x.builder.op(prim.CosOp, x)


@_elementary
def sinh(x: Tensor) -> Tensor:
    """From `e^(x/2) - 1`, since `e^x` overflows before the result does."""
    u = x.builder.op(prim.Expm1Op, 0.5 * abs(x))
    return odd(x, u * (0.5 * u + 1) * (1 + 1 / ((u + 1) * (u + 1))))


@_elementary
def cosh(x: Tensor) -> Tensor:
    root = x.builder.exp(0.5 * abs(x))
    half = 0.5 * root * root
    return half + 0.25 / half


@_elementary
def asinh(x: Tensor) -> Tensor:
    size = abs(x)
    square = size * size
    return odd(x, _log_of_sum(size, size + square / (1 + x.builder.sqrt(1 + square))))


@_elementary
def acosh(x: Tensor) -> Tensor:
    b, above = x.builder, x - 1
    return _log_of_sum(x, above + b.sqrt(above) * b.sqrt(x + 1))


@_elementary
def atanh(x: Tensor) -> Tensor:
    size = abs(x)
    return odd(x, 0.5 * _log1p(2 * size / (1 - size)))


@_elementary
def asin(x: Tensor) -> Tensor:
    return odd(x, _acute_angle(abs(x), _other_leg(x)))


@_elementary
def acos(x: Tensor) -> Tensor:
    angle = _acute_angle(_other_leg(x), abs(x))
    return x.builder.where(x < 0, math.pi - angle, angle)


@_elementary
def atan(x: Tensor) -> Tensor:
    return odd(x, _acute_angle(abs(x), x.builder.constant(1, x.element)))


@_elementary
def atan2(y: Tensor, x: Tensor) -> Tensor:
    """The angle of the point `(x, y)`, with C's values at zeros and infinities."""
    b, angle = x.builder, _acute_angle(abs(y), abs(x))
    angle = b.where(_has_sign_bit(x), math.pi - angle, angle)
    return b.where(_has_sign_bit(y), -angle, angle)


@_elementary
def hypot(x: Tensor, y: Tensor) -> Tensor:
    """`sqrt(x^2 + y^2)`, with no square that could overflow or vanish."""
    b = x.builder
    low, high = b.minimum(abs(x), abs(y)), b.maximum(abs(x), abs(y))
    slope = b.where(high > 0, low / high, 0)
    is_infinite = b.compare("eq", abs(x), math.inf) | b.compare("eq", abs(y), math.inf)
    return b.where(is_infinite, math.inf, high * b.sqrt(1 + slope * slope))


def _other_leg(x: Tensor) -> Tensor:
    """`sqrt(1 - x^2)`, in a form in which nothing cancels."""
    return x.builder.sqrt((1 - x) * (1 + x))


def _acute_angle(rise: Tensor, run: Tensor) -> Tensor:
    """`atan(rise / run)` of numbers that are not negative, from an angle below `pi / 8`."""
    b = rise.builder
    low, high = b.minimum(rise, run), b.maximum(rise, run)
    # Two zeros make the slope 0, and two infinities 1.
    slope = b.where(b.compare("eq", low, high), (low > 0).astype(low.element), low / high)
    is_far = slope > _TAN_EIGHTH
    angle = _arctangent_series(b.where(is_far, (slope - 1) / (slope + 1), slope))
    angle = b.where(is_far, angle + math.pi / 4, angle)
    return b.where(rise > run, math.pi / 2 - angle, angle)


def _arctangent_series(x: Tensor) -> Tensor:
    """`x - x^3/3 + x^5/5...`, as far as the type can tell for `|x| <= tan(pi / 8)`."""
    last = int(math.log(np.finfo(dtype_of(x.element)).eps, _TAN_EIGHTH**2)) - 1
    square, total = x * x, 0.0
    for k in range(last, 0, -1):
        total = square * (total + (-1) ** k / (2 * k + 1))
    return x + x * total
