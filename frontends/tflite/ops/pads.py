"""Padding, by widths that may be computed, and moving blocks between axes."""

from collections.abc import Sequence

from rnnc.dialects import nn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import Size, product
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.table import entry


def _pairs(node: Node, position: int, count: int) -> list[tuple[Size, Size]]:
    """The widths before and after each of `count` axes."""
    x = node.input(position, rank=2)
    widths = node.with_inputs({position: x.reshape(count, 2)}).sizes(position)
    for width in widths:
        x.builder.require(width, "the width {} is negative", width)
    return list(zip(widths[::2], widths[1::2], strict=True))


def _padded(x: Tensor, pairs: Sequence[tuple[Size, Size]], **fields: object) -> Tensor:
    widths = [before for before, _ in pairs] + [after for _, after in pairs]
    return x.builder.op(nn.PadOp, x, pads=x.builder.sizes(widths), **fields)


def _zero(node: Node) -> Tensor | None:
    """What stands for 0 in a quantized input."""
    x, scales = node.input(0), node.slot(0).quantization
    return scales and x.builder.constant(scales.zero_point[0]).astype(x.element)


@entry("PAD", "PADV2", moves=True)
def pad(node: Node, b: Builder) -> Tensor:
    x, fill = node.input(0), node.optional(2)
    return _padded(x, _pairs(node, 1, x.rank), fill=fill.reshape() if fill else _zero(node))


@entry("MIRROR_PAD", moves=True)
def mirror_pad(node: Node, b: Builder) -> Tensor:
    """SYMMETRIC repeats the element at the edge, and REFLECT does not."""
    x, reflects = node.input(0), node.choice("mode", "REFLECT", "SYMMETRIC") == "REFLECT"
    pairs = _pairs(node, 1, x.rank)
    if reflects:
        return _padded(x, pairs, mode="reflect")
    for axis, (before, after) in enumerate(pairs):
        if (before, after) != (0, 0):
            head, tail = x.narrow(axis, 0, before), x.narrow(axis, x.shape[axis] - after, after)
            x = b.concat([head.flip(axis), x, tail.flip(axis)], axis)
    return x


def _blocks(node: Node) -> Sequence[int]:
    sides = node.constants(1)
    if min(sides, default=0) < 1 or len(sides) >= node.input(0).rank:
        raise ShapeError(f"the blocks {list(sides)} do not fit the input")
    return sides


@entry("SPACE_TO_BATCH_ND", moves=True)
def space_to_batch(node: Node, b: Builder) -> Tensor:
    """TensorFlow writes a dilated convolution as a plain one between this and its inverse."""
    x, sides = node.input(0), _blocks(node)
    count = len(sides)
    pairs = [(0, 0), *_pairs(node, 2, count), *[(0, 0)] * (x.rank - count - 1)]
    x = _padded(x, pairs, fill=_zero(node))
    batch, *sizes = x.shape
    counts, rest = [n // side for n, side in zip(sizes, sides, strict=False)], sizes[count:]
    x = x.reshape(batch, *(n for pair in zip(counts, sides, strict=True) for n in pair), *rest)
    end = 2 * count + 1
    x = x.transpose(*range(2, end, 2), 0, *range(1, end, 2), *range(end, x.rank))
    return x.reshape(product(sides) * batch, *counts, *rest)


@entry("BATCH_TO_SPACE_ND", moves=True)
def batch_to_space(node: Node, b: Builder) -> Tensor:
    x, sides = node.input(0), _blocks(node)
    count, batch, sizes = len(sides), x.shape[0] // product(sides), x.shape[1:]
    x = x.reshape(*sides, batch, *sizes)
    paired = (axis for i in range(count) for axis in (count + 1 + i, i))
    x = x.transpose(count, *paired, *range(2 * count + 1, x.rank))
    x = x.reshape(batch, *(n * side for n, side in zip(sizes, sides, strict=False)), *sizes[count:])
    for axis, (before, after) in enumerate(_pairs(node, 2, count), 1):
        x = x.narrow(axis, before, x.shape[axis] - before - after)
    return x


@entry("SPACE_TO_DEPTH", "DEPTH_TO_SPACE", moves=True)
def move_blocks(node: Node, b: Builder) -> Tensor:
    x, side = node.input(0, rank=4), node.integer("block_size")
    if side < 1:
        raise ShapeError(f"block_size must be positive, found {side}")
    n, h, w, c = x.shape
    if node.op == "SPACE_TO_DEPTH":
        x = x.reshape(n, h // side, side, w // side, side, c).move_axis(2, 3)
        return x.reshape(n, h // side, w // side, side * side * c)
    x = x.reshape(n, h, w, side, side, c // (side * side)).move_axis(2, 3)
    return x.reshape(n, h * side, w * side, x.shape[-1])
