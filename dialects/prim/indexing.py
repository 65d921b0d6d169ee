"""Ops that move elements in ways that no layout can express.

An index into an axis of size `n` is in `[-n, n)`, and counts from the end if negative. Any other
ends the call with an error.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np
from xdsl.dialects.builtin import BoolAttr, StringAttr, TensorType, i32, i64
from xdsl.ir import SSAValue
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
from rnnc.dialects.prim.reductions import reductions_of
from rnnc.dialects.properties import Integer
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext
from rnnc.dialects.symbolic import Size, total
from rnnc.dialects.tensor_op import AxisMap, Label, Relation, TensorOp
from rnnc.support.arrays import Array

OUT_OF_RANGE = "index {} is out of range for an axis of size {}"


def _expect_indices(context: ShapeContext, indices: SSAValue, label: str) -> None:
    element = element_type(indices)
    context.expect(element in (i32, i64), f"{label} indices must be i32 or i64, got {element}")


def _known_indices(context: ShapeContext, indices: SSAValue, size: int) -> Array | None:
    """The elements of `indices`, if all are known and in range."""
    known = context.elements(indices)
    if known is None or not all(isinstance(i, int) and -size <= i < size for i in known.flat):
        return None
    return known.astype(np.int64)


@irdl_op_definition
class ConcatOp(TensorOp):
    """`inputs`, end to end along `axis`.

    (C1) There is at least one input, and all have one element type.
    (C2) `0 <= axis < rank(inputs)`.
    (C3) The inputs have one shape, but for `axis`.
    """

    name = "prim.concat"

    inputs = var_operand_def(TensorType)
    axis = prop_def(Integer)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        elements = {element_type(value) for value in self.inputs}
        context.expect(len(elements) == 1, "(C1) expected inputs of one element type")
        axis, shapes = self.axis.value.data, [context.shape(value) for value in self.inputs]
        context.expect_axes([axis], min(map(len, shapes)), "(C2)")
        count = total(shape[axis] for shape in shapes)
        shape, *others = ((*shape[:axis], count, *shape[axis + 1 :]) for shape in shapes)
        for other in others:
            shape = context.same_shape(shape, other, "(C3) inputs")
        return [Inferred(elements.pop(), shape)]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        axis, rank = self.axis.value.data, len(context.shape(self.inputs[0]))
        mixed, count = Relation.MIXED, len(self.inputs)
        return AxisMap.alike(
            rank, count, {axis: mixed}, lambda new, _: {"axis": new.position(axis)}
        )

    def spans(self, context: ShapeContext) -> list[tuple[Size, Size]]:
        """Where each input starts along `axis`, and its size there."""
        counts = [context.shape(value)[self.axis.value.data] for value in self.inputs]
        return list(zip(accumulate(counts, initial=0), counts, strict=False))

    def known_elements(self, context: ShapeContext) -> Array | None:
        parts = [context.elements(value) for value in self.inputs]
        arrays = [part for part in parts if part is not None]
        return np.concatenate(arrays, self.axis.value.data) if len(arrays) == len(parts) else None


@irdl_op_definition
class GatherOp(TensorOp):
    """`result[.., i.., ..] = input[.., indices[i..], ..]` along `axis`, as `numpy.take`.

    (C1) `indices` are int32 or int64.
    (C2) `0 <= axis < rank(input)`.
    """

    name = "prim.gather"

    input = operand_def(TensorType)
    indices = operand_def(TensorType)
    axis = prop_def(Integer)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        axis, shape = self.axis.value.data, context.shape(self.input)
        _expect_indices(context, self.indices, "(C1)")
        context.expect_axes([axis], len(shape), "(C2)")
        picked = context.shape(self.indices)
        return [Inferred(element_type(self.input), (*shape[:axis], *picked, *shape[axis + 1 :]))]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        axis, axes = self.axis.value.data, range(len(context.shape(self.input)))
        picked = [f"index{position}" for position in range(len(context.shape(self.indices)))]

        def properties(new: AxisMap, _: Shape) -> Mapping[str, object] | None:
            (table, indices, result), at = new.tensors, new.position(axis)
            return {"axis": at} if result == (*table[:at], *indices, *table[at + 1 :]) else None

        return AxisMap([axes, picked], [[*axes[:axis], *picked, *axes[axis + 1 :]]], {}, properties)

    def known_elements(self, context: ShapeContext) -> Array | None:
        known, axis = context.elements(self.input), self.axis.value.data
        indices = (
            None if known is None else _known_indices(context, self.indices, known.shape[axis])
        )
        if known is None or indices is None:
            return None
        return np.array(np.take(known, indices, axis), object)


@irdl_op_definition
class ScatterOp(TensorOp):
    """`input`, with each row `updates[i]` combined into row `indices[i]`, in order.

    (C1) `indices` is a vector of int32 or int64.
    (C2) `updates` has a row of `input` for each index.
    (C3) `kind` is `replace`, or a kind of `prim.reduce`.
    """

    name = "prim.scatter"

    input = operand_def(TensorType)
    indices = operand_def(TensorType)
    updates = operand_def(TensorType)
    kind = prop_def(StringAttr, default_value=StringAttr("replace"))
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, shape = element_type(self.input), context.shape(self.input)
        count = context.shape(self.indices)
        _expect_indices(context, self.indices, "(C1)")
        context.expect(len(count) == 1, f"(C1) indices must have rank 1, got {len(count)}")
        context.expect(
            len(shape) > 0 and element_type(self.updates) == element,
            f"(C2) updates of {self.updates.type} are no rows of {self.input.type}",
        )
        context.same_shape(context.shape(self.updates), count + shape[1:], "(C2) updates and rows")
        kinds = ("replace", *reductions_of(element))
        context.expect(self.kind.data in kinds, f"(C3) kind must be one of {', '.join(kinds)}")
        return [Inferred(element, shape)]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        def tensors(row: Sequence[Label]) -> Sequence[tuple[Label, ...]]:
            return ("row", *row), ("update",), ("update", *row), ("row", *row)

        def properties(new: AxisMap, _: Shape) -> Mapping[str, object] | None:
            return {} if new.tensors == tensors(new.results[0][1:]) else None

        *operands, result = tensors(range(1, len(context.shape(self.input))))
        return AxisMap(operands, [result], {"row": Relation.MIXED}, properties)

    def known_elements(self, context: ShapeContext) -> Array | None:
        known, updates = context.elements(self.input), context.elements(self.updates)
        if known is None or updates is None or self.kind.data != "replace":
            return None
        if (indices := _known_indices(context, self.indices, len(known))) is None:
            return None
        result = known.copy()
        result[indices] = updates
        return result


@irdl_op_definition
class ArgsortOp(TensorOp):
    """The int64 indices that sort the last axis. Equals keep their order, and NaN is greatest.

    (C1) `input` has at least one axis.
    """

    name = "prim.argsort"

    input = operand_def(TensorType)
    descending = prop_def(BoolAttr, default_value=BoolAttr.from_bool(False))
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        shape = context.shape(self.input)
        context.expect(len(shape) > 0, "(C1) input must have at least one axis")
        return [Inferred(i64, shape)]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        last, mixed = len(context.shape(self.input)) - 1, Relation.MIXED
        return AxisMap.alike(
            last + 1, 1, {last: mixed}, lambda new, _: {} if new.results[0][-1] == last else None
        )
