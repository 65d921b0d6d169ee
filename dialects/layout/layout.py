"""`Layout`: a nested shape with nested strides, which maps coordinates to offsets."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import repeat
from typing import TypeAlias, cast

from xdsl.context import Context
from xdsl.parser import Parser
from xdsl.utils.exceptions import ParseError

from rnnc.dialects.size_syntax import SizeParser
from rnnc.dialects.symbolic import Expr, Size, at_least, format_size, maximum, minimum, product
from rnnc.support.errors import Error
from rnnc.support.parsing import LinearParser

Nested: TypeAlias = "Size | tuple[Nested, ...]"
Leaf: TypeAlias = tuple[Size, Size]
"""An extent and its stride."""

_MAX_TEXT_DEPTH = 32


class LayoutError(Error):
    """No layout satisfies a law, or none can be proved to."""


@dataclass(frozen=True, init=False, repr=False)
class Layout:
    """`shape:stride`. The offset of a coordinate is the sum of its entries times their strides.

    One integer can stand for the coordinate of any nested mode, whose first sub-mode then runs
    fastest. Strides are column-major unless given.
    """

    shape: Nested
    stride: Nested
    leaves: tuple[Leaf, ...] = field(compare=False)

    def __init__(self, shape: Nested, stride: Nested | None = None):
        if stride is None:
            stride = _column_major(shape, 1)[0]
        leaves: list[Leaf] = []
        if not _collect_leaves(shape, stride, leaves):
            raise LayoutError(
                f"shape {format_nested(shape)} and stride {format_nested(stride)} must nest alike"
            )
        vars(self).update(shape=shape, stride=stride, leaves=tuple(leaves))

    @staticmethod
    def of_modes(modes: Iterable[Layout]) -> Layout:
        modes, layout = tuple(modes), object.__new__(Layout)  # The modes have been checked.
        vars(layout).update(
            shape=tuple([mode.shape for mode in modes]),
            stride=tuple([mode.stride for mode in modes]),
            leaves=tuple([leaf for mode in modes for leaf in mode.leaves]),
            modes=modes,
        )
        return layout

    @staticmethod
    def of_leaves(leaves: Iterable[Leaf]) -> Layout:
        """The plainest layout with these leaves: `1:0` for none, and no tuple around one."""
        shape, stride = zip(*(tuple(leaves) or [(1, 0)]), strict=True)
        return Layout(shape[0], stride[0]) if len(shape) == 1 else Layout(shape, stride)

    @staticmethod
    def row_major(sizes: Iterable[Size]) -> Layout:
        """A dense tensor with one mode per axis, the last axis contiguous."""
        return _row_major(*sizes)

    @staticmethod
    def parse(text: str) -> Layout:
        """Read `shape` or `shape:stride`. Names are sizes that are never negative."""
        try:
            parser = LinearParser(Context(), text)
            layout = parse_layout(SizeParser(parser))
            if parser.pos < len(text):
                parser.raise_error("expected the end of the layout")
        except ParseError as error:
            where = f"column {error.span.start + 1}"
            raise LayoutError(f"cannot read layout {text!r}, {where}: {error.msg}") from None
        except (RecursionError, ValueError):
            raise LayoutError("cannot read layout: a size is malformed or too long") from None
        return layout

    @cached_property
    def size(self) -> Size:
        """The number of coordinates."""
        return product([extent for extent, _ in self.leaves])

    @cached_property
    def sizes(self) -> tuple[Size, ...]:
        """The size of each mode."""
        return tuple([mode.size for mode in self.modes])

    @cached_property
    def is_static(self) -> bool:
        return all(type(extent) is type(stride) is int for extent, stride in self.leaves)

    @property
    def cosize(self) -> Size:
        """One more than the highest offset."""
        return self.offset_range()[1] + 1

    @property
    def rank(self) -> int:
        return len(self.shape) if isinstance(self.shape, tuple) else 1

    @cached_property
    def depth(self) -> int:
        if not isinstance(self.shape, tuple):
            return 0
        return 1 + max((mode.depth for mode in self.modes), default=0)

    @cached_property
    def modes(self) -> tuple[Layout, ...]:
        """The sub-layouts one level down. A leaf is its own only mode."""
        if isinstance(self.shape, tuple) and isinstance(self.stride, tuple):
            return tuple(map(_mode, self.shape, self.stride))
        return (self,)

    def __iter__(self) -> Iterator[Layout]:
        return iter(self.modes)

    def __getitem__(self, path: int | tuple[int, ...]) -> Layout:
        """The sub-layout at an index path: `layout[1, 0]` is `layout[1][0]`."""
        layout = self
        for index in path if isinstance(path, tuple) else (path,):
            if not -layout.rank <= index < layout.rank:
                raise LayoutError(f"{layout} has no mode {index}: its rank is {layout.rank}")
            layout = layout.modes[index]
        return layout

    def __call__(self, *coordinate: Nested) -> Size:
        """The offset of a coordinate: one integer, one entry per mode, or anything in between."""
        return self._offset(coordinate[0] if len(coordinate) == 1 else coordinate)

    def _offset(self, coordinate: Nested) -> Size:
        if type(coordinate) is int and type(self.shape) is int and 0 <= coordinate < self.shape:
            return coordinate * self.leaves[0][1]
        if not isinstance(coordinate, tuple):
            pairs = zip(self.digits(coordinate), self.leaves, strict=True)
            return sum(digit * stride for digit, (_, stride) in pairs)
        if len(coordinate) != self.rank:
            raise LayoutError(
                f"coordinate {format_nested(coordinate)} needs one entry per mode of {self}"
            )
        return sum(map(Layout._offset, self.modes, coordinate))

    def digits(self, index: Size) -> tuple[Size, ...]:
        """A flat index as one coordinate per leaf."""
        index, size = index if isinstance(index, Expr) else operator.index(index), self.size
        # A symbolic index into an empty layout is the counter of a loop that never runs.
        is_outside = at_least(-1, index) or at_least(index, size)
        if is_outside and (isinstance(index, int) or not at_least(0, size)):
            raise LayoutError(f"coordinate {index} is outside {self}, whose size is {size}")
        digits: list[Size] = [0] * len(self.leaves)
        moving = [position for position, (extent, _) in enumerate(self.leaves) if extent != 1]
        if moving and size != 0:
            for position in moving[:-1]:
                extent = self.leaves[position][0]
                digits[position], index = index % extent, index // extent
            digits[moving[-1]] = index
        return tuple(digits)

    def offset_range(self) -> tuple[Size, Size]:
        """The lowest and the highest offset, or (0, -1) for a layout known to be empty.

        Symbolic results hold for the values of the symbols that leave the layout non-empty.
        """
        if any(extent == 0 for extent, _ in self.leaves):
            return 0, -1
        if self.is_static:
            spans = cast(list[int], [(extent - 1) * stride for extent, stride in self.leaves])
            return sum(x for x in spans if x < 0), sum(x for x in spans if x > 0)
        return (
            sum((extent - 1) * minimum(stride, 0) for extent, stride in self.leaves),
            sum((extent - 1) * maximum(stride, 0) for extent, stride in self.leaves),
        )

    def map_sizes(self, function: Callable[[Size], Size]) -> Layout:
        """Pass every extent and stride through `function`."""
        return Layout(map_nested(function, self.shape), map_nested(function, self.stride))

    def format(self, rename: Callable[[str], str] | None = None) -> str:
        """The text that `parse_layout` reads, with symbols' names passed through `rename`."""
        return f"{format_nested(self.shape, rename)}:{format_nested(self.stride, rename)}"

    def __str__(self) -> str:
        return self.format().replace(" ", "")

    def __repr__(self) -> str:
        return f"Layout.parse({str(self)!r})"


