"""Ops that sum, search or normalize along axes."""

from xdsl.dialects.builtin import i64

from rnnc.dialects import nn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import product
from rnnc.frontends.operations.reductions import cumulative_sum, position_of_extreme, top_k
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.ops.activations import fused
from rnnc.frontends.tflite.table import entry

_KINDS = {
    "SUM": "sum",
    "REDUCE_PROD": "product",
    "REDUCE_MAX": "max",
    "REDUCE_MIN": "min",
    "REDUCE_ANY": "max",
    "REDUCE_ALL": "min",
}


def axes_of(node: Node) -> list[int]:
    """Those of a reduction, which may list one twice."""
    return sorted({node.input(0).axis(axis) for axis in node.constants(1)})


@entry(*_KINDS)
def reduce(node: Node, b: Builder) -> Tensor:
    return node.input(0).reduce(_KINDS[node.op], axes_of(node), node.flag("keep_dims"))


@entry("MEAN")
def mean(node: Node, b: Builder) -> Tensor:
    x, axes = node.input(0), axes_of(node)
    wide = x.widened() if is_float(x.element) else x.astype(i64)
    total = wide.reduce("sum", axes, node.flag("keep_dims"))
    return (total / product(x.shape[axis] for axis in axes)).astype(x.element)


@entry("ARG_MAX", "ARG_MIN", moves=True)
def arg_extreme(node: Node, b: Builder) -> Tensor:
    node.ignore("output_type")
    (axis,), kind = node.constants(1, 1), node.op[4:].lower()
    return position_of_extreme(node.input(0), kind, axis, keep=False).astype(node.result().element)


@entry("TOPK_V2", moves=True)
def top(node: Node, b: Builder) -> list[Tensor]:
    values, indices = top_k(node.input(0), -1, *node.sizes(1, 1), largest=True)
    return [values, indices.astype(node.result(1).element)]


@entry("CUMSUM")
def cumsum(node: Node, b: Builder) -> Tensor:
    (axis,) = node.constants(1, 1)
    return cumulative_sum(node.input(0), axis, node.flag("exclusive"), node.flag("reverse"))


@entry("L2_NORMALIZATION")
def l2_normalization(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    return x / b.maximum(b.sqrt((x * x).reduce("sum", [-1], keep=True)), 1e-6)


@entry("INSTANCE_NORM")
def instance_norm(node: Node, b: Builder) -> Tensor:
    """Circle's. The channels are last in an image, and in the middle of three axes."""
    x = node.input(0)
    if x.rank not in (3, 4):
        raise ShapeError(f"the input must have rank 3 or 4, found {x.rank}")
    channels = 3 if x.rank == 4 else 1
    scale, bias = (
        node.input(i).reshape(product(node.input(i).shape)).broadcast_to([x.shape[channels]])
        for i in (1, 2)
    )
    fields = {"scale": scale, "bias": bias, "epsilon": node.number("epsilon")}
    return fused(
        node, b.op(nn.GroupNormOp, x.move_axis(channels, 1), **fields).move_axis(1, channels)
    )


@entry("RMS_NORM")
def rms_norm(node: Node, b: Builder) -> Tensor:
    """Circle's."""
    x = node.input(0)
    scale = node.input(1, rank=1).broadcast_to([x.shape[axis := x.axis(-1)]])
    return b.op(nn.RMSNormOp, x, scale=scale, axis=axis, epsilon=node.number("epsilon"))
