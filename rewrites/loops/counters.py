"""The integers in a loop's body, as sizes that are linear in the number of the step."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from xdsl.dialects.builtin import IndexType, f32, f64, i1, i32, i64
from xdsl.ir import Attribute, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import element_type, is_float
from rnnc.dialects.shape_analysis import wrapping
from rnnc.dialects.shape_rules import (
    MAX_ATOMS,
    SIZE_LIMIT,
    Fact,
    Shape,
    ShapeContext,
    is_small,
    known_items,
    static_shape,
)
from rnnc.dialects.symbolic import (
    FUNCTIONS,
    Atom,
    Size,
    at_least,
    atom_count,
    product,
    substitute,
    symbol,
    symbols_in,
    terms_of,
    total,
)
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.loops.loop_body import LoopBody

UNLIMITED = SIZE_LIMIT // 2
"""More steps than any loop will run."""

_EXACT_BELOW: dict[Attribute, int] = {
    **dict.fromkeys((i1, IndexType(), i64, f64), UNLIMITED),
    i32: 1 << 31,
    f32: 1 << 24,
}
_MODULAR = (prim.NegOp, prim.AddOp, prim.SubOp, prim.MulOp, prim.ConvertOp)
"""Their results are right, if they fit, even where an operand has wrapped round."""
_STEP = "step"


@dataclass(frozen=True)
class Progression:
    """`first + n * step` in step `n`, as long as its magnitude stays below `exact_below`."""

    first: Size
    step: int
    exact_below: int = UNLIMITED

    def at(self, n: Size) -> Size:
        return self.first + n * self.step

    def reversed(self, steps: Size) -> Progression:
        return replace(self, first=self.at(steps - 1), step=-self.step)


class Counters(ShapeContext):
    """Follows the elements of small tensors from the loop's counters on, by the ops' own rules.

    A scan's steps are numbered as its rows are. Given the number of `steps`, it also sees through
    the clamps and the tests that have one outcome in all of them.
    """

    def __init__(self, body: LoopBody, b: Builder, steps: Size | None = None):
        self._body, self._shapes, self._steps = body, b.shapes, None
        self._facts: dict[SSAValue, Fact] = {}
        self._exact_below: dict[SSAValue, int] = {}
        self.states = self._counting_states()
        """Those that move by a constant, in the order in which the steps run."""
        self._steps, given = steps, dict(self.states)
        if steps is not None and body.is_reverse:
            given = {x: counter.reversed(steps) for x, counter in given.items()}
        given |= {row: Progression(0, 1) for row, x in body.inputs(b).items() if _is_iota(x.value)}
        self._follow(given)

    def _counting_states(self) -> dict[SSAValue, Progression]:
        body, counters = self._body, dict[SSAValue, Progression]()
        for state, start, following in zip(
            body.states, body.loop.states, body.next_states, strict=True
        ):
            if element_type(state) not in (i32, i64) or set(self._shapes.shape(state)) - {1}:
                continue
            # An int64 that is read at run time may be too large for a size.
            (first,) = self._shapes.items(start)
            if abs(first) >= UNLIMITED if isinstance(first, int) else element_type(state) == i64:
                continue
            # With the state standing for the step's number, its next value must be that plus k.
            self._follow({state: Progression(0, 1)}, following)
            match self.of(following):
                case Progression(int(step), 1, exact_below) if abs(step) < UNLIMITED:
                    counters[state] = Progression(first, step, exact_below)
                case _:
                    pass
        return counters

    def _follow(self, counters: dict[SSAValue, Progression], end: SSAValue | None = None) -> None:
        self._facts, self._exact_below = {}, {}
        for value, counter in counters.items():
            self._know(value, [counter.at(symbol(_STEP))], counter.exact_below)
        ops = self._body.ops if end is None else self._body.needed_for([end])
        for op in ops if counters else ():
            if not isinstance(op, TensorOp) or len(op.results) != 1 or not op.operands:
                continue
            (value,) = op.results
            if is_float(element_type(value)) or element_type(value) not in _EXACT_BELOW:
                continue
            # Without the number of steps, nothing says that an operand has not wrapped round.
            is_unsafe = isinstance(op, prim.ElementwiseOp) and not isinstance(op, _MODULAR)
            if (is_unsafe and self._steps is None) or not is_small(self.shape(value)):
                continue
            if (known := op.known_elements(self)) is not None:
                limit = min(self._exact_below.get(x, UNLIMITED) for x in op.operands)
                self._know(value, list(known.flat), limit)

    def _know(self, value: SSAValue, sizes: list[Size | None], exact_below: int) -> None:
        fact = self._shapes.fact(value)
        self._facts[value] = _with_elements(fact, [self._element(x, fact.element) for x in sizes])
        self._exact_below[value] = min(exact_below, _EXACT_BELOW[fact.element])

    def _element(self, size: Size | None, element: Attribute) -> Size | None:
        if size is None or isinstance(size, int):
            return size if size is not None and wrapping.fits(size, element) else None
        found = self.of_size(size)
        if found is None or atom_count(found.first) > MAX_ATOMS:
            return None
        ends = {found.first, found.at(0 if self._steps is None else self._steps - 1)}
        return found.at(symbol(_STEP)) if all(wrapping.fits(x, element) for x in ends) else None

    # What the ops' rules ask

    def fact(self, value: SSAValue) -> Fact:
        fact = self._facts.get(value) or self._shapes.fact(value)
        is_open = fact.elements is not None and None in fact.elements.flat
        if is_open and fact.element in (i32, i64) and self._body.is_outside(value):
            return _with_elements(fact, self._shapes.items(value))
        return fact

    def shape(self, value: SSAValue) -> Shape:
        return self._shapes.shape(value)

    def items(self, value: SSAValue) -> Shape:
        pairs = zip(known_items(self.fact(value)), self._shapes.items(value), strict=True)
        return tuple(opaque if size is None else size for size, opaque in pairs)

    # What the rules of loops ask

    def of(self, value: SSAValue) -> Progression | None:
        """The values of a tensor of one element. A float must be an integer that was converted."""
        op, element = value.owner, element_type(value)
        if element not in _EXACT_BELOW or set(self.shape(value)) - {1}:
            return None
        found, limit = None, min(_EXACT_BELOW[element], self._exact_below.get(value, UNLIMITED))
        if not is_float(element):
            found = self.of_size(self.items(value)[0])
        elif (array := prim.constant_value(value)) is not None:
            if (number := float(array.item())).is_integer() and abs(number) < limit:
                found = Progression(int(number), 0)
        elif isinstance(op, prim.ViewOp) or (
            isinstance(op, prim.ConvertOp) and not is_float(element_type(op.input))
        ):
            found = self.of(op.input)
        return found and replace(found, exact_below=min(limit, found.exact_below))

    def of_size(self, size: Size) -> Progression | None:
        """The values of a size that the body reads from its tensors."""
        found = _linear(self.size(size))
        return None if not found or self._shapes.is_local(found.first, self._body.loop) else found

    def size(self, size: Size) -> Size:
        """`size` with the step's number in it, in place of the elements that follow from that."""
        values: dict[str, Size] = {}
        for name in symbols_in(size):
            origin = self._shapes.origins.get(name)
            if origin is not None and origin.is_element and origin.value in self._facts:
                values[name] = self.items(origin.value)[origin.position]
        return self._unclamped(substitute(size, values))

    def always_holds(self, margin: Size) -> bool:
        """Whether `margin` is at least 0 in every step."""
        if self._steps is None or (found := _linear(self.size(margin))) is None:
            return False
        return at_least(found.at(self._steps - 1 if found.step < 0 else 0), 0)

    def _unclamped(self, size: Size) -> Size:
        def value_of(atom: Atom) -> Size:
            if atom.function is None:
                return symbol(atom.text, signed=atom.range[0] < 0)
            arguments = list(map(self._unclamped, atom.arguments))
            sign = {"max": 1, "min": -1}.get(atom.function, 0)
            for x in arguments if sign else ():
                if all(self.always_holds((x - other) * sign) for other in arguments):
                    return x
            return FUNCTIONS[atom.function](*arguments)

        if self._steps is None or _linear(size) is not None:
            return size
        return total(c * product(map(value_of, monomial)) for monomial, c in terms_of(size))


def _with_elements(fact: Fact, sizes: Sequence[Size | None]) -> Fact:
    return replace(fact, elements=np.array(sizes, object).reshape(static_shape(fact.shape) or ()))


@lru_cache(maxsize=1 << 10)
def _linear(size: Size) -> Progression | None:
    first = substitute(size, {_STEP: 0})
    step = substitute(size, {_STEP: 1}) - first
    if not isinstance(step, int) or size != first + step * symbol(_STEP):
        return None
    return Progression(first, step)


def _is_iota(value: SSAValue) -> bool:
    array = prim.constant_value(value)
    if array is not None and element_type(value) in (i32, i64):
        return array.ndim == 1 and array.tolist() == list(range(len(array)))
    return isinstance(value.owner, prim.IotaOp)
