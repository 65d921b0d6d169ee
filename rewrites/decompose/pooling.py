"""A pool is a reduction over windows."""

from collections.abc import Sequence
from dataclasses import replace

from xdsl.dialects.builtin import i32

from rnnc.dialects import nn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.dialects.nn import Window
from rnnc.dialects.prim.reductions import identity
from rnnc.dialects.symbolic import maximum, minimum, product
from rnnc.rewrites.decompose.registry import decomposition
from rnnc.rewrites.decompose.windows import windowed


@decomposition
def max_pool(op: nn.MaxPoolOp, b: Builder) -> Tensor:
    return pool(b.tensor(op.input), "max", 2, covering_windows(op, b))


@decomposition
def argmax_pool(op: nn.ArgMaxPoolOp, b: Builder) -> Tensor:
    x, windows = b.tensor(op.input), covering_windows(op, b)
    area, taps = product(x.shape[2:]), _tap_axes(2, windows)
    values = windowed(x, 2, windows, identity("max", x.element))
    hits = b.compare("eq", values, values.reduce("max", taps, keep=True))
    if is_float(x.element):
        hits = hits | b.compare("ne", values, values)
    # Counted from the end, the first hit is the greatest, and padding is 0.
    places = windowed((b.iota(area).flip(0) + 1).reshape(*x.shape[2:]), 0, windows, 0)
    first = b.where(hits, places, 0).reduce("max", taps)
    return b.where(first > 0, -first + area, -1)


@decomposition
def average_pool(op: nn.AveragePoolOp, b: Builder) -> Tensor:
    x, windows = b.tensor(op.input), covering_windows(op, b)
    total = pool(x.widened(), "sum", 2, windows)
    return (total / _divisor(op, b, windows).astype(total.element)).astype(x.element)


def _divisor(op: nn.AveragePoolOp, b: Builder, windows: Sequence[Window]) -> Tensor:
    """How many taps of each window count: the same pool over ones, which broadcasts."""
    lengths = b.tensor(op.input).shape[2:]
    if op.count_pads.value.data:
        # The op's own padding becomes ones. What `ceil_mode` added does not.
        pairs = list(zip(op.windows(b.shapes), windows, lengths, strict=True))
        lengths = [minimum(own.padded(n), w.padded(n)) for own, w, n in pairs]
        windows = [
            replace(w, before=0, after=maximum(w.after - own.after, 0)) for own, w, _ in pairs
        ]
    if all(window.before == window.after == 0 for window in windows):
        return b.sizes([product(window.size for window in windows)])
    return pool(b.full(lengths, 1, i32), "sum", 0, windows)


def covering_windows(op: nn.PoolOp, b: Builder) -> list[Window]:
    """The op's windows, with the further padding that `ceil_mode` amounts to."""
    windows = op.windows(b.shapes)
    if not op.ceil_mode.value.data:
        return windows
    return list(map(Window.covering, windows, b.tensor(op.input).shape[2:]))


def pool(x: Tensor, kind: str, first_axis: int, windows: Sequence[Window]) -> Tensor:
    """Reduce each window. The spatial axes start at `first_axis`: 1 for channels-last."""
    values = windowed(x, first_axis, windows, identity(kind, x.element))
    return values.reduce(kind, _tap_axes(first_axis, windows))


def _tap_axes(first_axis: int, windows: Sequence[Window]) -> range:
    return range(first_axis + 1, first_axis + 2 * len(windows), 2)
