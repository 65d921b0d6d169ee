"""Elementwise ops. Operands broadcast as in NumPy, also where a dynamic size turns out to be 1."""

from functools import reduce

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import dtype_of, is_float
from rnnc.dialects.shape_rules import ShapeError
from rnnc.frontends.operations import arithmetic, elementary
from rnnc.frontends.operations.checks import require_all
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.ops.activations import fused
from rnnc.frontends.tflite.table import entry

_UNARY: dict[str, type[prim.ElementwiseOp]] = {
    "ABS": prim.AbsOp,
    "CEIL": prim.CeilOp,
    "COS": prim.CosOp,
    "EXP": prim.ExpOp,
    "FLOOR": prim.FloorOp,
    "LOG": prim.LogOp,
    "LOGICAL_NOT": prim.NotOp,
    "LOGISTIC": prim.SigmoidOp,
    "NEG": prim.NegOp,
    "ROUND": prim.RoundOp,
    "SIN": prim.SinOp,
    "SQRT": prim.SqrtOp,
    "TANH": prim.TanhOp,
}
_BINARY: dict[str, type[prim.ElementwiseOp]] = {
    "ADD": prim.AddOp,
    "SUB": prim.SubOp,
    "MUL": prim.MulOp,
    "MAXIMUM": prim.MaxOp,
    "MINIMUM": prim.MinOp,
    "LOGICAL_AND": prim.AndOp,
    "LOGICAL_OR": prim.OrOp,
    "BITWISE_XOR": prim.XorOp,
}
_PREDICATES = {
    "EQUAL": "eq",
    "NOT_EQUAL": "ne",
    "LESS": "lt",
    "LESS_EQUAL": "le",
    "GREATER": "gt",
    "GREATER_EQUAL": "ge",
}


def _pair(node: Node) -> list[Tensor]:
    """The two operands, in one shape."""
    x, y = node.input(0), node.input(1)
    if x.element != y.element:
        raise ShapeError(f"the inputs must have one type, found {x.element} and {y.element}")
    return x.builder.align(x, y, at_run_time=True)


@entry(*_UNARY)
def unary(node: Node, b: Builder) -> Tensor:
    return b.op(_UNARY[node.op], node.input(0))


@entry(*_BINARY)
def binary(node: Node, b: Builder) -> Tensor:
    return fused(node, b.op(_BINARY[node.op], *_pair(node)))


@entry(*_PREDICATES)
def compare(node: Node, b: Builder) -> Tensor:
    return b.compare(_PREDICATES[node.op], *_pair(node))


@entry("SQUARE")
def square(node: Node, b: Builder) -> Tensor:
    return node.input(0) * node.input(0)


@entry("RSQRT")
def rsqrt(node: Node, b: Builder) -> Tensor:
    return 1 / b.sqrt(node.input(0))


@entry("SIGN")
def sign(node: Node, b: Builder) -> Tensor:
    return arithmetic.sign(node.input(0))


@entry("SQUARED_DIFFERENCE")
def squared_difference(node: Node, b: Builder) -> Tensor:
    difference = b.op(prim.SubOp, *_pair(node))
    return difference * difference


@entry("ADD_N")
def add_n(node: Node, b: Builder) -> Tensor:
    return reduce(Tensor.__add__, node.inputs())


@entry("DIV", "FLOOR_DIV", "FLOOR_MOD")
def divide(node: Node, b: Builder) -> Tensor:
    x, y = _pair(node)
    if not is_float(x.element):
        require_all(b.compare("ne", node.input(1), 0), "an integer is divided by zero")
    if node.op == "DIV":
        return fused(node, x / y)
    if is_float(x.element) and node.op == "FLOOR_DIV":
        return b.op(prim.FloorOp, x / y)
    # Sizes are followed as formulas in int64.
    wide = x.element if is_float(x.element) or x.rank > 1 else arithmetic.widest_integer(x.element)
    remainder = arithmetic.floor_remainder(x.astype(wide), y.astype(wide))
    result = remainder if node.op == "FLOOR_MOD" else (x.astype(wide) - remainder) / y.astype(wide)
    return result.astype(x.element)


@entry("POW")
def power(node: Node, b: Builder) -> Tensor:
    x, y = _pair(node)
    return b.op(prim.PowOp, x, y) if is_float(x.element) else arithmetic.integer_power(x, y)


@entry("ATAN2")
def atan2(node: Node, b: Builder) -> Tensor:
    return elementary.atan2(*_pair(node))


@entry("RIGHT_SHIFT")
def right_shift(node: Node, b: Builder) -> Tensor:
    x, places = _pair(node)
    return x >> b.clip(places, 0, 8 * dtype_of(x.element).itemsize - 1)


@entry("SELECT", "SELECT_V2", moves=True)
def select(node: Node, b: Builder) -> Tensor:
    """A vector that is the condition of a SELECT chooses along the first axis."""
    condition, x, y = map(node.input, range(3))
    if node.op == "SELECT" and condition.rank == 1:
        condition = condition[(..., *[None] * (x.rank - 1))]
    return b.op(prim.SelectOp, *b.align(condition, x, y, at_run_time=True))


@entry("CAST", "DEQUANTIZE")
def cast(node: Node, b: Builder) -> Tensor:
    """Without scales, DEQUANTIZE widens float16 weights."""
    node.ignore("in_data_type", "out_data_type")
    if node.op == "DEQUANTIZE" and not is_float(node.input(0).element):
        raise ShapeError("the input has no scale")
    return node.input(0).astype(node.result().element)
