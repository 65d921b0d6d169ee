"""Sums, products and comparisons of elements."""

import math

from xdsl.dialects.builtin import i16, i32, i64

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.quant import fixed_point
from rnnc.dialects.symbolic import maximum, product
from rnnc.frontends.tflite.integer.affine import (
    BYTES,
    NARROW,
    Affine,
    floor_log2,
    plain,
    rounded_shift,
)
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.ops.reductions import axes_of
from rnnc.frontends.tflite.table import quantized_entry
from rnnc.rewrites.decompose.rescale import rescaled


def _pair(node: Node) -> tuple[Affine, Affine, Tensor, Tensor]:
    """The scales of two inputs of one type, and the inputs less their zero points."""
    first = Affine.of(node.slot(0))
    second = Affine.of(node.slot(1), [node.slot(0).type])
    return first, second, first.centred(node.input(0)), second.centred(node.input(1))


def _on_one_scale(node: Node, bits: int) -> tuple[list[Tensor], float]:
    """Two inputs on a scale with nearly `bits` more bits than the coarser has, and that scale."""
    first, second, x, y = _pair(node)
    common = 2 * max(first.wide, second.wide)
    pair = rescaled(x << bits, first.wide / common), rescaled(y << bits, second.wide / common)
    return x.builder.align(*pair, at_run_time=True), common / 2**bits


@quantized_entry("ADD", "SUB")
def add(node: Node, b: Builder) -> Tensor:
    if node.result().type not in NARROW:
        return plain(node, {})
    to, (first, second, x, y) = Affine.of(node.result()), _pair(node)
    powers = [math.log2(affine.wide) for affine in (first, second, to)]
    are_powers = all(abs(power - round(power)) < 1e-3 for power in powers)
    shifts = [round(powers[2]) - round(power) for power in powers[:2]]
    if to.element == i16 and node.flag("pot_scale_int16") and are_powers and min(shifts) == 0:
        pair = map(fixed_point.quotient, (x, y), (min(shift, 30) for shift in shifts))
        (x, y), scale = b.align(*pair, at_run_time=True), to.wide
    else:
        (x, y), scale = _on_one_scale(node, 15 if to.element == i16 else 20)
    total = x + y if node.op == "ADD" else x - y
    return to.stored(rescaled(total, scale / to.wide), node.activation())


@quantized_entry("MUL")
def multiply(node: Node, b: Builder) -> Tensor:
    if node.result().type not in NARROW:
        return plain(node, {})
    to, (first, second, x, y) = Affine.of(node.result()), _pair(node)
    x, y = b.align(x, y, at_run_time=True)
    scale = first.wide * second.wide / to.wide
    return to.stored(rescaled(x * y, scale), node.activation())


@quantized_entry("DIV")
def divide(node: Node, b: Builder) -> Tensor:
    """A divisor of 0 gives 0."""
    if node.result().type not in NARROW:
        return plain(node, {})
    to, (first, second, x, y) = Affine.of(node.result()), _pair(node)
    wide, bits = (i64, 30) if to.element == i16 else (i32, 22)
    x, y = b.align(x.astype(wide) << bits, y.astype(wide), at_run_time=True)
    scale = first.wide / (second.wide * to.wide * 2**bits)
    return to.stored(rescaled(x / y, scale, rounding="nearest"), node.activation())


@quantized_entry("L2_NORMALIZATION")
def l2_normalization(node: Node, b: Builder) -> Tensor:
    """In 128ths, whatever the output's scale says."""
    source, to = (Affine.of(slot, BYTES) for slot in (node.slot(0), node.result()))
    x = source.centred(node.input(0))
    total = b.maximum((x * x).reduce("sum", [-1], keep=True), 1)
    exponents = ((floor_log2(total) + 1) >> 1).astype(i64)
    y = fixed_point.normalized(b, x.astype(i64) * 128, exponents, total.astype(i64))
    return to.stored(y.astype(i32))


@quantized_entry("SQUARED_DIFFERENCE")
def squared_difference(node: Node, b: Builder) -> Tensor:
    to = Affine.of(node.result())
    (x, y), scale = _on_one_scale(node, 0 if to.element == i16 else 7)
    difference = x - y
    return to.stored(rescaled(difference * difference, scale * scale / to.wide))


@quantized_entry("PRELU")
def prelu(node: Node, b: Builder) -> Tensor:
    to, (source, slope, x, y) = Affine.of(node.result()), _pair(node)
    x, y = b.align(x, y, at_run_time=True)
    below = rescaled(x * y, source.wide * slope.wide / to.wide)
    return to.stored(b.where(x < 0, below, rescaled(x, source.wide / to.wide)))


@quantized_entry("EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL")
def compare(node: Node, b: Builder) -> Tensor:
    """Of the real numbers with 8 fraction bits."""
    if node.slot(0).type not in NARROW:
        return plain(node, {})
    first, second, x, y = _pair(node)
    return plain(node, {0: rescaled(x << 8, first.wide), 1: rescaled(y << 8, second.wide)})


@quantized_entry("SUM", "MEAN")
def mean(node: Node, b: Builder) -> Tensor:
    x, source, to = node.input(0), Affine.of(node.slot(0)), Affine.of(node.result())
    axes, scale = axes_of(node), source.wide / to.wide
    total = source.centred(x).reduce("sum", axes, keep=node.flag("keep_dims"))
    if node.op == "SUM":
        return to.stored(rescaled(total, scale))
    # The count, which may be dynamic, divides the multiplier. That is not normalized again.
    count = b.sizes([maximum(product(x.shape[axis] for axis in axes), 1)]).reshape()
    multiplier, exponent = fixed_point.multiplier(scale)
    places = b.minimum(floor_log2(count), 31 + exponent)
    divided = (b.constant(multiplier, i64) << places) / count
    places = (places - exponent).astype(i32)
    high = fixed_point.product((total << b.maximum(-places, 0)).astype(i64), divided, 31)
    return to.stored(rounded_shift(high.astype(i32), b.maximum(places, 0)))
