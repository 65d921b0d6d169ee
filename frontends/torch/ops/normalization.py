"""Softmax and the normalizations."""

from collections.abc import Sequence

import numpy as np

from rnnc.dialects import nn
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import dtype_of
from rnnc.dialects.symbolic import Size
from rnnc.frontends.torch.table import TRAINING_MODE, Call, torch_op
from rnnc.rewrites.decompose.normalization import moments
from rnnc.support.errors import CompileError


@torch_op("aten", "softmax", "_softmax", "log_softmax", "_log_softmax", ignores=("half_to_float",))
def softmax(call: Call, x: Tensor, dim: int) -> Tensor:
    kind = nn.LogSoftmaxOp if "log" in call.name else nn.SoftmaxOp
    return call.b.op(kind, x.astype(call.element), axes=[x.axis(dim)] if x.rank else [])


@torch_op(
    "aten",
    "batch_norm",
    "native_batch_norm",
    "_native_batch_norm_legit",
    "_native_batch_norm_legit_functional",
    "_native_batch_norm_legit_no_training",
    ignores=("momentum", "cudnn_enabled"),
)
def batch_norm(
    call: Call,
    x: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    eps: float,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    training: bool = False,
) -> Tensor | list[Tensor]:
    """A layer that tracks no statistics always uses those of the batch."""
    if running_mean is None or running_var is None:
        current = moments(x.widened(), [0, *range(2, x.rank)])
        running_mean, running_var = (moment.transpose(1) for moment in current)
    elif training:
        raise CompileError(TRAINING_MODE)
    y = call.b.op(nn.BatchNormOp, x, running_mean, running_var, weight, bias, epsilon=eps)
    return y if call.name == "batch_norm" else [y]


@torch_op("aten", "instance_norm", ignores=("momentum", "cudnn_enabled"))
def instance_norm(
    call: Call,
    x: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    use_input_stats: bool,
    eps: float,
) -> Tensor:
    if use_input_stats and running_mean is not None:
        raise CompileError(TRAINING_MODE)
    if use_input_stats:
        return call.b.op(nn.GroupNormOp, x, weight, bias, epsilon=eps)
    return call.b.op(nn.BatchNormOp, x, running_mean, running_var, weight, bias, epsilon=eps)


@torch_op("aten", "group_norm", ignores=("cudnn_enabled",))
def group_norm(
    call: Call, x: Tensor, num_groups: int, weight: Tensor | None, bias: Tensor | None, eps: float
) -> Tensor:
    return call.b.op(nn.GroupNormOp, x, weight, bias, groups=num_groups, epsilon=eps)


@torch_op("aten", "layer_norm", ignores=("cudnn_enable",))
def layer_norm(
    call: Call,
    x: Tensor,
    normalized_shape: Sequence[Size],
    weight: Tensor | None,
    bias: Tensor | None,
    eps: float,
) -> Tensor:
    axis = x.rank - len(normalized_shape)
    return call.b.op(nn.LayerNormOp, x, weight, bias, axis=axis, epsilon=eps)


@torch_op("aten", "rms_norm")
def rms_norm(
    call: Call,
    x: Tensor,
    normalized_shape: Sequence[Size],
    weight: Tensor | None,
    eps: float | None,
) -> Tensor:
    eps = float(np.finfo(dtype_of(call.working_type)).eps) if eps is None else eps
    return call.b.op(nn.RMSNormOp, x, weight, axis=x.rank - len(normalized_shape), epsilon=eps)
