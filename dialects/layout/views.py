"""What each view op does to the layout of its input. Axis `i` of a tensor is mode `i`."""

from collections.abc import Sequence

from rnnc.dialects import prim
from rnnc.dialects.layout import Layout, LayoutError, compose_at
from rnnc.dialects.layout.ops import ViewOp
from rnnc.dialects.shape_rules import ShapeContext
from rnnc.dialects.symbolic import Size, clamp, differ

_UNIT = Layout(1, 0)


def view_through(op: prim.ViewOp, layout: Layout, context: ShapeContext) -> tuple[Layout, Size]:
    """The layout of the result of `op` if its input has `layout`, and the offset that it adds.

    Raises `LayoutError` if there is none that can be proved. For a dense input there always is.
    """
    modes, shape = layout.modes, context.shape(op.result)
    match op:
        case prim.TransposeOp():
            axes = op.axes.get_values()
            return Layout.of_modes(_UNIT if a == prim.NEW_AXIS else modes[a] for a in axes), 0
        case prim.SliceOp():
            parts = [narrow(mode, *r) for mode, r in zip(modes, op.ranges(context), strict=True)]
            return Layout.of_modes(mode for mode, _ in parts), sum(start for _, start in parts)
        case prim.BroadcastOp():
            return Layout.of_modes(map(_stretch, modes, context.shape(op.input), shape)), 0
        case prim.WindowOp():
            axis, steps = op.axis.value.data, op.resolve(context, op.steps).data
            windows, start = compose_at(modes[axis], Layout(shape[axis : axis + 2], steps), 0)
            return Layout.of_modes([*modes[:axis], *windows.modes, *modes[axis + 1 :]]), start
        case prim.ReshapeOp():
            return compose_flat(layout, Layout.row_major(shape))
        case ViewOp():
            return compose_flat(layout, *op.placement(context))
        case prim.CastOp():
            return layout, 0
        case _:
            raise LayoutError(f"{op.name} has no layout")


def compose_flat(layout: Layout, view: Layout, offset: Size = 0) -> tuple[Layout, Size]:
    """`view`, which counts elements in row-major order, of a tensor that has `layout`."""
    # A layout's first mode runs fastest, and a tensor's last axis does.
    flat = Layout.of_modes(reversed(layout.modes))
    if not view.modes:
        return view, flat(offset)
    if 0 in (flat.size, view.size):
        return Layout.row_major(mode.size for mode in view.modes), 0
    return compose_at(flat, view, offset)


def narrow(mode: Layout, start: Size, count: Size, step: Size = 1) -> tuple[Layout, Size]:
    """`count` entries of `mode`, and the offset of the first."""
    if (start, count, step) == (0, mode.size, 1):
        return mode, 0
    if 0 in (count, mode.size):
        return Layout(count, 0), 0
    part, offset = compose_at(mode, Layout((count,), (step,)), start)
    return part[0], offset


def _stretch(mode: Layout, size: Size, wanted: Size) -> Layout:
    if size == wanted or differ(size, 1):
        return mode
    if len(mode.leaves) > 1:
        raise LayoutError(f"cannot tell whether {mode} is broadcast")
    # The stride is 0 if the size turns out to be 1.
    return Layout(wanted, sum(stride for _, stride in mode.leaves) * clamp(size - 1, 0, 1))


def common_leaves(modes: Sequence[Layout], size: Size) -> list[Layout]:
    """Modes of one `size`, each split so that all have the same extents, fastest first.

    Raises `LayoutError` if their leaves do not divide each other.
    """
    splits = [[extent for extent, _ in mode.leaves if extent != 1] for mode in modes]
    finest = max(splits, key=len)
    extents = tuple(finest) if len(finest) > 1 else (size,)
    parts = [_split(mode, extents) for mode in modes]
    finer = next((part for part in parts if len(part.leaves) > len(extents)), None)
    if finer is not None:
        return common_leaves(parts, size)
    return [Layout(extents, tuple(stride for _, stride in part.leaves)) for part in parts]


def _split(mode: Layout, extents: tuple[Size, ...]) -> Layout:
    leaves = [leaf for leaf in mode.leaves if leaf[0] != 1] or [(1, 0)]
    if len(leaves) == 1:
        return Layout(extents, tuple(leaves[0][1] * step for _, step in Layout(extents).leaves))
    return compose_at(mode, Layout(extents), 0)[0]
