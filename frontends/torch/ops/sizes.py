"""Python's own arithmetic in a trace, and the assertions on it.

An integer is a size, a truth value is the size 0 or 1, and a float is a float64 of rank 0.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import f64, i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.elements import is_float
from rnnc.dialects.shape_rules import SIZE_LIMIT
from rnnc.dialects.symbolic import (
    Expr,
    Size,
    ceildiv,
    clamp,
    is_nonzero,
    maximum,
    minimum,
    product,
)
from rnnc.frontends.operations.arithmetic import round_even
from rnnc.frontends.torch.table import Call, torch_op
from rnnc.support.errors import CompileError

_ON_SIZES: Mapping[str, Callable[[Size, Size], Size]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "floordiv": lambda a, b: a // b,
    "mod": lambda a, b: a % b,
    "sym_max": maximum,
    "sym_min": minimum,
    "and_": minimum,
    "or_": maximum,
}
_COMPARISONS: Mapping[str, Callable[[Size, Size], Size]] = {
    "eq": lambda a, b: 1 - is_nonzero(a - b),
    "ne": lambda a, b: is_nonzero(a - b),
    "ge": lambda a, b: clamp(a - b + 1, 0, 1),
    "gt": lambda a, b: clamp(a - b, 0, 1),
    "le": lambda a, b: clamp(b - a + 1, 0, 1),
    "lt": lambda a, b: clamp(b - a, 0, 1),
}
_ON_FLOATS = {
    "add": prim.AddOp,
    "sub": prim.SubOp,
    "mul": prim.MulOp,
    "truediv": prim.DivOp,
    "pow": prim.PowOp,
    "sym_max": prim.MaxOp,
    "sym_min": prim.MinOp,
}


@dataclass(frozen=True)
class _Quotient(Tensor):
    """`size / divisor`, which rounds to a size that the shape analysis can follow."""

    size: Size
    divisor: int


@torch_op("python", *{*_ON_SIZES, *_COMPARISONS, *_ON_FLOATS})
def binary(call: Call, x: Operand, other: Operand) -> Operand:
    if isinstance(x, int | Expr) and isinstance(other, int | Expr):
        if function := _ON_SIZES.get(call.name) or _COMPARISONS.get(call.name):
            return function(x, other)
        if call.name == "pow" and isinstance(other, int) and other >= 0:
            return product([x] * other)
    operands = call.aligned(x, other, element=f64)
    if call.name in _COMPARISONS:
        return as_size(call.b.compare(call.name, *operands))
    if call.name not in _ON_FLOATS:
        raise CompileError("it is supported only on integers")
    y = call.b.op(_ON_FLOATS[call.name], *operands)
    if call.name == "truediv" and isinstance(x, Expr) and isinstance(other, int) and other > 0:
        return _Quotient(call.b, y.value, x, other)
    return y


@torch_op("python", "neg")
def negate(call: Call, x: Operand) -> Operand:
    return -x


@torch_op("python", "sym_not")
def invert(call: Call, x: Size) -> Size:
    return 1 - x


@torch_op("python", "sym_ite")
def choose(call: Call, x: Size, other: Size, third: Size) -> Size:
    return x * other + (1 - x) * third


@torch_op("python", "sym_sum")
def total(call: Call, x: Sequence[Size]) -> Size:
    return sum(x)


@torch_op("python", "sym_float", "_sym_sqrt")
def to_float(call: Call, x: Operand) -> Tensor:
    return call.tensor(x, f64) if call.name == "sym_float" else call.b.sqrt(call.tensor(x, f64))


@torch_op("python", "trunc", "floor", "ceil", "round")
def to_integer(call: Call, x: Operand, other: object = None) -> Size:
    if other is not None:
        raise CompileError("a traced number cannot be rounded to some digits")
    if isinstance(x, int | Expr):
        return x
    if isinstance(x, _Quotient) and call.name != "round":
        below, above = x.size // x.divisor, ceildiv(x.size, x.divisor)
        towards_zero = maximum(below, 0) + minimum(above, 0)
        return {"floor": below, "ceil": above, "trunc": towards_zero}[call.name]
    x = call.tensor(x, f64)
    if call.name == "round":
        x = round_even(x)
    elif call.name != "trunc":
        x = call.b.op(prim.FloorOp if call.name == "floor" else prim.CeilOp, x)
    return as_size(x)


def as_size(x: Tensor) -> Size:
    (size,) = x.astype(i64).items()
    # It would saturate.
    margins = SIZE_LIMIT - 1 - size, SIZE_LIMIT - 1 + size
    x.builder.require(margins, "an integer that is read into Python must be within 2^48 of 0")
    return size


@torch_op("python", "getitem")
def getitem(call: Call, x: Sequence[Tensor], other: int) -> Tensor:
    """An entry may leave off the last results of its op."""
    if other >= len(x):
        raise CompileError(f"result {other} of the op before it is not supported")
    return x[other]


@torch_op("aten", "sym_size")
def size(call: Call, x: Tensor, dim: int) -> Size:
    return x.shape[dim]


@torch_op("aten", "sym_stride")
def stride(call: Call, x: Tensor, dim: int) -> Size:
    return product(maximum(size, 1) for size in x.shape[x.axis(dim) + 1 :])


@torch_op("aten", "sym_numel")
def element_count(call: Call, x: Tensor) -> Size:
    return product(x.shape)


@torch_op("aten", "item", "_local_scalar_dense")
def item(call: Call, x: Tensor) -> Operand:
    x = x.transpose()
    return x.astype(f64) if is_float(x.element) else as_size(x)


@torch_op("aten", "_assert_scalar")
def assert_scalar(call: Call, x: Size, assert_msg: str) -> None:
    call.b.require(x - 1, assert_msg)


@torch_op("aten", "sym_constrain_range_for_size", "sym_constrain_range")
def constrain(call: Call, size: Size, min: int | None, max: int | None) -> None:
    margins = (0 if min is None else size - min, 0 if max is None else max - size)
    call.b.require(margins, "the size {} is outside the range that was exported", size)


@torch_op("aten", "_assert_tensor_metadata", ignores=("a",))
def assert_metadata(call: Call) -> None:
    """Element types are static here, so what held in the trace still does."""
