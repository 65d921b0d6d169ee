"""Ops that rearrange elements in a way that a layout can express, so that they cost no copy."""

from collections.abc import Mapping, Sequence

import numpy as np
from xdsl.dialects.builtin import IndexType, TensorType
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import Pure

from rnnc.dialects.elements import element_type
from rnnc.dialects.prim.reshaping import reshape_groups
from rnnc.dialects.properties import Integer, Integers
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext, static_shape, unless_empty
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.symbolic import maximum, minimum, product
from rnnc.dialects.tensor_op import AxisMap, Label, Relation, TensorOp, Windowed
from rnnc.support.arrays import Array

NEW_AXIS = -1


class ViewOp(TensorOp):
    """Each element of the result is an element of `input`."""

    input = operand_def(TensorType)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def result_shape(self, context: ShapeContext, shape: Shape) -> Shape:
        """The shape rule, given the shape of `input`."""
        raise NotImplementedError

    def rearrange(self, context: ShapeContext, array: Array) -> Array | None:
        """The view of `array`, if the op's sizes are static."""
        raise NotImplementedError

    def keeps_order(self, context: ShapeContext) -> bool:
        """Whether the result is sure to hold every element once, in the same row-major order."""
        return False

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        shape = self.result_shape(context, context.shape(self.input))
        return [Inferred(element_type(self.input), shape)]

    def known_elements(self, context: ShapeContext) -> Array | None:
        known = context.elements(self.input)
        return None if known is None else self.rearrange(context, known)


def _require_natural(context: ShapeContext, shape: Shape, label: str) -> None:
    for size in shape:
        context.require(size, label + " the size {} is negative", size)


def _with_shape(new: AxisMap, shape: Shape) -> Mapping[str, object]:
    return {"shape": shape}


@irdl_op_definition
class TransposeOp(ViewOp):
    """Axis `i` of the result is axis `axes[i]` of `input`, or a new axis of size 1 for -1.

    (C1) Apart from -1, `axes` are distinct axes of `input`.
    (C2) An axis that is left out has size 1.
    """

    name = "prim.transpose"

    axes = prop_def(Integers)

    def result_shape(self, context: ShapeContext, shape: Shape) -> Shape:
        axes = self.axes.get_values()
        context.expect_axes([axis for axis in axes if axis != NEW_AXIS], len(shape), "(C1)")
        for axis, size in enumerate(shape):
            if axis not in axes:
                context.same(size, 1, f"(C2) axis {axis} is dropped, but has size {{}}, not {{}}")
        return tuple(1 if axis == NEW_AXIS else shape[axis] for axis in axes)

    def axis_map(self, context: ShapeContext) -> AxisMap:
        def properties(new: AxisMap, _: Shape) -> Mapping[str, object]:
            source, result = new.tensors
            return {"axes": [source.index(a) if a in source else NEW_AXIS for a in result]}

        result = (f"new{i}" if a == NEW_AXIS else a for i, a in enumerate(self.axes.get_values()))
        return AxisMap([range(len(context.shape(self.input)))], [result], {}, properties)

    def keeps_order(self, context: ShapeContext) -> bool:
        shape = context.shape(self.input)
        axes = [axis for axis in self.axes.get_values() if axis != NEW_AXIS and shape[axis] != 1]
        return axes == sorted(axes)

    def rearrange(self, context: ShapeContext, array: Array) -> Array:
        axes = self.axes.get_values()
        kept = [axis for axis in axes if axis != NEW_AXIS]
        dropped = [axis for axis in range(array.ndim) if axis not in kept]
        return array.transpose(kept + dropped).reshape(
            [1 if axis == NEW_AXIS else array.shape[axis] for axis in axes]
        )


