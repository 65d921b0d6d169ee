"""A tensor in the IR, with NumPy's operators and methods. A `Builder` makes them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from types import EllipsisType
from typing import TYPE_CHECKING, TypeAlias, cast

from xdsl.ir import Attribute, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.elements import compute_type, element_type
from rnnc.dialects.shape_rules import Shape, ShapeError
from rnnc.dialects.symbolic import Expr, Size, ceildiv
from rnnc.support.arrays import Array
from rnnc.support.names import identifier

if TYPE_CHECKING:
    from rnnc.dialects.builder import Builder

Operand: TypeAlias = "Tensor | Size | float"
Index: TypeAlias = "Size | slice | EllipsisType | None"


@dataclass(frozen=True)
class Tensor:
    """Operators broadcast axes of size 1. `==` compares the values in the IR: see `compare`."""

    builder: Builder
    value: SSAValue

    @property
    def shape(self) -> Shape:
        return self.builder.shapes.shape(self.value)

    @property
    def rank(self) -> int:
        return len(self.builder.shapes.shape(self.value))

    @property
    def element(self) -> Attribute:
        return element_type(self.value)

    @property
    def array(self) -> Array | None:
        """The values, if this is a constant."""
        return prim.constant_value(self.value)

    def items(self) -> Shape:
        """The elements of a small integer tensor, as sizes."""
        return self.builder.shapes.items(self.value)

    def axis(self, axis: int) -> int:
        """`axis`, counted from the end if negative."""
        if not -(rank := self.rank) <= axis < rank:
            raise ShapeError(f"axis {axis} is out of range for rank {rank}", self.builder.location)
        return axis % rank

    def named(self, name: str) -> Tensor:
        self.value.name_hint = identifier(name)
        return self

    # Views. One that changes nothing makes no op.

    def transpose(self, *axes: int) -> Tensor:
        """As `prim.transpose`: -1 adds an axis, and an axis of size 1 may be left out."""
        if axes == tuple(range(self.rank)):
            return self
        return self.builder.op(prim.TransposeOp, self, axes=axes)

    def move_axis(self, source: int, destination: int) -> Tensor:
        axes = [axis for axis in range(self.rank) if axis != self.axis(source)]
        axes.insert(self.axis(destination), self.axis(source))
        return self.transpose(*axes)

    def with_rank(self, rank: int) -> Tensor:
        """With leading axes of size 1."""
        own = self.rank
        return self if rank <= own else self.transpose(*[prim.NEW_AXIS] * (rank - own), *range(own))

    def reshape(self, *shape: Size) -> Tensor:
        return self if shape == self.shape else self.builder.op(prim.ReshapeOp, self, shape=shape)

    def unflatten(self, axis: int, *sizes: Size) -> Tensor:
        """With `axis` as several, of `sizes`."""
        axis = self.axis(axis)
        return self.reshape(*self.shape[:axis], *sizes, *self.shape[axis + 1 :])

    def broadcast_to(self, shape: Sequence[Size]) -> Tensor:
        source = self.with_rank(len(shape))
        if tuple(shape) == source.shape:
            return source
        return self.builder.op(prim.BroadcastOp, source, shape=shape)

    def slice(self, ranges: Sequence[Sequence[Size]]) -> Tensor:
        """With a (start, count, step) for each axis."""
        if [tuple(r) for r in ranges] == [(0, size, 1) for size in self.shape]:
            return self
        starts, shape, steps = zip(*ranges, strict=True)
        return self.builder.op(prim.SliceOp, self, starts=starts, shape=shape, steps=steps)

    def narrow(self, axis: int, start: Size, count: Size, step: Size = 1) -> Tensor:
        """`count` elements along `axis`, from `start` on."""
        ranges: list[Shape] = [(0, size, 1) for size in self.shape]
        ranges[self.axis(axis)] = (start, count, step)
        return self.slice(ranges)

    def flip(self, axis: int) -> Tensor:
        return self.narrow(axis, self.shape[axis] - 1, self.shape[axis], -1)

    def split(self, parts: int, axis: int) -> list[Tensor]:
        """Equal parts."""
        count = self.shape[axis] // parts
        return [self.narrow(axis, part * count, count) for part in range(parts)]

    def window(
        self, axis: int, count: Size, size: Size, stride: Size = 1, dilation: Size = 1
    ) -> Tensor:
        return self.builder.op(
            prim.WindowOp, self, axis=self.axis(axis), shape=[count, size], steps=[stride, dilation]
        )

    def __getitem__(self, index: Index | tuple[Index, ...]) -> Tensor:
        """Sizes, `None`, `...` and forward slices. Bounds are checked, not clamped."""
        parts = list(index) if isinstance(index, tuple) else [index]
        at = parts.index(...) if ... in parts else len(parts)
        missing = self.rank - sum(part is not None and part is not ... for part in parts)
        parts[at : at + 1] = [slice(None)] * missing
        ranges: list[Shape] = []
        axes: list[int] = []
        for part in parts:
            if part is None or part is ...:
                axes.append(prim.NEW_AXIS)
                continue
            size = self.shape[len(ranges)]
            if isinstance(part, int | Expr):
                ranges.append((_from_end(part, size), 1, 1))
                continue
            start, step = _from_end(part.start or 0, size), part.step or 1
            stop = size if part.stop is None else _from_end(part.stop, size)
            axes.append(len(ranges))
            ranges.append((start, ceildiv(stop - start, step), step))
        return self.slice(ranges).transpose(*axes)

    # Computations

    def astype(self, element: Attribute) -> Tensor:
        return (
            self if element == self.element else self.builder.op(prim.ConvertOp, self, to=element)
        )

    def widened(self) -> Tensor:
        """In the type that arithmetic on it is done in: float32 for a 16-bit float."""
        return self.astype(compute_type(self.element))

    def take(self, indices: Tensor, axis: int = 0) -> Tensor:
        return self.builder.op(prim.GatherOp, self, indices, axis=self.axis(axis))

    def reduce(self, kind: str, axes: Sequence[int] | None = None, keep: bool = False) -> Tensor:
        """Over `axes`, or all of them. `keep` leaves them in, with size 1."""
        axes = range(self.rank) if axes is None else sorted(map(self.axis, axes))
        result = self.builder.op(prim.ReduceOp, self, kind=kind, axes=axes) if axes else self
        kept = iter(range(result.rank))
        restored = [prim.NEW_AXIS if axis in axes else next(kept) for axis in range(self.rank)]
        return result.transpose(*restored) if keep else result

    def __matmul__(self, other: Tensor) -> Tensor:
        """As `numpy.matmul`: a vector is a row or a column, and leading axes broadcast."""
        if not isinstance(cast(object, other), Tensor):
            return NotImplemented
        if not self.rank or not other.rank:
            raise ShapeError("the operands of @ must not have rank 0", self.builder.location)
        rank = max(self.rank, other.rank)
        rows, columns = "M" * (self.rank > 1), "N" * (other.rank > 1)
        if other.rank <= 2:
            rows = ascii_lowercase[: self.rank - 1]
            return self.builder.contract(f"{rows}K,K{columns}->{rows}{columns}", self, other)
        # An operand goes without the leading axes along which it would be repeated.
        batch = ascii_lowercase[: rank - 2]
        lhs, rhs = (dict(zip(batch[::-1], x.shape[-3::-1], strict=False)) for x in (self, other))
        left = "".join(c for c in batch if c in lhs and (lhs[c] != 1 or rhs.get(c, 1) == 1))
        right = "".join(c for c in batch if c in rhs and (rhs[c] != 1 or c not in left))
        x, y = (
            x.transpose(*(x.rank - rank + batch.index(c) for c in own), *range(x.rank)[-2:])
            for x, own in ((self, left), (other, right))
        )
        return self.builder.contract(f"{left}{rows}K,{right}KN->{batch}{rows}N", x, y)

    def __neg__(self) -> Tensor:
        return self.builder.op(prim.NegOp, self)

    def __abs__(self) -> Tensor:
        return self.builder.op(prim.AbsOp, self)

    def __invert__(self) -> Tensor:
        return self.builder.op(prim.NotOp, self)

    def __add__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.AddOp, self, other)

    def __radd__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.AddOp, other, self)

    def __sub__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.SubOp, self, other)

    def __rsub__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.SubOp, other, self)

    def __mul__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.MulOp, self, other)

    def __rmul__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.MulOp, other, self)

    def __truediv__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.DivOp, self, other)

    def __rtruediv__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.DivOp, other, self)

    def __and__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.AndOp, self, other)

    def __or__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.OrOp, self, other)

    def __lshift__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.ShiftLeftOp, self, other)

    def __rshift__(self, other: Operand) -> Tensor:
        return self.builder.elementwise(prim.ShiftRightOp, self, other)

    def __lt__(self, other: Operand) -> Tensor:
        return self.builder.compare("lt", self, other)

    def __le__(self, other: Operand) -> Tensor:
        return self.builder.compare("le", self, other)

    def __gt__(self, other: Operand) -> Tensor:
        return self.builder.compare("gt", self, other)

    def __ge__(self, other: Operand) -> Tensor:
        return self.builder.compare("ge", self, other)


def _from_end(index: Size, size: Size) -> Size:
    return size + index if isinstance(index, int) and index < 0 else index
