"""Ops that read sizes, and those that make a tensor from them."""

from xdsl.dialects.builtin import f64, i64

from rnnc.dialects import nn, prim, symbolic
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.frontends.operations.checks import require_all
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.table import entry


@entry("SHAPE", moves=True)
def shape(node: Node, b: Builder) -> Tensor:
    node.ignore("out_type")
    return b.op(nn.ShapeOp, node.input(0)).astype(node.result().element)


@entry("RANK", moves=True)
def rank(node: Node, b: Builder) -> Tensor:
    return b.constant(node.input(0).rank, node.result().element)


@entry("BROADCAST_ARGS")
def broadcast_args(node: Node, b: Builder) -> Tensor:
    shapes = node.sizes(0), node.sizes(1)
    first, second = ((1,) * (max(map(len, shapes)) - len(x)) + x for x in shapes)
    for m, n in zip(first, second, strict=True):
        differs = symbolic.minimum(*map(symbolic.is_nonzero, (m - 1, n - 1, m - n)))
        b.require(-differs, "the shapes do not broadcast: sizes {} and {}", m, n)
    return b.sizes(list(map(symbolic.broadcast, first, second))).astype(node.input(0).element)


@entry("FILL", moves=True)
def fill(node: Node, b: Builder) -> Tensor:
    return node.input(1).reshape().broadcast_to(node.sizes(0))


@entry("ZEROS_LIKE")
def zeros_like(node: Node, b: Builder) -> Tensor:
    return b.full(node.input(0).shape, 0, node.input(0).element)


@entry("RANGE")
def arange(node: Node, b: Builder) -> Tensor:
    start, limit, delta = (node.input(position).reshape() for position in range(3))
    require_all(b.compare("ne", delta, 0), "the delta of a RANGE is zero")
    if is_float(start.element):
        (count,) = b.op(prim.CeilOp, ((limit - start) / delta).astype(f64)).astype(i64).items()
    else:
        (first,), (end,), (step,) = (node.sizes(position, 1) for position in range(3))
        count = -((first - end) // step)
    values = b.iota(symbolic.maximum(count, 0)).astype(start.element)
    values = values if delta.array == 1 else values * delta
    return values if start.array == 0 else values + start
