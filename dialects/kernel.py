"""The `kernel` dialect: work that becomes one loop nest.

A kernel has a shape, and computes some *terms* at each point of it:

| Term | Operands | Value at a point |
|---|---|---|
| `element` | one, of the kernel's shape | its element |
| `sum`, `product`, `max`, `min` | one, with further axes | the reduction over those axes |
| `dot` | two, with the same further axes | the sum of their products over those axes |
| `dot.NAME` | as `products.py` lists them | the same, of numbers that are packed in words |

Its body turns the terms into one element of each result, with `prim` ops on tensors of rank 0.
Layouts do all the rest: a matrix product is a `dot` of two broadcast views.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar, cast

from xdsl.dialects.builtin import (
    ArrayAttr,
    IndexType,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    f32,
    i8,
    i16,
    i32,
    i64,
)
from xdsl.ir import Attribute, Dialect, Region, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.traits import IsolatedFromAbove, Pure

from rnnc.dialects import prim
from rnnc.dialects.buffer import buffer_type, expect_callee
from rnnc.dialects.elements import (
    declared_shape,
    dtype_of,
    element_type,
    is_bool,
    is_float,
    stored_type,
)
from rnnc.dialects.layout.ops import AccessOp, AccessType
from rnnc.dialects.prim.loops import yielded
from rnnc.dialects.prim.reductions import REDUCTIONS
from rnnc.dialects.products import PRODUCTS
from rnnc.dialects.properties import Integer, Integers
from rnnc.dialects.schedule import FieldsAttr
from rnnc.dialects.shape_rules import Inferred, ShapeContext
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.tensor_op import TensorOp, segments

ELEMENT, DOT = "element", "dot"
_T = TypeVar("_T")


def is_product(term: str) -> bool:
    return term == DOT or term in PRODUCTS


def arity(term: str) -> int:
    """How many operands a term of this kind has."""
    return len(PRODUCTS[term].operands) if term in PRODUCTS else 1 + (term == DOT)


def by_term(terms: Sequence[str], operands: Sequence[_T]) -> list[tuple[_T, ...]]:
    """The operands of each term."""
    rest = iter(operands)
    return [tuple(next(rest) for _ in range(arity(term))) for term in terms]


def element_operands(terms: Sequence[str], operands: Sequence[_T]) -> list[_T]:
    """Those that a kernel reads point by point."""
    grouped = zip(terms, by_term(terms, operands), strict=True)
    return [own[0] for term, own in grouped if term == ELEMENT]


def widens(stored: Attribute, wanted: Attribute) -> bool:
    """Whether a kernel can read `stored` as `wanted`, which holds all of its values."""
    floats = is_float(stored) and is_float(wanted)
    if floats and dtype_of(stored).itemsize < dtype_of(wanted).itemsize:
        return True
    integers = stored in (i8, i16) and wanted in (i32, i64)
    return stored == wanted or integers or (stored, wanted) == (i8, f32)


def _reads(term: str, stored: Sequence[Attribute], wanted: Attribute) -> bool:
    """Whether a term of type `wanted` can have operands of these types."""
    if (product := PRODUCTS.get(term)) is not None:
        return (*stored, wanted) == (*product.operands, product.result)
    return all(widens(element, wanted) for element in stored)


def _check_body(
    context: ShapeContext, terms: Sequence[str], inputs: Sequence[SSAValue], body: Region
) -> Sequence[SSAValue]:
    """Rules C1 and C2 of both kinds of kernel. Gives what the body yields."""
    context.expect(
        all(term in (ELEMENT, *REDUCTIONS) or is_product(term) for term in terms)
        and len(inputs) == sum(map(arity, terms)),
        f"(C1) {len(inputs)} operands do not make the terms [{', '.join(terms)}]",
    )
    values, block = yielded(context, body, "(C2)"), body.block
    context.expect(
        len(block.args) == len(terms)
        and len(values) > 0
        and all(
            isinstance(op, prim.ElementwiseOp | prim.ConstantOp | prim.YieldOp) for op in block.ops
        )
        and not any(
            map(declared_shape, (*block.args, *(r for op in block.ops for r in op.results)))
        )
        and not any(
            term in (DOT, "sum", "product") and is_bool(element_type(argument))
            for term, argument in zip(terms, block.args, strict=True)
        ),
        "(C2) the body must take each term, and yield what elementwise ops of rank 0 make of them",
    )
    return values


@irdl_op_definition
class ProductOp(TensorOp):
    """A product of words, not yet in a kernel: the term `kind`, summed over the axes after `rank`.

    (C1) `kind` is a product of words, and `inputs` have the types that it lists.
    (C2) `inputs` have one shape, of at least `rank` axes.
    """

    name = "kernel.product"

    inputs = var_operand_def(TensorType)
    kind = prop_def(StringAttr)
    rank = prop_def(Integer)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        kind, rank = self.kind.data, self.rank.value.data
        context.expect(
            kind in PRODUCTS and [*map(element_type, self.inputs)] == [*PRODUCTS[kind].operands],
            f"(C1) {kind!r} is no product of such operands; one of a plug-in needs its `--load`",
        )
        shape = context.shape(self.inputs[0])
        for operand in self.inputs:
            shape = context.same_shape(shape, context.shape(operand), "(C2) operands")
        context.expect(0 <= rank <= len(shape), f"(C2) rank must be in [0, {len(shape)}]")
        return [Inferred(PRODUCTS[kind].result, shape[:rank])]


Fusable = prim.Computation | ProductOp
"""What `fuse-kernels` puts into kernels."""


@irdl_op_definition
class FusedOp(TensorOp):
    """A kernel on tensors.

    (C1) `inputs` are the operands of `terms`, in order.
    (C2) `body` has an argument for each term, holds only constants and elementwise ops of rank 0,
         and yields something.
    (C3) An operand has the type of its argument, or is a narrower float, or is `i8` under `i32`
         or `f32`. A product of words has the types that it lists.
    (C4) Each operand's shape starts with `shape`, whose sizes are not negative. The two operands
         of a `dot` have one shape.
    """

    name = "kernel.fused"

    inputs = var_operand_def(TensorType)
    sizes = var_operand_def(IndexType)
    shape = prop_def(SizesAttr)
    terms = prop_def(ArrayAttr[StringAttr])
    outputs = var_result_def(TensorType)
    body = region_def("single_block")

    irdl_options = segments()
    traits = traits_def(Pure(), IsolatedFromAbove())

    @property
    def term_kinds(self) -> list[str]:
        return [term.data for term in self.terms]

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        shape, terms = self.resolve(context, self.shape).data, self.term_kinds
        values = _check_body(context, terms, self.inputs, self.body)
        for size in shape:
            context.require(size, "(C4) the size {} is negative", size)
        groups = by_term(terms, self.inputs)
        for term, operands, argument in zip(terms, groups, self.body.block.args, strict=True):
            first = context.shape(operands[0])
            if not _reads(term, [*map(element_type, operands)], element_type(argument)):
                found = " and ".join(dict.fromkeys(str(operand.type) for operand in operands))
                context.expect(False, f"(C3) {found} cannot be read as {element_type(argument)}")
            for operand in operands:
                further = () if term == ELEMENT else first[len(shape) :]
                context.same_shape(context.shape(operand), shape + further, "(C4) operand and term")
        return [Inferred(element_type(value), shape) for value in values]


@irdl_op_definition
class LaunchOp(TensorOp):
    """A kernel on buffers. Its axes are those of the first output, the outermost loop first.

    `label` is its name, and `schedule` all that has been decided about how it runs.
    `apply-schedules` turns that into the layouts of its operands and the properties that follow.

    `tile` is how much of each axis is computed at once, in registers. Vectors of `lanes` elements
    lie along `vector_axis`, or without one along the last further axis of each term.

    The whole tiles of the first axis are visited backwards if `turn` is odd. Those of `split_axis`
    are shared among `parts` threads.

    (C1) `inputs` are the operands of `terms`, in order.
    (C2) `body` is as in `kernel.fused`, and yields an element for each output.
    (C3) Every operand is a `layout.access` of its term's type, with a mode for each axis.
    (C4) `tile` has a positive size for each axis; along `vector_axis`, a multiple of `lanes`.
    (C5) `turn` and `parts` have one size each, and `split_axis` is an axis.
    """

    name = "kernel.launch"

    inputs = var_operand_def(AccessType)
    outputs = var_operand_def(AccessType)
    sizes = var_operand_def(IndexType)
    terms = prop_def(ArrayAttr[StringAttr])
    label = opt_prop_def(StringAttr)
    schedule = opt_prop_def(FieldsAttr)
    tile = opt_prop_def(Integers)
    lanes = opt_prop_def(Integer)
    vector_axis = opt_prop_def(Integer)
    turn = prop_def(SizesAttr, default_value=SizesAttr((0,)))
    split_axis = opt_prop_def(Integer)
    parts = prop_def(SizesAttr, default_value=SizesAttr((1,)))
    body = region_def("single_block")

    irdl_options = segments()
    traits = traits_def(IsolatedFromAbove())

    @property
    def term_kinds(self) -> list[str]:
        return [term.data for term in self.terms]

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        terms = self.term_kinds
        values = _check_body(context, terms, self.inputs, self.body)
        context.expect(len(values) == len(self.outputs), "(C2) the body must yield each output")
        tensors = {*self.inputs, *self.outputs}
        accesses = {v: v.owner for v in tensors if isinstance(v.owner, AccessOp)}
        context.expect(set(accesses) == tensors, "(C3) expected layout.access operands")
        ranks = {value: access.layout.data.rank for value, access in accesses.items()}
        rank = ranks[self.outputs[0]]
        groups = [*by_term(terms, self.inputs), *((output,) for output in self.outputs)]
        kinds = [*terms, *[ELEMENT] * len(values)]
        typed = zip(kinds, groups, (*self.body.block.args, *values), strict=True)
        for position, (term, operands, value) in enumerate(typed):
            wanted = stored_type(element_type(value))
            stored = [cast(AccessType, operand.type).element for operand in operands]
            modes = rank if term == ELEMENT else max(rank, ranks[operands[0]])
            context.expect(
                (stored == [wanted] if position >= len(terms) else _reads(term, stored, wanted))
                and all(ranks[operand] == modes for operand in operands),
                f"(C3) an operand of {term} does not fit {rank} axes of {wanted}",
            )
        self._check_tile(context, rank)
        context.expect(
            len(self.turn.data) == len(self.parts.data) == 1
            and (self.split_axis is None or 0 <= self.split_axis.value.data < rank),
            f"(C5) turn and parts must have one size each, and split_axis must be below {rank}",
        )
        return []

    def _check_tile(self, context: ShapeContext, rank: int) -> None:
        if self.tile is None:
            return
        tile, lanes = self.tile.get_values(), self.lanes.value.data if self.lanes else 0
        axis = None if self.vector_axis is None else self.vector_axis.value.data
        context.expect(
            len(tile) == rank
            and all(size > 0 for size in (*tile, lanes))
            and (axis is None or (0 <= axis < rank and tile[axis] % lanes == 0)),
            f"(C4) tile {list(tile)} does not fit {rank} axes and vectors of {lanes}",
        )


@irdl_op_definition
class CallOp(TensorOp):
    """Call a function of the loops level: a kernel that brings its own loops.

    It is given a dense row-major buffer for each input and each result, then `arguments`. Each
    result has the type and shape of a tensor in `like`, whose values are not used.

    (C1) `callee` is a function of those buffers and indices, with no results.
    """

    name = "kernel.call"

    inputs = var_operand_def(TensorType)
    like = var_operand_def(TensorType)
    sizes = var_operand_def(IndexType)
    callee = prop_def(SymbolRefAttr)
    arguments = prop_def(SizesAttr, default_value=SizesAttr(()))
    outputs = var_result_def(TensorType)

    irdl_options = segments()
    traits = traits_def(Pure())

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        if self.parent is not None:
            buffers = [buffer_type(element_type(value)) for value in (*self.inputs, *self.like)]
            indices = [IndexType()] * len(self.arguments.data)
            expect_callee(context, self, self.callee, [*buffers, *indices])
        return [Inferred(element_type(value), context.shape(value)) for value in self.like]


Kernel = Dialect("kernel", [ProductOp, FusedOp, LaunchOp, CallOp])
