"""A loop that updates a tensor does work in proportion to its steps, and gives what NumPy gives."""

import random
from dataclasses import dataclass

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from xdsl.dialects.builtin import f32, i64
from xdsl.passes import ModulePass

import rnnc
from rnnc.dialects import prim
from rnnc.dialects.symbolic import clamp, product
from rnnc.lowering.launch import launches
from tests.helpers.functions import by_position, function_of

WIDTH = 3


@dataclass(frozen=True)
class CountWork(ModulePass):
    """Add the elements that each kernel writes to the first input."""

    name = "count-work"

    def apply(self, ctx, op):
        for _, launch, sizes in launches(op):
            e, total = sizes.e, sizes.e.arguments[0]
            written = e.convert("index_cast", sizes(product(launch.shape)), i64)
            e.store(e.load(total, 0) + written, total, 0)


def counting(source):
    pipeline = rnnc.Pipeline.default().insert_after("bufferize", CountWork())
    return rnnc.compile(source, pipeline=pipeline, cache=False)


def loop(b, steps, body, *states):
    """`for i in range(steps): states = body(i, *states)`"""

    def step(carried):
        i, *rest = carried
        return i + 1 < steps, [i + 1, *body(i, *rest)], []

    return b.while_loop(steps > 0, step, [b.constant(np.int64(0)), *states])[0][1:]


def put(b, x, i, row, kind="replace"):
    return b.op(prim.ScatterOp, x, i.reshape(1), row.reshape(1, *row.shape), kind=kind)


def spliced(b, x, i, piece, axis=0):
    size = x.shape[axis]
    start, stop = (clamp(i.items()[0] + k, 0, size) for k in (0, 1))
    return b.concat([x.narrow(axis, 0, start), piece, x.narrow(axis, stop, size - stop)], axis)


def either(b, condition, if_true, if_false):
    return b.choose(condition, b.branch(if_true), b.branch(if_false))


def scatters(b, i, x, out):
    return [put(b, out, i, x.take(i) + 1)]


def scatters_a_column(b, i, x, out):
    return [put(b, out.transpose(1, 0), i, x.take(i), "sum").transpose(1, 0)]


def reads_before_and_after(b, i, x, out):
    new = put(b, out, i, out.take(i - 1) + x.take(i))
    late = out.take(i) + out.narrow(0, 0, 1)[0] * new.take(i)
    return [put(b, new, i - 1, b.tanh(late))]


def updates_two(b, i, x, first, second):
    return [put(b, first, i, second.take(i) + 1), put(b, second, i, first.take(i) * 2)]


def splices(b, i, x, out):
    return [spliced(b, out, i, x.take(i)[None] * 2)]


def splices_a_column(b, i, x, out):
    return [spliced(b, out, i, x.take(i)[:, None] * 2, axis=1)]


def appends(b, i, x, out):
    return [b.concat([out, out[-1:] + x.take(i)[None]], 0)]


def prepends(b, i, x, out):
    return [b.concat([out[:1] + x.take(i)[None], out], 0)]


def grows_a_column_at_both_ends(b, i, x, out):
    return [b.concat([out[:, -1:], out, x.take(i)[:, None]], 1)]


def appends_in_a_branch(b, i, x, out):
    row = x.take(i)
    return either(b, row[0] > 0, lambda: [b.concat([out, row[None]], 0)], lambda: [out])


def scatters_in_both_branches(b, i, x, out):
    row = x.take(i)
    return either(
        b, row[0] > 0, lambda: [put(b, out, i, row)], lambda: [put(b, out, i - 1, out.take(i))]
    )


def appends_and_scatters_in_an_inner_loop(b, i, x, out):
    def inner(j, out):
        return [put(b, b.concat([out, x.take(i)[None]], 0), i + j, out.take(j) + 1)]

    return loop(b, b.constant(np.int64(2)), inner, out)


LINEAR = [
    *(scatters, scatters_a_column, reads_before_and_after, updates_two, splices, splices_a_column),
    *(appends, prepends, grows_a_column_at_both_ends, appends_in_a_branch),
    *(scatters_in_both_branches, appends_and_scatters_in_an_inner_loop),
]
QUICK = (reads_before_and_after, splices, grows_a_column_at_both_ends)


def work_of(model, reference, inputs):
    counter, given = np.zeros((), np.int64), [x.copy() for x in inputs]
    names = [port.name for port in model.get_inputs()]
    for _ in range(2):  # The first call starts again whenever its workspace must grow.
        counter[...] = 0
        outputs = model.run(None, dict(zip(names, [counter, *given], strict=True)))
    for actual, expected in zip([*outputs, *given], [*reference, *inputs], strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-5)
    return int(counter)


@pytest.mark.parametrize(
    "body", [x if x in QUICK else pytest.param(x, marks=pytest.mark.full) for x in LINEAR]
)
def test_work_is_linear_in_the_steps(body):
    count, by_columns = body.__code__.co_argcount - 3, "column" in body.__name__

    def main(b, counter, steps, x, *states):
        return loop(b, steps, lambda i, *states: body(b, i, x, *states), *states)

    state = (f32, [WIDTH, None] if by_columns else [None, WIDTH])
    module = function_of(main, (i64, []), (i64, []), (f32, [None, WIDTH]), *[state] * count)
    model, work = counting(module), []
    for steps in (20, 200):
        x, *states = np.random.default_rng(0).normal(size=(1 + count, steps, WIDTH)).astype("f")
        inputs = [np.array(steps), x, *(s.T.copy() if by_columns else s for s in states)]
        expected = rnnc.interpret(module, by_position(np.array(0), *inputs))
        work.append(work_of(model, expected, inputs))
    assert 0 < work[1] < 15 * work[0]


