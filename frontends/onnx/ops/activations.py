"""The activations that are no `prim` op."""

from collections.abc import Mapping

from rnnc.dialects import nn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_integer
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.table import onnx_op

KINDS: Mapping[str, tuple[str, Mapping[str, float]]] = {
    "LeakyRelu": ("leaky_relu", {"alpha": 0.01}),
    "ThresholdedRelu": ("thresholded_relu", {"alpha": 1.0}),
    "Elu": ("elu", {"alpha": 1.0}),
    "Celu": ("celu", {"alpha": 1.0}),
    "Selu": ("selu", dict(zip(("alpha", "gamma"), nn.SELU_PARAMETERS, strict=True))),
    "HardSigmoid": ("hard_sigmoid", {"alpha": 0.2, "beta": 0.5}),
    "HardSwish": ("hard_swish", {}),
    "Swish": ("swish", {"alpha": 1.0}),
    "Softplus": ("softplus", {}),
    "Softsign": ("softsign", {}),
    "Mish": ("mish", {}),
}
"""The kind of `nn.activation`, and the attributes that are its parameters, with their defaults."""


@onnx_op("", *KINDS)
def activation(node: Node, b: Builder) -> Tensor:
    kind, defaults = KINDS[node.op_type]
    values = (node.number(name, default) for name, default in defaults.items())
    parameters = dict(zip(("alpha", "beta"), values, strict=False))
    return b.op(nn.ActivationOp, node.input(0), kind=kind, **parameters)


@onnx_op("", "Relu")
def relu(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    return b.maximum(x, 0) if is_integer(x.element) else b.op(nn.ActivationOp, x, kind="relu")


@onnx_op("", "Gelu")
def gelu(node: Node, b: Builder) -> Tensor:
    exact = node.choice("approximate", "none", "tanh") == "none"
    return b.op(nn.ActivationOp, node.input(0), kind="gelu" if exact else "gelu_tanh")


@onnx_op("", "PRelu")
def prelu(node: Node, b: Builder) -> Tensor:
    return b.op(nn.PReluOp, *b.align(node.input(0), node.input(1), at_run_time=True))