_mode = lru_cache(maxsize=1 << 12)(Layout)
"""The same few modes recur in all layouts, and each remembers what it has worked out."""


@lru_cache(maxsize=1 << 10, typed=True)
def _row_major(*sizes: Size) -> Layout:
    return Layout(sizes, tuple(product(sizes[axis + 1 :]) for axis in range(len(sizes))))


def _collect_leaves(shape: Nested, stride: Nested, leaves: list[Leaf]) -> bool:
    """Append the leaves to `leaves`, and tell whether `shape` and `stride` nest alike."""
    if isinstance(shape, tuple):
        if not isinstance(stride, tuple) or len(shape) != len(stride):
            return False
        return all(map(_collect_leaves, shape, stride, repeat(leaves)))
    if isinstance(stride, tuple):
        return False
    if type(shape) not in (int, Expr) or type(stride) not in (int, Expr):
        raise LayoutError(f"extents and strides must be ints or sizes, got {shape!r}:{stride!r}")
    if isinstance(shape, int) and shape < 0:
        raise LayoutError(f"an extent must not be negative, got {shape}")
    leaves.append((shape, stride))
    return True


def _column_major(shape: Nested, step: Size) -> tuple[Nested, Size]:
    """Dense strides that start at `step`, and the stride that would come next."""
    if not isinstance(shape, tuple):
        return step, step * shape
    strides: list[Nested] = []
    for mode in shape:
        stride, step = _column_major(mode, step)
        strides.append(stride)
    return tuple(strides), step


def map_nested(function: Callable[[Size], Size], nested: Nested) -> Nested:
    if isinstance(nested, tuple):
        return tuple(map_nested(function, entry) for entry in nested)
    return function(nested)


def format_nested(nested: Nested, rename: Callable[[str], str] | None = None) -> str:
    if isinstance(nested, tuple):
        return f"({','.join(format_nested(entry, rename) for entry in nested)})"
    return format_size(nested, rename)


def parse_nested(sizes: SizeParser, depth: int = 0) -> Nested:
    """A size, or a list of these in parentheses."""
    if depth > _MAX_TEXT_DEPTH:
        sizes.parser.raise_error(f"modes may nest {_MAX_TEXT_DEPTH} deep at most")
    entries = sizes.parser.parse_optional_comma_separated_list(
        Parser.Delimiter.PAREN, lambda: parse_nested(sizes, depth + 1)
    )
    return sizes.parse() if entries is None else tuple(entries)


def parse_layout(sizes: SizeParser) -> Layout:
    """`shape` or `shape:stride`. A malformed layout is a `ParseError`, like any bad syntax."""
    parser = sizes.parser
    start = parser.pos
    shape = parse_nested(sizes)
    stride = parse_nested(sizes) if parser.parse_optional_punctuation(":") else None
    try:
        return Layout(shape, stride)
    except LayoutError as error:
        parser.raise_error(error.message, start, parser.pos)
