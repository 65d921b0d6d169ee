"""Padding and cropping, by amounts that may be known only at run time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from xdsl.dialects.builtin import StringAttr, TensorType, i32, i64
from xdsl.ir import SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure

from rnnc.dialects.elements import element_type
from rnnc.dialects.properties import Integers
from rnnc.dialects.shape_rules import SIZE_LIMIT, Inferred, Shape, ShapeContext, static_shape
from rnnc.dialects.symbolic import Size, maximum, minimum
from rnnc.dialects.tensor_op import AxisMap, Label, TensorOp, Windowed, segments

MODES = ("constant", "reflect", "edge", "wrap")


@dataclass(frozen=True)
class PaddedAxis:
    """The result along one axis: `head` new elements, `kept` ones from `start` on, `tail` new."""

    size: Size
    before: Size
    after: Size

    @property
    def total(self) -> Size:
        return self.size + self.before + self.after

    @property
    def start(self) -> Size:
        return maximum(-self.before, 0)

    @property
    def kept(self) -> Size:
        return self.total - self.head - self.tail

    @property
    def head(self) -> Size:
        return self._border(self.before)

    @property
    def tail(self) -> Size:
        return self._border(self.after)

    def _border(self, width: Size) -> Size:
        # A crop that passes the other end of the input eats into the border there.
        return maximum(minimum(width, self.total), 0)


@irdl_op_definition
class PadOp(TensorOp):
    """Add elements at the ends of each axis, or remove them where a width is negative.

    The widths are either `before` and `after`, or the tensor `pads`: as `[n, 2]` pairs, or flat
    with all the `n` befores first. `pads` is for the `n` axes in `axes`, which count from the end
    if negative, or else for all. Cropping comes first; what is left is extended as by `numpy.pad`.
    Mode `constant` adds `fill`, by default 0, and the other modes ignore it.

    (C1) `mode` is `constant`, `reflect`, `edge` or `wrap`.
    (C2) There is either `pads`, or `before` and `after` with a width for each axis and no `axes`.
    (C3) `pads` holds int32 or int64, and has the static shape `[2 * n]` or `[n, 2]`.
    (C4) `axes` is an int32 or int64 vector of static size, of distinct axes of `input`.
    (C5) `fill` has the element type of `input`, and the shape `[]` or `[1]`.
    (C6) Each width is below 2^48 in magnitude.
    (C7) No size of the result is negative.
    (C8) Unless the mode is `constant` or the result is empty, cropping leaves an element.
    """

    name = "nn.pad"

    input = operand_def(TensorType)
    pads = opt_operand_def(TensorType)
    axes = opt_operand_def(TensorType)
    fill = opt_operand_def(TensorType)
    before = opt_prop_def(Integers)
    after = opt_prop_def(Integers)
    mode = prop_def(StringAttr, default_value=StringAttr("constant"))
    result = result_def(TensorType)

    irdl_options = segments()
    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, mode = element_type(self.input), self.mode.data
        context.expect(mode in MODES, f"(C1) mode must be one of {', '.join(MODES)}, got {mode!r}")
        if self.fill is not None:
            shape = context.shape(self.fill)
            context.expect(
                element_type(self.fill) == element and len(shape) <= 1,
                f"(C5) fill must be one {element}, got {self.fill.type}",
            )
            for size in shape:
                context.same(size, 1, "(C5) fill has {} elements, not {}")
        axes = self.padded_axes(context)
        if axes is None:
            return [Inferred(element, [None] * len(context.shape(self.input)))]
        require_paddable(context.require, axes, mode)
        return [Inferred(element, [axis.total for axis in axes])]

    def axis_map(self, context: ShapeContext) -> AxisMap | None:
        if (axes := self.padded_axes(context)) is None:
            return None
        padded: dict[Label, PaddedAxis] = {
            label: axis for label, axis in enumerate(axes) if (axis.before, axis.after) != (0, 0)
        }

        def properties(new: AxisMap, _: Shape) -> Mapping[str, object]:
            moved = [padded.get(label, PaddedAxis(0, 0, 0)) for label in new.results[0]]
            widths = {"before": [a.before for a in moved], "after": [a.after for a in moved]}
            return widths if self.pads is None else {}

        ranks = enumerate(len(context.shape(value)) for value in self.operands[1:])
        others = [[f"{position}.{axis}" for axis in range(rank)] for position, rank in ranks]
        windows = {label: Windowed(offset=-axis.before) for label, axis in padded.items()}
        return AxisMap([range(len(axes)), *others], [range(len(axes))], windows, properties)

    def padded_axes(self, context: ShapeContext) -> list[PaddedAxis] | None:
        """What happens to each axis of `input`; None while `axes` is not known."""
        shape = context.shape(self.input)
        if self.pads is None:
            befores, afters = (w.get_values() if w else () for w in (self.before, self.after))
            context.expect(
                len(befores) == len(afters) == len(shape) and self.axes is None,
                f"(C2) without pads, expected no axes, and {len(shape)} widths before and after",
            )
            return list(map(PaddedAxis, shape, befores, afters))
        context.expect(
            self.before is None and self.after is None, "(C2) pads excludes before and after"
        )
        rank = len(shape)
        named = range(rank) if self.axes is None else _named_axes(context, self.axes, rank)
        pairs = _pairs(context, self.pads, len(named))
        if (axes := static_shape(named)) is None:
            return None
        widths = {axis % rank: pair for axis, pair in zip(axes, pairs, strict=True)}
        return [PaddedAxis(size, *widths.get(axis, (0, 0))) for axis, size in enumerate(shape)]


def require_paddable(require: Callable[..., None], axes: Sequence[PaddedAxis], mode: str) -> None:
    """State (C6) to (C8) to the `require` of a context or of a builder."""
    for position, axis in enumerate(axes):
        require(
            [SIZE_LIMIT - 1 + sign * w for w in (axis.before, axis.after) for sign in (1, -1)],
            f"(C6) the pads of axis {position} are too large",
        )
        require(
            axis.total,
            f"(C7) pads {{}} and {{}} turn size {{}} of axis {position} into a negative one",
            *(axis.before, axis.after, axis.size),
        )
    for position, axis in enumerate(axes):
        if mode != "constant" and (axis.head, axis.tail) != (0, 0):
            cropped = axis.size + minimum(axis.before, 0) + minimum(axis.after, 0)
            require(
                maximum(cropped - 1, *(-other.total for other in axes)),
                f"(C8) mode {mode} has no element to read along axis {position}",
            )


def _pairs(context: ShapeContext, pads: SSAValue, count: int) -> list[tuple[Size, Size]]:
    """The widths before and after each of `count` axes."""
    shape = context.shape(pads)
    context.expect(
        element_type(pads) in (i32, i64) and shape in ((2 * count,), (count, 2)),
        f"(C3) pads must be i32 or i64 of shape [{2 * count}] or [{count}, 2], got {pads.type}",
    )
    items = context.items(pads)
    sides = (items[:count], items[count:]) if len(shape) == 1 else (items[::2], items[1::2])
    return list(zip(*sides, strict=True))


def _named_axes(context: ShapeContext, axes: SSAValue, rank: int) -> Shape:
    shape = static_shape(context.shape(axes))
    context.expect(
        element_type(axes) in (i32, i64) and shape is not None and len(shape) == 1,
        f"(C4) axes must be an i32 or i64 vector of static size, got {axes.type}",
    )
    items = context.items(axes)
    context.expect(len(items) <= rank, f"(C4) there are {len(items)} axes for rank {rank}")
    for item in items:
        message = f"(C4) axes must be in [{-rank}, {rank}), got {{}}"
        context.require((item + rank, rank - 1 - item), message, item)
    for a, b in combinations(items, 2):
        context.require((a - b) % rank - 1, "(C4) axes must be distinct, got {} and {}", a, b)
    return items
