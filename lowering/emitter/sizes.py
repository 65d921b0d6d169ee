"""Symbolic sizes below the tensor level, where each symbol is an index value."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import count
from typing import TypeVar

from xdsl.dialects import arith
from xdsl.dialects.builtin import f64, i64
from xdsl.ir import Attribute, Region, SSAValue

from rnnc.dialects.size_syntax import HoldsSizes, as_templates
from rnnc.dialects.symbolic import Atom, Monomial, Size, substitute, symbol, symbols_in, terms_of
from rnnc.dialects.tensor_op import TensorOp
from rnnc.lowering.emitter import Emitter, Operand, Value

_Sized = TypeVar("_Sized", bound=HoldsSizes)

# Symbols stay within 2^48, and no sum has a hundred terms: if no term reaches this, none wraps.
_TERM_LIMIT = 1 << 56
_SAFE_COEFFICIENT = 1 << 7


class Sizes:
    """Knows the value of each symbol where an emitter stands, and computes sizes from them."""

    def __init__(self, e: Emitter, missing: Callable[[str], Operand] | None = None):
        self.e = e
        self._missing = missing
        self._values = ChainMap[Size | str, Value]()
        self._symbols: dict[SSAValue, Size] = {}
        self._numbers = count()

    @contextmanager
    def scope(self) -> Generator[None]:
        """Forget, on the way out of a region, what was computed in it."""
        self._values = self._values.new_child()
        try:
            yield
        finally:
            self._values = self._values.parents

    def either(
        self, condition: Value, if_true: Callable[[], None], if_false: Callable[[], None]
    ) -> None:
        """A branch, with a scope for each arm."""
        self.e.branch(condition, self.scope()(if_true), self.scope()(if_false))

    def define(self, name: str | Size, value: Operand) -> None:
        self._values[name] = self.e.value(value)

    def knows(self, size: Size) -> bool:
        return size in self._values

    def symbol_for(self, operand: Operand, signed: bool = True) -> Size:
        """A size that stands for an index value."""
        value = self.e.value(operand)
        if isinstance(value.constant, int):
            return value.constant
        if value.ssa not in self._symbols:
            name = f"%{next(self._numbers)}"
            self._symbols[value.ssa] = symbol(name, signed)
            self._values.maps[-1][name] = value
        return self._symbols[value.ssa]

    def resolve(self, op: TensorOp, template: _Sized) -> _Sized:
        """One of the properties of `op`, over the symbols of its size operands."""
        if not symbols_in(*template.all_sizes()):
            return template
        symbols = {f"s{i}": self.symbol_for(value) for i, value in enumerate(op.size_operands)}
        return template.map_sizes(lambda size: substitute(size, symbols))

    def insert(
        self,
        kind: type[TensorOp],
        result_types: Sequence[Attribute] = (),
        regions: Sequence[Region] = (),
        **fields: object,
    ) -> list[Value]:
        """Emit an op whose properties hold sizes."""
        operands, properties = kind.sort_fields((), fields)
        properties, operands["sizes"] = self.bind(properties)
        return self.e.insert(kind.assemble(operands, properties, regions, result_types))

    def bind(
        self, properties: Mapping[str, Attribute]
    ) -> tuple[dict[str, Attribute], list[SSAValue]]:
        """Turn symbols in `properties` into size operands: the inverse of `resolve`."""
        templates, names = as_templates(dict(properties))
        return templates, [self._symbol(name).ssa for name in names]

    def __call__(self, size: Size) -> Value:
        """The value of `size`. It may have wrapped round, unless `overflows` is false."""
        if isinstance(size, int):
            return self.e.constant(size)
        if size not in self._values:
            total = self.e.constant(0)
            for monomial, coefficient in size.terms:
                factors = [self._atom(atom) for atom in monomial]
                if coefficient < 0 and total.constant != 0:
                    total -= reduce(Value.__mul__, factors, self.e.constant(-coefficient))
                else:
                    total += reduce(Value.__mul__, factors, self.e.constant(coefficient))
            self._values[size] = total
        return self._values[size]

    def overflows(self, sizes: Sequence[Size]) -> Value | None:
        """Whether one of the products in `sizes` is out of range; None if none can be."""
        e, flags = self.e, list[Value]()
        for monomial, coefficient in dict.fromkeys(_products(sizes)):
            integers = (e.convert("index_cast", self._atom(atom), i64) for atom in monomial)
            factors = (e.convert("sitofp", integer, f64) for integer in integers)
            magnitude = reduce(Value.__mul__, factors, e.constant(float(coefficient), f64))
            flags.append(magnitude * magnitude >= float(_TERM_LIMIT) ** 2)
        return reduce(Value.__or__, flags) if flags else None

    def _symbol(self, name: str) -> Value:
        if name not in self._values and self._missing is not None:
            self.define(name, self._missing(name))
        return self._values[name]

    def _atom(self, atom: Atom) -> Value:
        if atom.function is None:
            return self._symbol(atom.text)
        if atom.text not in self._values:
            operands = [self(argument) for argument in atom.arguments]
            self._values[atom.text] = reduce(_FUNCTIONS[atom.function], operands)
        return self._values[atom.text]


def _products(sizes: Sequence[Size]) -> Iterator[tuple[Monomial, int]]:
    for size in sizes:
        for monomial, coefficient in terms_of(size):
            for atom in monomial:
                yield from _products(atom.arguments)
            if len(monomial) > 1 or abs(coefficient) > (
                _SAFE_COEFFICIENT if monomial else _TERM_LIMIT
            ):
                yield monomial, coefficient


def _floordiv(a: Value, b: Value) -> Value:
    e = a.emitter
    if b.constant is not None:
        return e.binary(arith.FloorDivSIOp, a, b)
    # Dividing by 0 traps, and so may dividing by -1.
    traps = b.equals(0) | b.equals(-1)
    return e.select(traps, a * b, e.binary(arith.FloorDivSIOp, a, e.select(traps, 1, b)))


_FUNCTIONS: dict[str, Callable[[Value, Value], Value]] = {
    "floordiv": _floordiv,
    "min": lambda a, b: a.emitter.min(a, b),
    "max": lambda a, b: a.emitter.max(a, b),
    "broadcast": lambda a, b: a.emitter.select(a.equals(1), b, a),
}
