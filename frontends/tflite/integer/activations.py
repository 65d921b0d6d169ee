"""Functions of one tensor. Those of bytes are tables, and those of int16 interpolate in one."""

import math
from collections.abc import Callable

import numpy as np
from xdsl.dialects.builtin import f32, i16, i32, i64

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.quant import fixed_point
from rnnc.frontends.tflite.integer.affine import BYTES, Affine, floor_log2, plain, round_away
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.table import quantized_entry
from rnnc.rewrites.decompose.rescale import rescaled, saturated
from rnnc.rewrites.folding import constant_array
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError

_Function = Callable[[Array], Array]


@quantized_entry("RELU", "RELU6", "RELU_N1_TO_1", "RELU_0_TO_1", "ABS", "LEAKY_RELU")
def piecewise_linear(node: Node, b: Builder) -> Tensor:
    source, to = Affine.of(node.slot(0)), Affine.of(node.result())
    x, scale = source.centred(node.input(0)), source.wide / to.wide
    if node.op == "ABS":
        return to.stored(rescaled(abs(x), scale))
    if node.op != "LEAKY_RELU":
        return to.stored(rescaled(x, scale), node.op)
    slope = source.wide * node.number("alpha") / to.wide
    below = rescaled(x if slope >= 0 else -x, abs(slope))
    return to.stored(b.where(x < 0, below, rescaled(x, scale)))


@quantized_entry("LOGISTIC", "TANH", "EXP", "LOG", "SQRT", "RSQRT", "ELU", "GELU", "HARD_SWISH")
def tabulated(node: Node, b: Builder) -> Tensor:
    def function(reals: Array) -> Array:
        """The entry for floats, which folds."""
        values = constant_array(plain(node, {0: b.constant(reals, f32)}))
        if values is None:
            raise CompileError("its table is past the limit on constants")
        return np.nan_to_num(values, posinf=1e30, neginf=-1e30)

    x, source = node.input(0), Affine.of(node.slot(0))
    to = Affine.of(node.result(), [node.slot(0).type])
    if x.element != i16:
        low, high = source.limits
        reals = (np.arange(low, high + 1, dtype=np.float32) - source.zero_point) * source.scale
        steps = round_away(np.clip(function(reals), -1e20, 1e20) * (1 / to.scale))
        table = b.constant(np.clip(steps + to.zero_point, low, high), to.element)
        return table.take(x.astype(i32) - low)
    if node.op in ("LOGISTIC", "TANH"):
        if abs(to.wide * 2**15 - 1) > 1e-3 or to.zero_point or source.zero_point:
            raise CompileError("on int16, the zero points must be 0 and the output's scale 2^-15")
        return _sigmoid_of_int16(x.astype(i32), source.wide, node.op == "TANH").astype(i16)
    return _interpolated(function, source, to, x.astype(i32)).astype(i16)


def _sigmoid_of_int16(x: Tensor, scale: float, is_tanh: bool) -> Tensor:
    """From the sigmoid at each 24th, with 16 bits. `tanh(x) = 2 * sigmoid(2 * x) - 1`."""
    b, factor, places = x.builder, scale * 3 * 2**12, 0
    while factor <= fixed_point.ONE / 2 and places < 30:
        factor, places = factor * 2, places + 1
    x = (x * min(int(factor), 2**16 - 1) + (1 << places >> 1)) >> places
    before, at, after = 2**16 / (1 + np.exp(-np.add.outer([-0.5, 0, 0.5], np.arange(255)) / 24))
    # Each entry is moved by half of the error of a line that has it in the middle. The last is 1.
    table = np.append(round_away(at + (at - (before + after) / 2) / 2), 2**16 - 1)
    bits, most = (8, 0xFFFF << 8) if is_tanh else (9, 0x7FFF << 10)
    inside = b.minimum(abs(x), (255 << bits) - 1)
    y = b.where(abs(x) > inside, most, _between(table, inside, bits))
    if is_tanh:
        return b.where(x < 0, 2**23 + 2**7 - 1 - y, y + (2**7 - 2**23)) >> 8
    return b.where(x < 0, 2**25 + 2**9 - 1 - y, y + 2**9) >> 10


