"""The formats in which `quantize` can store weights: rnnc's own, and those of plug-ins."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from string import ascii_letters
from typing import Any, cast

import numpy as np
from xdsl.dialects.builtin import bf16, f16, f32, i8
from xdsl.ir import Attribute

from rnnc.dialects import quant
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import dtype_of, element_of
from rnnc.dialects.products import PRODUCTS, Product
from rnnc.dialects.symbolic import at_least
from rnnc.rewrites.folding import LEAST_NARROW
from rnnc.rewrites.narrow.accuracy import rounded_without_bias
from rnnc.rewrites.narrow.products import Side, word_product
from rnnc.rewrites.narrow.windows import Windows
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError
from rnnc.support.registry import Table

_LEAST_WEIGHTS = 8192
"""Fewer float32 weights fit in the first-level cache, where narrow ones are no faster."""
_MOST_OVERLAP = 3
"""Windows that overlap more share a scale, and are not each quantized as a row of their own."""


class Format:
    """Its methods are given finite float32 weights, and give None to leave them alone."""

    def pays(self, depth: int, sums: int) -> bool:
        """Whether to use it where each row of `depth` numbers has a part in so many sums."""
        return depth * sums >= _LEAST_WEIGHTS

    @property
    def equalizes(self) -> bool:
        """Whether to bring the weights of a sum's terms nearer to one size first."""
        return False

    def restored(self, w: Side) -> Tensor | None:
        """The weights, as ops on narrow constants compute them."""
        return None

    def product(self, x: Side, w: Side) -> Tensor | None:
        weights = self.restored(w)
        equation = f"{x.letters},{w.letters}->{x.result}"
        return weights and weights.builder.contract(equation, x.tensor, weights)


@dataclass(frozen=True)
class NarrowFloats(Format):
    element: Attribute

    def restored(self, w: Side) -> Tensor | None:
        with np.errstate(over="ignore"):
            values = cast(Array, w.tensor.array).astype(dtype_of(self.element))
        if values.size < LEAST_NARROW[values.dtype.name] or not np.isfinite(values).all():
            return None
        return w.tensor.builder.constant(values).astype(f32)


class ByteWeights(Format):
    """From -127 to 127, with a scale for each channel."""

    @property
    def equalizes(self) -> bool:
        return True

    def restored(self, w: Side) -> Tensor | None:
        b, values = w.tensor.builder, cast(Array, w.tensor.array)
        if values.size < LEAST_NARROW["int8"]:
            return None
        scale = abs(values).max(tuple(w.summed), keepdims=True) / 127
        taps = [axis for axis in w.summed if axis != w.longest_summed and values.shape[axis] > 1]
        exact = values / np.maximum(scale, np.finfo(np.float32).tiny)
        steps = rounded_without_bias(exact, taps or w.summed).clip(-127, 127)
        return b.op(quant.DequantizeOp, b.constant(steps, i8), b.constant(scale))


@dataclass(frozen=True)
class Bytes(ByteWeights):
    """The other operand is quantized too: row by row, or else with the static scale `bound/127`."""

    bound: float | None = None

    @property
    def equalizes(self) -> bool:
        return self.bound is None

    def pays(self, depth: int, sums: int) -> bool:
        # Quantizing a number costs as much as some thirty of its products in float32.
        return super().pays(depth, sums) and depth >= 16 and sums >= 48

    def product(self, x: Side, w: Side) -> Tensor | None:
        windows = Windows.of(x.tensor)
        if self.bound is not None:
            rounded = windows.again(self._rounded_statically(windows.source, self.bound))
        elif at_least(windows.overlap, _MOST_OVERLAP + 1):
            rows = [windows.source_axis(a) for a in range(x.tensor.rank) if a not in x.summed]
            axes = [axis for axis in range(windows.source.rank) if axis not in rows]
            rounded = windows.again(self._rounded(windows.source, axes))
        else:
            x = x.with_rows_last(w.letters[cast(int, w.longest_summed)])
            rounded = self._rounded(x.tensor, x.summed)
        return super().product(replace(x, tensor=rounded), w)

    @staticmethod
    def _rounded(x: Tensor, axes: Sequence[int]) -> Tensor:
        """It multiplies by the scale's reciprocal: a division would take longer than all else."""
        b = x.builder
        scale, zero_point = b.ops(quant.RangeOp, x, axes=axes, to=quant.ui8)
        steps = b.op(quant.QuantizeOp, x * (1 / scale), b.full(scale.shape, 1, f32), zero_point)
        return b.op(quant.DequantizeOp, steps, scale, zero_point)

    @staticmethod
    def _rounded_statically(x: Tensor, bound: float) -> Tensor:
        b, ones = x.builder, [1] * x.rank
        scale, zero = b.full(ones, bound / 127 or 1, f32), b.full(ones, 0, i8)
        return b.op(quant.DequantizeOp, b.op(quant.QuantizeOp, x, scale, zero), scale)


