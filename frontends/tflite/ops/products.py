"""Matrix products."""

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import product
from rnnc.frontends.operations.products import batch_letters, matmul
from rnnc.frontends.operations.views import reshaped
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.ops.activations import fused
from rnnc.frontends.tflite.table import entry


@entry("FULLY_CONNECTED")
def fully_connected(node: Node, b: Builder) -> Tensor:
    weights = node.input(1, rank=2)
    y = times_rows(rows_of(node, node.input(0), weights), weights)
    if (bias := node.optional(2)) is not None:
        y += bias.reshape(product(bias.shape))
    return fused(node, y)


def rows_of(node: Node, x: Tensor, weights: Tensor) -> Tensor:
    """The input of a FULLY_CONNECTED, cut into rows as long as those of the weights."""
    if node.flag("keep_num_dims") and x.rank:
        return x
    return reshaped(x, [-1, weights.shape[1]])


def times_rows(x: Tensor, weights: Tensor) -> Tensor:
    """`x @ weights.T`"""
    batch = batch_letters(x.rank - 1)
    return x.builder.contract(f"{batch}k,nk->{batch}n", x, weights)


@entry("BATCH_MATMUL", "CUSTOM:BatchMatMulV2")
def batch_matmul(node: Node, b: Builder) -> Tensor:
    return matmul(*_matrices(node))


def is_transposed(node: Node, position: int) -> bool:
    """The schemas have their own names for these options."""
    return any(map(node.flag, [("adj_x", "adjoint_lhs"), ("adj_y", "adjoint_rhs")][position]))


def _matrices(node: Node) -> list[Tensor]:
    """The two operands, transposed as the options say."""
    matrices: list[Tensor] = []
    for position in range(2):
        if (x := node.input(position)).rank < 2:
            raise ShapeError(f"input {position} must have at least two axes")
        matrices.append(x.move_axis(-1, -2) if is_transposed(node, position) else x)
    return matrices
