"""Elementwise ops that compare, classify and select."""

import math

from xdsl.dialects.builtin import f64, i1

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.elements import is_float, largest_finite
from rnnc.frontends.operations.checks import require_all
from rnnc.frontends.torch.table import Call, torch_op

_LOGICAL = {"and": prim.AndOp, "or": prim.OrOp, "xor": prim.XorOp}


@torch_op("aten", "eq", "ne", "lt", "le", "gt", "ge")
def compare(call: Call, x: Tensor, other: Operand) -> Tensor:
    return call.b.compare(call.name, *call.aligned(x, other, element=call.node.promoted))


@torch_op("aten", "isnan", "isinf", "isfinite")
def classify(call: Call, x: Tensor) -> Tensor:
    x = x if is_float(x.element) else x.astype(f64)
    if call.name == "isnan":
        return call.b.compare("ne", x, x)
    return call.b.compare("eq" if call.name == "isinf" else "lt", abs(x), math.inf)


@torch_op("aten", "nan_to_num")
def nan_to_num(
    call: Call, x: Tensor, nan: float | None, posinf: float | None, neginf: float | None
) -> Tensor:
    if not is_float(x.element):
        return x
    b, largest = call.b, largest_finite(x.element)
    y = b.where(b.compare("ne", x, x), nan or 0, x)
    y = b.where(b.compare("eq", x, math.inf), largest if posinf is None else posinf, y)
    return b.where(b.compare("eq", x, -math.inf), -largest if neginf is None else neginf, y)


@torch_op(
    "aten", *(form.format(n) for n in _LOGICAL for form in ("logical_{}", "bitwise_{}", "__{}__"))
)
def logical(call: Call, x: Operand, other: Operand) -> Tensor:
    """The result of a logical op is a bool, and so its operands become bools."""
    kind = _LOGICAL[call.name.strip("_").rpartition("_")[2]]
    return call.b.op(kind, *call.aligned(x, other, element=call.element))


@torch_op("aten", "logical_not", "bitwise_not")
def logical_not(call: Call, x: Tensor) -> Tensor:
    return ~x.astype(call.element)


@torch_op("aten", "bitwise_left_shift", "bitwise_right_shift", "__lshift__", "__rshift__")
def shift(call: Call, x: Operand, other: Operand) -> Tensor:
    is_left = call.name in ("bitwise_left_shift", "__lshift__")
    return (Tensor.__lshift__ if is_left else Tensor.__rshift__)(*call.aligned(x, other))


@torch_op("aten", "signbit")
def signbit(call: Call, x: Tensor) -> Tensor:
    """NaN counts as positive."""
    x = x.widened() if is_float(x.element) else x.astype(f64)
    return (x < 0) | (1 / x < 0)


@torch_op("aten", "_assert_async")
def assert_true(call: Call, x: Tensor, assert_msg: str = "an assertion failed") -> None:
    require_all(x.astype(i1), assert_msg)


@torch_op("aten", "where")
def where(call: Call, condition: Tensor, x: Operand, other: Operand) -> Tensor:
    return call.b.where(condition.astype(i1), *call.aligned(x, other, element=call.element))


@torch_op("aten", "masked_fill")
def masked_fill(call: Call, x: Tensor, mask: Tensor, value: Operand) -> Tensor:
    return where(call, mask, value, x)
