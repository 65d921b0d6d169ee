"""Elementwise ops. Their operands broadcast as NumPy's do, at run time if need be."""

import math
from functools import reduce

import numpy as np
from xdsl.dialects.builtin import f32, f64, i1

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import compute_type, is_float, is_integer, largest_finite
from rnnc.dialects.shape_rules import ShapeError
from rnnc.frontends.onnx.lists import Value
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import condition_in, scalar
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.operations import arithmetic
from rnnc.frontends.operations.checks import require_all
from rnnc.frontends.operations.elementary import ELEMENTARY

_UNARY = {
    "Abs": prim.AbsOp,
    "BitwiseNot": prim.NotOp,
    "Ceil": prim.CeilOp,
    "Cos": prim.CosOp,
    "Erf": prim.ErfOp,
    "Exp": prim.ExpOp,
    "Expm1": prim.Expm1Op,
    "Floor": prim.FloorOp,
    "Log": prim.LogOp,
    "Log1p": prim.Log1pOp,
    "Neg": prim.NegOp,
    "Not": prim.NotOp,
    "Sigmoid": prim.SigmoidOp,
    "Sin": prim.SinOp,
    "Sqrt": prim.SqrtOp,
    "Tanh": prim.TanhOp,
}
_BINARY = {
    "Add": prim.AddOp,
    "And": prim.AndOp,
    "BitwiseAnd": prim.AndOp,
    "BitwiseOr": prim.OrOp,
    "BitwiseXor": prim.XorOp,
    "Mul": prim.MulOp,
    "Or": prim.OrOp,
    "Sub": prim.SubOp,
    "Xor": prim.XorOp,
}
_VARIADIC = {"Max": prim.MaxOp, "Min": prim.MinOp, "Sum": prim.AddOp}
_PREDICATES = {
    "Equal": "eq",
    "Greater": "gt",
    "GreaterOrEqual": "ge",
    "Less": "lt",
    "LessOrEqual": "le",
}


def _pair(node: Node, b: Builder) -> list[Tensor]:
    return b.align(node.input(0), node.input(1), at_run_time=True)


@onnx_op("", *_UNARY)
def unary(node: Node, b: Builder) -> Tensor:
    return b.op(_UNARY[node.op_type], _bools_if_logical(node, node.input(0)))


def _bools_if_logical(node: Node, x: Tensor) -> Tensor:
    """On integers the `prim` op would work bit by bit."""
    if node.op_type in ("And", "Or", "Xor", "Not") and x.element != i1:
        raise ShapeError(f"the operands must be bools, found {x.element}")
    return x


@onnx_op("", "Tan", "Sinh", "Cosh", "Asin", "Acos", "Atan", "Asinh", "Acosh", "Atanh")
def elementary(node: Node, b: Builder) -> Tensor:
    return ELEMENTARY[node.op_type.lower()](node.input(0))


@onnx_op("", "Round")
def round_(node: Node, b: Builder) -> Tensor:
    return arithmetic.round_even(node.input(0))


