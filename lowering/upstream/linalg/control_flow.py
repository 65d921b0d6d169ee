"""The rules of `convert-to-linalg` for loops and branches, which stay loops and branches."""

from collections.abc import Sequence
from functools import reduce

from xdsl.dialects import scf
from xdsl.dialects.builtin import i1
from xdsl.ir import Attribute, Region, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.elements import element_type, stored_type, tensor_type
from rnnc.dialects.symbolic import symbols_in
from rnnc.lowering.emitter import Value
from rnnc.lowering.upstream.linalg.converter import Converter, convert, element_of


def _as(c: Converter, values: Sequence[Value], types: Sequence[Attribute]) -> list[Value]:
    return [c.cast(x, type) for x, type in zip(values, types, strict=True)]


@convert.register
def branch(op: scf.IfOp, c: Converter) -> list[Value]:
    types = [c.type_of(result) for result in op.results]

    def arm(region: Region) -> list[Value]:
        return _as(c, c.block(region.block), types) if region.blocks else []

    return c.e.branch(c[op.cond], lambda: arm(op.true_region), lambda: arm(op.false_region))


@convert.register
def scan(op: prim.ScanOp, c: Converter) -> list[Value]:
    steps, count = c.sizes(op.step_count(c.shapes)), len(op.states)
    initial = [*(c[x] for x in op.states), *map(c.empty_like, op.outputs[count:])]

    def step(index: Value, *carried: Value) -> list[Value]:
        time = steps - 1 - index if op.reverse.value.data else index
        with c.sizes.scope():
            rows = [c.row(c[x], time) for x in op.inputs]
            yielded = c.block(op.body.block, [*carried[:count], *rows])
            pairs = zip(carried[count:], yielded[count:], strict=True)
            outputs = [c.with_part(output, row, 0, time) for output, row in pairs]
        return _as(c, [*yielded[:count], *outputs], [x.type for x in initial])

    return c.e.loop(steps, step, initial, name="time")


def _no_rows(c: Converter, output: SSAValue) -> Value:
    """The room of an output before the first step. A size that only the loop can tell is 0."""
    row = c.shapes.shape(output)[1:]
    is_own = [
        any(c.shapes.origins[name].value is output for name in symbols_in(size)) for size in row
    ]
    sizes = [c.sizes(0 if own else size) for size, own in zip(row, is_own, strict=True)]
    element = stored_type(element_type(output))
    room = c.empty([c.e.constant(0), *sizes], element)
    return c.cast(room, tensor_type(element, [None, *row]))


def _appended(c: Converter, room: Value, count: Value, row: Value) -> Value:
    """The room doubles when it is full, so that the time is linear."""
    (capacity, *old), sizes = c.dims(room), c.dims(row)
    alike = reduce(Value.__and__, map(Value.equals, old, sizes), c.e.constant(True, i1))
    c.check(alike | count.equals(0), "prim.while: the rows of an output differ in shape")

    def grown() -> list[Value]:
        larger = c.cast(c.empty([count * 2 + 1, *sizes], element_of(row)), room.type)
        return c.e.branch(
            count.equals(0), lambda: [larger], lambda: [c.with_part(larger, room, 0, c.sizes(0))]
        )

    (room,) = c.e.branch(count < capacity, lambda: [room], grown)
    return c.with_part(room, row, 0, count)


@convert.register
def loop(op: prim.WhileOp, c: Converter) -> list[Value]:
    e, body, states = c.e, op.body.block, len(op.states)
    types = [c.type_of(argument) for argument in body.args]
    initial = [*_as(c, [c[x] for x in op.states], types)]
    initial += [_no_rows(c, output) for output in op.outputs[states:]]

    def step(_: Value, count: Value, *carried: Value) -> list[Value]:
        with c.sizes.scope():
            again, *yielded = c.block(body, carried[:states])
            pairs = zip(carried[states:], yielded[states:], strict=True)
            rooms = [_appended(c, room, count, row) for room, row in pairs]
            return [c.extract(again, []), count + 1, *_as(c, yielded[:states], types), *rooms]

    def goes_on(again: Value, *_: Value) -> Value:
        return again

    first = c.extract(c[op.condition], [])
    _, count, *last = e.loop_while(goes_on, step, [first, 0, *initial])
    return last[:states] + [
        c.slice(room, [(0, size, 1) for size in (count, *c.dims(room)[1:])])
        for room in last[states:]
    ]
