"""Elementwise arithmetic. Operands are promoted to the type of the result, as PyTorch does."""

import math

from xdsl.dialects.builtin import i1

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.elements import is_float
from rnnc.frontends.operations.arithmetic import floor_remainder, integer_power, round_even, sign
from rnnc.frontends.operations.checks import require_all
from rnnc.frontends.operations.elementary import ELEMENTARY
from rnnc.frontends.torch.table import Call, torch_op

_UNARY = {
    "abs": prim.AbsOp,
    "cos": prim.CosOp,
    "erf": prim.ErfOp,
    "exp": prim.ExpOp,
    "expm1": prim.Expm1Op,
    "log": prim.LogOp,
    "log1p": prim.Log1pOp,
    "neg": prim.NegOp,
    "sigmoid": prim.SigmoidOp,
    "sin": prim.SinOp,
    "sqrt": prim.SqrtOp,
    "tanh": prim.TanhOp,
}
_BINARY = {"mul": prim.MulOp, "maximum": prim.MaxOp, "minimum": prim.MinOp}


@torch_op("aten", *_UNARY)
def unary(call: Call, x: Tensor) -> Tensor:
    return call.b.op(_UNARY[call.name], call.tensor(x))


@torch_op("aten", *ELEMENTARY)
def elementary(call: Call, x: Tensor, other: Tensor | None = None) -> Tensor:
    return ELEMENTARY[call.name](*call.aligned(*(t for t in (x, other) if t is not None)))


@torch_op("aten", "floor", "ceil")
def rounded(call: Call, x: Tensor) -> Tensor:
    kind = prim.FloorOp if call.name == "floor" else prim.CeilOp
    return call.b.op(kind, x) if is_float(x.element) else x


@torch_op("aten", "trunc")
def truncated(call: Call, x: Tensor) -> Tensor:
    b = call.b
    return b.where(x < 0, b.op(prim.CeilOp, x), b.op(prim.FloorOp, x)) if is_float(x.element) else x


@torch_op("aten", "round")
def nearest(call: Call, x: Tensor, decimals: int = 0) -> Tensor:
    if not is_float(x.element):
        return x
    x, scale = call.tensor(x), 10.0 ** abs(decimals)
    if decimals == 0:
        return round_even(x)
    return round_even(x * scale) / scale if decimals > 0 else round_even(x / scale) * scale


@torch_op("aten", "reciprocal", "rsqrt")
def reciprocal(call: Call, x: Tensor) -> Tensor:
    return 1 / (call.b.sqrt(call.tensor(x)) if call.name == "rsqrt" else call.tensor(x))


@torch_op("aten", "log2", "log10")
def logarithm(call: Call, x: Tensor) -> Tensor:
    return call.b.log(call.tensor(x)) / math.log(int(call.name.removeprefix("log")))


@torch_op("aten", "exp2")
def power_of_two(call: Call, x: Tensor) -> Tensor:
    return power(call, 2, x)


@torch_op("aten", "sign")
def signum(call: Call, x: Tensor) -> Tensor:
    return sign(call.tensor(x))


@torch_op("aten", *_BINARY)
def binary(call: Call, x: Operand, other: Operand) -> Tensor:
    return call.b.op(_BINARY[call.name], *call.aligned(x, other))


@torch_op("aten", "fmax", "fmin")
def extreme_number(call: Call, x: Tensor, other: Tensor) -> Tensor:
    """NaN only if both are."""
    b, (x, other) = call.b, call.aligned(x, other)
    wins = x > other if call.name == "fmax" else x < other
    return b.where(wins | b.compare("ne", other, other), x, other)


@torch_op("aten", "add", "sub", "rsub")
def add(call: Call, x: Operand, other: Operand, alpha: Operand) -> Tensor:
    x, other = call.aligned(other, x) if call.name == "rsub" else call.aligned(x, other)
    other = other if alpha == 1 else other * call.tensor(alpha)
    return x + other if call.name == "add" else x - other


@torch_op("aten", "addcmul", "addcdiv")
def add_combined(call: Call, x: Tensor, tensor1: Tensor, tensor2: Tensor, value: Operand) -> Tensor:
    x, lhs, rhs, scale = call.aligned(x, tensor1, tensor2, value)
    return x + (scale * lhs * rhs if call.name == "addcmul" else scale * lhs / rhs)


@torch_op("aten", "lerp")
def lerp(call: Call, x: Tensor, end: Tensor, weight: Operand) -> Tensor:
    """From the nearer end, so that both are met exactly."""
    x, end, weight = call.aligned(x, end, weight)
    span = end - x
    return call.b.where(abs(weight) < 0.5, x + weight * span, end - (1 - weight) * span)


@torch_op("aten", "div", "true_divide", "floor_divide")
def divide(call: Call, x: Operand, other: Operand, rounding_mode: str | None = None) -> Tensor:
    x, other = call.aligned(x, other)
    b, floors = call.b, rounding_mode == "floor" or call.name == "floor_divide"
    if not is_float(x.element):
        _require_divisor(other)
        return floor_quotient(x, other) if floors else x / other
    quotient = x / other
    if floors:
        # Not the floor of the rounded quotient: 1 // 0.1 is 9.
        rest = b.op(prim.RemOp, x, other)
        whole = b.op(prim.FloorOp, (x - rest) / other + 0.5)
        whole = b.where(_is_cut_upwards(x, other), whole - 1, whole)
        return b.where(b.compare("eq", other, 0), quotient, whole)
    return truncated(call, quotient) if rounding_mode else quotient


def floor_quotient(x: Tensor, divisor: Tensor) -> Tensor:
    """Of integers. Taking the remainder from `x` first could overflow."""
    return x / divisor - _is_cut_upwards(x, divisor).astype(x.element)


def _is_cut_upwards(x: Tensor, divisor: Tensor) -> Tensor:
    """Whether the quotient, cut towards zero, is above its floor."""
    b = x.builder
    rest = b.op(prim.RemOp, x, divisor)
    return b.compare("ne", rest, 0) & b.compare("ne", rest < 0, divisor < 0)


@torch_op("aten", "remainder", "fmod")
def remainder(call: Call, x: Operand, other: Operand) -> Tensor:
    """Unlike most ops, it rounds a number to the precision of a 16-bit tensor first."""
    x, other = call.aligned(*call.aligned(x, other, element=call.element))
    if not is_float(x.element):
        _require_divisor(other)
    return call.b.op(prim.RemOp, x, other) if call.name == "fmod" else floor_remainder(x, other)


def _require_divisor(divisor: Tensor) -> None:
    require_all(divisor.astype(i1), "integer division by zero")


@torch_op("aten", "pow", "square")
def power(call: Call, x: Operand, exponent: Operand = 2) -> Tensor:
    if exponent == 2:
        x = call.tensor(x)
        return x * x
    if not is_float(call.element):
        return integer_power(*call.aligned(x, exponent))
    if exponent in (0.5, -0.5):
        # As in PyTorch. It differs from the power at -inf.
        root = call.b.sqrt(call.tensor(x))
        return root if exponent == 0.5 else 1 / root
    return call.b.op(prim.PowOp, *call.aligned(x, exponent))


@torch_op("aten", "clamp", "clip", "clamp_min", "clamp_max")
def clamp(
    call: Call, x: Tensor, min: "Operand | None" = None, max: "Operand | None" = None
) -> Tensor:
    x = call.tensor(x)
    x = x if min is None else call.b.maximum(x, call.tensor(min))
    return x if max is None else call.b.minimum(x, call.tensor(max))