@onnx_op("", "Sign")
def sign(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    y = arithmetic.sign(x)
    return b.where(b.compare("ne", x, x), x, y) if is_float(x.element) else y


@onnx_op("", "IsNaN")
def is_nan(node: Node, b: Builder) -> Tensor:
    return b.compare("ne", node.input(0), node.input(0))


@onnx_op("", "IsInf")
def is_infinite(node: Node, b: Builder) -> Tensor:
    x, found = node.input(0), b.full(node.input(0).shape, False, i1)
    for name, infinity in (("detect_positive", math.inf), ("detect_negative", -math.inf)):
        if node.flag(name, True) and is_float(x.element):
            found |= b.compare("eq", x, infinity)
    return found


@onnx_op("", "BitShift")
def shift(node: Node, b: Builder) -> Tensor:
    node.string("direction")  # It has no default.
    is_left = node.choice("direction", "LEFT", "RIGHT") == "LEFT"
    return b.op(prim.ShiftLeftOp if is_left else prim.ShiftRightOp, *_pair(node, b))


@onnx_op("", *_BINARY)
def binary(node: Node, b: Builder) -> Tensor:
    x, y = _pair(node, b)
    return b.op(_BINARY[node.op_type], _bools_if_logical(node, x), y)


@onnx_op("", *_VARIADIC)
def variadic(node: Node, b: Builder) -> Tensor:
    operands = b.align(node.input(0), *node.variadic(1), at_run_time=True)
    return reduce(lambda x, y: b.op(_VARIADIC[node.op_type], x, y), operands)


@onnx_op("", "Mean")
def mean(node: Node, b: Builder) -> Tensor:
    first, *others = b.align(node.input(0), *node.variadic(1), at_run_time=True)
    total = sum((x.widened() for x in others), first.widened())
    return (total / (1 + len(others))).astype(first.element)


@onnx_op("", *_PREDICATES)
def compare(node: Node, b: Builder) -> Tensor:
    return b.compare(_PREDICATES[node.op_type], *_pair(node, b))


@onnx_op("", "Where")
def where(node: Node, b: Builder) -> Tensor:
    operands = node.input(0), node.input(1), node.input(2)
    return b.op(prim.SelectOp, *b.align(*operands, at_run_time=True))


@onnx_op("", "Reciprocal")
def reciprocal(node: Node, b: Builder) -> Tensor:
    return 1 / node.input(0)


def _dividend_and_divisor(node: Node, b: Builder) -> list[Tensor]:
    if is_integer((divisor := node.input(1)).element):
        require_all(b.compare("ne", divisor, 0), "integer division by zero")
    return _pair(node, b)


@onnx_op("", "Div")
def divide(node: Node, b: Builder) -> Tensor:
    return b.op(prim.DivOp, *_dividend_and_divisor(node, b))


@onnx_op("", "Mod")
def modulo(node: Node, b: Builder) -> Tensor:
    x, y = _dividend_and_divisor(node, b)
    return b.op(prim.RemOp, x, y) if node.flag("fmod") else arithmetic.floor_remainder(x, y)


@onnx_op("", "Pow")
def power(node: Node, b: Builder) -> Tensor:
    base, exponent = node.input(0), node.input(1)
    known = exponent.array
    if known is not None and known.size == 1 and known.item() == 2:
        return (base * base).with_rank(max(base.rank, exponent.rank))
    if exponent.element == base.element and is_float(base.element):
        return b.op(prim.PowOp, *_pair(node, b))
    if not is_float(base.element) and not is_float(exponent.element):
        return arithmetic.integer_power(*b.align(base, exponent, at_run_time=True))
    # float32 would round a large odd integer to an even one.
    is_short = known is not None and (known == known.astype(np.float32)).all()
    fits = is_short or compute_type(exponent.element) == f32
    wide = f32 if fits and compute_type(base.element) == f32 else f64
    operands = b.align(base.astype(wide), exponent.astype(wide), at_run_time=True)
    return b.op(prim.PowOp, *operands).astype(base.element)


@onnx_op("", "Clip")
def clip(node: Node, b: Builder) -> Tensor:
    """A bound that is left out is the type's last finite number, so no infinity gets through."""
    x = node.input(0)
    for position, name, limit, sign in ((1, "min", b.maximum, -1), (2, "max", b.minimum, 1)):
        if (bound := node.optional(position)) is not None:
            x = limit(x, scalar(bound, name))
        elif node.has(name):
            x = limit(x, b.constant(np.float32(node.number(name))).astype(x.element))
        elif is_float(x.element):
            # An attribute, and so its default, is a float32.
            bounding = f32 if node.opset < 11 and x.element == f64 else x.element
            x = limit(x, sign * largest_finite(bounding))
    return x


@onnx_op("", "Cast", "CastLike")
def cast(node: Node, b: Builder) -> Tensor:
    # These matter only to floats of eight bits and fewer.
    node.ignore("saturate", "round_mode")
    element = node.element("to") if node.op_type == "Cast" else node.input(1).element
    return node.input(0).astype(element)


@onnx_op("", "Identity")
def identity(node: Node, b: Builder) -> Value:
    return node.value(0)


@onnx_op("", "Dropout")
def dropout(node: Node, b: Builder) -> list[Tensor]:
    node.ignore("ratio", "seed")
    x, ratio, training = node.input(0), node.optional(1), node.optional(2)
    if training is not None:
        keeps_all = ~condition_in(training)
        if ratio is not None:
            keeps_all |= b.compare("eq", scalar(ratio, "ratio"), 0)
        require_all(keeps_all, "a Dropout in training_mode is not supported")
    return [x, b.full(x.shape, 1, i1 if node.opset >= 10 else x.element)]
