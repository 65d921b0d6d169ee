"""`interpolate`, which PyTorch spells as an op for each mode and rank."""

import re
from collections.abc import Sequence
from fractions import Fraction

from xdsl.dialects.builtin import f64, i64
from xdsl.ir import Attribute

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.symbolic import Size, maximum
from rnnc.frontends.operations.resize import Filter, resized, whole_factor
from rnnc.frontends.torch.table import Call, torch_op

_NEAREST = [
    f"{op}{n}d" for op in ("upsample_nearest", "_upsample_nearest_exact") for n in (1, 2, 3)
]
_FILTERED = ("linear1d", "bilinear2d", "trilinear3d", "bicubic2d")
_ANTIALIASED = ("_upsample_bilinear2d_aa", "_upsample_bicubic2d_aa")


@torch_op("aten", *_NEAREST, *(f"upsample_{mode}" for mode in _FILTERED), *_ANTIALIASED)
def upsample(
    call: Call,
    x: Tensor,
    output_size: Sequence[Size] | None,
    align_corners: bool = False,
    scale_factors: Sequence[float] | None = None,
    scales: float | None = None,
    scales_d: float | None = None,
    scales_h: float | None = None,
    scales_w: float | None = None,
) -> Tensor:
    rank = int(re.findall(r"\d", call.name)[0])
    factors = scale_factors or [scales_d, scales_h, scales_w or scales][-rank:]
    y = x if "nearest" in call.name else call.tensor(x)
    for axis, factor in enumerate(factors, 2):
        length = output_size[axis - 2] if output_size else _scaled(call, x.shape[axis], factor or 1)
        y = _resized(call, y, axis, length, None if align_corners else factor, align_corners)
    return y


def _scaled(call: Call, size: Size, factor: float) -> Size:
    numerator, denominator = factor.as_integer_ratio()
    if denominator <= 1024:
        return size * numerator // denominator
    # The product is rounded first: 10 * 0.7 is 7.
    return maximum((call.tensor(size, f64) * factor).astype(i64).items()[0], 0)


def _resized(
    call: Call, x: Tensor, axis: int, length: Size, factor: float | None, align_corners: bool
) -> Tensor:
    b, size, is_antialiased = call.b, x.shape[axis], call.name in _ANTIALIASED
    if length == size and factor in (None, 1):
        return x

    def step(element: Attribute) -> Tensor:
        """From one source to the next, rounded as PyTorch rounds it."""
        if factor is not None and 1 < factor < 2 and ("linear" in call.name or is_antialiased):
            # These copy an axis that is too short to grow.
            grows = call.tensor(length - size, i64) > 0
            return b.where(grows, b.constant(1 / factor, element), 1)
        if factor is not None:
            return b.constant(1 / factor, element)
        if align_corners:
            spans = call.tensor(length - 1, element)
            return b.where(spans > 0, call.tensor(size - 1, element) / spans, 0)
        return call.tensor(size, element) / call.tensor(length, element)

    def source(i: Tensor) -> Tensor:
        if "nearest" in call.name:
            return b.op(prim.FloorOp, (i + 0.5 if "exact" in call.name else i) * step(i.element))
        if align_corners and not is_antialiased:
            return i * step(i.element)
        return (i + 0.5) * step(i.element) - 0.5

    cubic = (-0.5 if is_antialiased else -0.75) if "cubic" in call.name else None
    filter = Filter(cubic, 1 / step(f64), False) if is_antialiased else Filter(cubic)
    period = whole_factor(size, length) if factor is None else Fraction(factor)
    is_periodic = period is not None and 1 in period.as_integer_ratio() and not align_corners
    filter = None if "nearest" in call.name else filter
    return resized(x, axis, length, source, filter, period if is_periodic else None)
