"""The stand-in ops by which the layers of `quantize_dynamic` are traced."""

from rnnc.dialects import quant
from rnnc.dialects.builder import Tensor
from rnnc.frontends.torch.table import Call, torch_op
from rnnc.rewrites.decompose.quant import rounded_to_range

HIGHEST = 127
"""PyTorch quantizes what it multiplies such weights by to 7 bits."""


class QuantizedWeights(Tensor):
    """Tells a recurrent layer to quantize its input and its state."""


@torch_op("aten", "quantized_weights")
def weights(call: Call, values: Tensor, scale: Tensor, zero_point: Tensor) -> Tensor:
    return QuantizedWeights(call.b, call.b.op(quant.DequantizeOp, values, scale, zero_point).value)


@torch_op("aten", "quantized_input")
def rounded(call: Call, x: Tensor) -> Tensor:
    return rounded_to_range(x, range(x.rank), quant.ui8, HIGHEST)
