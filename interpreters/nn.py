"""The meaning of the activations, softmax and the normalizations."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from xdsl.ir import SSAValue

from rnnc.dialects import nn
from rnnc.interpreters.interpreter import Interpreter, Results, meaning, widened
from rnnc.support.arrays import Array

_erfc = np.vectorize(math.erfc, otypes=[np.float64])


def _activate(kind: str, x: Array, alpha: float = 0, beta: float = 0) -> Array:
    functions: Mapping[str, Callable[[], Array]] = {
        "relu": lambda: np.maximum(x, 0),
        "leaky_relu": lambda: np.where(x >= 0, x, alpha * x),
        "thresholded_relu": lambda: np.where((x > alpha) | np.isnan(x), x, 0),
        "elu": lambda: np.where(x >= 0, x, alpha * np.expm1(x)),
        "celu": lambda: np.where(x >= 0, x, alpha * np.expm1(x / alpha)),
        "selu": lambda: beta * np.where(x >= 0, x, alpha * np.expm1(x)),
        "gelu": lambda: x * _erfc(-x / math.sqrt(2)) / 2,
        "gelu_tanh": lambda: x / (1 + np.exp(-math.sqrt(8 / math.pi) * (x + 0.044715 * x**3))),
        "hard_sigmoid": lambda: np.clip(alpha * x + beta, 0, 1),
        "hard_swish": lambda: x * np.clip(x + 3, 0, 6) / 6,
        "swish": lambda: x / (1 + np.exp(-alpha * x)),
        "softplus": lambda: np.logaddexp(0, x),
        "softsign": lambda: x / (1 + np.abs(x)),
        "mish": lambda: x * np.tanh(np.logaddexp(0, x)),
    }
    return functions[kind]()


@meaning.register
def activation(op: nn.ActivationOp, run: Interpreter) -> Results:
    x = run[op.input]
    # A threshold must equal the float32 that was written the same way.
    precision = np.float64 if x.dtype == np.float64 else np.float32
    return [_activate(op.kind.data, widened(x), *(float(precision(p)) for p in op.parameters))]


@meaning.register
def prelu(op: nn.PReluOp, run: Interpreter) -> Results:
    x = widened(run[op.input])
    return [np.where(x >= 0, x, widened(run[op.slope]) * x)]


@meaning.register
def softmax(op: nn.SoftmaxOp | nn.LogSoftmaxOp, run: Interpreter) -> Results:
    x, axes = widened(run[op.input]), tuple(op.axes.get_values())
    x = x - x.max(axes, keepdims=True, initial=-np.inf)
    logarithm = x - np.log(np.exp(x).sum(axes, keepdims=True))
    return [np.exp(logarithm) if isinstance(op, nn.SoftmaxOp) else logarithm]


def _mean(x: Array, first_axis: int) -> Array:
    """Over the axes from `first_axis` on. Unlike NumPy's, it does not warn if they are empty."""
    return x.sum(tuple(range(first_axis, x.ndim)), keepdims=True) / math.prod(x.shape[first_axis:])


def _normalize(op: nn.NormOp, x: Array, first_axis: int) -> Array:
    if not isinstance(op, nn.RMSNormOp):
        x = x - _mean(x, first_axis)
    return x / np.sqrt(_mean(x**2, first_axis) + op.epsilon.value.data)


def _parameter(run: Interpreter, value: SSAValue | None, default: float) -> Array:
    return np.array(default) if value is None else widened(run[value])


def _affine(op: nn.NormOp, run: Interpreter, y: Array) -> Array:
    return y * _parameter(run, op.scale, 1) + _parameter(run, op.bias, 0)


@meaning.register
def batch_norm(op: nn.BatchNormOp, run: Interpreter) -> Results:
    x = np.moveaxis(widened(run[op.input]), 1, -1)
    y = (x - widened(run[op.mean])) / np.sqrt(widened(run[op.variance]) + op.epsilon.value.data)
    return [np.moveaxis(_affine(op, run, y), -1, 1)]


@meaning.register
def group_norm(op: nn.GroupNormOp, run: Interpreter) -> Results:
    x = widened(run[op.input])
    (batch, channels, *spatial), runs = x.shape, x
    if op.groups is not None:
        runs = x.reshape(batch, op.groups.value.data, channels // op.groups.value.data, *spatial)
    y = np.moveaxis(_normalize(op, runs, 2).reshape(x.shape), 1, -1)
    return [np.moveaxis(_affine(op, run, y), -1, 1)]


@meaning.register
def layer_norm(op: nn.LayerNormOp | nn.RMSNormOp, run: Interpreter) -> Results:
    return [_affine(op, run, _normalize(op, widened(run[op.input]), op.axis.value.data))]
