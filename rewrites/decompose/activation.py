"""The formulas of the activations, as functions of a tensor that any decomposition may use."""

import math
from collections.abc import Callable, Mapping

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.rewrites.decompose.registry import decomposition


def relu(x: Tensor) -> Tensor:
    return x.builder.maximum(x, 0)


def leaky_relu(x: Tensor, alpha: float | Tensor) -> Tensor:
    return x.builder.where(x < 0, x * alpha, x)


def thresholded_relu(x: Tensor, alpha: float) -> Tensor:
    return x.builder.where(x <= alpha, 0, x)


def elu(x: Tensor, alpha: float) -> Tensor:
    return x.builder.where(x < 0, alpha * x.builder.op(prim.Expm1Op, x), x)


def celu(x: Tensor, alpha: float) -> Tensor:
    return x.builder.where(x < 0, alpha * x.builder.op(prim.Expm1Op, x / alpha), x)


def selu(x: Tensor, alpha: float, beta: float) -> Tensor:
    return beta * elu(x, alpha)


def gelu(x: Tensor) -> Tensor:
    return 0.5 * x * (1 + x.builder.op(prim.ErfOp, x * math.sqrt(0.5)))


def gelu_tanh(x: Tensor) -> Tensor:
    return 0.5 * x * (1 + x.builder.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))


def hard_sigmoid(x: Tensor, alpha: float, beta: float) -> Tensor:
    return x.builder.clip(alpha * x + beta, 0, 1)


def hard_swish(x: Tensor) -> Tensor:
    return x * hard_sigmoid(x, 1 / 6, 0.5)


def swish(x: Tensor, alpha: float) -> Tensor:
    return x * x.builder.sigmoid(x if alpha == 1 else alpha * x)


def softplus(x: Tensor) -> Tensor:
    """In a form that does not overflow."""
    return relu(x) + x.builder.op(prim.Log1pOp, x.builder.exp(-abs(x)))


def softsign(x: Tensor) -> Tensor:
    return x / (1 + abs(x))


def mish(x: Tensor) -> Tensor:
    return x * x.builder.tanh(softplus(x))


FORMULAS: Mapping[str, Callable[..., Tensor]] = {
    formula.__name__: formula
    for formula in (
        *(relu, leaky_relu, thresholded_relu, elu, celu, selu, gelu, gelu_tanh),
        *(hard_sigmoid, hard_swish, swish, softplus, softsign, mish),
    )
}


@decomposition
def activation(op: nn.ActivationOp, b: Builder) -> Tensor:
    x = b.tensor(op.input)
    y = FORMULAS[op.kind.data](x.widened(), *op.parameters)
    return y.astype(x.element)


@decomposition
def prelu(op: nn.PReluOp, b: Builder) -> Tensor:
    return leaky_relu(b.tensor(op.input), b.tensor(op.slope))