@irdl_op_definition
class SliceOp(ViewOp):
    """`result[.., i, ..] = input[.., starts[a] + i * steps[a], ..]` along each axis `a`.

    (C1) `starts`, `shape` and `steps` have a size for each axis.
    (C2) No size in `shape` is negative.
    (C3) Along an axis that is not empty, every index is in range.
    """

    name = "prim.slice"

    input = operand_def(TensorType)
    sizes = var_operand_def(IndexType)
    starts = prop_def(SizesAttr)
    shape = prop_def(SizesAttr)
    steps = prop_def(SizesAttr)

    def ranges(self, context: ShapeContext) -> list[Shape]:
        """The (start, count, step) of each axis."""
        parts = (self.resolve(context, s).data for s in (self.starts, self.shape, self.steps))
        return list(zip(*parts, strict=True))

    def result_shape(self, context: ShapeContext, shape: Shape) -> Shape:
        context.expect(
            all(len(s.data) == len(shape) for s in (self.starts, self.shape, self.steps)),
            f"(C1) starts, shape and steps must have {len(shape)} sizes each",
        )
        ranges = self.ranges(context)
        for size, (start, count, step) in zip(shape, ranges, strict=True):
            if (start, count, step) == (0, size, 1):
                continue
            _require_natural(context, (count,), "(C2)")
            last = start + (count - 1) * step
            context.require(
                [unless_empty(count, m) for end in (start, last) for m in (end, size - 1 - end)],
                "(C3) a slice from index {} to {} leaves an axis of size {}",
                *(start, last, size),
            )
        return tuple(count for _, count, _ in ranges)

    def axis_map(self, context: ShapeContext) -> AxisMap:
        sizes = context.shape(self.input)
        cut: dict[Label, Windowed] = {
            axis: Windowed(stride=step, offset=start)
            for axis, (start, count, step) in enumerate(self.ranges(context))
            if (start, count, step) != (0, sizes[axis], 1)
        }

        def properties(new: AxisMap, shape: Shape) -> Mapping[str, object]:
            relations = map(new.relation, new.results[0])
            windows = [w if isinstance(w, Windowed) else Windowed() for w in relations]
            starts, steps = [w.offset for w in windows], [w.stride for w in windows]
            return {"starts": starts, "shape": shape, "steps": steps}

        return AxisMap.alike(len(sizes), 1, cut, properties)

    def rearrange(self, context: ShapeContext, array: Array) -> Array | None:
        for axis, sizes in enumerate(map(static_shape, self.ranges(context))):
            if sizes is None:
                return None
            start, count, step = sizes
            if step > 0 and count > 0:
                array = array[(*[slice(None)] * axis, slice(start, start + count * step, step))]
            else:
                array = np.take(array, start + step * np.arange(count), axis)
        return array


@irdl_op_definition
class BroadcastOp(ViewOp):
    """Repeat the axes of size 1 to fill `shape`. Which axes those are may be left to run time.

    (C1) `shape` has a size for each axis, and none is negative.
    (C2) Each size of `input` is 1, or the one in `shape`.
    """

    name = "prim.broadcast"

    input = operand_def(TensorType)
    sizes = var_operand_def(IndexType)
    shape = prop_def(SizesAttr)

    def result_shape(self, context: ShapeContext, shape: Shape) -> Shape:
        target = self.resolve(context, self.shape).data
        context.expect(len(target) == len(shape), f"(C1) shape must have {len(shape)} sizes")
        _require_natural(context, target, "(C1)")
        for size, wanted in zip(shape, target, strict=True):
            if size not in (1, wanted):
                one_of = maximum(minimum(size - 1, 1 - size), minimum(size - wanted, wanted - size))
                message = "(C2) the shapes do not broadcast: sizes {} and {}"
                context.require(one_of, message, size, wanted)
        return target

    def axis_map(self, context: ShapeContext) -> AxisMap:
        sizes, target = context.shape(self.input), self.resolve(context, self.shape).data
        repeated = (axis for axis, size in enumerate(sizes) if size != target[axis])
        return AxisMap.alike(len(sizes), 1, dict.fromkeys(repeated, Relation.REPEATED), _with_shape)

    def rearrange(self, context: ShapeContext, array: Array) -> Array | None:
        shape = static_shape(self.resolve(context, self.shape).data)
        return None if shape is None else np.broadcast_to(array, shape)


