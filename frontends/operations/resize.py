"""Resizing along one axis. Each element of the result is a weighted sum of those near its source.

    resized(x, 2, 2 * T, lambda i: (i + 0.5) / 2 - 0.5, Filter(), Fraction(2))

By a whole factor it is a pad, a window and a reshape, through which passes can follow the axis.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from xdsl.dialects.builtin import f32, f64, i64

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import is_float, is_narrow_float
from rnnc.dialects.shape_rules import ShapeError, unless_empty
from rnnc.dialects.symbolic import Size, ceildiv, exact_quotient, maximum


@dataclass(frozen=True)
class Filter:
    """The weight of an element by its distance from the source. By default it falls linearly."""

    cubic: float | None = None
    """The slope at distance 1 of Keys' cubic, such as -0.75."""
    scale: Tensor | None = None
    """To antialias: one number, by which the axis grows. Below 1 it widens the filter."""
    repeats_edges: bool = True
    """Otherwise the elements inside share the weight of those outside."""

    def weights(self, distances: Tensor) -> Tensor:
        b, d, a = distances.builder, abs(distances), self.cubic
        if a is None:
            return b.maximum(1 - d, 0)
        far = b.where(d < 2, a * (d - 1) * (d - 2) * (d - 2), 0)
        return b.where(d < 1, ((a + 2) * d - (a + 3)) * d * d + 1, far)

    def taps(self, sources: Tensor, size: Size) -> tuple[Tensor, Tensor]:
        """For each source, a row of consecutive indices, which may lie outside, and of weights."""
        b, reach = sources.builder, 1 if self.cubic is None else 2
        slope = b.constant(1, f64) if self.scale is None else b.minimum(self.scale.astype(f64), 1)
        # An empty result has the scale 0.
        radius = b.where(slope > 0, b.op(prim.CeilOp, reach / slope), 0)
        half = maximum(radius.astype(i64).items()[0], reach)
        below = b.op(prim.FloorOp, sources).astype(i64)
        indices = below[:, None] + (b.iota(2 * half) + (1 - half))
        weights = self.weights((indices.astype(f64) - sources.astype(f64)[:, None]) * slope)
        if not self.repeats_edges:
            weights = b.where((indices >= 0) & (indices < size), weights, 0)
        return indices, weights / weights.reduce("sum", [1], keep=True)


def whole_factor(size: Size, length: Size) -> Fraction | None:
    """`length / size`, if it or its inverse is the same whole number for all inputs."""
    if 0 in (size, length):
        return None
    if isinstance(factor := exact_quotient(length, size), int) and factor > 0:
        return Fraction(factor)
    inverse = exact_quotient(size, length)
    return Fraction(1, inverse) if isinstance(inverse, int) and inverse > 0 else None


def resized(
    x: Tensor,
    axis: int,
    length: Size,
    source: Callable[[Tensor], Tensor],
    filter: Filter | None,
    factor: Fraction | None = None,
) -> Tensor:
    """`x` with `length` elements along `axis`.

    `source` maps a vector of the result's indices, as floats, to where they lie in `x`. Without a
    filter it gives whole numbers, and the nearest element inside is copied. `factor` promises that
    the sources are evenly spaced, and says how many there are for each element of `x`.
    """
    b, axis = x.builder, x.axis(axis)
    size = x.shape[axis]
    b.require(length, "an axis cannot be resized to {} elements", length)
    b.require(unless_empty(length, size - 1), "an empty axis cannot be resized to {}", length)
    if filter is not None and is_narrow_float(x.element):
        return resized(x.widened(), axis, length, source, filter, factor).astype(x.element)
    if filter is not None and not is_float(x.element):
        raise ShapeError(f"only floats can be interpolated, found {x.element}")

    def taps(count: Size) -> tuple[Tensor, Tensor | None]:
        sources = source(b.iota(count).astype(f64 if x.element == f64 else f32))
        if filter is None:
            return sources.astype(i64)[:, None], None
        return filter.taps(sources, size)

    if factor is not None and (filter is None or filter.repeats_edges):
        indices, weights = taps(factor.numerator)
        if indices.array is not None:
            return _by_periods(x, axis, length, factor, indices.array.tolist(), weights)
    indices, weights = taps(length)
    return _weighted(x.take(b.clip(indices, 0, size - 1), axis), axis + 1, weights)


def _by_periods(
    x: Tensor,
    axis: int,
    length: Size,
    factor: Fraction,
    indices: list[list[int]],
    weights: Tensor | None,
) -> Tensor:
    """Every period of the result reads its window of `x` as the first does, at `indices`."""
    b, (period, stride) = x.builder, factor.as_integer_ratio()
    count, width, starts = ceildiv(length, period), len(indices[0]), [row[0] for row in indices]
    before, after = max(-min(starts), 0), max(max(starts) + width - stride, 0)
    if before or after:
        widths = [[n * (other == axis) for other in range(x.rank)] for n in (before, after)]
        x = b.op(nn.PadOp, x, before=widths[0], after=widths[1], mode="edge")
    pieces: list[Tensor] = []
    for start, run in groupby(range(period), starts.__getitem__):
        phases, first = list(run), start + before
        if width == 1:
            windows = x.narrow(axis, first, count, stride).unflatten(axis, count, 1, 1)
        else:
            rest = x.narrow(axis, first, x.shape[axis] - first)
            windows = rest.window(axis, count, width, stride).unflatten(axis + 1, 1, width)
        shape = [len(phases) if a == axis + 1 else n for a, n in enumerate(windows.shape)]
        own = None if weights is None else weights.narrow(0, phases[0], len(phases))
        pieces.append(_weighted(windows.broadcast_to(shape), axis + 2, own))
    y = b.concat(pieces, axis + 1)
    y = y.reshape(*y.shape[:axis], count * period, *y.shape[axis + 2 :])
    return y.narrow(axis, 0, length)


def _weighted(taps: Tensor, axis: int, weights: Tensor | None) -> Tensor:
    """The sum along `axis`. `weights` is a matrix, for that axis and the one before it."""
    if weights is None:
        return taps.transpose(*(other for other in range(taps.rank) if other != axis))
    weights = weights.astype(taps.element)[(..., *[None] * (taps.rank - axis - 1))]
    # What is not finite spoils only the elements in which it has a weight.
    b = taps.builder
    return b.where(b.compare("eq", weights, 0), 0, taps * weights).reduce("sum", [axis])
