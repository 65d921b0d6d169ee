"""If, Loop, Scan and functions, and the inputs that a rank or an axis depends on."""

import numpy as np
import pytest

import rnnc
from rnnc.frontends.case import Case
from rnnc.sources import source_of
from rnnc.support.locations import source_name
from tests.frontends.onnx.graphs import assert_as_onnxruntime, assert_same, engines, ints, op_names
from tests.frontends.onnx.nested_models import FUNCTIONS, branching, looping
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse


def needs(model):
    """The input sizes, and the input values, without which the model cannot be imported."""
    found = source_of(model).load(Case({}))
    return set(found.sizes), set(found.values)


def feed(rows, c=True):
    return {"x": normal(rows, 3), "c": np.array(c), "other": normal(2)}


@engines
def test_branches_of_different_sizes(engine):
    model = branching("Concat<axis = 1>(x, x)", "Transpose(x)")
    assert_as_onnxruntime(engine, model, feed(2), feed(4, False), feed(0))


def test_known_condition_imports_one_branch():
    model = branching("Neg(x)", "Add(x, two)", "Equal(one, one)")
    assert op_names(rnnc.load(model)) == ["prim.neg"]


@engines
@pytest.mark.parametrize("works_on", [True, False])
def test_contradiction_fails_only_its_branch(works_on, engine):
    branches = ("Neg(x)", "Add(x, two)")
    run = engine(branching(*(branches if works_on else branches[::-1])))
    assert_same(run(feed(2, works_on)), [-normal(2, 3)])
    with pytest.raises(rnnc.RunError, match="broadcast"):
        run(feed(2, not works_on))


def test_contradiction_in_both_branches_is_refused():
    with pytest.raises(rnnc.CompileError, match=r"'then'.*broadcast"):
        rnnc.load(branching("Add(x, two)", "Mul(x, two)"))


@engines
@pytest.mark.parametrize(
    ("condition", "sizes", "values"),
    [("Equal(rows, one)", {("x", 0)}, set()), ("Identity(c)", set(), {"c"})],
)
def test_rank_that_depends_on_the_inputs(condition, sizes, values, engine):
    model = branching("Squeeze(x, first)", "Identity(x)", condition)
    assert needs(model) == (sizes, values)
    assert_as_onnxruntime(engine, model, feed(1), feed(2, False))


def test_squeeze_of_a_size_that_cannot_be_one_is_decided():
    model = parse("""g (float[n, 1] x) => (float[] y) {
        twice = Concat<axis = 0>(x, x)
        zeros = Constant<value = float[2, 1] {0, 0}>()
        longer = Concat<axis = 0>(twice, zeros)
        y = Squeeze(longer)
    }""")
    assert op_names(rnnc.load(model))[-1] == "prim.transpose"


def test_rank_that_depends_on_data_is_refused():
    model = parse("""g (float[1000] x) => (float[] y) {
        best = ArgMax(x)
        y = Unsqueeze(x, best)
    }""")
    with pytest.raises(rnnc.CompileError, match="data in input 'x'"):
        needs(model)


@engines
def test_dozens_of_nested_branches(engine):
    body = "y30 = Neg(x)"
    for depth in reversed(range(30)):
        body = f"""k{depth} = Constant<value_int = {depth}>()
            c{depth} = Greater(level, k{depth})
            y{depth} = If(c{depth}) <
                then_branch = a () => (float[2] y{depth + 1}) {{ {body} }},
                else_branch = b () => (float[2] z{depth}) {{
                    f{depth} = Cast<to = 1>(k{depth})
                    z{depth} = Add(x, f{depth})
                }}>"""
    run = engine(parse(f"g (float[2] x, int64 level) => (float[2] y0) {{ {body} }}"))
    x = normal(2)
    assert_same(run({"x": x, "level": np.array(17)}), [x + 17])
    assert_same(run({"x": x, "level": np.array(40)}), [-x])


LOOPS = [
    (looping('n, ""'), "prim.scan"),
    (looping("n, c"), "prim.scan"),
    (looping("n, c", again="Less(i, three)"), "prim.while"),
    (looping('"", c', again="Less(i, n)"), "prim.while"),
    (looping("far, c", again="Less(i, n)"), "prim.while"),
    (looping("n, c", following="Concat<axis = 0>(h, w)", row="ReduceSum(h)"), "prim.while"),
]


def loop_feed(n, c=True):
    return {"n": np.array(n), "c": np.array(c), "h0": normal(2), "w0": normal(1)}


@engines
@pytest.mark.parametrize(("model", "kind"), LOOPS)
def test_loop(model, kind, engine):
    (loop,) = [op for op in rnnc.load(model).walk() if op.name in ("prim.scan", "prim.while")]
    assert loop.name == kind
    # The counter and `h`: `w` never changes.
    assert len(loop.states) == 2
    assert_as_onnxruntime(engine, model, loop_feed(1), loop_feed(6))


@engines
@pytest.mark.parametrize("model", [model for model, _ in LOOPS[1:3]])
def test_loop_without_steps(model, engine):
    run = engine(model)
    for feed in (loop_feed(0), loop_feed(-2), loop_feed(5, False)):
        assert_same(run(feed), [normal(2), normal(1), normal(0, 2)])


