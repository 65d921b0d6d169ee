"""Forms that the specification barely allows, or does not, and that ONNX Runtime runs."""

import numpy as np
import onnx
import pytest

import rnnc
from tests.frontends.onnx.graphs import assert_as_onnxruntime, engines, interpreted, ints, one_node
from tests.frontends.onnx.nested_models import FUNCTIONS
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse

BODIES_WITH_INITIALIZERS = [
    """Loop(n, "", x) <body = b (int64 i, bool c, float[2] s, float[2] w)
        => (bool d, float[2] t) <float[2] w = {1, 2}> { d = Identity(c) t = Add(s, w) }>""",
    """Loop(n, "", x) <body = b (float[2] w, int64 i, bool c, float[2] s)
        => (bool d, float[2] t) <float[2] w = {1, 2}> { d = Identity(c) t = Add(s, w) }>""",
    """Scan(x, rows) <num_scan_inputs = 1, body = b (float[2] s, float[2] w, float[2] row)
        => (float[2] t) <float[2] w = {1, 2}> { u = Mul(s, w) t = Add(u, row) }>""",
]


@engines
@pytest.mark.parametrize("node", BODIES_WITH_INITIALIZERS)
def test_a_body_that_lists_its_initializers_as_inputs(node, engine):
    model = parse(f"g (float[2] x, int64 n, float[3, 2] rows) => (float[2] y) {{ y = {node} }}", 9)
    model.ir_version = 3
    assert_as_onnxruntime(engine, model, {"x": normal(2), "n": np.array(3), "rows": normal(3, 2)})


def accumulating(following="Add(s, x)", again="Identity(c)", other="Identity(p)"):
    """Both states start as scalars, and the rows show what each step has seen."""
    return parse(f"""g (float[k] x, int64 n) => (float[] y, float[] z, float[] rows)
        <float start = {{1.5}}, int64 two = {{2}}> {{
        y, z, rows = Loop(n, "", start, start) <body = b (int64 i, bool c, float[] s, float[] p)
            => (bool d, float[] t, float[] q, float[] row) {{
                d = {again}
                t = {following}
                q = {other}
                total = ReduceSum<keepdims = 0>(s)
                step = Cast<to = 1>(i)
                seen = Add(total, step)
                row = Mul(seen, x)
            }}>
    }}""")


@engines
@pytest.mark.parametrize(
    ("model", "counts"),
    [
        (accumulating(), (1, 2, 5)),
        (accumulating(again="Less(i, two)"), (1, 2, 5)),
        (accumulating(again="Less(two, i)"), (1, 5)),
        (accumulating(other="Identity(s)"), (2, 5)),
    ],
)
def test_a_state_that_starts_as_a_scalar_and_broadcasts(model, counts, engine):
    assert_as_onnxruntime(engine, model, *({"x": normal(3), "n": np.array(n)} for n in counts))


def test_a_state_whose_rank_never_settles_is_refused():
    model = accumulating("Unsqueeze(s, first)")
    model.graph.initializer.append(onnx.numpy_helper.from_array(ints(0), "first"))
    with pytest.raises(rnnc.CompileError, match="from rank 1 to 2 in step 2"):
        rnnc.load(model)


@pytest.mark.parametrize(("op", "gates"), [("LSTM", 4), ("GRU", 3)])
def test_an_empty_list_of_activations(op, gates):
    inputs = [normal(3, 1, 2), normal(1, 2 * gates, 2), -normal(1, 2 * gates, 2)]
    model, feed = one_node(op, inputs, hidden_size=2)
    model.graph.node[0].attribute.add(name="activations", type=onnx.AttributeProto.STRINGS)
    assert_as_onnxruntime(interpreted, model, feed)


def test_attributes_that_tools_keep_for_themselves():
    model = parse("""g (float[3] x) => (float[3] y) {
        w = Constant<value_float = 2.0>()
        a = Mul(x, w)
        y = Shrink(a)
    }""")
    calls = parse(FUNCTIONS)
    for node in (*model.graph.node, *calls.graph.node, *calls.functions[1].node):
        node.attribute.append(onnx.helper.make_attribute("__note", "text"))
    assert_as_onnxruntime(interpreted, model, {"x": normal(3)})
    np.testing.assert_array_equal(rnnc.interpret(calls, {"x": np.float32([-4, 1])}), [[-1, 2]])


@engines
@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize(
    ("pads", "fill"), [(ints(1, 0, 0, 2), [[7]]), (ints(1, 0, 0, 2)[None], [[[7]]])]
)
def test_pads_and_a_fill_with_more_axes(pads, fill, dynamic, engine):
    model, feed = one_node("Pad", [normal(2, 3), pads, np.float32(fill)], dynamic=dynamic)
    assert_as_onnxruntime(engine, model, feed)
