"""Matrix products, and attention."""

import math
from collections.abc import Sequence

from rnnc.dialects import nn
from rnnc.dialects.builder import Tensor
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.elements import is_bool
from rnnc.frontends.operations import products
from rnnc.frontends.operations.indexing import positions
from rnnc.frontends.torch.ops.sources import dropout
from rnnc.frontends.torch.table import Call, torch_op


@torch_op("aten", "linear")
def linear(call: Call, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    equation = "...k,nk->...n" if weight.rank == 2 else "...k,k->..."
    y = products.einsum(equation, [call.tensor(x), call.tensor(weight)])
    return y if bias is None else y + call.tensor(bias)


@torch_op("aten", "bilinear")
def bilinear(
    call: Call, input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None
) -> Tensor:
    y = einsum(call, "...i,nij,...j->...n", [input1, weight, input2])
    return y if bias is None else y + call.tensor(bias)


@torch_op("aten", "matmul")
def matmul(call: Call, x: Tensor, other: Tensor) -> Tensor:
    return products.matmul(call.tensor(x), call.tensor(other))


@torch_op("aten", "mm", "bmm")
def mm(call: Call, x: Tensor, mat2: Tensor) -> Tensor:
    return matmul(call, x, mat2)


@torch_op("aten", "mv")
def mv(call: Call, x: Tensor, vec: Tensor) -> Tensor:
    return matmul(call, x, vec)


@torch_op("aten", "dot")
def dot(call: Call, x: Tensor, tensor: Tensor) -> Tensor:
    return matmul(call, x, tensor)


@torch_op("aten", "outer")
def outer(call: Call, x: Tensor, vec2: Tensor) -> Tensor:
    return call.tensor(x)[:, None] * call.tensor(vec2)


@torch_op("aten", "addmm")
def addmm(
    call: Call, x: Tensor, mat1: Tensor, mat2: Tensor, beta: Operand, alpha: Operand
) -> Tensor:
    y = matmul(call, mat1, mat2)
    # A factor of 0 drops its term, NaN and all.
    if alpha == 0:
        y = call.b.full(y.shape, 0, y.element)
    elif alpha != 1:
        y = y * call.tensor(alpha)
    if beta == 0:
        return y
    return y + (call.tensor(x) if beta == 1 else call.tensor(x) * call.tensor(beta))


@torch_op("aten", "baddbmm")
def baddbmm(
    call: Call, x: Tensor, batch1: Tensor, batch2: Tensor, beta: Operand, alpha: Operand
) -> Tensor:
    return addmm(call, x, batch1, batch2, beta, alpha)


@torch_op("aten", "einsum", ignores=("path",))
def einsum(call: Call, equation: str, tensors: Sequence[Tensor]) -> Tensor:
    """`path` only suggests an order."""
    return products.einsum(equation, [call.tensor(x) for x in tensors])


@torch_op("aten", "scaled_dot_product_attention")
def attention(
    call: Call,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None,
    dropout_p: float,
    is_causal: bool,
    scale: float | None,
) -> Tensor:
    b, last = call.b, max(query.rank, key.rank) - 1
    scores = products.einsum("...qe,...ke->...qk", [call.tensor(query), call.tensor(key)])
    scores = scores / b.sqrt(call.tensor(query.shape[-1])) if scale is None else scores * scale
    if is_causal:
        scores = b.where(positions(scores, last) <= positions(scores, last - 1), scores, -math.inf)
    if attn_mask is not None and is_bool(attn_mask.element):
        scores = b.where(attn_mask, scores, -math.inf)
    elif attn_mask is not None:
        scores = scores + call.tensor(attn_mask)
    weights = b.op(nn.SoftmaxOp, scores, axes=[last])
    # A query that may see nothing gives zeros.
    sees_nothing = b.compare("eq", scores.reduce("max", [last], keep=True), -math.inf)
    weights = b.where(sees_nothing, 0, weights)
    return matmul(call, dropout(call, weights, dropout_p, train=True), value)
