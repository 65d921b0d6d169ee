"""Activations, as ops and as options of other ops."""

from rnnc.dialects import nn
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import is_float
from rnnc.frontends.tflite.node import Node
from rnnc.support.errors import CompileError

_BOUNDS = {"RELU_N1_TO_1": (-1, 1), "RELU6": (0, 6), "RELU_0_TO_1": (0, 1)}


def activated(x: Tensor, name: str) -> Tensor:
    b = x.builder
    if name == "RELU":
        return b.op(nn.ActivationOp, x, kind="relu") if is_float(x.element) else b.maximum(x, 0)
    if name in _BOUNDS:
        return b.clip(x, *_BOUNDS[name])
    if name not in ("NONE", "TANH"):
        raise CompileError(f"the activation {name} is not supported")
    return b.tanh(x) if name == "TANH" else x


def fused(node: Node, x: Tensor) -> Tensor:
    """With the activation in the node's options."""
    return activated(x, node.activation())
