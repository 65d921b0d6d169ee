"""Symbolic shapes of a program's values, computed on demand.

    shapes = ShapeAnalysis()
    shapes.shape(padded)      # (T + 5, 40)
    shapes.elements(pads)     # [2, None, 3, 0]

Every symbol is a size or an element of some value, its origin, so any size can be computed
at run time: `bind` makes the operands for that.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from xdsl.dialects import arith, func, scf
from xdsl.dialects.builtin import IndexType, IntegerAttr
from xdsl.ir import Attribute, Block, BlockArgument, Operation, OpResult, SSAValue, SSAValues
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import SymbolTable

from rnnc.dialects import prim
from rnnc.dialects.elements import (
    declared_shape,
    element_type,
    is_bool,
    is_element,
    is_float,
    tensor_type,
)
from rnnc.dialects.properties import as_attribute
from rnnc.dialects.shape_analysis import outcomes, regions, wrapping
from rnnc.dialects.shape_analysis.long_lists import LongLists
from rnnc.dialects.shape_analysis.outcomes import Outcome, shared_fact, static_fact
from rnnc.dialects.shape_rules import (
    MAX_ATOMS,
    Fact,
    Inferred,
    Requirement,
    Shape,
    ShapeContext,
    ShapeError,
    is_small,
    known_items,
    size_problem,
    static_shape,
)
from rnnc.dialects.size_syntax import as_templates
from rnnc.dialects.symbolic import Expr, Size, atom_count, substitute, symbol, symbols_in, terms_of
from rnnc.dialects.tensor_op import TensorOp
from rnnc.support.arrays import Array
from rnnc.support.names import UniqueNames
from rnnc.support.regions import defined_by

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
        self._outcomes: dict[Operation, Outcome] = {}
        self._items: dict[SSAValue, tuple[Fact, Shape]] = {}
        self._symbols: dict[Origin, Size] = {}
        self._indices: dict[str, SSAValue] = {}
        self._names = UniqueNames()
        self._anchors = defaultdict[Operation | Block, list[str]](list)
        """The symbols, by what defines their origin. A function's arguments need no entry."""
        self._mentions = defaultdict[str, list[SSAValue | Operation]](list)
        """The values whose facts have a symbol in them, and the ops whose outcomes do."""
        self._own_reads = 0
        """How often a rule was told what is in no fact of its operands, such as a new symbol."""
        self._deferred: list[Requirement] = []
        self._calling: set[func.FuncOp] = set()

    def fact(self, value: SSAValue) -> Fact:
        if (fact := self._facts.get(value) or static_fact(value.type)) is not None:
            return fact
        # A stack of our own, since a chain of ops is deeper than Python's.
        pending = [value]
        while pending:
            owner = pending[-1].owner
            if pending[-1] in self._facts:
                pending.pop()
            elif not isinstance(owner, Operation):
                self._analyse_arguments(owner)
            elif missing := [
                v for v in owner.operands if v not in self._facts and not static_fact(v.type)
            ]:
                pending += missing
            else:
                self.analyse(owner)
        return self._facts[value]

    def shape(self, value: SSAValue) -> Shape:
        return (self._facts.get(value) or self.fact(value)).shape

    def items(self, value: SSAValue) -> Shape:
        fact = self.fact(value)
        if fact.elements is None or None in fact.elements.flat:
            self._own_reads += 1
        if (entry := self._items.get(value)) is None or entry[0] is not fact:
            known = known_items(LongLists(self).fact(value))
            items = [
                self._symbol(Origin(value, position, is_element=True)) if size is None else size
                for position, size in enumerate(known)
            ]
            entry = self._items[value] = (fact, tuple(items))
        return entry[1]

    def know(self, value: SSAValue, fact: Fact) -> None:
        """Take `fact` as given of `value`."""
        self._facts[value] = fact
        if self._anchors:
            self._note_mentions(value, _sizes_in(fact))

    def requirements(self, op: Operation) -> Sequence[Requirement]:
        """What `op` needs of its operands that only a check at run time can tell."""
        return (self._outcomes.get(op) or self.analyse(op)).requirements

    def inferred_types(self, op: Operation) -> tuple[Attribute, ...]:
        """The types that the rule of `op` gives its results, whatever types they have."""
        return (self._outcomes.get(op) or self.analyse(op)).types

    def analyse(self, op: Operation) -> Outcome:
        """Run the rule of `op`, or recall what it gave. An op still without results gets them."""
        key = outcomes.key_of(op, [*map(self.fact, op.operands)], type(self))
        outcome = None if op.attributes else outcomes.recall(key)
        if outcome is None or (op.results and not _has_types(op, outcome.types)):
            reads = self._own_reads
            outcome = self._run_rule(op)
            if self._own_reads == reads and _has_types(op, outcome.types):
                outcomes.remember(key, op, outcome)
        elif not op.results:
            _give_results(op, outcome.types)
        self._outcomes[op] = outcome
        for result, fact in zip(op.results, outcome.facts, strict=True):
            self.know(result, fact)
        if self._anchors:
            needed = (chain(r.margins, r.details) for r in outcome.requirements)
            self._note_mentions(op, chain(*needed, *map(_sizes_in, outcome.facts)))
        return outcome

    def _run_rule(self, op: Operation) -> Outcome:
        outer, self._deferred = self._deferred, []
        try:
            inferred = self._infer(op)
            types = tuple([_type(op, about) for about in inferred])
            if not op.results:
                _give_results(op, types)
            pairs = zip(op.results, inferred, strict=True)
            facts = [self._fact(result, about.shape, about.elements) for result, about in pairs]
            return Outcome(types, facts, self._deferred)
        except ShapeError as error:
            if error.location is not None:
                raise
            raise ShapeError(f"{op.name}: {error.message}", op.location) from None
        finally:
            self._deferred = outer

    def _note_mentions(self, subject: SSAValue | Operation, sizes: Iterable[Size | None]) -> None:
        for name in symbols_in(*[size for size in sizes if isinstance(size, Expr)]):
            self._mentions[name].append(subject)

    def forget(self, op: Operation) -> None:
        """Drop what has a symbol of `op` in it, since `op` is being removed."""
        if not self._anchors:
            return
        owners = chain(op.walk(), op.walk_blocks()) if op.regions else [op]
        lost = [name for owner in owners for name in self._anchors.get(owner, ())]
        while lost:
            self._items.clear()
            self.abbreviations.pop(name := lost.pop(), None)
            for subject in self._mentions.pop(name, ()):
                if isinstance(subject, Operation):
                    self._outcomes.pop(subject, None)
                elif (fact := self._facts.pop(subject, None)) is not None:
                    # What an abbreviation stands for may be out of date too.
                    own = (n for n in symbols_in(*fact.shape) if self.origins[n].value is subject)
                    lost += (n for n in own if n in self.abbreviations)

    def bind(self, properties: dict[str, Attribute]) -> tuple[dict[str, Attribute], list[SSAValue]]:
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
            self._outcomes.pop(op, None)
            for value in defined_by(op):
                self._facts.pop(value, None)
        for argument, shape in zip(block.args, shapes, strict=True):
            # The block's op holds its operands to the static sizes of the arguments.
            sizes = zip(declared_shape(argument), shape, strict=True)
            self.know(argument, self._fact(argument, [b if a is None else a for a, b in sizes]))

    def has_own_size(self, op: Operation) -> bool:
        """Whether a size of a view, concat or gather is known only from its result, being too long.

        Such an op cannot be replaced by ops that are given its shape: they would read themselves.
        """
        if not isinstance(op, (prim.ViewOp, prim.ConcatOp, prim.GatherOp)):
            return False
        (result,) = op.results
        sizes = self.shape(result)
        return op in self._anchors and any(
            self.origins[name].value is result for name in symbols_in(*sizes)
        )

    def is_local(self, size: Size, op: Operation) -> bool:
        owners = (self.origins[name].value.owner for name in symbols_in(size))
        return any(owner is not op and op.is_ancestor(owner) for owner in owners)

    def spelled_out(self, size: Size, op: Operation) -> Size:
        # The latest first, since its terms may cancel the earlier ones.
        for name, long in reversed(self.abbreviations.items()):
            if not self.is_local(size, op) or atom_count(size) > MAX_ATOMS**2:
                break
            if name in symbols_in(size) and self.is_local(symbol(name), op):
                size = substitute(size, {name: long})
        return size

    def call(self, callee: func.FuncOp, arguments: Sequence[SSAValue]) -> list[Inferred] | None:
        body = callee.body.blocks
        if len(body) != 1 or callee in self._calling or callee.get_return_op() is None:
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
        return regions.call_results(inside, callee)

    def _infer(self, op: Operation) -> Sequence[Inferred]:
        inferred: Sequence[Inferred] | None = None
        if isinstance(op, TensorOp):
            inferred = op.infer(self)
        elif isinstance(op, scf.IfOp) and op.results:
            inferred = regions.branch_results(self, op)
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
                self.know(argument, self._fact(argument, declared_shape(argument)))

    def _fact(
        self, value: SSAValue, inferred: Sequence[Size | None], elements: Array | None = None
    ) -> Fact:
        if (declared := declared_shape(value)) == tuple(inferred) and (
            fact := static_fact(value.type)
        ):
            return fact
        sizes: list[Size | None] = []
        for axis, (size, static) in enumerate(zip(inferred, declared, strict=True)):
            if size is not None and static is not None and size != static:
                size = self.same(size, static, f"axis {axis} has size {{}}, but its type says {{}}")
            sizes.append(static if size is None else size)
        shape = static_shape(sizes) or tuple(self._named(value, sizes))
        if (problem := size_problem(shape)) is not None:
            raise ShapeError(problem)
        element = element_type(value)
        if elements is None and not is_float(element) and is_small(shape):
            elements = self._elements(value, shape)
        return shared_fact(element, shape, elements)

    def _named(self, value: SSAValue, sizes: Sequence[Size | None]) -> list[Size]:
        """`sizes`, with a symbol for each that is unknown or too long to work with."""
        terms = [len(terms_of(size or 1)) for size in sizes]
        is_crowded = math.prod(terms) > _MAX_TERMS
        shape: list[Size] = []
        for axis, size in enumerate(sizes):
            if (
                size is not None
                and atom_count(size) <= MAX_ATOMS
                and not (is_crowded and terms[axis] > 1)
            ):
                shape.append(size)
                continue
            shape.append(self._symbol(Origin(value, axis)))
            if size is not None:
                self.abbreviations[str(shape[-1])] = size
                self._note_mentions(value, [size])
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
        sizes = [wrapping.as_element(size, element) for size in known.flat]
        for size in sizes if isinstance(owner, prim.Computation) else ():
            if size is not None:
                self.require(wrapping.margins(size, element), wrapping.OVERFLOW, size)
        return np.array(sizes, object).reshape(known.shape)

    def _symbol(self, origin: Origin) -> Size:
        self._own_reads += 1
        if origin not in self._symbols:
            hint = origin.value.name_hint or "v"
            suffix = f".at{origin.position}" if origin.is_element else f".dim{origin.position}"
            name = self._names.claim(hint + suffix)
            self.origins[name] = origin
            self._symbols[origin] = symbol(name, signed=origin.is_element)
            if not _is_parameter(origin.value):
                self._anchors[origin.value.owner].append(name)
        return self._symbols[origin]


def _has_types(op: Operation, types: tuple[Attribute, ...]) -> bool:
    return tuple([result.type for result in op.results]) == types


def _give_results(op: Operation, types: Sequence[Attribute]) -> None:
    op.results = SSAValues([OpResult(type, op, i) for i, type in enumerate(types)])


def _sizes_in(fact: Fact) -> Iterable[Size | None]:
    return fact.shape if fact.elements is None else fact.elements.flat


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


def _type(op: Operation, inferred: Inferred) -> Attribute:
    scalar = isinstance(op, prim.ItemOp) or not is_element(inferred.element)
    return inferred.element if scalar else tensor_type(inferred.element, inferred.shape)


def _is_parameter(value: SSAValue) -> bool:
    return isinstance(value, BlockArgument) and isinstance(value.block.parent_op(), func.FuncOp)
