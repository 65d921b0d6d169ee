"""Ops that combine the elements along axes."""

import math
from collections.abc import Sequence
from typing import TypeAlias

from xdsl.dialects.builtin import i1

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.symbolic import Size, product
from rnnc.frontends.operations.reductions import (
    cumulative_sum,
    log_sum_exp,
    position_of_extreme,
    top_k,
)
from rnnc.frontends.torch.table import Call, torch_op

_Dims: TypeAlias = int | Sequence[int] | None
_KINDS = {"sum": "sum", "prod": "product", "amax": "max", "amin": "min"}


def _axes(x: Tensor, dim: _Dims) -> Sequence[int]:
    """None at all stands for every axis."""
    dims = [dim] if isinstance(dim, int) else dim
    return list(map(x.axis, dims)) if dims and x.rank else range(x.rank)


def _count(x: Tensor, dim: _Dims) -> Size:
    return product(x.shape[axis] for axis in _axes(x, dim))


@torch_op("aten", *_KINDS)
def reduce(call: Call, x: Tensor, dim: _Dims = None, keepdim: bool = False) -> Tensor:
    return call.tensor(x).reduce(_KINDS[call.name], _axes(x, dim), keepdim)


@torch_op("aten", "any", "all")
def quantify(call: Call, x: Tensor, dim: _Dims = None, keepdim: bool = False) -> Tensor:
    axes = () if dim == [] else _axes(x, dim)
    return x.astype(i1).reduce("max" if call.name == "any" else "min", axes, keepdim)


@torch_op("aten", "mean")
def mean(call: Call, x: Tensor, dim: _Dims = None, keepdim: bool = False) -> Tensor:
    return call.tensor(x).reduce("sum", _axes(x, dim), keepdim) / _count(x, dim)


@torch_op("aten", "var", "std")
def variance(
    call: Call,
    x: Tensor,
    dim: _Dims = None,
    keepdim: bool = False,
    unbiased: bool = True,
    correction: float | None = None,
) -> Tensor:
    deviation = call.tensor(x) - mean(call, x, dim, keepdim=True)
    count = call.tensor(_count(x, dim)) - (int(unbiased) if correction is None else correction)
    y = (deviation * deviation).reduce("sum", _axes(x, dim), keepdim) / call.b.maximum(count, 0)
    return y if call.name == "var" else call.b.sqrt(y)


@torch_op("aten", "logsumexp")
def logsumexp(call: Call, x: Tensor, dim: _Dims, keepdim: bool) -> Tensor:
    return log_sum_exp(call.tensor(x), _axes(x, dim), keepdim)


@torch_op("aten", "linalg_vector_norm")
def vector_norm(call: Call, x: Tensor, ord: float, dim: _Dims, keepdim: bool) -> Tensor:
    b, x, axes = call.b, call.tensor(x), _axes(x, dim)
    if math.isinf(ord):
        return abs(x).reduce("max" if ord > 0 else "min", axes, keepdim)
    if ord == 0:
        return call.tensor(x.astype(i1)).reduce("sum", axes, keepdim)
    if ord == 1:
        return abs(x).reduce("sum", axes, keepdim)
    if ord == 2:
        return b.sqrt((x * x).reduce("sum", axes, keepdim))
    total = b.elementwise(prim.PowOp, abs(x), ord).reduce("sum", axes, keepdim)
    return b.elementwise(prim.PowOp, total, 1 / ord)


@torch_op("aten", "_weight_norm")
def weight_norm(call: Call, v: Tensor, g: Tensor, dim: int) -> Tensor:
    """Each slice of `v` along `dim` is scaled to the norm `g`. With -1, all of it is."""
    v, axes = call.tensor(v), [axis for axis in range(v.rank) if dim == -1 or axis != v.axis(dim)]
    return v * (call.tensor(g) / call.b.sqrt((v * v).reduce("sum", axes, keep=True)))


@torch_op("aten", "max", "min")
def extreme(
    call: Call,
    x: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    other: Tensor | None = None,
) -> Tensor | list[Tensor]:
    if other is not None:
        return (call.b.maximum if call.name == "max" else call.b.minimum)(*call.aligned(x, other))
    call.b.require(_count(x, dim) - 1, f"there is no {call.name} of no elements")
    values = x.reduce(call.name, _axes(x, dim), keepdim)
    return values if dim is None else [values, position(call, x, dim, keepdim)]


@torch_op("aten", "argmax", "argmin")
def position(call: Call, x: Tensor, dim: int | None, keepdim: bool) -> Tensor:
    kind = call.name.removeprefix("arg")
    if dim is not None and x.rank:
        return position_of_extreme(x, kind, dim, keepdim)
    found = position_of_extreme(x.reshape(product(x.shape)), kind, 0, keep=False)
    return found.with_rank(x.rank if keepdim else 0)


@torch_op("aten", "topk", ignores=("sorted",))
def topk(call: Call, x: Tensor, k: Size, dim: int, largest: bool) -> list[Tensor]:
    """The result is sorted even where it need not be."""
    return [y if x.rank else y.transpose() for y in top_k(x.with_rank(1), dim, k, largest)]


@torch_op("aten", "sort", "argsort", ignores=("stable",))
def sort(call: Call, x: Tensor, dim: int, descending: bool) -> Tensor | list[Tensor]:
    """The sort is stable even where it need not be."""
    values, indices = topk(call, x, _count(x, dim), dim, descending)
    return [values, indices] if call.name == "sort" else indices


@torch_op("aten", "cumsum")
def cumsum(call: Call, x: Tensor, dim: int) -> Tensor:
    return cumulative_sum(call.tensor(x), dim) if x.rank else x
