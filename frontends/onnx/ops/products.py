"""MatMul, Gemm and Einsum."""

from xdsl.dialects.builtin import f64

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.dialects.shape_rules import ShapeError
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.operations import products


@onnx_op("", "MatMul")
def matmul(node: Node, b: Builder) -> Tensor:
    return products.matmul(node.input(0), node.input(1))


@onnx_op("", "Gemm")
def gemm(node: Node, b: Builder) -> Tensor:
    lhs, rhs, bias = node.input(0), node.input(1), node.optional(2)
    if rhs.rank != 2 or (lhs.rank != 2 if node.opset < 29 else lhs.rank < 1):
        raise ShapeError(f"the operands must be matrices, found ranks {lhs.rank} and {rhs.rank}")
    rows = (products.batch_letters(lhs.rank - 2) + "m") * (lhs.rank > 1)
    left = rows[:-1] + "k" + rows[-1:] if node.flag("transA") else rows + "k"
    y = b.contract(f"{left},{'nk' if node.flag('transB') else 'kn'}->{rows}n", lhs, rhs)
    alpha, beta = node.number("alpha", 1.0), node.number("beta", 1.0)
    wide = y.element if is_float(y.element) or alpha == beta == 1 else f64
    y = y.astype(wide) if alpha == 1 else y.astype(wide) * alpha
    if bias is not None and beta != 0:
        bias = bias if wide == lhs.element else bias.astype(wide)
        y += (bias if beta == 1 else bias * beta).broadcast_to(y.shape)
    return y.astype(lhs.element)


@onnx_op("", "Einsum")
def einsum(node: Node, b: Builder) -> Tensor:
    return products.einsum(node.string("equation"), node.variadic())
