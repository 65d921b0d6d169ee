"""What a shape rule works with.

An op has one rule, `infer(context)`. The verifier runs it on types, the analysis on symbolic
sizes and the interpreter on real sizes. What the analysis cannot prove becomes a run-time check.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias, TypeVar, cast

from xdsl.dialects import func
from xdsl.ir import Attribute, Block, Operation, SSAValue

from rnnc.dialects.size_syntax import HoldsSizes
from rnnc.dialects.symbolic import Expr, Size, at_least, format_size, maximum, substitute
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError

Shape: TypeAlias = tuple[Size, ...]
_Sized = TypeVar("_Sized", bound=HoldsSizes)

SIZE_LIMIT = 1 << 48
"""No tensor has this many elements, and an integer read as a size saturates here."""

TRACKED_ELEMENTS = 64
"""Integer tensors up to this size are followed element by element."""

MAX_ITEMS = 1 << 16
"""The most elements of a tensor that can be read as sizes."""

MAX_ATOMS = 16
"""A longer size gives way to a symbol, or a chain of ops would double it at every step."""
_MAX_RANK = 32
"""The most axes that NumPy can iterate over."""


class ShapeError(CompileError):
    """An op's operands break one of its rules, whatever happens at run time."""


@dataclass(frozen=True, slots=True)
class Inferred:
    """What a rule says of one result. A size that it cannot tell is `None`."""

    element: Attribute
    shape: Sequence[Size | None] = ()
    elements: Array | None = None
    """As in `Fact`, for a result whose elements come out of a region or a function."""


@dataclass(frozen=True, slots=True, eq=False)
class Fact:
    """What is known of a value."""

    element: Attribute
    shape: Shape
    elements: Array | None = None
    """Of a small integer or bool tensor: an object array of sizes, `None` where unknown."""


@dataclass(frozen=True)
class Requirement:
    """Every margin is at least 0; if not, `message`, with a detail for each `{}`."""

    margins: Shape
    message: str
    details: Shape = ()

    @staticmethod
    def left_open(
        margins: Size | Sequence[Size], message: str, details: Shape
    ) -> Requirement | None:
        """What only a run can tell of `margins`. Raises `ShapeError` if one is sure to fail."""
        margins = (margins,) if isinstance(margins, (int, Expr)) else margins
        doubtful = tuple([margin for margin in margins if not at_least(margin, 0)])
        if not doubtful:
            return None
        requirement = Requirement(doubtful, message, details)
        if any(at_least(-1, margin) for margin in doubtful):
            raise ShapeError(requirement.describe())
        return requirement

    def describe(self) -> str:
        text, *pieces = self.message.split("{}", len(self.details))
        for detail, piece in zip(self.details, pieces, strict=False):
            text += format_size(detail) + piece
        return text


def static_shape(shape: Sequence[Size | None]) -> tuple[int, ...] | None:
    return cast("tuple[int, ...]", tuple(shape)) if {int, bool} >= {*map(type, shape)} else None


def size_problem(shape: Sequence[Size]) -> str | None:
    """Why no tensor can have this shape, if none can."""
    if math.prod([size for size in shape if isinstance(size, int) and size]) >= SIZE_LIMIT:
        return f"a tensor of shape {list(shape)} is too large"
    return f"rank {len(shape)} is more than {_MAX_RANK}" if len(shape) > _MAX_RANK else None


def is_small(shape: Sequence[Size | None]) -> bool:
    sizes = static_shape(shape)
    return sizes is not None and math.prod(max(size, 1) for size in sizes) <= TRACKED_ELEMENTS


def unless_empty(count: Size, margin: Size) -> Size:
    """A margin that holds if `margin` does, or if `count` is 0."""
    return maximum(margin, -count)


class ShapeContext(ABC):
    """Answers a rule's questions about its operands, and hears its requirements."""

    @abstractmethod
    def fact(self, value: SSAValue) -> Fact: ...

    @abstractmethod
    def items(self, value: SSAValue) -> Shape:
        """The elements of an integer tensor of static shape, as sizes, in row-major order."""

    def shape(self, value: SSAValue) -> Shape:
        return self.fact(value).shape

    def elements(self, value: SSAValue) -> Array | None:
        return self.fact(value).elements

    def resolve(self, template: _Sized, operands: Sequence[SSAValue]) -> _Sized:
        """`template`, with `s0`, `s1`... replaced by the values of an op's size operands."""
        if not operands:
            return template
        return cast(_Sized, _resolved(template, *[self.items(value)[0] for value in operands]))

    def expect(self, holds: bool, message: str) -> None:
        """A rule on ranks, types or attributes, which is never left to run time."""
        if not holds:
            raise ShapeError(message)

    def require(self, margins: Size | Sequence[Size], message: str, *details: Size) -> None:
        """Each of `margins` must be at least 0. `message` has a `{}` for each detail."""
        if (requirement := Requirement.left_open(margins, message, details)) is not None:
            self.defer(requirement)

    def same(self, a: Size, b: Size, message: str) -> Size:
        """Require `a == b`, and give the better known. `message` has a `{}` for each."""
        if a != b:
            self.require((a - b, b - a), message, a, b)
        return b if isinstance(b, int) else a

    def same_shape(self, a: Shape, b: Shape, what: str) -> Shape:
        """Require equal shapes of the things named by `what`."""
        if a == b:
            return a
        self.expect(len(a) == len(b), f"{what} must have one rank, got {len(a)} and {len(b)}")
        return tuple(
            self.same(m, n, f"{what} must have one shape, but axis {axis} has sizes {{}} and {{}}")
            for axis, (m, n) in enumerate(zip(a, b, strict=True))
        )

    def expect_axes(self, axes: Sequence[int], rank: int, label: str) -> None:
        self.expect(
            len(set(axes)) == len(axes) and all(0 <= axis < rank for axis in axes),
            f"{label} axes must be distinct and in [0, {rank}), got {list(axes)}",
        )

    # The rest matters only to a context that follows values through the program.

    def defer(self, requirement: Requirement) -> None:  # noqa: B027
        """Hear a requirement that can be neither proved nor refuted."""

    def assume(self, block: Block, shapes: Sequence[Sequence[Size | None]]) -> None:  # noqa: B027
        """Take `shapes` as given of a block's arguments, and forget what followed from others."""

    def is_local(self, size: Size, op: Operation) -> bool:
        """Whether `size` depends on a value inside the regions of `op`."""
        return False

    def spelled_out(self, size: Size, op: Operation) -> Size:
        """`size`, without the symbols that stand for long sizes inside `op`, as far as can be."""
        return size

    def call(self, callee: func.FuncOp, arguments: Sequence[SSAValue]) -> list[Inferred] | None:
        """The results of `callee` on `arguments`, if more can be told than their types."""
        return None


@lru_cache(maxsize=1 << 12)
def _resolved(template: HoldsSizes, *operands: Size) -> HoldsSizes:
    values = {f"s{i}": size for i, size in enumerate(operands)}
    return template.map_sizes(lambda size: substitute(size, values))


def known_items(fact: Fact) -> list[Size | None]:
    """The elements of an integer tensor as `prim.item` reads them, `None` where unknown."""
    shape = static_shape(fact.shape)
    if shape is None or math.prod(shape) > MAX_ITEMS:
        raise ShapeError("a tensor that holds sizes must be small and have a static shape")
    if fact.elements is None:
        return [None] * math.prod(shape)
    return [
        max(-SIZE_LIMIT, min(size, SIZE_LIMIT)) if isinstance(size, int) else size
        for size in fact.elements.flat
    ]
