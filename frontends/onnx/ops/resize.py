"""Resize and Upsample. Sources are computed in float32, so that ties fall as in ONNX Runtime."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np
from xdsl.dialects.builtin import f32, f64, i1, i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.dialects.shape_rules import SIZE_LIMIT, ShapeError
from rnnc.dialects.symbolic import Size, product
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import normalized, shaped, sizes_in
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.operations.arithmetic import round_even
from rnnc.frontends.operations.checks import require_all
from rnnc.frontends.operations.resize import Filter, resized, whole_factor

_EVENLY_SPACED = (
    "half_pixel",
    "pytorch_half_pixel",
    "half_pixel_symmetric",
    "asymmetric",
    "tf_half_pixel_for_nn",
)
_PLACEMENTS = (*_EVENLY_SPACED, "align_corners", "tf_crop_and_resize")
_ROUNDINGS = ("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")


@dataclass(frozen=True)
class _Axis:
    """One that goes from `size` elements to `length`."""

    size: Size
    length: Size
    scale: Tensor
    factor: Fraction | None = None
    """The scale, if it is known to be a whole number or the inverse of one."""

    def sources(self, indices: Tensor, placement: str, region: Sequence[Tensor]) -> Tensor:
        b, element = indices.builder, indices.element
        scale = self.scale.astype(element)
        size, length = (b.sizes([n]).astype(element) for n in (self.size, self.length))
        centred = (indices + 0.5) / scale - 0.5
        match placement:
            case "asymmetric":
                return indices / scale
            case "tf_half_pixel_for_nn":
                return b.where(b.compare("eq", scale, 1), indices, (indices + 0.5) / scale)
            case "align_corners":
                return b.where(length > 1, indices * (size - 1) / (length - 1), 0)
            case "tf_crop_and_resize":
                start, end = (bound.astype(element) for bound in region)
                spread = start * (size - 1) + indices * (end - start) * (size - 1) / (length - 1)
                return b.where(length > 1, spread, 0.5 * (start + end) * (size - 1))
            # Growing by a whole factor leaves no fraction of an element, and more than one.
            case _ if self.factor is not None and self.factor > 1:
                return centred
            case "pytorch_half_pixel":
                return b.where(length > 1, centred, 0)
            case "half_pixel_symmetric":
                return size / 2 * (1 - length / (scale * size)) + (indices + 0.5) / scale - 0.5
            case _:
                return centred


def _by_scale(size: Size, scale: Tensor) -> _Axis:
    if scale.array is not None and 1 / SIZE_LIMIT < (known := float(scale.array)) < SIZE_LIMIT:
        # An inverse that float32 rounds down would lose an element.
        step = max(round(1 / known), 1)
        if known.is_integer() or (known == float(np.float32(1 / step)) and known * step >= 1):
            factor = Fraction(max(int(known), 1), step)
            return _Axis(size, size * factor.numerator // step, scale, factor)
    return _Axis(size, (scale * size).astype(i64).items()[0], scale)


def _by_lengths(
    b: Builder, sizes: Sequence[Size], lengths: Sequence[Size], policy: str
) -> list[_Axis]:
    pairs = list(zip(sizes, lengths, strict=True))
    scales = [b.sizes([length]).astype(f32)[0] / size for size, length in pairs]
    if policy != "stretch":
        scale = reduce(b.minimum if policy == "not_larger" else b.maximum, scales)
        return [_Axis(n, (scale * n + 0.5).astype(i64).items()[0], scale) for n in sizes]
    return [
        _Axis(n, m, scale)
        if (factor := whole_factor(n, m)) is None
        else _Axis(n, m, b.constant(float(factor), f32), factor)
        for (n, m), scale in zip(pairs, scales, strict=True)
    ]


def _given(node: Node, position: int) -> Tensor | None:
    """Exporters give an empty tensor for an input that they leave out."""
    tensor = node.optional(position)
    return None if tensor is None or 0 in tensor.shape else tensor


def _axes(node: Node, b: Builder) -> dict[int, _Axis]:
    x = node.input(0)
    axes = normalized(node.integers("axes", ()) or range(x.rank), x.rank)
    policy = node.choice("keep_aspect_ratio_policy", "stretch", "not_larger", "not_smaller")
    scales, lengths = _given(node, 1 if node.opset < 11 else 2), _given(node, 3)
    if node.opset < 9:
        scales = b.constant(node.numbers("scales"), f32)
    sizes = [x.shape[axis] for axis in axes]
    if scales is not None and lengths is None:
        scales = shaped(scales, [len(axes)], "scales").astype(f32)
        require_all(scales > 0, "scales must be positive")
        return {axis: _by_scale(sizes[i], scales[i]) for i, axis in enumerate(axes)}
    if lengths is None:
        raise ShapeError("either scales or sizes must be given")
    if scales is not None:
        b.require(-product(scales.shape), "scales and sizes must not both be given")
    asked = sizes_in(shaped(lengths, [len(axes)], "sizes"), "sizes")
    return dict(zip(axes, _by_lengths(b, sizes, asked, policy), strict=True))


def _nearest(sources: Tensor, rounding: str, scale: Tensor) -> Tensor:
    b = sources.builder
    below, above = b.op(prim.FloorOp, sources), b.op(prim.CeilOp, sources)
    match rounding:
        case "round_prefer_floor":
            return b.where(sources - below > 0.5, above, below)
        case "round_prefer_ceil":
            return b.where(sources - below >= 0.5, above, below)
        case "floor" | "ceil":
            return below if rounding == "floor" else above
        case _:
            return b.where(scale < 1, above, below)


@onnx_op("", "Resize", "Upsample")
def resize(node: Node, b: Builder) -> Tensor:
    mode = node.choice("mode", "nearest", "linear", "cubic")
    cubic, antialias = node.number("cubic_coeff_a", -0.75), node.flag("antialias")
    fill, repeats_edges = node.number("extrapolation_value", 0.0), not node.flag("exclude_outside")
    placement, rounding = "asymmetric", "by the scale"
    if node.opset >= 11:
        placement = node.choice("coordinate_transformation_mode", *_PLACEMENTS)
        rounding = node.choice("nearest_mode", *_ROUNDINGS)
    x, axes, crops = node.input(0), _axes(node, b), placement == "tf_crop_and_resize"
    bounds = shaped(node.input(1), [2 * len(axes)], "roi").reshape(2, len(axes)) if crops else None
    element, rounds = x.element, mode != "nearest" and not is_float(x.element)
    x = x.astype(f64) if rounds else x
    outside = b.constant(False, i1)
    for position, (index, axis) in enumerate(axes.items()):
        region = [] if bounds is None else [bounds[0, position], bounds[1, position]]
        if axis.factor == 1 and all(bound.array == end for end, bound in enumerate(region)):
            continue

        def source(indices: Tensor, axis: _Axis = axis, region: list[Tensor] = region) -> Tensor:
            sources = axis.sources(indices, placement, region)
            return _nearest(sources, rounding, axis.scale) if mode == "nearest" else sources

        scale = axis.scale if antialias else None
        filter = Filter(cubic if mode == "cubic" else None, scale, repeats_edges)
        factor = axis.factor if placement in _EVENLY_SPACED else None
        x = resized(x, index, axis.length, source, None if mode == "nearest" else filter, factor)
        if crops:
            sources = axis.sources(b.iota(axis.length).astype(f32), placement, region)
            misses = (sources < 0) | (sources > axis.size - 1)
            outside |= misses[(..., *[None] * (x.rank - 1 - index))]
    x = round_even(x).astype(element) if rounds else x
    return b.where(outside, b.constant(fill).astype(element), x) if crops else x
