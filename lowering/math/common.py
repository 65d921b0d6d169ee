"""What the formulas share."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from xdsl.dialects import math
from xdsl.dialects.builtin import f32, f64, i32, i64
from xdsl.ir import Operation

from rnnc.lowering.emitter import Operand, Value
from rnnc.support.registry import Table

INFINITY, NAN = float("inf"), float("nan")

Formula = Callable[..., Value]
_Formula = TypeVar("_Formula", bound=Formula)

FORMULAS = Table[type[Operation], tuple[Formula, Formula | str]]("rnnc.lowering.math")
"""For each elementary function, how to compute it in float32 and in float64."""


def formula(kind: type[Operation], float64: Formula | str) -> Callable[[_Formula], _Formula]:
    """Register the float32 formula of an op. `float64` is another one, or a name in libm."""

    def register(function: _Formula) -> _Formula:
        FORMULAS.add(kind, (function, float64))
        return function

    return register


def polynomial(x: Value, coefficients: Sequence[float]) -> Value:
    """Horner's rule. The lowest power comes first."""
    total = x.emitter.constant(coefficients[-1], x.element, x.lanes)
    for coefficient in reversed(coefficients[:-1]):
        total = x.emitter.fma(total, x, coefficient)
    return total


def clamp(x: Value, low: float, high: float) -> Value:
    """NaN stays NaN."""
    return x.emitter.min(x.emitter.max(x, low), high).named("clamped")


def magnitude(x: Value) -> Value:
    return x.emitter.apply(math.AbsFOp, x).named("magnitude")


def with_sign(x: Operand, sign: Value) -> Value:
    return sign.emitter.apply(math.CopySignOp, x, sign)


def bits(x: Value) -> Value:
    return x.emitter.convert("bitcast", x, i32 if x.element == f32 else i64)


def from_bits(x: Value) -> Value:
    return x.emitter.convert("bitcast", x, f32 if x.element == i32 else f64)


def widen(x: Value) -> Value:
    return x.emitter.convert("extf", x, f64)


def narrow(x: Value) -> Value:
    return x.emitter.convert("truncf", x, f32)