@irdl_op_definition
class ReshapeOp(ViewOp):
    """The same elements in row-major order, in another `shape`.

    (C1) No size in `shape` is negative.
    (C2) `shape` has as many elements as `input`.
    """

    name = "prim.reshape"

    input = operand_def(TensorType)
    sizes = var_operand_def(IndexType)
    shape = prop_def(SizesAttr)

    def result_shape(self, context: ShapeContext, shape: Shape) -> Shape:
        target = self.resolve(context, self.shape).data
        _require_natural(context, target, "(C1)")
        context.same(product(shape), product(target), "(C2) cannot reshape {} elements to {}")
        return target

    def axis_map(self, context: ShapeContext) -> AxisMap:
        shapes = context.shape(self.input), self.resolve(context, self.shape).data
        groups = reshape_groups(*shapes)

        def labels(side: int) -> list[Label]:
            if groups is None:
                return [0] * len(shapes[side])
            runs = {axis: run for run, group in enumerate(groups) for axis in group[side]}
            return [runs.get(axis, f"unit{side}.{axis}") for axis in range(len(shapes[side]))]

        return AxisMap([labels(0)], [labels(1)], {}, _with_shape)

    def keeps_order(self, context: ShapeContext) -> bool:
        return True

    def rearrange(self, context: ShapeContext, array: Array) -> Array | None:
        shape = static_shape(self.resolve(context, self.shape).data)
        return None if shape is None else array.reshape(shape)


@irdl_op_definition
class WindowOp(ViewOp):
    """Replace `axis` by two: `result[.., i, j, ..] = input[.., i * steps[0] + j * steps[1], ..]`.

    `shape` is the number of windows and their size; `steps` is their stride and their dilation.

    (C1) `0 <= axis < rank(input)`.
    (C2) `shape` and `steps` have two sizes each, and none is negative.
    (C3) The last window ends inside the axis.
    """

    name = "prim.window"

    input = operand_def(TensorType)
    sizes = var_operand_def(IndexType)
    axis = prop_def(Integer)
    shape = prop_def(SizesAttr)
    steps = prop_def(SizesAttr)

    def result_shape(self, context: ShapeContext, shape: Shape) -> Shape:
        axis = self.axis.value.data
        context.expect_axes([axis], len(shape), "(C1)")
        counts, steps = (self.resolve(context, s).data for s in (self.shape, self.steps))
        context.expect(len(counts) == len(steps) == 2, "(C2) shape and steps must have two sizes")
        _require_natural(context, counts + steps, "(C2)")
        last = (counts[0] - 1) * steps[0] + (counts[1] - 1) * steps[1]
        context.require(
            unless_empty(minimum(*counts), shape[axis] - 1 - last),
            "(C3) a window reaches index {} of an axis of size {}",
            *(last, shape[axis]),
        )
        return (*shape[:axis], *counts, *shape[axis + 1 :])

    def axis_map(self, context: ShapeContext) -> AxisMap:
        axis, axes = self.axis.value.data, range(len(context.shape(self.input)))
        _, size = self.resolve(context, self.shape).data
        stride, dilation = self.resolve(context, self.steps).data

        def properties(new: AxisMap, shape: Shape) -> Mapping[str, object]:
            return {"axis": new.position(axis), "shape": [shape[new.position(axis)], size]}

        window = Windowed((size - 1) * dilation + 1, stride)
        return AxisMap([axes], [sorted([*axes, axis])], {axis: window}, properties)

    def rearrange(self, context: ShapeContext, array: Array) -> Array | None:
        counts, steps = (self.resolve(context, s).data for s in (self.shape, self.steps))
        sizes = static_shape(counts + steps)
        if sizes is None:
            return None
        count, size, stride, dilation = sizes
        indices = np.add.outer(stride * np.arange(count), dilation * np.arange(size))
        return np.take(array, indices, self.axis.value.data)


@irdl_op_definition
class CastOp(ViewOp):
    """`input`, under a type with other static sizes. A size that it adds is checked."""

    name = "prim.cast"

    def result_shape(self, context: ShapeContext, shape: Shape) -> Shape:
        return shape

    def axis_map(self, context: ShapeContext) -> AxisMap:
        return AxisMap.alike(len(context.shape(self.input)))

    def rearrange(self, context: ShapeContext, array: Array) -> Array:
        return array
