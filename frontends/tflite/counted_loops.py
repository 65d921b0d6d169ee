"""Keras writes a loop over time as a WHILE that counts, and fills a tensor row by row.

    while (i < n) { h = f(xs[i], h); ys = concat(ys[:i], h, ys[i + 1:]); i += 1 }

This finds the scan in it, whose outputs are the rows. `raise-cells` and `count-loops` do the rest.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from xdsl.dialects.builtin import i32, i64

from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.shape_rules import Shape, is_small
from rnnc.dialects.symbolic import Size, at_least, maximum, minimum, symbol, symbols_in
from rnnc.frontends.tflite.loops import Loop
from rnnc.frontends.tflite.model import Operator, Slot, Subgraph
from rnnc.frontends.tflite.scope import Value, tensors_in
from rnnc.frontends.tflite.table import is_quantized

_STEP = symbol("step")
_KEEP_ELEMENTS = ("RESHAPE", "EXPAND_DIMS", "SQUEEZE")
_MAX_INDICES = 16


class _Indices:
    """The integer scalars and vectors of a subgraph, as sizes that hold the number of the step."""

    def __init__(self, graph: Subgraph, inputs: Mapping[int, Shape]):
        self._known = {graph.inputs[position]: sizes for position, sizes in inputs.items()}
        for operator in graph.operators:
            if len(operator.outputs) == 1 and (sizes := self._compute(operator)):
                self._known[operator.outputs[0]] = sizes

    def of(self, slot: Slot | None) -> Shape:
        """Empty, if they are not known."""
        if slot is None or slot.type not in ("INT32", "INT64") or len(slot.shape) > 1:
            return ()
        if slot in self._known or slot.data is None or slot.data.size > _MAX_INDICES:
            return self._known.get(slot, ())
        return tuple(slot.data.reshape(-1).tolist())

    def _compute(self, operator: Operator) -> Shape:
        operands = list(map(self.of, operator.inputs))
        if operator.op in _KEEP_ELEMENTS and operands:
            return operands[0]
        if not all(operands) or operator.options.get("fused_activation_function"):
            return ()
        if operator.op in ("CONCATENATION", "PACK"):
            joined = tuple(size for sizes in operands for size in sizes)
            return joined if len(joined) <= _MAX_INDICES else ()
        match operator.op, operands:
            case "ADD", [(a,), (b,)]:
                return (a + b,)
            case _:
                return ()


def _items(value: Value) -> Shape:
    fits = isinstance(value, Tensor) and value.element in (i32, i64) and value.rank <= 1
    return value.items() if fits and isinstance(value, Tensor) and is_small(value.shape) else ()


def _counters(loop: Loop) -> dict[int, Size]:
    """The first value of each that goes up by 1."""
    counters: dict[int, Size] = {}
    for position in loop.changing:
        operator, own = (
            loop.body.producers.get(loop.body.outputs[position]),
            loop.body.inputs[position],
        )
        if operator and operator.op == "ADD" and len(first := _items(loop.initial[position])) == 1:
            others = [x.data for x in operator.reads if x is not own]
            is_plain = len(operator.reads) == 2 and not operator.options.get(
                "fused_activation_function"
            )
            if is_plain and [x is not None and x.tolist() == 1 for x in others] == [True]:
                counters[position] = first[0]
    return counters


def _step_count(test: Subgraph, indices: _Indices) -> Size | None:
    """If the condition is `i < n`, or several of those."""
    limits: list[Size] = []
    pending, seen = list(test.outputs), set[Slot]()
    while pending:
        if (operator := test.producers.get(slot := pending.pop())) is None or slot in seen:
            return None
        seen.add(slot)
        match operator.op, list(map(indices.of, operator.inputs)):
            case "LOGICAL_AND", _:
                pending += operator.reads
            case "LESS", [(index,), (end,)] if not _varies(end) and not _varies(index - _STEP):
                limits.append(end - (index - _STEP))
            case _:
                return None
    return maximum(minimum(*limits), 0) if limits else None


def _varies(size: Size) -> bool:
    return "step" in symbols_in(size)


def _written_row(loop: Loop, position: int, indices: _Indices, uses: Counter[Slot]) -> Slot | None:
    """What step `i` puts in row `i` of a tensor that nothing else reads. It has that axis too."""
    whole, result = loop.body.inputs[position], loop.body.outputs[position]
    operator, rank = loop.body.producers.get(result), len(whole.shape)
    # A concatenation of quantized tensors may rescale them.
    if operator is None or uses[result] != 1 or not rank or is_quantized(operator):
        return None
    zeros, rest = (0,) * (rank - 1), (-1,) * (rank - 1)

    def is_slice(slot: Slot, starts: Shape, counts: Shape) -> bool:
        cut = loop.body.producers.get(slot)
        if cut is None or cut.op != "SLICE" or uses[slot] != 1 or cut.reads[:1] != [whole]:
            return False
        return list(map(indices.of, cut.inputs[1:])) == [starts, counts]

    match operator.op, operator.reads:
        case "DYNAMIC_UPDATE_SLICE", [x, row, starts] if x is whole and uses[whole] == 1:
            fits = (
                indices.of(starts) == (_STEP, *zeros) and row.signature[1:] == whole.signature[1:]
            )
        case "CONCATENATION", [head, row, tail] if uses[whole] == 2 and not operator.chosen:
            fits = is_slice(head, (0, *zeros), (_STEP, *rest))
            fits = fits and is_slice(tail, (_STEP + 1, *zeros), (-1, *rest))
        case _:
            return None
    return row if fits and row.signature[:1] == (1,) else None


def _viewed_state(loop: Loop, position: int, states: Sequence[int]) -> int | None:
    """A layer that returns only its last output keeps a second copy of its state, as one row."""
    result, x = loop.body.outputs[position], loop.initial[position]
    view = loop.body.producers.get(result)
    if view is None or view.op not in _KEEP_ELEMENTS or not view.reads or not isinstance(x, Tensor):
        return None
    for other in states:
        state = loop.initial[other]
        if loop.body.outputs[other] is view.reads[0] and isinstance(state, Tensor):
            is_alike = result.signature == (1, *view.reads[0].signature)
            return other if is_alike and x.shape == (1, *state.shape) else None
    return None


class _ShapeChanges(Exception):
    pass


def as_scan(loop: Loop) -> dict[int, Value] | None:
    """The last values of those that change, by position."""
    b, body, counters = loop.scope.b, loop.body, _counters(loop)
    known = {i: _items(x) for i, x in enumerate(loop.initial) if i not in loop.changing}
    known |= {i: (first + _STEP,) for i, first in counters.items()}
    steps = _step_count(loop.test, _Indices(loop.test, known))
    if steps is None or loop.scope.model.effects(loop.test):
        return None
    uses = Counter(slot for operator in body.operators for slot in operator.reads)
    uses.update(body.outputs)
    indices, others = _Indices(body, known), [i for i in loop.changing if i not in counters]
    rows = {i: row for i in others if (row := _written_row(loop, i, indices, uses))}
    wholes = dict(zip(rows, tensors_in([loop.initial[i] for i in rows], "lists"), strict=True))
    rows = {i: x for i, x in rows.items() if wholes[i].rank and at_least(wholes[i].shape[0], steps)}
    read = [i for i in others if uses[body.inputs[i]] and i not in rows]
    copies = {i: _viewed_state(loop, i, read) for i in others if not uses[body.inputs[i]]}
    carried = [i for i in others if i not in rows and copies.get(i) is None]
    starts = dict(zip(counters, tensors_in([loop.initial[i] for i in counters], ""), strict=True))

    def step(states: Tensors, numbers: Tensors) -> tuple[Tensors, Tensors]:
        scope, given = loop.entered(carried, states)
        for i, first in starts.items():
            number = numbers[0].astype(first.element).broadcast_to(first.shape)
            given[body.inputs[i]] = number if counters[i] == 0 else number + first
        results = scope.compute(body, given, [*(body.outputs[i] for i in carried), *rows.values()])
        following = loop.carried(scope, results[: len(carried)])
        parts = tensors_in(results[len(carried) :], "the rows of a loop")
        shapes = [*(x.shape for x in states), *((1, *wholes[i].shape[1:]) for i in rows)]
        if [x.shape for x in (*following, *parts)] != shapes:
            raise _ShapeChanges
        return following, [part[0] for part in parts]

    try:
        first = loop.carried(loop.scope, [loop.initial[i] for i in carried])
        states, outputs = b.scan(step, first, [b.iota(steps)], steps)
    except _ShapeChanges:
        return None
    last = loop.left(carried, states) | {i: x + steps for i, x in starts.items()}
    for i, y in zip(rows, outputs, strict=True):
        rest = wholes[i].shape[0] - steps
        last[i] = y if rest == 0 else b.concat([y, wholes[i].narrow(0, steps, rest)], 0)
    for i, source in copies.items():
        if source is not None:
            y, x = tensors_in([last[source], loop.initial[i]], "states")
            last[i] = y[None] if at_least(steps, 1) else b.where(b.sizes([steps])[0] > 0, y, x)
    return last
