"""The integers in a loop's body, as sizes that are linear in the number of the step."""

from dataclasses import dataclass

from xdsl.dialects.builtin import f32, f64, i32, i64
from xdsl.ir import Attribute, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import element_type, is_float
from rnnc.dialects.shape_rules import SIZE_LIMIT
from rnnc.dialects.symbolic import Size, substitute, symbol, symbols_in
from rnnc.rewrites.loops.loop_body import LoopBody

UNLIMITED = SIZE_LIMIT // 2
"""More steps than any loop will run."""

_EXACT_BELOW: dict[Attribute, int] = {i32: 1 << 31, i64: UNLIMITED, f32: 1 << 24, f64: UNLIMITED}
_STEP = "step"


@dataclass(frozen=True)
class Progression:
    """`first + n * step` in step `n`, as long as its magnitude stays below `exact_below`."""

    first: Size
    step: int
    exact_below: int

    def at(self, n: Size) -> Size:
        return self.first + n * self.step


class Counters:
    """Follows scalars back to the loop's counters. A scan's steps are numbered as its rows are."""

    def __init__(self, body: LoopBody, b: Builder):
        self._body, self._shapes = body, b.shapes
        self._known: dict[SSAValue, Progression | None] = {}
        loop = body.loop
        counters: dict[SSAValue, Progression | None] = {}
        for state, initial, following in zip(
            body.states, loop.states, body.next_states, strict=True
        ):
            start = self.of(initial)
            if start is None or not isinstance(start.first, int) or is_float(element_type(state)):
                continue
            # With the state standing for the step's number, its next value must be that plus k.
            self._known = {state: Progression(0, 1, UNLIMITED)}
            after = self.of(following)
            if after is None or after.step != 1 or not isinstance(after.first, int):
                continue
            if abs(start.first) >= UNLIMITED or abs(after.first) >= UNLIMITED:
                continue
            counter = Progression(start.first, after.first, after.exact_below)
            if isinstance(loop, prim.ScanOp) and loop.reverse.value.data:
                last = counter.at(loop.step_count(b.shapes) - 1)
                counter = Progression(last, -counter.step, counter.exact_below)
            counters[state] = counter
        for row, rows in body.inputs(b).items():
            if _is_iota(rows.value):
                counters[row] = Progression(0, 1, UNLIMITED)
        self._known = counters

    def of(self, value: SSAValue) -> Progression | None:
        """The values of a tensor of one element. A float must be an integer that was converted."""
        if value not in self._known:
            is_scalar = all(size == 1 for size in self._shapes.shape(value))
            fits = is_scalar and element_type(value) in _EXACT_BELOW
            self._known[value] = self._compute(value) if fits else None
        return self._known[value]

    def of_size(self, size: Size) -> Progression | None:
        """The values of a size that the body reads from its scalars."""
        values: dict[str, Size] = {}
        for name in symbols_in(size):
            origin = self._shapes.origins[name]
            if not self._body.is_outside(origin.value):
                if not origin.is_element or (counter := self.of(origin.value)) is None:
                    return None
                values[name] = counter.at(symbol(_STEP))
        return _progression(substitute(size, values), UNLIMITED)

    def _compute(self, value: SSAValue) -> Progression | None:
        op, element = value.owner, element_type(value)
        if is_float(element):
            if (array := prim.constant_value(value)) is not None:
                number = float(array.item())
                is_exact = number.is_integer() and abs(number) < _EXACT_BELOW[element]
                return Progression(int(number), 0, _EXACT_BELOW[element]) if is_exact else None
        elif self._body.is_outside(value) or isinstance(op, prim.ConstantOp):
            return Progression(self._shapes.items(value)[0], 0, UNLIMITED)
        if isinstance(op, prim.ViewOp):
            return self.of(op.input)
        if isinstance(op, prim.SizesOp):
            return self.of_size(self._shapes.items(value)[0])
        linear = prim.NegOp | prim.AddOp | prim.SubOp | prim.MulOp
        arithmetic = isinstance(op, linear) and not is_float(element)
        converts = isinstance(op, prim.ConvertOp) and not is_float(element_type(op.input))
        if not isinstance(op, prim.ElementwiseOp) or not (arithmetic or converts):
            return None
        operands = [x for x in map(self.of, op.operands) if x is not None]
        if len(operands) < len(op.operands):
            return None
        size = op.on_sizes(*(x.at(symbol(_STEP)) for x in operands))
        limit = min(_EXACT_BELOW[element], *(x.exact_below for x in operands))
        return None if size is None else _progression(size, limit)


def _progression(size: Size, exact_below: int) -> Progression | None:
    first = substitute(size, {_STEP: 0})
    step = substitute(size, {_STEP: 1}) - first
    if not isinstance(step, int) or size != first + step * symbol(_STEP):
        return None
    return Progression(first, step, exact_below)


def _is_iota(value: SSAValue) -> bool:
    array = prim.constant_value(value)
    if array is not None and array.dtype.kind == "i":
        return array.ndim == 1 and array.tolist() == list(range(len(array)))
    return isinstance(value.owner, prim.IotaOp)
