"""What convolutions and pools share: a window that slides along each spatial axis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from xdsl.dialects.builtin import IndexType, TensorType
from xdsl.irdl import operand_def, prop_def, result_def, traits_def, var_operand_def
from xdsl.traits import Pure

from rnnc.dialects.properties import Integers
from rnnc.dialects.shape_rules import SIZE_LIMIT, Shape, ShapeContext
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.symbolic import Size, ceildiv, maximum, minimum
from rnnc.dialects.tensor_op import Relations, TensorOp, Windowed

MAX_SPATIAL_RANK = 20
"""A contraction needs two letters for each spatial axis."""


@dataclass(frozen=True)
class Window:
    """Tap `j` of window `i` lies at `i * stride + j * dilation - before`, along one axis."""

    size: Size
    stride: int = 1
    dilation: int = 1
    before: Size = 0
    after: Size = 0

    @property
    def extent(self) -> Size:
        """How many elements there are from the first tap to the last."""
        return (self.size - 1) * self.dilation + 1

    def padded(self, length: Size) -> Size:
        return self.before + length + self.after

    def count(self, length: Size, ceil_mode: bool = False) -> Size:
        """How many windows there are on an axis of `length`.

        With `ceil_mode` the last may reach past the padding, if it starts before the axis ends.
        """
        slack = self.padded(length) - self.extent
        if not ceil_mode:
            return slack // self.stride + 1
        return minimum(ceildiv(slack, self.stride) + 1, ceildiv(self.before + length, self.stride))

    def covering(self, length: Size) -> "Window":
        """With the further padding that `ceil_mode` amounts to."""
        lacking = self.span(self.count(length, ceil_mode=True)) - length
        return replace(self, after=maximum(self.after + lacking, 0))

    def span(self, count: Size) -> Size:
        """How many elements `count` windows cover, less the padding."""
        return (count - 1) * self.stride + self.extent - self.before - self.after


def window_fields(windows: Sequence[Window]) -> dict[str, Sequence[Size]]:
    """The properties of a `WindowedOp`, as `Builder.op` takes them."""
    return {
        "strides": [window.stride for window in windows],
        "dilations": [window.dilation for window in windows],
        "pads": [window.before for window in windows] + [window.after for window in windows],
    }


class WindowedOp(TensorOp):
    """`input` is (batch, channels, spatial axes...). `pads` is every before, then every after.

    (C1) `input` has 1 to 20 spatial axes, and each has a kernel size, a stride, a dilation and
         two pads.
    (C2) Kernel sizes, strides and dilations are positive.
    (C3) No pad is negative.
    (C4) A window fits along each axis.
    """

    input = operand_def(TensorType)
    sizes = var_operand_def(IndexType)
    strides = prop_def(Integers)
    dilations = prop_def(Integers)
    pads = prop_def(SizesAttr)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def kernel_shape(self, context: ShapeContext) -> Shape:
        raise NotImplementedError

    def windows(self, context: ShapeContext) -> list[Window]:
        """One for each spatial axis."""
        kernel, pads = self.kernel_shape(context), self.resolve(context, self.pads).data
        steps = self.strides.get_values(), self.dilations.get_values()
        return list(map(Window, kernel, *steps, pads[: len(kernel)], pads[len(kernel) :]))

    def spatial_relations(self, context: ShapeContext) -> Relations:
        """For the op's axis map, in which the spatial axes have their numbers as labels."""
        windows = enumerate(self.windows(context), 2)
        return {axis: Windowed(w.extent, w.stride, -w.before) for axis, w in windows}

    def checked_windows(self, context: ShapeContext) -> list[Window]:
        """States (C1) and (C2)."""
        rank, kernel = len(context.shape(self.input)) - 2, self.kernel_shape(context)
        context.expect(
            1 <= rank <= MAX_SPATIAL_RANK,
            f"(C1) input must have a batch, channels and 1 to {MAX_SPATIAL_RANK} spatial axes, "
            f"got rank {rank + 2}",
        )
        for name, found, expected in (
            ("kernel sizes", len(kernel), rank),
            ("strides", len(self.strides), rank),
            ("dilations", len(self.dilations), rank),
            ("pads", len(self.pads.data), 2 * rank),
        ):
            context.expect(found == expected, f"(C1) expected {expected} {name}, got {found}")
        for step in (*self.strides.get_values(), *self.dilations.get_values()):
            message = f"(C2) strides and dilations must be in [1, 2^48), got {step}"
            context.expect(0 < step < SIZE_LIMIT, message)
        for size in kernel:
            context.require(size - 1, "(C2) kernel sizes must be positive, got {}", size)
        return self.windows(context)

    def checked_counts(self, context: ShapeContext, ceil_mode: bool = False) -> Shape:
        """States (C1) to (C4), and gives the number of windows along each spatial axis."""
        windows, counts = self.checked_windows(context), list[Size]()
        for window, length in zip(windows, context.shape(self.input)[2:], strict=True):
            for pad in (window.before, window.after):
                context.require(pad, "(C3) pads must not be negative, got {}", pad)
            counts.append(window.count(length, ceil_mode))
            context.require(
                counts[-1] - 1,
                "(C4) a window of {} elements does not fit an axis of {}, padding included",
                *(window.extent, window.padded(length)),
            )
        return tuple(counts)
