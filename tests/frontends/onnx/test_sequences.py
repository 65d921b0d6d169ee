"""Sequences inside a graph, against ONNX Runtime."""

import numpy as np
import pytest

import rnnc
from tests.frontends.onnx.graphs import assert_as_onnxruntime, engines, ints, op_names
from tests.helpers.arrays import normal
from tests.helpers.engines import compiled
from tests.helpers.small_models import parse

CONSTANTS = {"zero": np.array(0), "one": np.array(1), "two": np.array(2), "last": np.array(-1)}
CONSTANTS |= {"first": ints(0), "pair": ints(2), "w": normal(40, 40)}
STACK = "ConcatFromSequence<axis = 1, new_axis = 1>"
JOIN = "ConcatFromSequence<axis = 0>"


def model_of(nodes):
    return parse(f"g (float[t, n, 3] x, int64 k) => (float[] y) {{ {nodes} }}", **CONSTANTS)


def feeds(*steps, k=1):
    return [
        {"x": normal(t, n, 3), "k": np.array(k)} for t, n in zip(steps, (2, 1, 3), strict=False)
    ]


def loop(body, start="SequenceEmpty()", end=STACK, again="Identity(c)"):
    """`body` makes the list `t` from the list `s`, the state `h` and the row `row`."""
    return model_of(f"""
        rows = SplitToSequence<keepdims = 0>(x)
        count = SequenceLength(rows)
        h0 = SequenceAt(rows, zero)
        start = {start}
        final, list = Loop(count, "", h0, start) <body = b (
            int64 i, bool c, float[] old, seq(float[]) s) => (bool d, float[] h, seq(float[]) t) {{
                d = {again}
                row = SequenceAt(rows, i)
                sum = Add(row, old)
                h = Tanh(sum)
                {body}
            }}>
        y = {end}(list)""")


APPEND = "t = SequenceInsert(s, h)"
INNER = """t = Loop({}, "", s) <body = inner (int64 j, bool e, seq(float[]) u)
    => (bool f, seq(float[]) v) {{ f = Identity(e) v = SequenceInsert(u, h) }}>"""
ONLY_ADDED_TO = {
    "appended": loop(APPEND),
    "joined": loop(APPEND, end="ConcatFromSequence<axis = -1>"),
    "not empty at first": loop(APPEND, start="SequenceConstruct(h0, h0)"),
    "both ends": loop("""u = SequenceInsert(s, h, zero) v = SequenceInsert(u, row, zero)
        u2 = SequenceInsert(v, old) t = SequenceInsert(u2, sum)"""),
    "by an inner loop": loop(INNER.format("two")),
}
OTHERS = {
    "ends early": loop(APPEND, again="Less(i, two)"),
    "read back": loop(
        "p = SequenceAt(s, last) q = Sub(h, p) t = SequenceInsert(s, q)", "SequenceConstruct(h0)"
    ),
    "at its length": loop("n = SequenceLength(s) t = SequenceInsert(s, h, n)"),
    "in the middle": loop("t = SequenceInsert(s, h, one)", "SequenceConstruct(h0, h0)"),
    "in some steps": loop("""odd = Mod(i, two) even = Equal(odd, zero)
        t = If(even) <then_branch = p () => (seq(float[]) u) { u = SequenceInsert(s, h) },
                      else_branch = q () => (seq(float[]) v) { v = Identity(s) }>"""),
    "ever more by an inner loop": loop("more = Add(i, one)" + INNER.format("more")),
    "ever longer": loop(
        "n = Add(i, one) m = Unsqueeze(n, first) p = Slice(x, first, m) t = SequenceInsert(s, p)",
        end=JOIN,
    ),
    "as a queue": loop(
        "u = SequenceErase(s, zero) t = SequenceInsert(u, h)", "SequenceConstruct(h0, h0, h0)"
    ),
    "replaced by turns": loop(
        """j = Mod(i, two) p = SequenceAt(s, j) q = Add(p, h)
        u = SequenceErase(s, j) t = SequenceInsert(u, q, j)""",
        "SequenceConstruct(h0, h0)",
    ),
    "made anew": loop("t = SequenceConstruct(h, row)"),
}