@engines
@pytest.mark.parametrize("again", ["Identity(going)", "Less(i, n)"])
def test_a_body_that_contradicts_the_sizes_fails_only_if_it_runs(again, engine):
    model = parse(f"""g (int64 n, float[a, b] x, float[c, d] w) => (float[] rows) {{
        rows = Loop(n, "") <body = step (int64 i, bool going) => (bool again, float[] row) {{
            again = {again}
            row = Concat<axis = 0>(x, w)
        }}>
    }}""")
    run, feed = engine(model), {"x": normal(2, 4), "w": normal(3, 5)}
    (rows,) = run(feed | {"n": np.array(0)})
    assert rows.shape in [(0, 5, 4), (0, 5, 5)]
    with pytest.raises(rnnc.RunError, match="Concat#1"):
        run(feed | {"n": np.array(1)})


@engines
@pytest.mark.parametrize(
    "attributes",
    [
        "scan_input_directions = [1, 1], scan_output_directions = [0]",
        "scan_input_directions = [0, 1], scan_output_directions = [1]",
        "scan_input_axes = [-1, 0], scan_output_axes = [-1]",
    ],
)
def test_scan(attributes, engine):
    model = parse(f"""g (float[3] h0, float[a, b] xs, float[c, 3] zs) => (float[] h, float[] ys) {{
        h, ys = Scan(h0, xs, zs) <num_scan_inputs = 2, {attributes},
            body = step (float[3] s, float[3] x, float[3] z) => (float[3] next, float[3] y) {{
                scaled = Mul(s, z)
                next = Add(scaled, x)
                y = Sub(next, h0)
            }}>
    }}""")
    assert_as_onnxruntime(engine, model, {"h0": normal(3), "xs": normal(3, 3), "zs": -normal(3, 3)})


@engines
def test_local_functions(engine):
    x = normal(8)
    assert_same(engine(parse(FUNCTIONS))({"x": x}), [np.where(x < 0, x / 4, x * 2)])


def test_locations_name_the_calls_and_the_node():
    ops = list(rnnc.load(parse(FUNCTIONS)).walk())[2:-1]
    # The size of the argument belongs to no node.
    names = dict.fromkeys(source_name(op.location) for op in ops if op.name != "prim.dim")
    assert list(names) == [
        *("outer/first/relu", "outer/first/Clip#1", "outer/Add#1"),
        *("Leaky#1/relu", "Leaky#1/Clip#1"),
    ]


def test_axes_that_are_inputs_are_asked_for():
    model = parse("""g (float[n, 3] x, int64[1] a, int64[1] b) => (float[] y) {
        axes = Add(a, a)
        tiled = Expand(x, b)
        y = ReduceSum(tiled, axes)
    }""")
    with pytest.raises(rnnc.CompileError, match="value of input 'a'"):
        rnnc.load(model)
    assert needs(model) == (set(), {"a"})
    feed = {"x": normal(2, 3), "a": ints(0), "b": ints(1)}
    assert_same(rnnc.interpret(model, feed), [normal(2, 3).sum(0, keepdims=True)])


def test_rank_behind_a_long_chain_asks_for_sizes_and_not_for_data():
    nodes = "\n".join(f"x{i + 1} = Slice(x{i}, start, end)" for i in range(4))
    header = "g (float[n] x0, int64[1] start, int64[1] end) => (float[] y)"
    model = parse(f"{header} {{ {nodes} y = Squeeze(x4) }}")
    assert needs(model) == ({("x0", 0)}, {"start", "end"})


@engines
@pytest.mark.parametrize("backwards", [0, 1])
def test_scan_whose_rows_have_a_size_that_the_body_computes(engine, backwards):
    model = parse(f"""
        g (float[T, 4] x, float[4] h, float[1] width) => (float[4] last, float[T, K] y) {{
            last, y = Scan <num_scan_inputs = 1, scan_input_directions = [{backwards}], body =
                body (float[4] state, float[4] row) => (float[4] next, float[K] top) {{
                    next = Sub(row, state)
                    k = Cast <to = 7> (width)
                    top, places = TopK(next, k)
                }}> (h, x)
        }}""")
    feeds = ({"x": normal(n, 4), "h": normal(4), "width": np.float32([n])} for n in (3, 1))
    assert_as_onnxruntime(engine, model, *feeds)


@engines
@pytest.mark.parametrize("operands", ["row, pads", 'row, pads, "", axes'])
def test_scan_whose_rows_are_padded_at_run_time(operands, engine):
    model = parse(f"""g (float[T, 2, 3, 4] x, int64[6] pads) => (float[] y)
        <int64[3] axes = {{0, -2, 2}}> {{
        y = Scan <num_scan_inputs = 1, body = body (float[2, 3, 4] row) => (float[] padded) {{
            padded = Pad({operands})
        }}> (x)
    }}""")
    widths = ints(1, 0, 2, 0, 3, 1), ints(-1, 2, 0, 1, -2, -3)
    assert_as_onnxruntime(engine, model, *({"x": normal(3, 2, 3, 4), "pads": p} for p in widths))
