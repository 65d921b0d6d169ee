"""Ops that combine the elements along axes."""

import math
from collections.abc import Sequence
from typing import TypeAlias

from xdsl.dialects.builtin import f64, i1, i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.elements import is_float
from rnnc.dialects.prim.reductions import identity
from rnnc.dialects.symbolic import Size, product
from rnnc.frontends.operations.indexing import as_rows
from rnnc.frontends.operations.masks import nonzero_offsets
from rnnc.frontends.operations.reductions import (
    cumulative_log_sum_exp,
    cumulative_product,
    cumulative_sum,
    log_sum_exp,
    position_of_extreme,
    top_k,
)
from rnnc.frontends.torch.table import Call, torch_op

_Dims: TypeAlias = int | Sequence[int] | None
_KINDS = {"sum": "sum", "prod": "product", "amax": "max", "amin": "min"}
_CUMULATIVE = {
    "cumsum": cumulative_sum,
    "cumprod": cumulative_product,
    "logcumsumexp": cumulative_log_sum_exp,
}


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


@torch_op("aten", "kthvalue", "median")
def ranked(
    call: Call, x: Tensor, k: Size = 0, dim: int | None = None, keepdim: bool = False
) -> Tensor | list[Tensor]:
    """Of two middle elements the median is the lower, and with any NaN it is NaN."""
    b, rows = call.b, as_rows(x, x.rank) if dim is None else x.with_rank(1).move_axis(dim, -1)
    count = rows.shape[-1]
    b.require(count - 1, f"there is no {call.name} of no elements")
    values, indices = top_k(rows, -1, count, largest=False)
    place = (count - 1) // 2 if call.name == "median" else k - 1
    has_nan = b.compare("ne", values[..., -1:], values[..., -1:])
    found = [y.narrow(-1, place, 1) for y in (values, indices)]
    if call.name == "median":
        found = [
            b.where(has_nan, y[..., -1:], z) for y, z in zip((values, indices), found, strict=True)
        ]
    found = [y.move_axis(-1, dim or 0) if keepdim and x.rank else y[..., 0] for y in found]
    return found[0] if dim is None else found


@torch_op("aten", "searchsorted", "bucketize", ignores=("out_int32",))
def search(
    call: Call,
    x: Operand,
    right: bool,
    sorted_sequence: Tensor | None = None,
    boundaries: Tensor | None = None,
    side: str | None = None,
) -> Tensor:
    """By counting, which suits the short tables that models have."""
    table = sorted_sequence or boundaries
    assert table is not None
    table = table if table.rank == 1 else table[..., None, :]
    floats = [t for t in (x, table) if isinstance(t, float) or is_float(getattr(t, "element", i64))]
    x, table = (call.tensor(t, f64 if floats else i64) for t in (x, table))
    beyond = table > x[..., None] if right or side == "right" else table >= x[..., None]
    return (~beyond).astype(i64).reduce("sum", [-1])


@torch_op("aten", "cdist", "_cdist_forward", ignores=("compute_mode",))
def distances(call: Call, x1: Tensor, x2: Tensor, p: float) -> Tensor:
    return vector_norm(call, x1[..., None, :] - x2[..., None, :, :], p, -1, keepdim=False)


@torch_op("aten", "pdist", "_pdist_forward")
def pair_distances(call: Call, x: Tensor, p: float) -> Tensor:
    b, count = call.b, x.shape[0]
    pairs = nonzero_offsets(b.iota(count)[:, None] < b.iota(count))
    return as_rows(distances(call, x, x, p), 2).take(pairs.narrow(0, 0, count * (count - 1) // 2))


@torch_op("aten", *_CUMULATIVE)
def cumulative(call: Call, x: Tensor, dim: int) -> Tensor:
    return _CUMULATIVE[call.name](call.tensor(x), dim) if x.rank else x


@torch_op("aten", "cummax", "cummin")
def running_extreme(call: Call, x: Tensor, dim: int) -> list[Tensor]:
    """The last of equal elements, and NaN before any."""
    b, rows = call.b, call.tensor(x).with_rank(1).move_axis(dim, 0)

    def step(best: Tensors, new: Tensors) -> tuple[Tensors, Tensors]:
        wins = b.compare("ge" if call.name == "cummax" else "le", new[0], best[0])
        wins |= b.compare("ne", new[0], new[0])
        best = [b.where(wins, *pair) for pair in zip(new, best, strict=True)]
        return best, best

    shape, worst = rows.shape[1:], identity(call.name.removeprefix("cum"), rows.element)
    start = [b.full(shape, worst, rows.element), b.full(shape, 0, i64)]
    _, found = b.scan(step, start, [rows, b.iota(rows.shape[0])])
    return [y.move_axis(0, dim).reshape(*x.shape) for y in found]
