"""Elementwise ops."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from xdsl.ir import SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import dtype_of, element_of, is_bool, is_float
from rnnc.dialects.symbolic import Size
from rnnc.frontends.operations import arithmetic, elementary
from rnnc.frontends.stablehlo.program import Node, formula
from rnnc.frontends.stablehlo.table import Scope, entry
from rnnc.rewrites.folding import splat_value
from rnnc.support.errors import CompileError

_PRIMITIVES: dict[str, type[prim.ElementwiseOp]] = {
    **{"add": prim.AddOp, "subtract": prim.SubOp, "multiply": prim.MulOp, "remainder": prim.RemOp},
    **{"maximum": prim.MaxOp, "minimum": prim.MinOp, "negate": prim.NegOp, "abs": prim.AbsOp},
    **{"and": prim.AndOp, "or": prim.OrOp, "xor": prim.XorOp, "not": prim.NotOp},
    **{"floor": prim.FloorOp, "ceil": prim.CeilOp, "round_nearest_even": prim.RoundOp},
    **{"exponential": prim.ExpOp, "exponential_minus_one": prim.Expm1Op, "sqrt": prim.SqrtOp},
    **{"log": prim.LogOp, "log_plus_one": prim.Log1pOp, "chlo.erf": prim.ErfOp},
    **{"tanh": prim.TanhOp, "logistic": prim.SigmoidOp, "sine": prim.SinOp, "cosine": prim.CosOp},
}
_ON_BOOLS = {"add": "or", "maximum": "or", "multiply": "and", "minimum": "and"}


def combine(op: str, *operands: Tensor) -> Tensor:
    op = _ON_BOOLS.get(op, op) if is_bool(operands[0].element) else op
    return operands[0].builder.elementwise(_PRIMITIVES[op], *operands)


def _as(kind: str, x: Tensor) -> Tensor:
    """The same bits as a signed (`i`) or an unsigned (`u`) integer."""
    return x.astype(element_of(np.dtype(f"{kind}{dtype_of(x.element).itemsize}")))


def _shift_right(kind: str, x: Tensor, places: Tensor) -> Tensor:
    return (_as(kind, x) >> _as(kind, places)).astype(x.element)


def _power(x: Tensor, y: Tensor) -> Tensor:
    if is_float(x.element):
        return x.builder.elementwise(prim.PowOp, x, y)
    return arithmetic.integer_power(x, y)


def _round_away(x: Tensor) -> Tensor:
    whole = x.builder.op(prim.FloorOp, abs(x))
    return elementary.odd(x, whole + (abs(x) - whole >= 0.5).astype(x.element))


def _sigmoid_argument(x: Tensor, y: Tensor) -> SSAValue | None:
    """`z`, if `x / y` is `1 / (1 + exp(-z))`, as JAX spells a sigmoid."""
    b, total = x.builder, y.value.owner
    if splat_value(x) != 1 or not isinstance(total, prim.AddOp):
        return None
    power = total.rhs.owner
    if splat_value(b.tensor(total.lhs)) != 1 or not isinstance(power, prim.ExpOp):
        return None
    return negation.input if isinstance(negation := power.input.owner, prim.NegOp) else None


def _divide(x: Tensor, y: Tensor) -> Tensor:
    z = _sigmoid_argument(x, y)
    return x / y if z is None else x.builder.sigmoid(x.builder.tensor(z))


_FUNCTIONS: dict[str, Callable[..., Tensor]] = {
    **{op: partial(combine, op) for op in _PRIMITIVES},
    **{f"chlo.{name}": function for name, function in elementary.ELEMENTARY.items()},
    "tan": elementary.tan,
    "atan2": elementary.atan2,
    "divide": _divide,
    "power": _power,
    "round_nearest_afz": _round_away,
    "shift_left": Tensor.__lshift__,
    "shift_right_arithmetic": partial(_shift_right, "i"),
    "shift_right_logical": partial(_shift_right, "u"),
}


@entry(*_FUNCTIONS)
def function(scope: Scope, node: Node, *operands: Tensor) -> Tensor:
    name = node.attributes["name"] if node.op == "composite" else node.op
    return _FUNCTIONS[name](*scope.b.align(*operands))


@entry("rsqrt")
def reciprocal_root(scope: Scope, node: Node, x: Tensor) -> Tensor:
    return (1 / scope.b.sqrt(x.widened())).astype(x.element)


@entry("chlo.square")
def square(scope: Scope, node: Node, x: Tensor) -> Tensor:
    return x * x


@entry("cbrt")
def cube_root(scope: Scope, node: Node, x: Tensor) -> Tensor:
    root = scope.b.elementwise(prim.PowOp, abs(x.widened()), 1 / 3)
    return elementary.odd(x, root.astype(x.element))


@entry("sign")
def sign(scope: Scope, node: Node, x: Tensor) -> Tensor:
    return elementary.odd(x, scope.b.constant(1, x.element))


@entry("is_finite")
def is_finite(scope: Scope, node: Node, x: Tensor) -> Tensor:
    return abs(x) < math.inf


@entry("compare")
def compare(scope: Scope, node: Node, x: Tensor, y: Tensor) -> Tensor:
    if node.attributes.get("compare_type") == "TOTALORDER":
        raise CompileError("TOTALORDER is supported only in the comparator of a sort")
    return scope.b.compare(node.attributes["comparison_direction"].lower(), x, y)


_FLOOR_DIVISION = "select(and(NE(sign(x), sign(y)), NE(remainder(x, y), 0.0)), subtract(q, 1.0), q)"
"""JAX's `x // y`, where `q` is `divide(x, y)`."""


def _divided_size(scope: Scope, node: Node) -> Size | None:
    """A size behind a stride. With no formula for it, a stream could not follow time."""
    quotient = node.operands[2]
    if (division := quotient.node) is None or division.op != "divide":
        return None
    x, y = division.operands
    texts = {x: "x", y: "y", quotient: "q"}
    if x.shape or is_float(x.element) or formula(node.results[0], texts, 5) != _FLOOR_DIVISION:
        return None
    known = (scope.b.shapes.elements(scope[value].value) for value in (x, y))
    size, divisor = (None if k is None or k.ndim else k.item() for k in known)
    return (
        size // divisor if size is not None and isinstance(divisor, int) and divisor > 0 else None
    )


@entry("select")
def select(scope: Scope, node: Node, condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    if (size := _divided_size(scope, node)) is not None:
        return scope.b.sizes([size]).reshape().astype(x.element)
    return scope.b.where(condition, x, y)


@entry("clamp")
def clamp(scope: Scope, node: Node, low: Tensor, x: Tensor, high: Tensor) -> Tensor:
    return scope.b.clip(x, low, high)


@entry("convert")
def convert(scope: Scope, node: Node, x: Tensor) -> Tensor:
    return x.astype(node.results[0].element)


@entry("optimization_barrier", "sdy.sharding_constraint", "@Sharding")
def unchanged(scope: Scope, node: Node, *operands: Tensor) -> tuple[Tensor, ...]:
    return operands
