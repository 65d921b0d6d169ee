"""Putting windows back where they were cut from."""

from collections.abc import Sequence

from rnnc.dialects import nn
from rnnc.dialects.builder import Tensor
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import Size, product


def col2im(columns: Tensor, image: Sequence[Size], windows: Sequence[nn.Window]) -> Tensor:
    """(batch, channels * taps, windows) -> (batch, channels, *image). Overlaps are added up."""
    b, rank = columns.builder, len(windows)
    if columns.rank != 3 or len(image) != rank:
        raise ShapeError(f"expected columns of rank 3, and an image with {rank} spatial axes")
    taps, counts = (
        [w.size for w in windows],
        [w.count(n) for w, n in zip(windows, image, strict=True)],
    )
    for size, length, count in zip(taps, image, counts, strict=True):
        message = "a block of {} does not fit an axis of {}"
        b.require([size - 1, length, count - 1], message, size, length)
    batch, rows, found = columns.shape
    b.require(-(rows % product(taps)), "{} rows are no multiple of a block's size", rows)
    b.require_equal(found, product(counts), "there are {} blocks, but the image holds {}")
    x = columns.reshape(batch, rows // product(taps), *taps, *counts)
    x = x.transpose(0, 1, *(axis for i in range(rank) for axis in (2 + rank + i, 2 + i)))
    for axis, (window, length) in enumerate(zip(windows, image, strict=True), 2):
        x = b.op(nn.OverlapAddOp, _dilated(x, axis + 1, window), axis=axis, stride=window.stride)
        x = _padded(x, axis, -window.before, window.before + length - x.shape[axis])
    return x


def _dilated(x: Tensor, axis: int, window: nn.Window) -> Tensor:
    """With zeros between the taps."""
    if window.dilation == 1:
        return x
    spread = _padded(x.unflatten(axis, window.size, 1), axis + 1, 0, window.dilation - 1)
    merged = spread.reshape(*x.shape[:axis], window.size * window.dilation, *x.shape[axis + 1 :])
    return merged.narrow(axis, 0, window.extent)


def _padded(x: Tensor, axis: int, before: Size, after: Size) -> Tensor:
    if before == after == 0:
        return x
    return x.builder.op(
        nn.PadOp, x, pads=x.builder.sizes([before, after]), axes=x.builder.sizes([axis])
    )
