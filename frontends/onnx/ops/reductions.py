"""Ops that combine the elements along axes."""

from xdsl.dialects.builtin import f64

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import compute_type, is_float
from rnnc.dialects.symbolic import product
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import listed_axes, size_in
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.onnx.undecided import decided
from rnnc.frontends.operations import reductions
from rnnc.frontends.operations.arithmetic import widest_integer

_KINDS = {"ReduceMax": "max", "ReduceMin": "min", "ReduceProd": "product", "ReduceSum": "sum"}


def _axes_and_keep(node: Node) -> tuple[list[int], bool]:
    x = node.input(0)
    default = () if node.flag("noop_with_empty_axes") else range(x.rank)
    axes = {x.axis(axis) for axis in listed_axes(node, 1) or default}
    return sorted(axes), node.flag("keepdims", True)


@onnx_op("", *_KINDS)
def reduce(node: Node, b: Builder) -> Tensor:
    return node.input(0).reduce(_KINDS[node.op_type], *_axes_and_keep(node))


@onnx_op("", "ReduceMean")
def mean(node: Node, b: Builder) -> Tensor:
    x, (axes, keep) = node.input(0), _axes_and_keep(node)
    wide = compute_type(x.element) if is_float(x.element) else widest_integer(x.element)
    total = x.astype(wide).reduce("sum", axes, keep)
    return (total / product(x.shape[axis] for axis in axes)).astype(x.element)


@onnx_op("", "ReduceL1", "ReduceSumSquare")
def sum_of_magnitudes(node: Node, b: Builder) -> Tensor:
    element = node.input(0).element
    x = node.input(0).widened()
    terms = abs(x) if node.op_type == "ReduceL1" else x * x
    return terms.reduce("sum", *_axes_and_keep(node)).astype(element)


@onnx_op("", "ReduceL2")
def norm(node: Node, b: Builder) -> Tensor:
    x = _as_floats(node.input(0))
    return b.sqrt((x * x).reduce("sum", *_axes_and_keep(node))).astype(node.input(0).element)


@onnx_op("", "ReduceLogSumExp")
def log_sum_exp(node: Node, b: Builder) -> Tensor:
    """ONNX's own body overflows where the result is finite."""
    x = node.input(0)
    return reductions.log_sum_exp(_as_floats(x), *_axes_and_keep(node)).astype(x.element)


def _as_floats(x: Tensor) -> Tensor:
    return x.astype(compute_type(x.element) if is_float(x.element) else f64)


@onnx_op("", "ArgMax", "ArgMin")
def position_of_extreme(node: Node, b: Builder) -> Tensor:
    kind = "max" if node.op_type == "ArgMax" else "min"
    axis, keep = node.integer("axis", 0), node.flag("keepdims", True)
    last = node.flag("select_last_index")
    return reductions.position_of_extreme(node.input(0), kind, axis, keep, last)


@onnx_op("", "TopK")
def top_k(node: Node, b: Builder) -> list[Tensor]:
    # The sorted order is also one of those that `sorted = 0` allows.
    node.ignore("sorted")
    x = node.input(0)
    axis = x.axis(node.integer("axis", -1))
    k = node.integer("k") if node.opset < 10 else size_in(node.input(1), "k")
    return reductions.top_k(x, axis, k, node.flag("largest", True))


@onnx_op("", "CumSum", "CumProd")
def cumulative(node: Node, b: Builder) -> Tensor:
    x, exclusive = node.input(0), node.flag("exclusive")
    (axis,) = decided(b, [size_in(node.input(1), "axis")], "the axis")
    total = reductions.cumulative_sum if node.op_type == "CumSum" else reductions.cumulative_product
    return total(x, axis, exclusive, node.flag("reverse"))


@onnx_op("", "LogCumSumExp")
def cumulative_log_sum_exp(node: Node, b: Builder) -> Tensor:
    return reductions.cumulative_log_sum_exp(node.input(0), node.integer("axis", 0))
