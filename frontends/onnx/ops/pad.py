"""Pad, whose amounts and fill were attributes before opset 11."""

from xdsl.dialects.builtin import i64

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.nn.pad import MODES, PadOp
from rnnc.dialects.shape_rules import static_shape
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import scalar
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.onnx.undecided import decided


@onnx_op("", "Pad")
def pad(node: Node, b: Builder) -> Tensor:
    x, mode = node.input(0), node.choice("mode", *MODES)
    if node.opset < 11:
        pads, axes = b.constant(node.integers("pads"), i64), None
        fill = b.constant(node.number("value", 0.0)).astype(x.element)
    else:
        pads, fill, axes = node.input(1), node.optional(2), node.optional(3)
    if axes is not None and static_shape(axes.shape) is None:
        axes = axes.reshape(*decided(b, axes.shape, "the number of axes"))
    # ONNX Runtime takes the list as a row too.
    if pads.rank == 2 and pads.shape[0] == 1:
        pads = pads[0]
    if static_shape(pads.shape) is None:
        count = axes.shape[0] if axes is not None and axes.rank == 1 else x.rank
        pads = pads.reshape(count, 2) if pads.rank == 2 else pads.reshape(2 * count)
    # Exporters give an empty tensor for a fill that they leave out.
    if mode != "constant" or (fill is not None and 0 in fill.shape):
        fill = None
    fill = None if fill is None else scalar(fill, "the fill")
    return b.op(PadOp, x, pads=pads, axes=axes, fill=fill, mode=mode)
