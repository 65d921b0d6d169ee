"""The scales of a node's tensors, and the ways into and out of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from xdsl.dialects.builtin import i32
from xdsl.ir import Attribute

from rnnc.dialects import quant
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import dtype_of, is_integer
from rnnc.frontends.tflite.model import Quantization, Slot
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.ops.activations import CLIPS
from rnnc.frontends.tflite.scope import tensors_in
from rnnc.frontends.tflite.table import ENTRIES
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError

BYTES = ("INT8", "UINT8")
NARROW = (*BYTES, "INT16")
_BOUNDS = {"NONE": (-np.inf, np.inf), "RELU": (0, np.inf), **CLIPS}


def round_away(x: Array | float) -> Array:
    """As C's `round`."""
    return np.copysign(np.floor(np.abs(np.asarray(x, np.float64)) + 0.5), x)


def scales_of(slot: Slot) -> Quantization:
    if (found := slot.quantization) is None or not is_integer(slot.element):
        raise CompileError(f"the {slot.type} tensor {slot.name!r} must be quantized, as others are")
    limits = np.iinfo(dtype_of(slot.element))
    if not (np.isfinite(found.scale) & (found.scale >= 0)).all():
        raise CompileError(f"a scale of {slot.name!r} is negative or not finite")
    if not ((limits.min <= found.zero_point) & (found.zero_point <= limits.max)).all():
        raise CompileError(f"a zero point of {slot.name!r} does not fit in {slot.type}")
    return found


@dataclass(frozen=True)
class Affine:
    """A tensor's one scale and zero point.

    The scale is a float32, so a formula on scales rounds as LiteRT's does. `wide` is for those
    that it computes in float64.
    """

    scale: np.float32
    zero_point: int
    element: Attribute

    @staticmethod
    def of(slot: Slot, types: Sequence[str] = NARROW) -> Affine:
        found = scales_of(slot)
        if slot.type not in types:
            raise CompileError(f"{slot.name!r} must be {' or '.join(types)}, found {slot.type}")
        # Within these bounds, no formula on scales overflows a float32.
        if len(found.scale) != 1 or not 2**-50 <= found.scale[0] <= 2**30:
            raise CompileError(f"{slot.name!r} must have one scale, from 2^-50 to 2^30")
        return Affine(found.scale[0], int(found.zero_point[0]), slot.element)

    @property
    def wide(self) -> float:
        return float(self.scale)

    @property
    def limits(self) -> tuple[int, int]:
        limits = np.iinfo(dtype_of(self.element))
        return limits.min, limits.max

    def centred(self, x: Tensor, element: Attribute = i32) -> Tensor:
        """`x` less the zero point."""
        return x.astype(element) - self.zero_point

    def clamped(self, x: Tensor, activation: str) -> Tensor:
        """Integers that have the zero point already, saturated and in the tensor's type."""
        if activation not in _BOUNDS:
            raise CompileError(f"the activation {activation} is not supported on integers")
        with np.errstate(over="ignore"):
            steps = round_away(np.array(_BOUNDS[activation], np.float32) / self.scale)
        low, high = map(int, np.clip(steps + self.zero_point, *self.limits))
        return x.builder.clip(x, low, high).astype(self.element)

    def stored(self, steps: Tensor, activation: str = "NONE") -> Tensor:
        """The inverse of `centred`."""
        return self.clamped(steps + self.zero_point, activation)

    def quantized(self, x: Tensor) -> Tensor:
        """Of floats. Halves go away from zero, unlike those of `quant.quantize`."""
        b, steps = x.builder, x.widened() / self.wide
        below_half = b.constant(np.nextafter(np.float32(0.5), np.float32(0)), steps.element)
        steps = b.clip(steps + b.where(steps < 0, -below_half, below_half), -(2**30), 2**30)
        return self.stored(steps.astype(i32))


def along_axis(values: Array, axis: int, rank: int) -> Array:
    """Scales or zero points, ready to broadcast."""
    return values.reshape([-1 if other == axis else 1 for other in range(rank)])


def dequantized(x: Tensor, slot: Slot) -> Tensor:
    b, found = x.builder, scales_of(slot)
    scale, zero_point = (along_axis(p, found.axis, x.rank) for p in (found.scale, found.zero_point))
    offset = b.constant(zero_point, x.element) if zero_point.any() else None
    return b.op(quant.DequantizeOp, x, b.constant(scale), offset)


def plain(node: Node, changes: Mapping[int, Tensor | None]) -> Tensor:
    """What the entry for floats and plain integers gives, with some inputs replaced."""
    if (entry := ENTRIES.get(node.op)) is None:
        raise CompileError("it is not supported")
    made = entry(node.with_inputs(changes), node.scope.b)
    return tensors_in(made if isinstance(made, Sequence) else [made], "the outputs")[0]


def rounded_shift(x: Tensor, places: Tensor) -> Tensor:
    """`x / 2^places`, with halves away from zero."""
    half = (x.builder.constant(1, x.element) << places) >> 1
    return (x + half - ((x < 0) & (places > 0)).astype(x.element)) >> places


def floor_log2(x: Tensor) -> Tensor:
    """Of positive integers."""
    bits = 8 * dtype_of(x.element).itemsize
    powers = x.builder.constant([2**n for n in range(1, bits - 1)], x.element)
    return (x[..., None] >= powers).astype(x.element).reduce("sum", [-1])
