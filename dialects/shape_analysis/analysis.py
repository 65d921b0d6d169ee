"""Symbolic shapes of a program's values, computed on demand.

    shapes = ShapeAnalysis()
    shapes.shape(padded)      # (T + 5, 40)
    shapes.elements(pads)     # [2, None, 3, 0]

Every symbol is a size or an element of some value, its origin, so any size can be computed
at run time: `bind` makes the operands for that.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from xdsl.dialects import arith, func, scf
from xdsl.dialects.builtin import IndexType, IntegerAttr
from xdsl.ir import Attribute, Block, BlockArgument, Operation, OpResult, SSAValue, SSAValues
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import SymbolTable

from rnnc.dialects import prim
from rnnc.dialects.elements import (
    Array,
    declared_shape,
    element_type,
    is_bool,
    is_element,
    is_float,
    tensor_type,
)
from rnnc.dialects.properties import as_attribute
from rnnc.dialects.shape_analysis import wrapping
from rnnc.dialects.shape_rules import (
    SIZE_LIMIT,
    Fact,
    Inferred,
    Requirement,
    Shape,
    ShapeContext,
    ShapeError,
    is_small,
    known_items,
    static_shape,
)
from rnnc.dialects.size_syntax import as_templates
from rnnc.dialects.symbolic import Size, atom_count, substitute, symbol, symbols_in, terms_of
from rnnc.dialects.tensor_op import TensorOp
from rnnc.support.names import UniqueNames
from rnnc.support.regions import defined_by

_MAX_ATOMS = 16
_MAX_RANK = 32
"""The most axes that NumPy can iterate over."""
_MAX_TERMS = 32
"""Of the product of a shape's sizes, which strides and reshapes multiply out."""


@dataclass(frozen=True)
class Origin:
    """The size of `value` along the axis `position`, or its element at that position."""

    value: SSAValue
    position: int
    is_element: bool = False


