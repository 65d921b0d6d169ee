"""Softmax and the normalizations."""

from xdsl.dialects.builtin import f64
from xdsl.ir import Attribute

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.dialects.symbolic import product
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.operations.reductions import lp_norm
from rnnc.rewrites.decompose.normalization import moments
from rnnc.rewrites.decompose.pooling import pool
from rnnc.support.errors import CompileError


@onnx_op("", "Softmax", "LogSoftmax")
def softmax(node: Node, b: Builder) -> Tensor:
    """Before opset 13, the axes after `axis` are normalized with it."""
    x, kind = node.input(0), nn.SoftmaxOp if node.op_type == "Softmax" else nn.LogSoftmaxOp
    if node.opset < 13:
        return b.op(kind, x, axes=range(x.axis(node.integer("axis", 1)), x.rank))
    return b.op(kind, x, axes=[x.axis(node.integer("axis", -1))])


@onnx_op("", "BatchNormalization")
def batch_normalization(node: Node, b: Builder) -> list[Tensor]:
    whole, *parameters = (node.input(position) for position in range(5))
    x, momentum, running = whole, node.number("momentum", 0.9), list[Tensor]()
    if (not node.flag("spatial", True) and whole.rank > 1) or whole.rank == 1:
        # Every element of a batch row is a channel.
        x = whole.reshape(whole.shape[0], product(whole.shape[1:]))
        parameters = [p.reshape(product(p.shape)) for p in parameters]
    scale, bias, *statistics = parameters
    if node.flag("training_mode"):
        current = moments(x.widened(), [0, *range(2, x.rank)])
        current = [moment.reshape(product(moment.shape)) for moment in current]
        running = [
            (old.astype(new.element) * momentum + new * (1 - momentum)).astype(old.element)
            for old, new in zip(statistics, current, strict=True)
        ]
        statistics = current
    elif any(node.wants(position) for position in range(1, node.output_count)):
        raise CompileError("the outputs after Y need training_mode, which came with opset 14")
    y = b.op(nn.BatchNormOp, x, *statistics, scale=scale, bias=bias, epsilon=_epsilon(node))
    return [y.reshape(*whole.shape), *running]


@onnx_op("", "InstanceNormalization")
def instance_normalization(node: Node, b: Builder) -> Tensor:
    return b.op(nn.GroupNormOp, *map(node.input, range(3)), epsilon=_epsilon(node))


@onnx_op("", "GroupNormalization")
def group_normalization(node: Node, b: Builder) -> Tensor:
    """Before opset 21, scale and bias have an element for each group."""
    x, groups, parameters = node.input(0), node.integer("num_groups"), map(node.input, (1, 2))
    if node.opset < 21 and x.rank > 1 and groups > 0:
        shape = (groups, x.shape[1] // groups)
        parameters = (
            p.reshape(groups, 1).broadcast_to(shape).reshape(product(shape)) for p in parameters
        )
    y = b.op(nn.GroupNormOp, _stashed(node), *parameters, groups=groups, epsilon=_epsilon(node))
    return y.astype(x.element)


@onnx_op("", "LayerNormalization")
def layer_normalization(node: Node, b: Builder) -> list[Tensor]:
    x, scale, bias = _stashed(node), node.input(1), node.optional(2)
    axis, epsilon = x.axis(node.integer("axis", -1)), _epsilon(node)
    if all(p is None or p.rank <= x.rank - axis for p in (scale, bias)):
        parameters = (None if p is None else p.broadcast_to(x.shape[axis:]) for p in (scale, bias))
        y = b.op(nn.LayerNormOp, x, *parameters, axis=axis, epsilon=epsilon)
    else:
        y = b.op(nn.LayerNormOp, x, axis=axis, epsilon=epsilon)
        y = y * scale.astype(x.element).broadcast_to(x.shape)
        y = y if bias is None else y + bias.astype(x.element).broadcast_to(x.shape)
    y = y.astype(node.input(0).element)
    if not (node.wants(1) or node.wants(2)):
        return [y]
    mean, variance = moments(x.widened(), range(axis, x.rank))
    return [y, *(t.astype(_stash_type(node)) for t in (mean, 1 / b.sqrt(variance + epsilon)))]


@onnx_op("", "RMSNormalization", "SimplifiedLayerNormalization")
def rms_normalization(node: Node, b: Builder) -> Tensor:
    """The second name is the one that ONNX Runtime saves. The result has the type of the scale."""
    x, scale = _stashed(node), node.input(1)
    axis, epsilon = x.axis(node.integer("axis", -1)), _epsilon(node)
    if scale.rank <= x.rank - axis and scale.element == x.element:
        return b.op(nn.RMSNormOp, x, scale.broadcast_to(x.shape[axis:]), axis=axis, epsilon=epsilon)
    y = b.op(nn.RMSNormOp, x, axis=axis, epsilon=epsilon)
    return y.astype(scale.element) * scale.broadcast_to(x.shape)


@onnx_op("", "LpNormalization")
def lp_normalization(node: Node, b: Builder) -> Tensor:
    x, axis = node.input(0).widened(), node.integer("axis", -1)
    if (p := node.integer("p", 2)) not in (1, 2):
        raise CompileError(f"p must be 1 or 2, found {p}")
    norm = lp_norm(x, p, lambda powers: powers.reduce("sum", [axis], keep=True))
    return b.where(b.compare("eq", norm, 0), 0, x / norm).astype(node.input(0).element)


@onnx_op("", "LRN")
def local_response_normalization(node: Node, b: Builder) -> Tensor:
    x = node.input(0).widened()
    if (size := node.integer("size")) < 1:
        raise CompileError(f"size must be positive, found {size}")
    window = nn.Window(size, before=(size - 1) // 2, after=size // 2)
    squares = pool((x * x).move_axis(1, -1), "sum", x.rank - 1, [window]).move_axis(-1, 1)
    base = node.number("bias", 1.0) + node.number("alpha", 1e-4) / size * squares
    y = x * b.elementwise(prim.PowOp, base, -node.number("beta", 0.75))
    return y.astype(node.input(0).element)


def _epsilon(node: Node) -> float:
    return node.number("epsilon", 1e-5)


def _stash_type(node: Node) -> Attribute:
    element = node.element("stash_type", 1)
    if not is_float(element):
        raise CompileError(f"stash_type must be a float type, found {element}")
    return element


def _stashed(node: Node) -> Tensor:
    """The input, in a type whose statistics are at least as precise as `stash_type` asks."""
    return node.input(0).astype(f64) if _stash_type(node) == f64 else node.input(0)
