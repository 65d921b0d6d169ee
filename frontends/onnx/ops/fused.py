"""The ops that ONNX Runtime leaves in a model that it has optimised and saved."""

from collections.abc import Iterable

from rnnc.dialects import nn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import shaped
from rnnc.frontends.onnx.ops.activations import KINDS
from rnnc.frontends.onnx.ops.products import gemm
from rnnc.frontends.onnx.ops.windows import conv
from rnnc.frontends.onnx.table import ORT, onnx_op
from rnnc.frontends.operations.products import matmul
from rnnc.support.errors import CompileError


def _activated(x: Tensor, name: str, parameters: Iterable[float]) -> Tensor:
    b = x.builder
    if name in ("Tanh", "Sigmoid"):
        return b.tanh(x) if name == "Tanh" else b.sigmoid(x)
    if name == "Relu":
        return b.op(nn.ActivationOp, x, kind="relu")
    if name not in (*KINDS, "Clip"):
        raise CompileError(f"activation {name!r} is not supported")
    values, count = list(parameters), 2 if name == "Clip" else len(KINDS[name][1])
    if len(values) != count:
        raise CompileError(f"activation {name} takes {count} parameters, found {len(values)}")
    if name == "Clip":
        return b.clip(x, *values)
    named = dict(zip(("alpha", "beta"), values, strict=False))
    return b.op(nn.ActivationOp, x, kind=KINDS[name][0], **named)


@onnx_op(ORT, "FusedConv")
def fused_conv(node: Node, b: Builder) -> Tensor:
    y = conv(node, b)
    if (addend := node.optional(3)) is not None:
        y += shaped(addend, y.shape, "Z")
    name, parameters = node.string("activation", ""), node.numbers("activation_params", ())
    return _activated(y, name, parameters) if name else y


@onnx_op(ORT, "FusedGemm")
def fused_gemm(node: Node, b: Builder) -> Tensor:
    name = node.string("activation", "")
    defaults = KINDS[name][1] if name in KINDS else dict[str, float]()
    parameters = (node.number(f"activation_{key}", value) for key, value in defaults.items())
    return _activated(gemm(node, b), name, parameters) if name else gemm(node, b)


@onnx_op(ORT, "FusedMatMul", "TransposeMatMul")
def fused_matmul(node: Node, b: Builder) -> Tensor:
    def operand(position: int, letter: str) -> Tensor:
        x = node.input(position)
        x = x.move_axis(0, -2) if node.flag(f"transBatch{letter}") else x
        return x.move_axis(-1, -2) if node.flag(f"trans{letter}") and x.rank > 1 else x

    y, alpha = matmul(operand(0, "A"), operand(1, "B")), node.number("alpha", 1.0)
    return y if alpha == 1 else y * alpha


@onnx_op(ORT, "Gelu", "BiasGelu", "FastGelu")
def gelu(node: Node, b: Builder) -> Tensor:
    x, bias = node.input(0), node.optional(1)
    x = x if bias is None else x + shaped(bias, x.shape[-1:], "the bias")
    return b.op(nn.ActivationOp, x, kind="gelu_tanh" if node.op_type == "FastGelu" else "gelu")


@onnx_op(ORT, "QuickGelu")
def quick_gelu(node: Node, b: Builder) -> Tensor:
    return b.op(nn.ActivationOp, node.input(0), kind="swish", alpha=node.number("alpha", 1.702))


@onnx_op(ORT, "SkipLayerNormalization", "SkipSimplifiedLayerNormalization")
def skip_normalization(node: Node, b: Builder) -> list[Tensor | None]:
    x, scale, centres = node.input(0), node.input(2), node.op_type == "SkipLayerNormalization"
    x += node.input(1).broadcast_to(x.shape)
    if (bias := node.optional(4 if centres else 3)) is not None:
        x += shaped(bias, x.shape[-1:], "bias")
    kind, shift = (nn.LayerNormOp, node.optional(3)) if centres else (nn.RMSNormOp, None)
    y = b.op(kind, x, scale, shift, axis=x.axis(-1), epsilon=node.number("epsilon", 1e-12))
    # The statistics are for training.
    return [y, None, None, x]