class ShapeAnalysis(ShapeContext):
    """Stays valid while ops are added. Call `forget` when one is removed."""

    def __init__(self) -> None:
        self.origins: dict[str, Origin] = {}
        self.abbreviations: dict[str, Size] = {}
        """What the symbols stand for that were made only because a size was too long."""
        self._facts: dict[SSAValue, Fact] = {}
        self._requirements: dict[Operation, list[Requirement]] = {}
        self._symbols: dict[Origin, Size] = {}
        self._indices: dict[str, SSAValue] = {}
        self._names = UniqueNames()
        self._anchors: set[Operation | Block] = set()
        self._deferred: list[Requirement] = []
        self._calling: set[func.FuncOp] = set()

    def fact(self, value: SSAValue) -> Fact:
        # A stack of our own, since a chain of ops is deeper than Python's.
        pending = [value]
        while pending:
            current = pending[-1]
            owner = current.owner
            if current in self._facts:
                pending.pop()
            elif isinstance(owner, Block):
                self._analyse_arguments(owner)
            elif missing := [v for v in owner.operands if v not in self._facts]:
                pending += missing
            else:
                self.analyse(owner)
        return self._facts[value]

    def items(self, value: SSAValue) -> Shape:
        return tuple(
            self._symbol(Origin(value, position, is_element=True)) if known is None else known
            for position, known in enumerate(known_items(self.fact(value)))
        )

    def know(self, value: SSAValue, fact: Fact) -> None:
        """Take `fact` as given of `value`."""
        self._facts[value] = fact

    def requirements(self, op: Operation) -> Sequence[Requirement]:
        """What `op` needs of its operands that only a check at run time can tell."""
        if op not in self._requirements:
            self.analyse(op)
        return self._requirements[op]

    def analyse(self, op: Operation) -> None:
        """Run the rule of `op`. One that is still without results is given them."""
        outer, self._deferred = self._deferred, []
        try:
            inferred = self._infer(op)
            if not op.results:
                types = (_type(op, result) for result in inferred)
                op.results = SSAValues(OpResult(type, op, i) for i, type in enumerate(types))
            for result, about in zip(op.results, inferred, strict=True):
                self._facts[result] = self._fact(result, about.shape, about.elements)
            self._requirements[op] = self._deferred
        except ShapeError as error:
            if error.location is not None:
                raise
            raise ShapeError(f"{op.name}: {error.message}", op.location) from None
        finally:
            self._deferred = outer

    def forget(self, op: Operation) -> None:
        """Drop what may refer to `op`, which is being removed."""
        if op in self._anchors or (op.regions and self._anchors):
            self._facts.clear()
            self._requirements.clear()
            self._anchors.clear()
            self._symbols = {o: s for o, s in self._symbols.items() if _is_parameter(o.value)}

    def bind(
        self, properties: Mapping[str, Attribute]
    ) -> tuple[dict[str, Attribute], list[SSAValue]]:
        """Turn symbols in `properties` into size operands: the inverse of `resolve`."""
        templates, names = as_templates(properties)
        return templates, [self._index_value(name) for name in names]

    def _index_value(self, name: str) -> SSAValue:
        """The symbol `name`, read right where its origin is defined."""
        origin, index = self.origins[name], self._indices.get(name)
        if isinstance(origin.value.type, IndexType):
            return origin.value
        if index is None or index.owner.parent is None:
            kind, field = (prim.ItemOp, "position") if origin.is_element else (prim.DimOp, "axis")
            position = {field: as_attribute(origin.position)}
            op = kind.assemble({"input": origin.value}, position, result_types=[IndexType()])
            index = self._indices[name] = _read_once(op)
            index.name_hint = index.name_hint or name
        return index

    def defer(self, requirement: Requirement) -> None:
        self._deferred.append(requirement)

    def assume(self, block: Block, shapes: Sequence[Sequence[Size | None]]) -> None:
        for op in block.walk():
            self._requirements.pop(op, None)
            for value in defined_by(op):
                self._facts.pop(value, None)
        for argument, shape in zip(block.args, shapes, strict=True):
            # The block's op holds its operands to the static sizes of the arguments.
            sizes = zip(declared_shape(argument), shape, strict=True)
            self._facts[argument] = self._fact(argument, [b if a is None else a for a, b in sizes])

    def has_own_size(self, op: Operation) -> bool:
        """Whether a size of a view, concat or gather is known only from its result, being too long.

        Such an op cannot be replaced by ops that are given its shape: they would read themselves.
        """
        if not isinstance(op, prim.ViewOp | prim.ConcatOp | prim.GatherOp):
            return False
        if None not in declared_shape(op.result):
            return False
        sizes = self.shape(op.result)
        return any(self.origins[name].value is op.result for name in symbols_in(*sizes))

    def is_local(self, size: Size, op: Operation) -> bool:
        owners = (self.origins[name].value.owner for name in symbols_in(size))
        return any(owner is not op and op.is_ancestor(owner) for owner in owners)

    def spelled_out(self, size: Size, op: Operation) -> Size:
        # The latest first, since its terms may cancel the earlier ones.
        for name, long in reversed(self.abbreviations.items()):
            if not self.is_local(size, op) or atom_count(size) > _MAX_ATOMS**2:
                break
            if name in symbols_in(size) and self.is_local(symbol(name), op):
                size = substitute(size, {name: long})
        return size

    def call(self, callee: func.FuncOp, arguments: Sequence[SSAValue]) -> list[Inferred] | None:
        body = callee.body.blocks
        if len(body) != 1 or callee in self._calling or (end := callee.get_return_op()) is None:
            return None
        facts = [self.fact(argument) for argument in arguments]
        for fact, parameter in zip(facts, body[0].args, strict=True):
            for size, static in zip(fact.shape, declared_shape(parameter), strict=True):
                if static is not None:
                    self.same(size, static, "an argument has size {}, not {}")
        inside = ShapeAnalysis()
        inside.origins, inside._names = self.origins, self._names
        inside._calling = self._calling | {callee}
        inside._facts.update(zip(body[0].args, facts, strict=True))
        for argument, parameter in zip(arguments, body[0].args, strict=True):
            if (known := inside._facts[parameter].elements) is not None and None in known:
                for position, size in enumerate(self.items(argument)):
                    inside._symbols[Origin(parameter, position, is_element=True)] = size
        return [inside._seen_from_outside(callee, [value]) for value in end.operands]

    def _seen_from_outside(self, op: Operation, values: Sequence[SSAValue]) -> Inferred:
        """What the alternatives `values`, from inside `op`, agree on."""

        def agreed(alternatives: Iterable[Iterable[Size | None]]) -> list[Size | None]:
            return [
                None if size is None or set(others) - {size} or self.is_local(size, op) else size
                for size, *others in zip(*alternatives, strict=True)
            ]

        facts = [self.fact(value) for value in values]
        shape = agreed(fact.shape for fact in facts)
        known = [fact.elements for fact in facts if fact.elements is not None]
        if len(known) < len(facts) or None in shape:
            return Inferred(facts[0].element, shape)
        elements = np.array(agreed(array.flat for array in known), object).reshape(known[0].shape)
        return Inferred(facts[0].element, shape, elements)

    def _alternatives(self, op: scf.IfOp) -> list[Sequence[SSAValue]]:
        """What each branch yields, but for one that is not taken or that is sure to fail."""
        condition = self.elements(op.cond)
        taken = None if condition is None else condition.item()
        alternatives: list[Sequence[SSAValue]] = []
        errors: list[ShapeError] = []
        for region in [op.regions[1 - taken]] if isinstance(taken, int) else op.regions:
            values = () if (end := region.block.last_op) is None else end.operands
            try:
                for value in values:
                    self.fact(value)
                alternatives.append(values)
            except ShapeError as error:
                errors.append(error)
        if not alternatives:
            raise errors[0]
        return alternatives

    def _infer(self, op: Operation) -> Sequence[Inferred]:
        inferred: Sequence[Inferred] | None = None
        if isinstance(op, TensorOp):
            inferred = op.infer(self)
        elif isinstance(op, scf.IfOp) and op.results:
            choices = zip(*self._alternatives(op), strict=True)
            inferred = [self._seen_from_outside(op, values) for values in choices]
        elif isinstance(op, func.CallOp):
            callee = SymbolTable.lookup_symbol(op, op.callee)
            inferred = self.call(callee, op.operands) if isinstance(callee, func.FuncOp) else None
        if inferred is None:
            return [Inferred(element_type(r), declared_shape(r)) for r in op.results]
        return inferred

    def _analyse_arguments(self, block: Block) -> None:
        parent = block.parent_op()
        if isinstance(parent, TensorOp):
            parent.infer_arguments(self)
        for argument in block.args:
            if argument not in self._facts:
                self._facts[argument] = self._fact(argument, declared_shape(argument))

    def _fact(
        self, value: SSAValue, inferred: Sequence[Size | None], elements: Array | None = None
    ) -> Fact:
        sizes: list[Size | None] = []
        for axis, (size, static) in enumerate(zip(inferred, declared_shape(value), strict=True)):
            if size is not None and static is not None:
                size = self.same(size, static, f"axis {axis} has size {{}}, but its type says {{}}")
            sizes.append(static if size is None else size)
        shape = self._named(value, sizes)
        count = math.prod(size for size in shape if isinstance(size, int) and size)
        self.expect(count < SIZE_LIMIT, f"a tensor of shape {shape} is too large")
        self.expect(len(shape) <= _MAX_RANK, f"rank {len(shape)} is more than {_MAX_RANK}")
        element = element_type(value)
        if elements is None and not is_float(element) and is_small(shape):
            elements = self._elements(value, shape)
        return Fact(element, tuple(shape), elements)

    def _named(self, value: SSAValue, sizes: Sequence[Size | None]) -> list[Size]:
        """`sizes`, with a symbol for each that is unknown or too long to work with."""
        terms = [len(terms_of(size or 1)) for size in sizes]
        is_crowded = math.prod(terms) > _MAX_TERMS
        shape: list[Size] = []
        for axis, size in enumerate(sizes):
            if (
                size is not None
                and _if_short(size) is not None
                and not (is_crowded and terms[axis] > 1)
            ):
                shape.append(size)
                continue
            shape.append(self._symbol(Origin(value, axis)))
            if size is not None:
                self.abbreviations[str(shape[-1])] = size
        return shape

    def _elements(self, value: SSAValue, shape: Sequence[Size]) -> Array:
        owner, known = value.owner, None
        if isinstance(owner, TensorOp) and len(owner.results) == 1:
            known = owner.known_elements(self)
        elif isinstance(owner, arith.ConstantOp) and isinstance(owner.value, IntegerAttr):
            number = owner.value.value.data
            known = np.array(int(number != 0) if is_bool(value.type) else number, object)
        if known is None:
            return np.full(static_shape(shape) or (), None, object)
        element = element_type(value)
        sizes = [_if_fits(size, element) for size in known.flat]
        for size in sizes if isinstance(owner, prim.Computation) else ():
            if size is not None:
                self.require(wrapping.margins(size, element), wrapping.OVERFLOW, size)
        return np.array(sizes, object).reshape(known.shape)

    def _symbol(self, origin: Origin) -> Size:
        if origin not in self._symbols:
            hint = origin.value.name_hint or "v"
            suffix = f".at{origin.position}" if origin.is_element else f".dim{origin.position}"
            name = self._names.claim(hint + suffix)
            self.origins[name] = origin
            self._symbols[origin] = symbol(name, signed=origin.is_element)
            if not _is_parameter(origin.value):
                self._anchors.add(origin.value.owner)
        return self._symbols[origin]


