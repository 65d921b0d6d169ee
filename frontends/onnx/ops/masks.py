"""Ops that make a mask, or select by one."""

from xdsl.dialects.builtin import i64

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.symbolic import minimum, product
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import scalar, shaped, size_in
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.operations import masks, reductions
from rnnc.frontends.operations.indexing import as_rows


@onnx_op("", "NonZero")
def nonzero(node: Node, b: Builder) -> Tensor:
    return b.concat([indices[None] for indices in masks.nonzero(node.input(0))], 0)


@onnx_op("", "Compress")
def compress(node: Node, b: Builder) -> Tensor:
    """The part of the condition that lies past the end of the axis is ignored."""
    x, mask, axis = node.input(0), node.input(1), node.integer("axis", 0)
    x = x if node.has("axis") else as_rows(x, x.rank)
    if mask.rank == 1:
        mask = mask.narrow(0, 0, minimum(mask.shape[0], x.shape[x.axis(axis)]))
    return masks.compress(x, mask, axis)


@onnx_op("", "Trilu")
def triangle(node: Node, b: Builder) -> Tensor:
    diagonal = 0 if (k := node.optional(1)) is None else scalar(k, "k")
    return masks.triangle(node.input(0), diagonal, node.flag("upper", True))


@onnx_op("", "EyeLike")
def eye(node: Node, b: Builder) -> Tensor:
    x = shaped(node.input(0), [None, None], "the input")
    element = node.element("dtype") if node.has("dtype") else x.element
    return b.compare("eq", masks.diagonals(x), node.integer("k", 0)).astype(element)


@onnx_op("", "OneHot")
def one_hot(node: Node, b: Builder) -> Tensor:
    indices, values = node.input(0).astype(i64)[..., None], shaped(node.input(2), [2], "values")
    depth = size_in(node.input(1).astype(i64), "depth")
    b.require(depth - 1, "depth must be positive, found {}", depth)
    is_on = b.compare("eq", b.where(indices < 0, indices + depth, indices), b.iota(depth))
    return b.where(is_on.move_axis(-1, node.integer("axis", -1)), values[1], values[0])


@onnx_op("", "Hardmax")
def hardmax(node: Node, b: Builder) -> Tensor:
    """Before opset 13, the axes after `axis` count as one with it."""
    whole = node.input(0)
    x, axis = whole, whole.axis(node.integer("axis", 1 if node.opset < 13 else -1))
    if node.opset < 13:
        x = whole.reshape(*whole.shape[:axis], product(whole.shape[axis:]))
    return reductions.hardmax(x, axis).reshape(*whole.shape)
