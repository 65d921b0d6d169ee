"""Convolutions with channels last: a vector then holds filters, or the channels of a depthwise one.

The transposes on either side cancel against those of the next layer in `sink-transposes`.
"""

from collections.abc import Sequence
from functools import partial
from typing import cast

from rnnc.dialects import composite
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn import Window
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.rewrites.claims import Kernel, register_kernel
from rnnc.rewrites.decompose.convolution import Convolve, convolve, convolve_transposed
from rnnc.rewrites.storage_order import is_constant


def _channels_last(
    x: Tensor, weight: Tensor, bias: Tensor | None, windows: Sequence[Window], groups: int
) -> Tensor:
    y = convolve(x.move_axis(1, -1), weight, bias, windows, groups, channels_last=True)
    return y.move_axis(-1, 1)


def _lower(build: Convolve, call: composite.CallOp, b: Builder) -> Tensor | None:
    inputs = {name: b.tensor(value) for name, value in call.named_inputs.items()}
    weight, attributes = inputs["weight"], call.named_attributes
    # Only a constant can be repacked with its filters last for free.
    if not is_constant(weight):
        return None
    sizes = [x.value for name, x in inputs.items() if name.startswith("sizes")]
    pads = b.shapes.resolve(SizesAttr(cast(Shape, attributes["pads"])), sizes).data
    steps = (cast(Sequence[int], attributes[name]) for name in ("strides", "dilations"))
    kernel = weight.shape[2:]
    windows = list(map(Window, kernel, *steps, pads[: len(kernel)], pads[len(kernel) :]))
    groups = cast(int, attributes.get("groups", 1))
    return build(inputs["input"], weight, inputs.get("bias"), windows, groups)


def _conv(call: composite.CallOp, b: Builder) -> Tensor | None:
    return _lower(_channels_last, call, b)


def _conv_transpose(call: composite.CallOp, b: Builder) -> Tensor | None:
    return _lower(partial(convolve_transposed, convolve=_channels_last), call, b)


register_kernel(Kernel("conv", "conv", _conv))
register_kernel(Kernel("conv", "conv_transpose", _conv_transpose))