def onnx_loop(nodes, shape):
    """`out = f(out, i, h)` for each `i` below `steps`."""
    info = helper.make_tensor_value_info
    ports = [info("i", TensorProto.INT64, []), info("go", TensorProto.BOOL, [])]
    body = helper.make_graph(
        [*nodes, helper.make_node("Identity", ["go"], ["again"])],
        "body",
        [*ports, info("out", TensorProto.FLOAT, shape)],
        [info("again", TensorProto.BOOL, []), info("next", TensorProto.FLOAT, shape)],
    )
    inputs = [info(name, TensorProto.INT64, []) for name in ("counter", "steps")]
    inputs += [info("start", TensorProto.FLOAT, shape), info("h", TensorProto.FLOAT, [WIDTH, 1])]
    node = helper.make_node("Loop", ["steps", "", "start"], ["y"], body=body)
    graph = helper.make_graph([node], "loop", inputs, [info("y", TensorProto.FLOAT, shape)])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)


def integers(name, values):
    value = numpy_helper.from_array(np.array(values, np.int64))
    return helper.make_node("Constant", [], [name], value=value)


COLUMN = [integers("shape", [WIDTH, 1]), helper.make_node("Expand", ["i", "shape"], ["column"])]
ONNX_BODIES = {
    "ScatterElements": [
        *COLUMN,
        helper.make_node("ScatterElements", ["out", "column", "h"], ["next"], axis=1),
    ],
    "ScatterND": [
        *COLUMN,
        integers("rows", np.arange(WIDTH)[:, None]),
        integers("last", [1]),
        helper.make_node("Concat", ["rows", "column"], ["places"], axis=1),
        helper.make_node("Squeeze", ["h", "last"], ["values"]),
        helper.make_node("ScatterND", ["out", "places", "values"], ["next"]),
    ],
    "Concat": [helper.make_node("Concat", ["out", "h"], ["next"], axis=1)],
}


@pytest.mark.full
@pytest.mark.parametrize("name", ONNX_BODIES)
def test_onnx_loops_are_linear(name):
    model, work = counting(onnx_loop(ONNX_BODIES[name], [WIDTH, None])), []
    h = np.arange(1, WIDTH + 1, dtype="f")[:, None]
    for steps in (20, 200):
        start = np.zeros((WIDTH, 0 if name == "Concat" else steps), "f")
        work.append(work_of(model, [np.tile(h, steps)], [np.array(steps), start, h]))
    assert 0 < work[1] < 15 * work[0]


def test_an_index_out_of_range_is_refused():
    def main(b, steps, out):
        return loop(b, steps, lambda i, out: [put(b, out, i, out[0] + 1)], out)

    model = rnnc.compile(function_of(main, (i64, []), (f32, [4, WIDTH])), cache=False)
    with pytest.raises(rnnc.RunError, match="index 4 is out of range"):
        model.run(None, by_position(np.array(5), np.zeros((4, WIDTH), "f")))


def tangle(b, seed, i, states, depth=0):
    """Updates of any version of any state, which read any other."""
    rng, versions = random.Random(seed), [[state] for state in states]

    def any_version():
        return rng.choice(rng.choice(versions))

    def row():
        x, first = any_version(), rng.random() < 0.5
        return x[0] if first else x.take(i * 0 - 1) + x.reduce("max", [0]) * rng.choice([0, 0.5])

    for _ in range(rng.randint(1, 4)):
        own, inner = rng.choice(versions), rng.random()
        x = own[-1] if rng.random() < 0.8 else any_version()
        match rng.randrange(8 if depth < 2 else 6):
            case 0:
                own.append(put(b, x, i * 0 + rng.choice([0, 1, -1]), row()))
            case 1:
                own.append(put(b, x.flip(0), i * 0, row() + 1, "sum"))
            case 2:
                own.append(b.concat(rng.sample([x, row()[None]], 2), 0))
            case 3:
                own.append(b.concat([x[1:], row()[None], x[:1]], 0))
            case 4:
                own.append(spliced(b, x, b.minimum(i, 1), row()[None]))
            case 5:
                own.append(b.concat([x[:1], row()[None], x[2:]], 0))
            case 6:
                given, test = [x, any_version()], row()[0] > 0
                arms = [
                    lambda s=s, v=given: tangle(b, s, i, v, depth + 1) for s in (inner, inner + 1)
                ]
                first, second = either(b, test, *arms)
                own.append(first)
                rng.choice(versions).append(second)
            case _:
                outer = any_version()

                def body(j, y, outer=outer, inner=inner):
                    return tangle(b, inner, j, [y, outer], depth + 1)[:1]

                own += loop(b, b.constant(np.int64(2)), body, x)
    return [history[-1] for history in versions]


@pytest.mark.full
@pytest.mark.parametrize("seed", range(12))
def test_old_values_survive_any_tangle_of_updates(seed):
    def main(b, steps, *states):
        return loop(b, steps, lambda i, *states: tangle(b, seed, i, states), *states)

    module = function_of(main, (i64, []), *[(f32, [4 if seed % 2 else None, WIDTH])] * 2)
    states = np.random.default_rng(seed).normal(size=(2, 4, WIDTH)).astype("f")
    inputs = by_position(np.array(3), *states)
    outputs = rnnc.compile(module, cache=False).run(None, inputs)
    for actual, expected in zip(outputs, rnnc.interpret(module, inputs), strict=True):
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)
