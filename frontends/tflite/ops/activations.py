"""Activations, as ops and as options of other ops."""

from rnnc.dialects import nn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float, is_unsigned
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.table import entry
from rnnc.support.errors import CompileError

CLIPS = {"RELU_N1_TO_1": (-1, 1), "RELU6": (0, 6), "RELU_0_TO_1": (0, 1)}


def activated(x: Tensor, name: str) -> Tensor:
    b = x.builder
    if name == "RELU":
        return b.op(nn.ActivationOp, x, kind="relu") if is_float(x.element) else b.maximum(x, 0)
    if name in CLIPS:
        low, high = CLIPS[name]
        return b.clip(x, 0 if is_unsigned(x.element) else low, high)
    if name not in ("NONE", "TANH"):
        raise CompileError(f"the activation {name} is not supported")
    return b.tanh(x) if name == "TANH" else x


def fused(node: Node, x: Tensor) -> Tensor:
    """With the activation in the node's options."""
    return activated(x, node.activation())


@entry("RELU", *CLIPS)
def relu(node: Node, b: Builder) -> Tensor:
    return activated(node.input(0), node.op)


@entry("LEAKY_RELU", "ELU", "GELU", "HARD_SWISH")
def activation(node: Node, b: Builder) -> Tensor:
    kind, alpha = node.op.lower(), 1.0 if node.op == "ELU" else None
    if node.op == "LEAKY_RELU":
        alpha = node.number("alpha")
    elif node.op == "GELU" and node.flag("approximate"):
        kind = "gelu_tanh"
    return b.op(nn.ActivationOp, node.input(0), kind=kind, alpha=alpha)


@entry("PRELU")
def prelu(node: Node, b: Builder) -> Tensor:
    return b.op(nn.PReluOp, *b.align(node.input(0), node.input(1), at_run_time=True))


@entry("SOFTMAX")
def softmax(node: Node, b: Builder) -> Tensor:
    x, beta = node.input(0), node.number("beta")
    return b.op(
        nn.SoftmaxOp, x if beta == 1 or not is_float(x.element) else x * beta, axes=[x.axis(-1)]
    )


@entry("LOG_SOFTMAX")
def log_softmax(node: Node, b: Builder) -> Tensor:
    return b.op(nn.LogSoftmaxOp, x := node.input(0), axes=[x.axis(-1)])
