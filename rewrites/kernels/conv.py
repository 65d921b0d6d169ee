"""Convolutions with channels last: a vector then holds filters, or the channels of a depthwise one.

The transposes on either side cancel against those of the next layer in `sink-transposes`.
"""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from rnnc.dialects import composite, prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn import Window
from rnnc.dialects.shape_rules import Shape, static_shape
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.rewrites.claims import Kernel, register_kernel
from rnnc.rewrites.decompose.convolution import convolve
from rnnc.rewrites.storage_order import viewed


class Convolution(NamedTuple):
    x: Tensor
    weight: Tensor
    bias: Tensor | None
    windows: Sequence[Window]
    groups: int

    def with_channels_last(self) -> Tensor:
        return convolve(self.x.move_axis(1, -1), *self[1:], channels_last=True).move_axis(-1, 1)


def constant_convolution(call: composite.CallOp, b: Builder) -> Convolution | None:
    """Only a constant can be repacked for free, and only a finite one may meet more padding."""
    inputs = {name: b.tensor(value) for name, value in call.named_inputs.items()}
    attributes = call.named_attributes
    names = {name for name in (*inputs, *attributes) if not name.startswith("sizes")}
    if names - {"bias", "groups"} != {"input", "weight", "strides", "dilations", "pads"}:
        return None
    weight = inputs["weight"]
    values = prim.constant_value(viewed(weight.value))
    if values is None or not np.isfinite(values).all() or static_shape(weight.shape) is None:
        return None
    sizes = [x.value for name, x in inputs.items() if name.startswith("sizes")]
    pads = b.shapes.resolve(SizesAttr(cast(Shape, attributes["pads"])), sizes).data
    steps = (cast(Sequence[int], attributes[name]) for name in ("strides", "dilations"))
    kernel = weight.shape[2:]
    windows = list(map(Window, kernel, *steps, pads[: len(kernel)], pads[len(kernel) :]))
    groups = cast(int, attributes.get("groups", 1))
    return Convolution(inputs["input"], weight, inputs.get("bias"), windows, groups)


def _conv(call: composite.CallOp, b: Builder) -> Tensor | None:
    op = constant_convolution(call, b)
    return None if op is None else op.with_channels_last()


register_kernel(Kernel("conv", "conv", _conv))
