"""Complex arithmetic on pairs of real tensors. The IR has no complex type."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rnnc.dialects.builder.tensor import Operand, Tensor
from rnnc.dialects.shape_rules import Shape


@dataclass(frozen=True)
class Complex:
    """`real + i * imaginary`. The parts have one type and one shape."""

    real: Tensor
    imaginary: Tensor

    @staticmethod
    def constant(values: ArrayLike, like: Tensor) -> Complex:
        """With parts of the element type of `like`."""
        array = np.asarray(values, np.complex128)
        return Complex(*(like.builder.constant(x, like.element) for x in (array.real, array.imag)))

    @staticmethod
    def of_real(x: Tensor) -> Complex:
        return Complex(x, x.builder.full(x.shape, 0, x.element))

    @staticmethod
    def concat(pieces: Sequence[Complex], axis: int) -> Complex:
        b = pieces[0].real.builder
        return Complex(*(b.concat(parts, axis) for parts in zip(*pieces, strict=True)))

    def __iter__(self) -> Iterator[Tensor]:
        return iter((self.real, self.imaginary))

    @property
    def shape(self) -> Shape:
        return self.real.shape

    def map(self, function: Callable[[Tensor], Tensor]) -> Complex:
        """What is linear and real, such as a view, acts on each part."""
        return Complex(function(self.real), function(self.imaginary))

    def interleaved(self) -> Tensor:
        """With the parts along a last axis of size 2."""
        return self.real.builder.concat([part[..., None] for part in self], -1)

    def conjugate(self) -> Complex:
        return Complex(self.real, -self.imaginary)

    def swapped(self) -> Complex:
        """`i` times the conjugate. Done before and after a Fourier transform, it inverts it."""
        return Complex(self.imaginary, self.real)

    def times(self, other: Complex, product: Callable[[Tensor, Tensor], Tensor]) -> Complex:
        """By any `product` that is linear in both factors."""
        (a, b), (c, d) = self, other
        return Complex(product(a, c) - product(b, d), product(a, d) + product(b, c))

    def __add__(self, other: Complex) -> Complex:
        return Complex(self.real + other.real, self.imaginary + other.imaginary)

    def __sub__(self, other: Complex) -> Complex:
        return Complex(self.real - other.real, self.imaginary - other.imaginary)

    def __mul__(self, other: Complex | Operand) -> Complex:
        if isinstance(other, Complex):
            return self.times(other, Tensor.__mul__)
        return self.map(lambda part: part * other)
