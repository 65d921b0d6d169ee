"""Views whose sizes take some working out."""

from collections import Counter
from collections.abc import Sequence

from rnnc.dialects import prim, symbolic
from rnnc.dialects.builder import Tensor
from rnnc.dialects.shape_rules import Shape, ShapeError
from rnnc.dialects.symbolic import Size, at_least, ceildiv, clamp, maximum, minimum, product

FAR = 2**31 - 1
"""Exporters write this, or more, for "to the end"."""


def reshaped(x: Tensor, sizes: Sequence[Size]) -> Tensor:
    """A size of -1 takes the elements that the others leave."""
    shape = list(sizes)
    if -1 in shape:
        have, others = Counter(x.shape), Counter(shape) - Counter[Size]([-1])
        shape[shape.index(-1)] = symbolic.floordiv(
            product((have - others).elements()), product((others - have).elements())
        )
    return x.reshape(*shape)


def tiled(x: Tensor, repeats: Sequence[Size]) -> Tensor:
    """As `numpy.tile`, with a count for each axis."""
    if len(repeats) != x.rank:
        raise ShapeError(f"repeats must have {x.rank} elements, found {len(repeats)}")
    axes: list[int] = []
    shape: list[Size] = []
    for axis, (count, size) in enumerate(zip(repeats, x.shape, strict=True)):
        if count == 1 or size == 1:
            axes, shape = [*axes, axis], [*shape, count * size]
        else:
            axes, shape = [*axes, prim.NEW_AXIS, axis], [*shape, count, size]
    merged = [count * size for count, size in zip(repeats, x.shape, strict=True)]
    return x.transpose(*axes).broadcast_to(shape).reshape(*merged)


def slice_range(size: Size, start: Size, end: Size, step: Size, least_start: int = -1) -> Shape:
    """The first index, the count and the step of Python's `start:end:step`.

    Without elements the first index may be anywhere. Backwards from before the axis Python takes
    nothing, where ONNX, whose `least_start` is 0, takes the first element.
    """
    start, end = _from_start(start, size), _from_start(end, size)
    highest = minimum(maximum(start, least_start), size - 1)
    if at_least(step, 1):
        return (*_forwards(size, start, end, step), step)
    if at_least(-1, step):
        return (*_backwards(size, highest, end, -step), step)
    ascends, stride = clamp(step, 0, 1), maximum(step, -step, 1)
    pairs = zip(
        _forwards(size, start, end, stride), _backwards(size, highest, end, stride), strict=True
    )
    return (*(maximum(up * ascends, down * (1 - ascends), 0) for up, down in pairs), step)


def _from_start(index: Size, size: Size) -> Size:
    if index == size or at_least(index, FAR):
        return size
    return -1 if at_least(-FAR, index) else index + size * clamp(-index, 0, 1)


def _forwards(size: Size, start: Size, end: Size, stride: Size) -> Shape:
    start, end = maximum(start, 0), minimum(end, size)
    # A size is never negative, even where its expression does not show that.
    span = size if (start, end) == (0, size) else maximum(end - start, 0)
    return start, ceildiv(span, stride)


def _backwards(size: Size, start: Size, end: Size, stride: Size) -> Shape:
    end = maximum(end, -1)
    span = size if (start, end) == (size - 1, -1) else maximum(start - end, 0)
    return start, ceildiv(span, stride)
