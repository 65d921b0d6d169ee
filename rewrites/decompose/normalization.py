"""Softmax and the normalizations.

Arithmetic on parameters is kept apart from arithmetic on the input, so that it folds.
"""

from collections.abc import Sequence

from xdsl.ir import SSAValue

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.symbolic import product
from rnnc.rewrites.decompose.registry import decomposition


def mean(x: Tensor, axes: Sequence[int]) -> Tensor:
    """Over `axes`, which stay with size 1."""
    return x.reduce("sum", axes, keep=True) / product(x.shape[axis] for axis in axes)


def moments(x: Tensor, axes: Sequence[int]) -> tuple[Tensor, Tensor]:
    """The mean and the variance. Two passes, since `E[x^2] - E[x]^2` cancels."""
    centre = mean(x, axes)
    return centre, _mean_square(x - centre, axes)


@decomposition
def softmax(op: nn.SoftmaxOp | nn.LogSoftmaxOp, b: Builder) -> Tensor:
    x, axes = b.tensor(op.input), op.axes.get_values()
    wide = x.widened()
    shifted = wide - wide.reduce("max", axes, keep=True)
    weights = b.exp(shifted)
    total = weights.reduce("sum", axes, keep=True)
    y = weights * (1 / total) if isinstance(op, nn.SoftmaxOp) else shifted - b.log(total)
    return y.astype(x.element)


@decomposition
def batch_norm(op: nn.BatchNormOp, b: Builder) -> Tensor:
    x = b.tensor(op.input).widened()

    def parameter(value: SSAValue) -> Tensor:
        return b.tensor(value).astype(x.element)

    factor = 1.0 if op.scale is None else parameter(op.scale)
    factor = factor / b.sqrt(parameter(op.variance) + op.epsilon.value.data)
    offset = (0.0 if op.bias is None else parameter(op.bias)) - parameter(op.mean) * factor
    y = x * _per_channel(factor, x) + _per_channel(offset, x)
    return y.astype(b.tensor(op.input).element)


@decomposition
def group_norm(op: nn.GroupNormOp, b: Builder) -> Tensor:
    x = runs = b.tensor(op.input).widened()
    if op.groups is not None:
        runs = x.unflatten(1, op.groups.value.data, x.shape[1] // op.groups.value.data)
    y = _standardized(op, runs, range(2, runs.rank)).reshape(*x.shape)
    return _scaled(op, y, trailing_axes=x.rank - 2)


@decomposition
def layer_norm(op: nn.LayerNormOp, b: Builder) -> Tensor:
    x = b.tensor(op.input).widened()
    return _scaled(op, _standardized(op, x, range(op.axis.value.data, x.rank)))


@decomposition
def rms_norm(op: nn.RMSNormOp, b: Builder) -> Tensor:
    x = b.tensor(op.input).widened()
    power = _mean_square(x, range(op.axis.value.data, x.rank))
    return _scaled(op, x * (1 / b.sqrt(power + op.epsilon.value.data)))


def _mean_square(x: Tensor, axes: Sequence[int]) -> Tensor:
    return mean(x * x, axes)


def _standardized(op: nn.NormOp, x: Tensor, axes: Sequence[int]) -> Tensor:
    deviation = x - mean(x, axes)
    variance = _mean_square(deviation, axes)
    return deviation * (1 / x.builder.sqrt(variance + op.epsilon.value.data))


def _scaled(op: nn.NormOp, y: Tensor, trailing_axes: int = 0) -> Tensor:
    """`y * scale + bias`, in the op's type. The parameters lack the last `trailing_axes`."""
    b = y.builder
    for kind, value in ((prim.MulOp, op.scale), (prim.AddOp, op.bias)):
        if value is not None:
            parameter = b.tensor(value).astype(y.element)[(..., *[None] * trailing_axes)]
            y = b.elementwise(kind, y, parameter)
    return y.astype(b.tensor(op.input).element)


def _per_channel(parameter: Tensor, x: Tensor) -> Tensor:
    return parameter[(..., *[None] * (x.rank - 2))]
