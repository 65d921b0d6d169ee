"""ONNX's sequences. They exist only while a model is imported: the IR sees tensors alone.

A list is held in the plainest of three ways that what is known of it allows.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from xdsl.dialects.builtin import i64
from xdsl.ir import Attribute

from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import Size, product, total
from rnnc.support.errors import CompileError

Pattern: TypeAlias = tuple[Size | None, ...]
"""A shape, with `None` for a size that differs from tensor to tensor."""

OUT_OF_RANGE = "position {} is out of range for a sequence of {}"
_EMPTY = "the sequence is empty"


@dataclass(frozen=True)
class TensorList(ABC):
    b: Builder
    element: Attribute

    @property
    @abstractmethod
    def count(self) -> Size: ...

    @property
    @abstractmethod
    def patterns(self) -> list[Pattern]:
        """Each tensor has one of these shapes."""

    @abstractmethod
    def at(self, position: Tensor) -> Tensor:
        """`position` is a scalar, and counts from the end if negative."""

    @abstractmethod
    def part(self, start: Size, count: Size) -> TensorList: ...

    @abstractmethod
    def stacked(self) -> Tensor:
        """Along a new first axis."""

    @abstractmethod
    def joined(self, axis: int) -> Tensor:
        """End to end along `axis`."""

    @abstractmethod
    def packed(self, pattern: Pattern) -> Packed: ...

    def extended(self, front: TensorList, back: TensorList) -> TensorList:
        return concatenated([front, self, back])


Value: TypeAlias = Tensor | TensorList


@dataclass(frozen=True)
class Items(TensorList):
    """A known number of tensors, of any shapes."""

    tensors: tuple[Tensor, ...] = ()

    @property
    def count(self) -> Size:
        return len(self.tensors)

    @property
    def patterns(self) -> list[Pattern]:
        return [x.shape for x in self.tensors]

    def at(self, position: Tensor) -> Tensor:
        (index,), count = position.items(), len(self.tensors)
        if isinstance(index, int) or not count:
            self.b.require([index + count, count - 1 - index], OUT_OF_RANGE, index, count)
            if isinstance(index, int):
                return self.tensors[index]
        return _merged([self]).at(position)

    def part(self, start: Size, count: Size) -> TensorList:
        if isinstance(start, int) and isinstance(count, int):
            return replace(self, tensors=self.tensors[start : start + count])
        return _merged([self]).part(start, count) if self.tensors else self

    def stacked(self) -> Tensor:
        return self.b.concat([x[None] for x in self._filled()], 0)

    def joined(self, axis: int) -> Tensor:
        return self.b.concat(self._filled(), self._filled()[0].axis(axis))

    def packed(self, pattern: Pattern) -> Packed:
        b, sizes = self.b, [product(x.shape) for x in self.tensors]
        if not self.tensors:
            heap, table = b.full([0], 0, self.element), b.full([0, 1 + len(pattern)], 0, i64)
            return Packed(b, self.element, heap, table, pattern)
        pieces = list(zip(self.tensors, sizes, b.running_sums(sizes), strict=False))
        heap = b.concat([x.reshape(size) for x, size, _ in pieces], 0)
        table = b.concat([b.sizes([start, *x.shape])[None] for x, _, start in pieces], 0)
        return Packed(b, self.element, heap, table, pattern)

    def _filled(self) -> Tensors:
        if not self.tensors:
            raise ShapeError(_EMPTY)
        return self.tensors


@dataclass(frozen=True)
class Rows(TensorList):
    """Any number of tensors of one shape."""

    rows: Tensor

    @staticmethod
    def of(rows: Tensor) -> Rows:
        return Rows(rows.builder, rows.element, rows)

    @property
    def count(self) -> Size:
        return self.rows.shape[0]

    @property
    def patterns(self) -> list[Pattern]:
        return [self.rows.shape[1:]]

    def at(self, position: Tensor) -> Tensor:
        if not isinstance(index := position.items()[0], int):
            return self.rows.take(position)
        self.b.require(
            [index + self.count, self.count - 1 - index], OUT_OF_RANGE, index, self.count
        )
        return self.rows[index]

    def part(self, start: Size, count: Size) -> TensorList:
        return Rows.of(self.rows.narrow(0, start, count))

    def stacked(self) -> Tensor:
        return self.rows

    def joined(self, axis: int) -> Tensor:
        count, *shape = self.rows.shape
        if not -len(shape) <= axis < len(shape):
            raise ShapeError(f"axis {axis} is out of range for rank {len(shape)}")
        shape[axis] *= count
        return self.rows.move_axis(0, axis % len(shape)).reshape(*shape)

    def packed(self, pattern: Pattern) -> Packed:
        b, (count, *shape) = self.b, self.rows.shape
        strides = b.sizes([product(shape), *[0] * len(shape)])
        table = b.iota(count)[:, None] * strides + b.sizes([0, *shape])
        return Packed(b, self.element, self.rows.reshape(count * product(shape)), table, pattern)


@dataclass(frozen=True)
class Packed(TensorList):
    """Any number of tensors of one rank. `heap` only grows, which a loop does in place."""

    heap: Tensor
    table: Tensor
    """A row for each tensor: where its elements start in `heap`, then its shape."""
    pattern: Pattern

    @property
    def count(self) -> Size:
        return self.table.shape[0]

    @property
    def patterns(self) -> list[Pattern]:
        return [self.pattern]

    def at(self, position: Tensor) -> Tensor:
        start, *sizes = self.table.take(position).items()
        shape = [
            n if known is None else known for known, n in zip(self.pattern, sizes, strict=True)
        ]
        return self.heap.narrow(0, start, product(shape)).reshape(*shape)

    def part(self, start: Size, count: Size) -> TensorList:
        return replace(self, table=self.table.narrow(0, start, count))

    def stacked(self) -> Tensor:
        b, shape = self.b, self._first().shape
        alike = b.compare("eq", self.table[:, 1:], b.sizes(shape)).reduce("min")
        b.require(alike.astype(i64).items()[0] - 1, "tensors of different shapes cannot be stacked")
        offsets = self.table[:, :1] + b.iota(product(shape))
        return self.heap.take(offsets).reshape(self.count, *shape)

    def joined(self, axis: int) -> Tensor:
        def append(states: Tensors) -> tuple[Tensor, Tensors, Tensors]:
            whole, index = states
            whole = self.b.concat([whole, self.at(index).move_axis(axis, 0)], 0)
            return index + 1 < self.count, [whole, index + 1], []

        first, second = self._first().move_axis(axis, 0), self.b.constant(1, i64)
        (whole, _), _ = self.b.while_loop(second < self.count, append, [first, second])
        return whole.move_axis(0, axis)

    def packed(self, pattern: Pattern) -> Packed:
        return replace(self, pattern=pattern)

    def _first(self) -> Tensor:
        self.b.require(self.count - 1, _EMPTY)
        return self.at(self.b.constant(0, i64))


def common_pattern(lists: Sequence[TensorList]) -> Pattern:
    patterns = [pattern for part in lists for pattern in part.patterns]
    if len(ranks := sorted({len(pattern) for pattern in patterns})) != 1:
        raise ShapeError(f"a sequence that is indexed or grows at run time has the ranks {ranks}")
    return tuple(
        sizes[0] if len(set(sizes)) == 1 else None for sizes in zip(*patterns, strict=True)
    )


def check_elements(lists: Sequence[TensorList]) -> None:
    if len(elements := dict.fromkeys(part.element for part in lists)) > 1:
        raise ShapeError(f"a sequence holds one type, found {' and '.join(map(str, elements))}")


def concatenated(lists: Sequence[TensorList]) -> TensorList:
    check_elements(lists)
    parts = [part for part in lists if part.count != 0] or lists[:1]
    if len(parts) == 1:
        return parts[0]
    if len(items := [part for part in parts if isinstance(part, Items)]) == len(parts):
        return replace(items[0], tensors=sum((part.tensors for part in items), ()))
    return _merged(parts)


def _merged(parts: Sequence[TensorList]) -> Rows | Packed:
    b, pattern = parts[0].b, common_pattern(parts)
    if None not in pattern and not any(isinstance(part, Packed) for part in parts):
        return Rows.of(b.concat([part.stacked() for part in parts], 0))
    packed = [part.packed(pattern) for part in parts]
    # A heap that is there already comes first, and once, so that it need not be copied.
    old = [part.heap for part in parts if isinstance(part, Packed)]
    heaps = list(dict.fromkeys([*old, *(part.heap for part in packed)]))
    tables: list[Tensor] = []
    for part in packed:
        start = total(heap.shape[0] for heap in heaps[: heaps.index(part.heap)])
        tables.append(
            part.table if start == 0 else part.table + b.sizes([start, *[0] * len(pattern)])
        )
    return replace(packed[0], heap=b.concat(heaps, 0), table=b.concat(tables, 0))


def tensors_in(values: Sequence[Value], what: str) -> list[Tensor]:
    tensors = [value for value in values if isinstance(value, Tensor)]
    if len(tensors) < len(values):
        raise CompileError(f"{what} must be a tensor, found a sequence")
    return tensors
