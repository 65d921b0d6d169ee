"""Ops that change a tensor's scale or type, and those that move or choose its integers."""

import numpy as np
from xdsl.dialects.builtin import i32

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.frontends.tflite.integer.affine import (
    NARROW,
    Affine,
    dequantized,
    plain,
    round_away,
)
from rnnc.frontends.tflite.integer.products import float_weights
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.table import quantized_entry
from rnnc.rewrites.decompose.rescale import rescaled


@quantized_entry("QUANTIZE")
def quantize(node: Node, b: Builder) -> Tensor:
    x, to = node.input(0), Affine.of(node.result(), (*NARROW, "INT32"))
    if is_float(x.element):
        return to.quantized(x)
    source = Affine.of(node.slot(0), (*NARROW, "INT32"))
    return to.stored(rescaled(source.centred(x), source.wide / to.wide))


@quantized_entry("DEQUANTIZE")
def dequantize(node: Node, b: Builder) -> Tensor:
    return dequantized(node.input(0), node.slot(0))


@quantized_entry("CONCATENATION")
def concatenation(node: Node, b: Builder) -> Tensor:
    """Converters give the pieces one scale. Only those of old uint8 models differ."""
    to = Affine.of(node.result(), (*NARROW, "INT32"))

    def piece(position: int, x: Tensor) -> Tensor:
        if (source := Affine.of(node.slot(position), [node.result().type])) == to:
            return x
        if node.result().type != "UINT8":
            return to.stored(rescaled(source.centred(x), source.wide / to.wide))
        ratio = source.scale * (1 / to.scale)
        steps = round_away(np.arange(256, dtype=np.float32) * ratio - source.zero_point * ratio)
        return b.constant(np.clip(steps + to.zero_point, 0, 255), to.element).take(x.astype(i32))

    node.choice("fused_activation_function", "NONE")
    return b.concat([piece(*pair) for pair in enumerate(node.inputs())], node.integer("axis"))


@quantized_entry("MAXIMUM", "MINIMUM", "REDUCE_MAX", "REDUCE_MIN", "CAST")
def on_stored_integers(node: Node, b: Builder) -> Tensor:
    return plain(node, {})


@quantized_entry("EMBEDDING_LOOKUP")
def embedding_lookup(node: Node, b: Builder) -> Tensor:
    return plain(node, {1: float_weights(node, 1)} if is_float(node.result().element) else {})


@quantized_entry("RESIZE_BILINEAR")
def through_floats(node: Node, b: Builder) -> Tensor:
    """It has no integer code, and is within a step of LiteRT's."""
    y = plain(node, {0: dequantized(node.input(0), node.slot(0))})
    return Affine.of(node.result()).quantized(y)
