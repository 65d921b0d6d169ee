"""The activations that are no `prim` op."""

from collections.abc import Mapping, Sequence

from rnnc.dialects import nn
from rnnc.dialects.builder import Tensor
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.elements import is_float
from rnnc.frontends.torch.table import Call, torch_op

_KINDS: Mapping[str, tuple[str, Sequence[float]]] = {
    "selu": ("selu", nn.SELU_PARAMETERS),
    "hardsigmoid": ("hard_sigmoid", (1 / 6, 0.5)),
    "hardswish": ("hard_swish", ()),
    "silu": ("swish", (1,)),
    "mish": ("mish", ()),
}


def _activation(x: Tensor, kind: str, *parameters: float) -> Tensor:
    named = dict(zip(("alpha", "beta"), map(float, parameters), strict=False))
    return x.builder.op(nn.ActivationOp, x, kind=kind, **named)


@torch_op("aten", *_KINDS)
def activation(call: Call, x: Tensor) -> Tensor:
    kind, parameters = _KINDS[call.name]
    return _activation(x, kind, *parameters)


@torch_op("aten", "relu")
def relu(call: Call, x: Tensor) -> Tensor:
    return _activation(x, "relu") if is_float(x.element) else call.b.maximum(x, 0)


@torch_op("aten", "leaky_relu")
def leaky_relu(call: Call, x: Tensor, negative_slope: float) -> Tensor:
    return _activation(x, "leaky_relu", negative_slope)


@torch_op("aten", "elu", "celu")
def elu(call: Call, x: Tensor, alpha: float) -> Tensor:
    return _activation(x, call.name, alpha)


@torch_op("aten", "gelu")
def gelu(call: Call, x: Tensor, approximate: str) -> Tensor:
    return _activation(x, "gelu_tanh" if approximate == "tanh" else "gelu")


@torch_op("aten", "softplus")
def softplus(call: Call, x: Tensor, beta: float, threshold: float) -> Tensor:
    x = call.tensor(x)
    scaled = x if beta == 1 else x * beta
    y = _activation(scaled, "softplus")
    return call.b.where(scaled > threshold, x, y if beta == 1 else y / beta)


@torch_op("aten", "log_sigmoid")
def log_sigmoid(call: Call, x: Tensor) -> Tensor:
    return -_activation(-x, "softplus")


@torch_op("aten", "hardtanh", "relu6")
def hardtanh(call: Call, x: Tensor, min_val: Operand = 0, max_val: Operand = 6) -> Tensor:
    return call.b.clip(*call.aligned(x, min_val, max_val, element=x.element))


@torch_op("aten", "threshold")
def threshold(call: Call, x: Tensor, threshold: Operand, value: Operand) -> Tensor:
    x, threshold, value = call.aligned(x, threshold, value)
    return call.b.where(x <= threshold, value, x)


@torch_op("aten", "glu")
def glu(call: Call, x: Tensor, dim: int) -> Tensor:
    values, gates = call.tensor(x).split(2, dim)
    return values * call.b.sigmoid(gates)


@torch_op("aten", "prelu")
def prelu(call: Call, x: Tensor, weight: Tensor) -> Tensor:
    """`weight` has one slope, or one for each channel."""
    slopes = weight.with_rank(1)[(..., *[None] * (x.rank - 2))] if x.rank else weight.transpose()
    return call.b.op(nn.PReluOp, x, slopes.broadcast_to(x.shape))
