"""Ops that combine elements along axes. The order in which they do is not defined."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from xdsl.dialects.builtin import StringAttr, TensorType
from xdsl.ir import Attribute
from xdsl.irdl import irdl_op_definition, operand_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from rnnc.dialects import symbolic
from rnnc.dialects.elements import dtype_of, element_type, is_bool, is_float
from rnnc.dialects.prim.elementwise import AddOp, BinaryOp, MaxOp, MinOp, MulOp
from rnnc.dialects.properties import Integers
from rnnc.dialects.shape_rules import Inferred, Shape, ShapeContext
from rnnc.dialects.symbolic import Size
from rnnc.dialects.tensor_op import AxisMap, TensorOp
from rnnc.support.arrays import Array

REDUCTIONS: dict[str, type[BinaryOp]] = {"sum": AddOp, "product": MulOp, "max": MaxOp, "min": MinOp}
"""Each kind of reduction, and the op that combines two numbers for it."""


def reductions_of(element: Attribute) -> tuple[str, ...]:
    return ("max", "min") if is_bool(element) else tuple(REDUCTIONS)


def identity(kind: str, element: Attribute) -> float:
    """The result of reducing no elements."""
    if kind in ("sum", "product"):
        return int(kind == "product")
    if is_float(element):
        return -np.inf if kind == "max" else np.inf
    if is_bool(element):
        return kind == "min"
    limits = np.iinfo(dtype_of(element))
    return limits.min if kind == "max" else limits.max


@irdl_op_definition
class ReduceOp(TensorOp):
    """Combine the elements along `axes`, and drop those axes.

    The `max` of nothing is the type's lowest value, and the `min` its highest.

    (C1) `kind` is `sum`, `product`, `max` or `min`; for bools, `max` or `min`.
    (C2) `axes` are distinct axes of `input`.
    """

    name = "prim.reduce"

    input = operand_def(TensorType)
    kind = prop_def(StringAttr)
    axes = prop_def(Integers)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, shape = element_type(self.input), context.shape(self.input)
        kind, axes = self.kind.data, self.axes.get_values()
        kinds = reductions_of(element)
        context.expect(kind in kinds, f"(C1) kind must be one of {', '.join(kinds)}, got {kind!r}")
        context.expect_axes(axes, len(shape), "(C2)")
        return [Inferred(element, [size for axis, size in enumerate(shape) if axis not in axes])]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        axes, reduced = range(len(context.shape(self.input))), self.axes.get_values()
        kept = [axis for axis in axes if axis not in reduced]
        return AxisMap(
            [axes], [kept], {}, lambda new, _: {"axes": sorted(map(new.position, reduced))}
        )

    def known_elements(self, context: ShapeContext) -> Array | None:
        known = context.elements(self.input)
        if known is None or known.ndim != len(self.axes) or not known.size or None in known:
            return None
        sizes: list[Size] = list(known.flat)
        kind = self.kind.data
        if kind in ("sum", "product"):
            return np.array(sum(sizes) if kind == "sum" else symbolic.product(sizes), object)
        return np.array(symbolic.FUNCTIONS[kind](*sizes), object)


@irdl_op_definition
class ContractOp(TensorOp):
    """A sum of products in Einstein's notation: `equation = "mk,kn->mn"`.

    (C1) `lhs` and `rhs` hold numbers of one type.
    (C2) `equation` has a letter for each axis of `lhs`, `rhs` and `result`, once in each.
    (C3) Every letter is in two or three of them.
    (C4) Axes with one letter have one size.
    """

    name = "prim.contract"

    lhs = operand_def(TensorType)
    rhs = operand_def(TensorType)
    equation = prop_def(StringAttr)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    @property
    def labels(self) -> tuple[str, ...]:
        """The letters of `lhs`, `rhs` and `result`; empty if the equation is malformed."""
        match = re.fullmatch(r"([a-zA-Z]*),([a-zA-Z]*)->([a-zA-Z]*)", self.equation.data)
        return () if match is None else match.groups()

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, other = element_type(self.lhs), element_type(self.rhs)
        context.expect(
            element == other and not is_bool(element),
            f"(C1) operands must be numbers of one type, got {element} and {other}",
        )
        labels, shapes = self.labels, [context.shape(self.lhs), context.shape(self.rhs)]
        ranks = [len(shape) for shape in shapes]
        context.expect(
            [len(part) for part in labels[:2]] == ranks
            and all(len(set(part)) == len(part) for part in labels),
            f"(C2) equation {self.equation.data!r} does not fit operands of ranks {ranks}",
        )
        letters = "".join(labels)
        context.expect(
            all(letters.count(letter) > 1 for letter in letters),
            f"(C3) a letter stands alone in {self.equation.data!r}",
        )
        sizes: dict[str, Size] = {}
        for letter, size in zip(letters, (*shapes[0], *shapes[1]), strict=False):
            message = f"(C4) the operands' shapes differ: axis {letter} has sizes {{}} and {{}}"
            sizes[letter] = context.same(sizes.get(letter, size), size, message)
        return [Inferred(element, [sizes[letter] for letter in labels[2]])]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        def properties(new: AxisMap, _: Shape) -> Mapping[str, object]:
            return {"equation": "{},{}->{}".format(*("".join(map(str, x)) for x in new.tensors))}

        *operands, result = self.labels
        return AxisMap(operands, [result], {}, properties)
