"""The tensors of a program that is being generated, and the random choices among them."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from xdsl.dialects import func
from xdsl.dialects.builtin import f32, i32, i64
from xdsl.ir import Attribute, Block, Region, SSAValue
from xdsl.rewriter import InsertPoint

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import ELEMENTS, dtype_of, is_bool, is_float, tensor_type
from rnnc.dialects.shape_rules import static_shape
from rnnc.dialects.symbolic import (
    Size,
    clamp,
    minimum,
    substitute,
    symbols_in,
)
from rnnc.support.arrays import Array

STATIC_SIZES = [0, *[1, 2, 3] * 4, 4, 4, 5, 7, 8, 8, 17, 33]


class Argument(NamedTuple):
    element: Attribute
    sizes: Sequence[Size]
    rules: Sequence[Size | None]
    """What each size must equal, or None if it is free."""


def evaluated(size: Size, values: Mapping[str, int]) -> int:
    number = substitute(size, values)
    assert isinstance(number, int)
    return number


def random_array(rng: np.random.Generator, shape: Sequence[int], element: Attribute) -> Array:
    dtype = dtype_of(element)
    if is_bool(element):
        return np.asarray(rng.random(shape) < 0.5)
    values = rng.integers(0 if dtype.kind == "u" else -8, 9, shape)
    return np.asarray(values / 4 if is_float(element) else values).astype(dtype)


class Pool:
    """Knows which tensors are inexact: those that correct implementations may round apart."""

    def __init__(self, seed: int, dynamic: bool):
        self.random, self.rng = random.Random(seed), np.random.default_rng(seed)
        self.dynamic = dynamic and self.chance(0.7)
        self.block = Block()
        self.function = func.FuncOp("main", ([], []), Region(self.block))
        self.b = Builder(InsertPoint.at_end(self.block))
        self.arguments: list[Argument] = []
        self.input_symbols: set[str] = set()
        self.pool: list[Tensor] = []
        self.inexact: set[SSAValue] = set()

    # Choices

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def size(self) -> int:
        return self.random.choice(STATIC_SIZES)

    def element(self) -> Attribute:
        return self.random.choice([f32, f32, i64, *self.random.choices(ELEMENTS, k=2)])

    def pick(self) -> Tensor:
        return self.random.choice(self.pool[-2:] if self.chance(0.6) else self.pool)

    def axis(self, x: Tensor) -> int:
        return self.random.randrange(x.rank)

    def is_modest(self, shape: Sequence[Size]) -> bool:
        values = dict.fromkeys(symbols_in(*shape), 6)
        count = math.prod(max(evaluated(size, values), 1) for size in shape)
        return len(shape) <= 4 and count <= 3000 and len(str(shape)) < 120

    def is_exact(self, *tensors: Tensor) -> bool:
        return not any(x.value in self.inexact for x in tensors)

    def rounded(self, y: Tensor) -> Tensor:
        if is_float(y.element):
            self.inexact.add(y.value)
        return y

    def moved(self, y: Tensor, *sources: Tensor) -> Tensor:
        return y if self.is_exact(*sources) else self.rounded(y)

    # Sources

    def argument(self, shape: Sequence[Size | None], element: Attribute) -> Tensor:
        type = tensor_type(element, shape)
        x = self.b.tensor(self.block.insert_arg(type, len(self.block.args)))
        self.arguments.append(Argument(element, x.named(f"x{len(self.arguments)}").shape, shape))
        self.input_symbols.update(symbols_in(*x.shape))
        return x

    def like(self, shape: Sequence[Size], element: Attribute, exact: bool = False) -> Tensor:
        """A tensor of this shape, though it may take a check to tell."""
        known = [x for x in self.pool if (x.shape, x.element) == (tuple(shape), element)]
        known = [x for x in known if not exact or self.is_exact(x)]
        if known and self.chance(0.5):
            return self.random.choice(known)
        if self.input_symbols.issuperset(symbols_in(*shape)) and self.chance(0.5):
            return self.argument(shape, element)
        if self.chance(0.3):
            value = self.random.choice([0, 1, 2, -0.0])
            return self.b.full(shape, np.array(value).astype(dtype_of(element)), element)
        small = [size if isinstance(size, int) and self.chance(0.8) else 1 for size in shape]
        return self.b.constant(random_array(self.rng, small, element)).broadcast_to(shape)

    def amount(self, limit: Size) -> Size:
        """A size in `[0, limit]`, which may depend on the value of an input."""
        if self.dynamic and self.chance(0.2):
            return clamp(self.argument([], i64).items()[0], 0, limit)
        return minimum(self.random.randint(0, limit if isinstance(limit, int) else 3), limit)

    def indices(self, shape: Sequence[Size], size: Size) -> Tensor:
        """In `[-size, size)`, for a positive `size`."""
        element = self.random.choice([i32, i64])
        if (static := static_shape(shape)) is not None and self.chance(0.6):
            low = size if isinstance(size, int) else 1
            ramp = self.random.randrange(low) + self.random.randint(-1, 2) * np.arange(
                math.prod(static)
            )
            values = ramp % low - low * self.chance(0.3)
            return self.b.constant(values.reshape(static), element)
        return self.b.elementwise(prim.RemOp, self.like(shape, element), size)
