"""Ops that make a tensor from attributes and sizes."""

import numpy as np
from xdsl.dialects.builtin import f64, i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import compute_type, element_of, is_float
from rnnc.dialects.nn.shape import ShapeOp
from rnnc.dialects.shape_rules import SIZE_LIMIT
from rnnc.dialects.symbolic import Size, maximum, product
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import scalar, size_in, sizes_in
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.operations.checks import require_all
from rnnc.support.errors import CompileError


@onnx_op("", "Constant")
def constant(node: Node, b: Builder) -> Tensor:
    match node.unread():
        case ["value" | "sparse_value" as name]:
            return b.constant(node.array(name, sparse=name == "sparse_value"))
        case ["value_float" as name]:
            return b.constant(np.float32(node.number(name)))
        case ["value_floats" as name]:
            return b.constant(np.array(node.numbers(name), np.float32))
        case ["value_int" as name]:
            return b.constant(node.integer(name), i64)
        case ["value_ints" as name]:
            return b.constant(node.integers(name), i64)
        case names:
            raise CompileError(f"expected one attribute that holds numbers, found {names}")


@onnx_op("", "ConstantOfShape")
def constant_of_shape(node: Node, b: Builder) -> Tensor:
    value = node.array("value") if node.has("value") else np.zeros(1, np.float32)
    if value.size != 1:
        raise CompileError(f"value must have one element, found {value.size}")
    return b.full(sizes_in(node.input(0), "the shape"), value, element_of(value.dtype))


@onnx_op("", "Shape")
def shape(node: Node, b: Builder) -> Tensor:
    end = node.integer("end") if node.has("end") else None
    return b.op(ShapeOp, node.input(0), start=node.integer("start", 0), end=end)


@onnx_op("", "Size")
def size(node: Node, b: Builder) -> Tensor:
    return b.sizes([product(node.input(0).shape)]).transpose()


def _distance(start: Tensor, limit: Tensor, b: Builder) -> Size:
    """`start - limit`. A distance that saturates or wraps round would give a wrong count."""
    wrapped = size_in(start - limit, "the span")
    saturated = size_in(start, "start") - size_in(limit, "limit")
    for distance in (wrapped, -wrapped, saturated, -saturated):
        b.require(SIZE_LIMIT - 1 - distance, "the ends of a Range are 2^48 or more apart")
    return wrapped


@onnx_op("", "Range")
def arange(node: Node, b: Builder) -> Tensor:
    element = node.input(0).element
    wide = compute_type(element) if is_float(element) else i64
    if node.has("stash_type") and wide != element and is_float(element):
        wide = node.element("stash_type")
    node.ignore("stash_type")
    start, limit, delta = (
        scalar(node.input(position), name).astype(wide)
        for position, name in enumerate(("start", "limit", "delta"))
    )
    require_all(b.compare("ne", delta, 0), "the delta of a Range is zero")
    if is_float(element):
        steps = (limit - start).astype(f64) / delta.astype(f64)
        count = size_in(b.op(prim.CeilOp, steps).astype(i64), "the count")
    else:
        count = -(_distance(start, limit, b) // size_in(delta, "delta"))
    values = b.iota(maximum(count, 0)).astype(wide)
    values = values if delta.array == 1 else values * delta
    return (values if start.array == 0 else values + start).astype(element)
