"""Ops that make a tensor from sizes and numbers, or hand one on as it is."""

from collections.abc import Sequence

from xdsl.dialects.builtin import f64, i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.elements import is_float
from rnnc.dialects.symbolic import Expr, Size, maximum
from rnnc.frontends.torch.table import TRAINING_MODE, Call, torch_op
from rnnc.support.errors import CompileError

_FILLS = ("empty", "zeros", "ones", "full")


@torch_op("aten", *(form.format(name) for name in _FILLS for form in ("{}", "new_{}", "{}_like")))
def filled(
    call: Call,
    x: Tensor | None = None,
    size: Sequence[Size] | None = None,
    fill_value: Operand = 0,
) -> Tensor:
    """An empty tensor holds zeros."""
    shape = x.shape if size is None and x is not None else size
    value = call.tensor(1 if "ones" in call.name else fill_value, call.element)
    return value.broadcast_to(shape or ())


@torch_op("aten", "empty_strided", "new_empty_strided", ignores=("x", "stride"))
def empty_strided(call: Call, size: Sequence[Size]) -> Tensor:
    return filled(call, size=size)


@torch_op("aten", "fill", "zero")
def fill(call: Call, x: Tensor, value: Operand = 0) -> Tensor:
    return call.tensor(value, x.element).broadcast_to(x.shape)


@torch_op("aten", "copy")
def copy(call: Call, x: Tensor, src: Tensor) -> Tensor:
    return src.broadcast_to(x.shape)


@torch_op("aten", "scalar_tensor")
def scalar_tensor(call: Call, s: Operand) -> Tensor:
    return call.tensor(s, call.element)


def _is_whole(number: Operand) -> bool:
    return isinstance(number, int | Expr) or (isinstance(number, float) and number.is_integer())


@torch_op("aten", "arange")
def arange(call: Call, end: Operand, start: Operand = 0, step: Operand = 1) -> Tensor:
    b, bounds = call.b, (start, end, step)
    if not is_float(call.element) and not all(map(_is_whole, bounds)):
        raise CompileError("for a range of integers, start, end and step must be whole numbers")
    if isinstance(start, int | Expr) and isinstance(end, int | Expr) and isinstance(step, int):
        values = b.iota(maximum(-((start - end) // step), 0))
    else:
        first, last, delta = call.aligned(*bounds, element=f64)
        (count,) = b.op(prim.CeilOp, (last - first) / delta).astype(i64).items()
        values = b.iota(maximum(count, 0)).astype(f64)
    values = values if step == 1 else values * call.tensor(step, values.element)
    return values if start == 0 else values + call.tensor(start, values.element)


@torch_op(
    "aten",
    "alias",
    "clone",
    "contiguous",
    "detach",
    "detach_",
    "lift_fresh_copy",
    "to",
    "_to_copy",
    "type_as",
    ignores=("other", "copy"),
)
def identity(call: Call, x: Tensor) -> Tensor:
    """But for the element type, which is that of `other` or `dtype`."""
    return x


@torch_op("aten", "dropout", "feature_dropout", "alpha_dropout", "feature_alpha_dropout")
def dropout(call: Call, x: Tensor, p: float, train: bool | None) -> Tensor:
    if train is not False and p > 0:
        raise CompileError(f"dropout in {TRAINING_MODE}")
    return x


@torch_op("aten", "native_dropout")
def native_dropout(call: Call, x: Tensor, p: float, train: bool | None) -> list[Tensor]:
    return [dropout(call, x, p, train)]