@engines
@pytest.mark.parametrize("name", ONLY_ADDED_TO | OTHERS)
def test_a_list_in_a_loop(name, engine):
    assert_as_onnxruntime(engine, (ONLY_ADDED_TO | OTHERS)[name], *feeds(5, 1, 2))


@pytest.mark.parametrize("name", ONLY_ADDED_TO)
def test_a_list_that_is_only_added_to_is_the_output_of_a_scan(name):
    module = rnnc.load(ONLY_ADDED_TO[name])
    assert "prim.while" not in op_names(module)
    scan = next(op for op in module.walk() if op.name == "prim.scan")
    assert [len(state.type.get_shape()) for state in scan.states] == [2, 0]  # h and i
    assert len(scan.outputs) > len(scan.states)


def test_an_appended_list_compiled():
    assert_as_onnxruntime(compiled, loop(APPEND), *feeds(300))


@engines
@pytest.mark.parametrize(
    "nodes",
    [
        f"s = SplitToSequence<axis = -1>(x) y = {STACK}(s)",
        f"s = SplitToSequence<axis = 2>(x, two) t = SequenceErase(s, zero) y = {JOIN}(t)",
        "s = SplitToSequence(x, two) y = SequenceAt(s, last)",
        f"s = SplitToSequence(x, k) t = SequenceErase(s, k) y = {JOIN}(t)",
        "s = SplitToSequence<keepdims = 0>(x, one) y = SequenceAt(s, k)",
        """t = Shape<end = 1>(x) rest = Sub(t, pair) parts = Concat<axis = 0>(pair, first, rest)
            s = SplitToSequence(x, parts) y = SequenceAt(s, k)""",
        "v = Neg(w) s = SequenceConstruct(x, v) y = SequenceAt(s, last)",
        f"""s = SplitToSequence(x, two) t = SequenceMap<body = f (float[] p) => (float[] q) {{
            q = Softmax<axis = 0>(p) }}>(s) y = {JOIN}(t)""",
    ],
)
def test_lists_outside_loops(nodes, engine):
    assert_as_onnxruntime(engine, model_of(nodes), *feeds(5, 6, k=2))


@engines
@pytest.mark.parametrize(
    ("nodes", "words"),
    [
        ("s = SequenceConstruct(x, x) y = SequenceAt(s, k)", "out of range"),
        (f"s = SequenceConstruct(x) t = SequenceInsert(s, x, k) y = {JOIN}(t)", "position 3"),
        (f"s = SplitToSequence(x, k) y = {STACK}(s)", "different shapes"),
    ],
)
def test_errors_at_run_time(nodes, words, engine):
    with pytest.raises(rnnc.RunError, match=words):
        engine(model_of(nodes))(*feeds(5, k=3))


@pytest.mark.parametrize(
    ("nodes", "words"),
    [
        ("y = SequenceConstruct(x)", "an output must be a tensor"),
        ("s = SequenceConstruct(x) y = Neg(s)", "must be a tensor, found a sequence"),
        ("y = SequenceAt(x, k)", "must be a sequence, found a tensor"),
        ("s = SequenceConstruct(x, k) y = SequenceAt(s, zero)", "holds one type"),
        ("s = SequenceConstruct(x, w) y = SequenceAt(s, k)", r"ranks \[2, 3\]"),
        ("s = SequenceConstruct(x) y = SequenceAt(s, one)", "position 1 is out of range"),
        (f"s = SequenceEmpty() y = {JOIN}(s)", "the sequence is empty"),
    ],
)
def test_refusals(nodes, words):
    with pytest.raises(rnnc.CompileError, match=words):
        rnnc.load(model_of(nodes))
