"""Bufferization of `prim.argsort`: a heap sort, which needs no room but its result."""

from xdsl.dialects.builtin import i64
from xdsl.ir import Attribute

from rnnc.dialects import prim
from rnnc.dialects.elements import compute_type, element_type, is_bool, is_float, is_unsigned
from rnnc.dialects.symbolic import product
from rnnc.lowering.bufferize.bufferizer import Bufferizer, lower
from rnnc.lowering.emitter import INDEX, Emitter, Value


def _less(e: Emitter, element: Attribute, a: Value, b: Value) -> Value:
    if not is_float(element):
        return e.compare("ult" if is_unsigned(element) or is_bool(element) else "slt", a, b)
    a, b = (e.convert("extf", x, compute_type(element)) for x in (a, b))
    return e.compare("ult", a, b) & e.compare("ord", a, a)  # NaN is greatest.


def _sort_row(e: Emitter, op: prim.ArgsortOp, keys: Value, order: Value, count: Value) -> None:
    element = element_type(op.input)

    def precedes(first: Value, second: Value) -> Value:
        """Of two places in `order`. Ties go by position, which makes the sort stable."""
        i, j = (e.convert("index_cast", e.load(order, place), INDEX) for place in (first, second))
        a, b = (e.load(keys, k) for k in ((j, i) if op.descending.value.data else (i, j)))
        return _less(e, element, a, b) | (~_less(e, element, b, a) & (i < j))

    def swap(first: Value, second: Value) -> None:
        a, b = e.load(order, first), e.load(order, second)
        e.store(b, order, first)
        e.store(a, order, second)

    def sift_down(root: Value, end: Value) -> None:
        def step(parent: Value) -> list[Value]:
            left = parent * 2 + 1
            right = e.min(left + 1, end - 1)
            child = e.select(precedes(left, right), right, left)
            sinks = precedes(parent, child)
            with e.when(sinks):
                swap(parent, child)
            return [e.select(sinks, child, end)]

        def has_child(parent: Value) -> Value:
            return parent * 2 + 1 < end

        e.loop_while(has_child, step, [root])

    with e.each(count, name="position") as position:
        e.store(e.convert("index_cast", position, i64), order, position)
    with e.each(count, name="built") as built:
        sift_down(count - 1 - built, count)
    with e.each(count, start=1, name="taken") as taken:
        swap(e.constant(0), count - taken)
        sift_down(e.constant(0), count - taken)


@lower.register
def argsort(op: prim.ArgsortOp, b: Bufferizer) -> None:
    e, shape = b.e, b.shape(op.input)
    keys, count = b.dense_buffer(b.places[op.input]), b.sizes(shape[-1])
    result = b.places[op.result] = b.allocate(shape, i64, op.result.name_hint)
    with e.each(b.sizes(product(shape[:-1])), name="row") as row:
        start = row * count
        _sort_row(e, op, e.advance(keys, start), e.advance(result.buffer, start), count)