def _between(table: Array, x: Tensor, bits: int) -> Tensor:
    """The line between two entries, at an index with `bits` fraction bits. So has the result."""
    values, index = x.builder.constant(table, i32), x >> bits
    first, second = values.take(index), values.take(index + 1)
    return (first << bits) + (second - first) * (x & (1 << bits) - 1)


def _interpolated(function: _Function, source: Affine, to: Affine, x: Tensor) -> Tensor:
    """From 512 lines. Each is moved by half of its error at the middle."""
    low, high = (source.scale * np.float32(end - source.zero_point) for end in source.limits)
    reals = low + np.arange(1025, dtype=np.float32) * ((high - low) / 1024)
    bottom, top = (to.scale * np.float32(end - to.zero_point) for end in to.limits)
    steps = np.clip(function(reals), -1e20, 1e20) * (np.float32(2**16) / (top - bottom))
    table = round_away(steps[::2])
    errors = round_away((steps[2::2] + table[:-1]) / 2) - round_away(steps[1::2])
    table[:-1] -= round_away(errors / 2)
    return (_between(np.clip(table + to.zero_point, *to.limits), x + 2**15, 7) + 2**6) >> 7


@quantized_entry("SOFTMAX")
def softmax(node: Node, b: Builder) -> Tensor:
    """Onto the whole range of the output's type, whatever its scale says."""
    x, source, to = node.input(0).astype(i32), Affine.of(node.slot(0)), Affine.of(node.result())
    scale = source.wide * node.number("beta")
    if not 0 <= scale < 2**16:
        raise CompileError(f"beta times the input's scale must be in [0, 2^16), found {scale}")
    below = x.reduce("max", [-1], keep=True) - x
    if source.element == i16:
        return to.clamped(_softmax_of_int16(below, scale), "NONE")
    powers, total = _powers(below, scale)
    low, high = to.limits
    share = fixed_point.product(powers.astype(i64), 2**50 / total, 61 - (high - low).bit_length())
    return to.clamped(share.astype(i32) + low, "NONE")


@quantized_entry("LOG_SOFTMAX")
def log_softmax(node: Node, b: Builder) -> Tensor:
    source, to = (Affine.of(slot, BYTES) for slot in (node.slot(0), node.result()))
    x = node.input(0).astype(i32)
    below = x.reduce("max", [-1], keep=True) - x
    total = _powers(below, source.wide)[1]
    # Its binary logarithm with 20 bits, from 64 lines.
    whole, table = floor_log2(total), round_away(np.log2(1 + np.arange(65) / 64) * 2**14)
    fraction = ((total << 12) >> whole).astype(i32) & 2**12 - 1
    logarithm = ((whole.astype(i32) - 19) << 20) + _between(table, fraction, 6)
    steps = rescaled(below, min(source.wide / to.wide, 2**9) * 2**8)
    steps += rescaled(logarithm, math.log(2) / to.wide / 2**12)
    return to.stored(-fixed_point.quotient(steps, 8))


def _powers(below: Tensor, scale: float) -> tuple[Tensor, Tensor]:
    """`exp(-below * scale)` of bytes, with 30 bits, and its sums with the 19 that LiteRT's have."""
    table = round_away(np.exp(-scale * np.arange(256)) * 2**30)
    powers = below.builder.constant(table, i32).take(below)
    return powers, ((powers + 2**10) >> 11).astype(i64).reduce("sum", [-1], keep=True)


def _softmax_of_int16(below: Tensor, scale: float) -> Tensor:
    """With tables of `exp` from -10 to 0, and of `1 / (1 + x)` from 0 to 1."""

    def spanning(width: int, zero_point: int) -> Affine:
        return Affine(np.float32(width / 65535), zero_point, i16)

    exponents = saturated(rescaled(-below, scale / (10 / 65535)) + fixed_point.ONE, i16)
    powers = _interpolated(np.exp, spanning(10, fixed_point.ONE), spanning(2, 0), exponents)
    total = below.builder.maximum(powers.reduce("sum", [-1], keep=True), 1)
    bits = floor_log2(total)
    fraction = saturated((((total << 30 - bits) + 2**13) >> 14) - 3 * 2**15, i16)
    inverse = _interpolated(lambda x: 1 / (1 + x), spanning(1, -(2**15)), spanning(2, 0), fraction)
    return (((powers * inverse) >> bits - 1) + 1) >> 1