@dataclass(frozen=True)
class Words(Format):
    """As `weight_format` describes it."""

    kind: str
    group: int
    per_word: int
    encode: Callable[[Array], Sequence[Array]]

    def pays(self, depth: int, sums: int) -> bool:
        return super().pays(depth, sums) and depth >= self.group

    def product(self, x: Side, w: Side) -> Tensor | None:
        b, axis = x.tensor.builder, cast(int, w.longest_summed)
        letter, values = w.letters[axis], np.moveaxis(cast(Array, w.tensor.array), axis, -1)
        if values.shape[-1] < self.group:
            return None
        rows = x.tensor.move_axis(x.letters.index(letter), -1)
        if missing := -values.shape[-1] % self.group:
            values = np.pad(values, [*[(0, 0)] * (values.ndim - 1), (0, missing)])
            rows = b.concat([rows, b.full([*rows.shape[:-1], missing], 0, f32)], -1)
        shape = (values.shape[-1] // self.group, self.group // self.per_word, self.per_word)
        word = next(c for c in ascii_letters if c not in x.letters + w.letters)

        def side(tensor: Tensor, like: Side) -> Side:
            return Side(tensor, like.letters.replace(letter, "") + letter + word, like.result)

        rows = rows.unflatten(-1, *shape)
        stored = self.encode(values.reshape(*values.shape[:-1], *shape))
        factors = [side(rows[..., position], x) for position in range(self.per_word)]
        return word_product(self.kind, [*factors, *(side(b.constant(a), w) for a in stored)])


FORMATS = Table[str, Format](
    own={
        "float16": NarrowFloats(f16),
        "bfloat16": NarrowFloats(bf16),
        "int8-weights": ByteWeights(),
        "int8": Bytes(),
    }
)


def weight_format(
    name: str,
    *,
    group: int,
    per_word: int,
    encode: Callable[[Array], Sequence[Array]],
    decode: Callable[..., Array],
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `load(e, position, *stored)` the way in which a kernel reads the format `name`.

    Runs of `group` weights of one sum are stored together, `per_word` of them in each word.
    `encode` takes them as `[..., words, per_word]`, and gives arrays of `[..., words]`, or of
    `[..., 1]` for what a group shares. `load` is given a vector from each array, and emits the
    float32 weights at `position` in their words. `decode(position, *stored)` is that in NumPy.
    """
    if not 0 < per_word <= group or group % per_word:
        raise CompileError(f"{name}: group must be a positive multiple of per_word")
    kind, words = f"dot.format.{name}", group // per_word
    sample = encode(np.ones((2, words, per_word), np.float32))
    if not len(sample) or any(
        x.shape not in ((2, words), (2, 1)) or x.dtype.kind in "bu" for x in sample
    ):
        raise CompileError(
            f"{name}: encode must give signed integers or floats, as [..., {words}] or [..., 1]"
        )

    def numpy(*operands: Array) -> Array:
        rows, stored = operands[:per_word], operands[per_word:]
        return np.sum([x.astype(np.float64) * decode(p, *stored) for p, x in enumerate(rows)], 0)

    def register(load: Callable[..., Any]) -> Callable[..., Any]:
        def step(e: Any, total: Any, *operands: Any) -> Any:
            for position, x in enumerate(operands[:per_word]):
                weights = load(e, position, *operands[per_word:])
                if getattr(weights, "element", None) != f32:
                    raise CompileError(f"the weight format {name!r} must load float32")
                total = e.fma(x, weights, total)
            return total

        elements = [*[f32] * per_word, *(element_of(x.dtype) for x in sample)]
        PRODUCTS.add(kind, Product(elements, f32, numpy, 1.5 * per_word, 4, step))
        FORMATS.add(name, Words(kind, group, per_word, encode))
        return load

    return register
