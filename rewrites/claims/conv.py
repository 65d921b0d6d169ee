"""Convolutions with channels last: a vector then holds filters, or the channels of a depthwise one.

The transposes on either side cancel against those of the next layer in `sink-transposes`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from xdsl.utils.exceptions import VerifyException

from rnnc.dialects import composite, nn, prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn import Window
from rnnc.dialects.shape_rules import static_shape
from rnnc.rewrites.claims import Claim, register_claim
from rnnc.rewrites.decompose.convolution import convolve
from rnnc.rewrites.views.storage_order import viewed


class Convolution(NamedTuple):
    x: Tensor
    weight: Tensor
    bias: Tensor | None
    windows: Sequence[Window]
    groups: int

    def with_channels_last(self) -> Tensor:
        return convolve(self.x.move_axis(1, -1), *self[1:], channels_last=True).move_axis(-1, 1)


def constant_convolution(
    kind: type[nn.ConvolutionOp], call: composite.CallOp, b: Builder
) -> Convolution | None:
    """Only a constant can be repacked for free, and only a finite one may meet more padding."""
    inputs = call.named_inputs
    sizes = [inputs.pop(name) for name in list(inputs) if name.startswith("sizes")]
    if inputs.keys() - {"bias"} != {"input", "weight"}:
        return None
    # A call that was written by hand need not have the attributes of the op.
    op = kind.assemble(
        {**inputs, "sizes": sizes}, call.composite_attributes.data, (), call.result_types
    )
    try:
        op.verify_()
        x, weight, windows = b.tensor(op.input), b.tensor(op.weight), op.windows(b.shapes)
        bias = None if op.bias is None else b.tensor(op.bias)
    except VerifyException:
        return None
    finally:
        op.drop_all_references()
    values = prim.constant_value(viewed(weight.value))
    if values is None or not np.isfinite(values).all() or static_shape(weight.shape) is None:
        return None
    return Convolution(x, weight, bias, windows, op.groups.value.data)


def _conv(call: composite.CallOp, b: Builder) -> Tensor | None:
    op = constant_convolution(nn.ConvOp, call, b)
    return None if op is None else op.with_channels_last()


register_claim(Claim("conv", "conv", _conv))
