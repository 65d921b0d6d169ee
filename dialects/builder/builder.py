"""Builds tensor-level IR from Python operators, inferring types as it goes.

    def cell(states, rows):
        (h,), (x,) = states, rows
        h = b.tanh(x @ w + h @ r)
        return [h], [h]

    (last,), (outputs,) = b.scan(cell, states=[h0], inputs=[xs])

Sizes are symbolic: `x.shape` may be `(T, 40)`, and `x.reshape(T * 40)` is fine.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike
from xdsl.builder import Builder as OpBuilder
from xdsl.dialects import scf
from xdsl.dialects.builtin import LocationAttr, UnknownLoc, i1
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint

from rnnc.dialects import prim, symbolic
from rnnc.dialects.builder.tensor import Operand, Tensor
from rnnc.dialects.elements import dtype_of, is_float, tensor_type, to_attribute
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.shape_rules import MAX_ATOMS, Requirement, ShapeError, size_problem, static_shape
from rnnc.dialects.size_syntax import HoldsSizes
from rnnc.dialects.symbolic import Size, atom_count
from rnnc.dialects.tensor_op import OperandGroup, TensorOp
from rnnc.support.errors import CompileError

Tensors: TypeAlias = Sequence[Tensor]
_Op = TypeVar("_Op", bound=Operation)

_MAX_PIECES = 2 * MAX_ATOMS


class Builder:
    """Inserts ops at a point, or through an xDSL builder such as a `PatternRewriter`.

    An op that breaks its shape rule raises `ShapeError`, and is not inserted.
    """

    def __init__(
        self,
        where: InsertPoint | OpBuilder,
        shapes: ShapeAnalysis | None = None,
        location: LocationAttr | None = None,
    ):
        self._ops = OpBuilder(where) if isinstance(where, InsertPoint) else where
        self.shapes = ShapeAnalysis() if shapes is None else shapes
        self.location = UnknownLoc() if location is None else location

    def tensor(self, value: SSAValue) -> Tensor:
        return Tensor(self, value)

    @property
    def block(self) -> Block:
        """The one that ops go into."""
        return self._ops.insertion_point.block

    @contextmanager
    def at(self, point: InsertPoint) -> Generator[None]:
        outer, self._ops = self._ops, OpBuilder(point)
        try:
            yield
        finally:
            self._ops = outer

    @contextmanager
    def located(self, location: LocationAttr) -> Generator[None]:
        """Errors and profiles name the ops that are built meanwhile by `location`."""
        outer, self.location = self.location, location
        try:
            yield
        finally:
            self.location = outer

    def insert(self, op: _Op) -> _Op:
        """Insert an op that was built by other means."""
        op.location = self.location
        return self._ops.insert(op)

    def ops(
        self,
        kind: type[TensorOp],
        /,
        *operands: object,
        regions: Sequence[Region] = (),
        **named: object,
    ) -> list[Tensor]:
        """The results of a new op. Properties are plain values, and may hold symbolic sizes."""
        groups, properties = kind.sort_fields(operands, named)
        values = {name: _unwrap(group) for name, group in groups.items()}
        properties, values["sizes"] = self.shapes.bind(properties)
        op = kind.assemble(values, properties, regions, location=self.location)
        try:
            self.shapes.analyse(op)
        except ShapeError:
            op.drop_all_references()
            raise
        return [Tensor(self, result) for result in self.finish(op)]

    def finish(self, op: TensorOp) -> Sequence[SSAValue]:
        """Insert a checked op. A subclass may give other values in its place."""
        return self.insert(op).results

    def op(self, kind: type[TensorOp], /, *operands: object, **named: object) -> Tensor:
        """The only result of a new op."""
        (result,) = self.ops(kind, *operands, regions=(), **named)
        return result

    def rebuild(self, op: TensorOp, /, **changes: object) -> list[Tensor]:
        """An op like `op`, which has no regions, but for the operands and properties named."""
        return self.ops(type(op), regions=(), **(self.fields(op) | changes))

    def fields(self, op: TensorOp) -> dict[str, object]:
        """The operands and properties of `op`, as `ops` takes them."""
        properties = {
            name: op.resolve(self.shapes, value) if isinstance(value, HoldsSizes) else value
            for name, value in op.own_properties().items()
        }
        return {**op.operand_groups(), **properties}

    # Sources and sizes

    def constant(self, values: ArrayLike, element: Attribute | None = None) -> Tensor:
        array = np.asarray(values, None if element is None else dtype_of(element))
        if (problem := size_problem(array.shape)) is not None:
            raise ShapeError(f"{prim.ConstantOp.name}: {problem}", self.location)
        value = to_attribute(array)
        op = prim.ConstantOp.create(
            result_types=[value.type], properties={"value": value}, location=self.location
        )
        return Tensor(self, *self.insert(op).results)

    def full(self, shape: Sequence[Size], value: ArrayLike, element: Attribute) -> Tensor:
        return self.constant(np.reshape(value, [1] * len(shape)), element).broadcast_to(shape)

    def iota(self, count: Size) -> Tensor:
        return self.op(prim.IotaOp, shape=[count])

    def sizes(self, values: Sequence[Size]) -> Tensor:
        """An int64 vector of sizes."""
        if (static := static_shape(values)) is not None:
            return self.constant(np.array(static, np.int64))
        return self.op(prim.SizesOp, values=values)

    def running_sums(self, sizes: Sequence[Size]) -> list[Size]:
        """0, the first size, the first two... and all. A long sum goes on from a symbol for it."""
        sums: list[Size] = [0]
        for size in sizes:
            size += sums[-1]
            sums.append(size if atom_count(size) <= MAX_ATOMS else self.sizes([size]).items()[0])
        return sums

    def require(self, margins: Size | Sequence[Size], message: str, *details: Size) -> None:
        """Each margin must be at least 0: refused now if it cannot be, else checked when run."""
        try:
            requirement = Requirement.left_open(margins, message, details)
        except ShapeError as error:
            raise ShapeError(error.message, self.location) from None
        if requirement is not None:
            self.ops(prim.CheckOp, margins=requirement.margins, message=message, details=details)

    def require_equal(self, found: Size, expected: Size, message: str) -> None:
        """`require` that two sizes are equal. `message` has a `{}` for each."""
        self.require([found - expected, expected - found], message, found, expected)

    def fail(self, message: str) -> None:
        """End the call with `message`, if it gets here."""
        self.ops(prim.CheckOp, margins=[-1], message=message)

    def cast(self, tensor: Tensor, type: Attribute) -> Tensor:
        """`tensor` under a type with other static sizes."""
        if tensor.value.type == type:
            return tensor
        op = prim.CastOp.assemble({"input": tensor.value}, {}, result_types=[type])
        return self.tensor(self.insert(op).result)

    # Elementwise

    def align(self, *operands: Operand, at_run_time: bool = False) -> list[Tensor]:
        """Broadcast as NumPy does. A Python number or a size takes the last tensor's type.

        A dynamic size is stretched from 1 only if `at_run_time`; otherwise it must be equal.
        """
        tensors = [operand for operand in operands if isinstance(operand, Tensor)]
        rank = max(tensor.rank for tensor in tensors)
        aligned = [self._lift(x, tensors[-1].element, rank) for x in operands]
        shape = [
            symbolic.broadcast(*sizes) if at_run_time else next((s for s in sizes if s != 1), 1)
            for sizes in zip(*(tensor.shape for tensor in aligned), strict=True)
        ]
        if at_run_time:
            return [tensor.broadcast_to(shape) for tensor in aligned]
        return [
            x.broadcast_to([b if a == 1 else a for a, b in zip(x.shape, shape, strict=True)])
            for x in aligned
        ]

    def _lift(self, operand: Operand, element: Attribute, rank: int) -> Tensor:
        if isinstance(operand, symbolic.Expr):
            return self.sizes([operand]).astype(element).reshape(*[1] * rank)
        if isinstance(operand, Tensor):
            return operand.with_rank(rank)
        if isinstance(operand, float) and not is_float(element) and not operand.is_integer():
            raise CompileError(f"{element} cannot hold {operand}: use astype first", self.location)
        return self.constant(np.full([1] * rank, operand, dtype_of(element)))

    def elementwise(
        self, kind: type[prim.ElementwiseOp], /, *operands: Operand, **named: object
    ) -> Tensor:
        return self.op(kind, *self.align(*operands), **named)

    def compare(self, predicate: str, lhs: Operand, rhs: Operand) -> Tensor:
        return self.elementwise(prim.CompareOp, lhs, rhs, predicate=predicate)

    def where(self, condition: Tensor, on_true: Operand, on_false: Operand) -> Tensor:
        """A select. One of the two choices must be a tensor."""
        return self.elementwise(prim.SelectOp, condition, *self.align(on_true, on_false))

    def maximum(self, lhs: Operand, rhs: Operand) -> Tensor:
        return self.elementwise(prim.MaxOp, lhs, rhs)

    def minimum(self, lhs: Operand, rhs: Operand) -> Tensor:
        return self.elementwise(prim.MinOp, lhs, rhs)

    def clip(self, x: Tensor, low: Operand, high: Operand) -> Tensor:
        return self.minimum(self.maximum(x, low), high)

    def tanh(self, x: Tensor) -> Tensor:
        return self.op(prim.TanhOp, x)

    def sigmoid(self, x: Tensor) -> Tensor:
        return self.op(prim.SigmoidOp, x)

    def exp(self, x: Tensor) -> Tensor:
        return self.op(prim.ExpOp, x)

    def log(self, x: Tensor) -> Tensor:
        return self.op(prim.LogOp, x)

    def sqrt(self, x: Tensor) -> Tensor:
        return self.op(prim.SqrtOp, x)

    # Several tensors

    def contract(self, equation: str, lhs: Tensor, rhs: Tensor) -> Tensor:
        return self.op(prim.ContractOp, lhs, rhs, equation=equation)

    def concat(self, tensors: Tensors, axis: int) -> Tensor:
        if len(tensors) == 1:
            return tensors[0]
        axis = tensors[0].axis(axis)
        if needs_groups(tensors, axis):
            starts = range(0, len(tensors), _MAX_PIECES)
            return self.concat(
                [self.concat(tensors[i : i + _MAX_PIECES], axis) for i in starts], axis
            )
        return self.op(prim.ConcatOp, tensors, axis=axis)

    # Control flow

    def scan(
        self,
        body: Callable[[Tensors, Tensors], tuple[Tensors, Tensors]],
        states: Tensors,
        inputs: Tensors = (),
        steps: Size | None = None,
        reverse: bool = False,
        **properties: object,
    ) -> tuple[Tensors, Tensors]:
        """`body(states, rows)` gives the next states and a row of each output."""
        shapes = [x.shape for x in states] + [x.shape[1:] for x in inputs]
        block = self._block([x.element for x in (*states, *inputs)], shapes)
        with self.at(InsertPoint.at_end(block)):
            arguments = [self.tensor(argument) for argument in block.args]
            following, rows = body(arguments[: len(states)], arguments[len(states) :])
            self.insert(prim.YieldOp(*(x.value for x in (*following, *rows))))
        steps = inputs[0].shape[0] if steps is None else steps
        fields = {"steps": [steps], "reverse": reverse, **properties}
        results = self.ops(prim.ScanOp, states, inputs, regions=[Region(block)], **fields)
        return results[: len(states)], results[len(states) :]

    def while_loop(
        self,
        condition: Tensor,
        body: Callable[[Tensors], tuple[Tensor, Tensors, Tensors]],
        states: Tensors,
    ) -> tuple[Tensors, Tensors]:
        """`body(states)` gives the next condition, the next states and a row of each output.

        It is built again, with more sizes left dynamic, if it changes the shape of a state.
        """
        shapes: list[list[Size | None]] = [list(state.shape) for state in states]
        while True:
            block = self._block([state.element for state in states], shapes)
            with self.at(InsertPoint.at_end(block)):
                again, following, rows = body([self.tensor(argument) for argument in block.args])
                self.insert(prim.YieldOp(*(x.value for x in (again, *following, *rows))))
            kept = [
                [a if a == b else None for a, b in zip_longest(shape, x.shape)][: len(shape)]
                for shape, x in zip(shapes, following, strict=True)
            ]
            if kept == shapes:
                break
            shapes = kept
            block.drop_all_references()
        results = self.ops(prim.WhileOp, condition, states, regions=[Region(block)])
        return results[: len(states)], results[len(states) :]

    def branch(self, build: Callable[[], Tensors]) -> tuple[Block, Tensors]:
        """A block of what `build` makes, and the tensors that it gives, for `choose`."""
        block = Block()
        with self.at(InsertPoint.at_end(block)):
            return block, build()

    def choose(self, condition: Tensor, *branches: tuple[Block, Tensors]) -> list[Tensor]:
        """An `scf.if` of the true and the false branch, whose tensors agree in rank and type."""
        types: list[Attribute] = []
        for a, b in zip(*(tensors for _, tensors in branches), strict=True):
            if (a.element, a.rank) != (b.element, b.rank):
                found = f"{a.value.type} and {b.value.type}"
                raise ShapeError(f"the branches give {found}", self.location)
            shape = [m if m == n else None for m, n in zip(a.shape, b.shape, strict=True)]
            types.append(tensor_type(a.element, shape))
        for block, tensors in branches:
            with self.at(InsertPoint.at_end(block)):
                values = [self.cast(x, type).value for x, type in zip(tensors, types, strict=True)]
                self.insert(scf.YieldOp(*values))
        flag = (condition if condition.value.type == i1 else self.op(prim.ItemOp, condition)).value
        on_true, on_false = (Region(block) for block, _ in branches)
        op = self.insert(scf.IfOp(flag, types, on_true, on_false))
        return [self.tensor(result) for result in op.results]

    def _block(
        self, elements: Sequence[Attribute], shapes: Sequence[Sequence[Size | None]]
    ) -> Block:
        block = Block(arg_types=list(map(tensor_type, elements, shapes)))
        self.shapes.assume(block, shapes)
        return block


def needs_groups(pieces: Tensors, axis: int) -> bool:
    """Whether one concat cannot hold them: a piece starts at the sum of the sizes before it."""
    counts = (size for x in pieces for size in x.shape[axis : axis + 1])
    return len(pieces) > _MAX_PIECES and atom_count(symbolic.total(counts)) > _MAX_PIECES


def _unwrap(group: object) -> OperandGroup:
    if isinstance(group, Tensor):
        return group.value
    if isinstance(group, Sequence):
        return [x.value if isinstance(x, Tensor) else x for x in cast("Sequence[Any]", group)]
    return cast("SSAValue | None", group)
