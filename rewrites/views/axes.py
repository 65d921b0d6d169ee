"""Reasoning about axes and sizes that several optimisations share."""

from collections.abc import Sequence

from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size, product, substitute, symbols_in

_DYNAMIC_SIZE = 1 << 20


def estimate(sizes: Sequence[Size]) -> int:
    """The product of `sizes`, for comparing costs. A dynamic size counts as very large."""
    count = product(sizes)
    number = substitute(count, dict.fromkeys(symbols_in(count), _DYNAMIC_SIZE))
    return number if isinstance(number, int) else _DYNAMIC_SIZE


def range_within(outer: Shape, inner: Shape) -> Shape:
    """The (start, count, step) that takes the range `inner` of the range `outer`."""
    (first, _, stride), (start, count, step) = outer, inner
    return first + start * stride, count, step * stride
