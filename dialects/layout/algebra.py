"""The algebra of layouts. Each function returns a layout that obeys its law, or raises.

With symbolic sizes, a law holds for all values of the symbols that leave the operands non-empty.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from rnnc.dialects.layout.compose import compose_extended, merge_leaves
from rnnc.dialects.layout.facts import Facts
from rnnc.dialects.layout.layout import Layout, LayoutError, Leaf, Nested
from rnnc.dialects.symbolic import Size, ceildiv, exact_quotient

_Entry = TypeVar("_Entry")

Tiler: TypeAlias = "Layout | Size | tuple[Tiler, ...]"
"""A layout, an extent `n` (short for `n:1`), or one tiler for each of the leading modes."""


def coalesce(layout: Layout, profile: Nested = 1) -> Layout:
    """The same function with the fewest leaves. Modes that `profile` lists are kept apart."""
    if isinstance(profile, tuple):
        return map_modes(coalesce, layout, profile)
    return Layout.of_leaves(merge_leaves(layout.leaves))


def composition(a: Layout, b: Tiler) -> Layout:
    """`composition(a, b)(i) == a(b(i))`, with the modes of `b`.

    Where `b` reaches past the size of `a`, the last leaf of `a` goes on with its stride.
    """
    if isinstance(b, tuple):
        return map_modes(composition, a, b)
    return compose_extended(a, _as_layout(b))


def complement(layout: Layout, size: Size | None = None) -> Layout:
    """The increasing layout of the places at which copies of `layout` tile `[0, size)`."""
    size = layout.cosize if size is None else size
    facts = Facts([size, *(extent for extent, _ in layout.leaves)])
    failure = f"{layout} has no complement"
    if layout.size == 0 or (isinstance(size, int) and size < 0):
        raise LayoutError(f"{failure} in {size}: the layout is empty, or the size negative")
    gaps: list[Leaf] = []
    covered: Size = 1
    for leaf in _by_stride([leaf for leaf in _placed(layout) if leaf.stride != 0], facts, failure):
        if (copies := exact_quotient(leaf.stride, covered)) is None:
            raise LayoutError(
                f"{failure}: stride {leaf.stride} is not a multiple of {covered},"
                " the span of the smaller strides"
            )
        gaps.append((copies, covered))
        covered = leaf.extent * leaf.stride
    return coalesce(Layout.of_leaves([*gaps, (ceildiv(size, covered), covered)]))


def logical_divide(layout: Layout, tiler: Tiler) -> Layout:
    """`layout` as (place in a tile, which tile). The last tile may overhang."""
    if isinstance(tiler, tuple):
        return map_modes(logical_divide, layout, tiler)
    tile = _as_layout(tiler)
    return composition(layout, Layout.of_modes([tile, complement(tile, layout.size)]))


def zipped_divide(layout: Layout, tiler: Tiler) -> Layout:
    """`logical_divide`, regrouped as ((tile modes), (which tile, untiled modes))."""
    return _zip(logical_divide(layout, tiler), tiler)


def tiled_divide(layout: Layout, tiler: Tiler) -> Layout:
    """`logical_divide`, regrouped as ((tile modes), which tile, untiled modes)."""
    tile, tiles = zipped_divide(layout, tiler).modes
    return Layout.of_modes([tile, *tiles.modes])


def logical_product(layout: Layout, tiler: Tiler) -> Layout:
    """Copies of `layout`, arranged as `tiler` says: (place in a copy, which copy)."""
    if isinstance(tiler, tuple):
        return map_modes(logical_product, layout, tiler)
    copies = _as_layout(tiler)
    places = complement(layout, layout.size * copies.cosize)
    return Layout.of_modes([layout, composition(places, copies)])


def zipped_product(layout: Layout, tiler: Tiler) -> Layout:
    """`logical_product`, regrouped as ((modes of a copy), (which copy, other modes))."""
    return _zip(logical_product(layout, tiler), tiler)


def right_inverse(layout: Layout) -> Layout:
    """`layout(right_inverse(layout)(i)) == i`, on a run of offsets that starts at 0."""
    if layout.size == 0:
        return Layout(0, 0)
    unused = _placed(layout)
    inverse: list[Leaf] = []
    covered: Size = 1
    while leaf := next((leaf for leaf in unused if leaf.stride == covered), None):
        unused.remove(leaf)
        inverse.append((leaf.extent, leaf.place))
        covered = covered * leaf.extent
    return coalesce(Layout.of_leaves(inverse))


def left_inverse(layout: Layout) -> Layout:
    """`left_inverse(layout)(layout(i)) == i`. Other offsets give arbitrary values."""
    if layout.size == 0:
        return Layout(0, 0)
    facts = Facts(extent for extent, _ in layout.leaves)
    failure = f"cannot invert {layout}"
    inverse: list[Leaf] = []
    below = _PlacedLeaf(extent=1, stride=1, place=0)
    for leaf in _by_stride(_placed(layout), facts, failure):
        if (room := exact_quotient(leaf.stride, below.stride)) is None:
            raise LayoutError(f"{failure}: stride {below.stride} does not divide {leaf.stride}")
        inverse.append((room, below.place))
        below = leaf
    return coalesce(Layout.of_leaves([*inverse, (below.extent, below.place)]))


def map_modes(
    function: Callable[[Layout, _Entry], Layout], layout: Layout, entries: tuple[_Entry, ...]
) -> Layout:
    """Apply `function` to each leading mode and its entry. The other modes stay as they are."""
    if len(entries) > layout.rank:
        raise LayoutError(f"got {len(entries)} entries for the {layout.rank} modes of {layout}")
    modes = layout.modes
    return Layout.of_modes([*map(function, modes, entries), *modes[len(entries) :]])


def _as_layout(tiler: Layout | Size) -> Layout:
    return tiler if isinstance(tiler, Layout) else Layout(tiler)


def _zip(layout: Layout, tiler: Tiler) -> Layout:
    """((a,b),(c,d),e) -> ((a,c),(b,d,e)), where `tiler` has two entries."""
    if not isinstance(tiler, tuple):
        return layout
    pairs = list(map(_zip, layout.modes, tiler))
    inner = Layout.of_modes(pair[0] for pair in pairs)
    outer = Layout.of_modes([*(pair[1] for pair in pairs), *layout.modes[len(tiler) :]])
    return Layout.of_modes([inner, outer])


class _PlacedLeaf(NamedTuple):
    extent: Size
    stride: Size
    place: Size
    """What one step along the leaf adds to the flat index."""


def _placed(layout: Layout) -> list[_PlacedLeaf]:
    leaves: list[_PlacedLeaf] = []
    place: Size = 1
    for extent, stride in merge_leaves(layout.leaves):
        leaves.append(_PlacedLeaf(extent, stride, place))
        place = place * extent
    return leaves


def _by_stride(leaves: Sequence[_PlacedLeaf], facts: Facts, failure: str) -> list[_PlacedLeaf]:
    """The leaves in an order in which each one ends before the next takes its first step."""
    for leaf in leaves:
        if not facts.at_least(leaf.stride, 1):
            raise LayoutError(f"{failure}: cannot prove that stride {leaf.stride} is positive")
    unsorted, ordered = list(leaves), list[_PlacedLeaf]()
    while unsorted:
        for leaf in unsorted:
            span = leaf.extent * leaf.stride
            if all(other is leaf or facts.at_least(other.stride, span) for other in unsorted):
                ordered.append(leaf)
                unsorted.remove(leaf)
                break
        else:
            raise LayoutError(f"{failure}: its modes may overlap or interleave")
    return ordered
