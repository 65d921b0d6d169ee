"""Putting windows back where they were cut from."""

from collections.abc import Sequence
from dataclasses import replace

from rnnc.dialects import nn
from rnnc.dialects.builder import Tensor
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import Size, product
from rnnc.rewrites.decompose.windows import overlap_added


def col2im(columns: Tensor, image: Sequence[Size], windows: Sequence[nn.Window]) -> Tensor:
    """(batch, channels * taps, windows) -> (batch, channels, *image). Overlaps are added up."""
    b, rank = columns.builder, len(windows)
    if columns.rank != 3 or len(image) != rank:
        raise ShapeError(f"expected columns of rank 3, and an image with {rank} spatial axes")
    taps = [w.size for w in windows]
    counts = [w.count(n) for w, n in zip(windows, image, strict=True)]
    for size, length, count in zip(taps, image, counts, strict=True):
        message = "a block of {} does not fit an axis of {}"
        b.require([size - 1, length, count - 1], message, size, length)
    batch, rows, found = columns.shape
    b.require(-(rows % product(taps)), "{} rows are no multiple of a block's size", rows)
    b.require_equal(found, product(counts), "there are {} blocks, but the image holds {}")
    x = columns.widened().reshape(batch, rows // product(taps), *taps, *counts)
    x = x.transpose(0, 1, *(axis for i in range(rank) for axis in (2 + rank + i, 2 + i)))
    for axis, (window, length, count) in enumerate(zip(windows, image, counts, strict=True), 2):
        unreached = length - window.span(count)
        x = overlap_added(x, axis, replace(window, after=window.after - unreached))
    return x.astype(columns.element)