def _read_once(op: prim.DimOp | prim.ItemOp) -> SSAValue:
    """Insert `op` right behind its operand's definition, unless an equal one stands there."""
    owner = op.input.owner
    point = InsertPoint.at_start(owner) if isinstance(owner, Block) else InsertPoint.after(owner)
    other = point.insert_before
    while isinstance(other, prim.DimOp | prim.ItemOp):
        if (type(other), other.input, other.properties) == (type(op), op.input, op.properties):
            op.drop_all_references()
            return other.result
        other = other.next_op
    Rewriter.insert_op(op, point)
    return op.result


def _if_short(size: Size) -> Size | None:
    """A long size gives way to a new symbol, or a chain of ops would double it at every step."""
    return size if atom_count(size) <= _MAX_ATOMS else None


def _if_fits(size: Size | None, element: Attribute) -> Size | None:
    return _if_short(size) if size is not None and wrapping.fits(size, element) else None


def _type(op: Operation, inferred: Inferred) -> Attribute:
    scalar = isinstance(op, prim.ItemOp) or not is_element(inferred.element)
    return inferred.element if scalar else tensor_type(inferred.element, inferred.shape)


def _is_parameter(value: SSAValue) -> bool:
    return isinstance(value, BlockArgument) and isinstance(value.block.parent_op(), func.FuncOp)
