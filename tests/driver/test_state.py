"""State that a module declares. The right values are NumPy's, or those of one call on the whole."""

import pickle
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

import rnnc
from rnnc.build import Interpreted, build
from rnnc.dialects.elements import element_of, tensor_type
from rnnc.dialects.module.convention import State
from rnnc.frontends.case import Case
from rnnc.frontends.main import Main
from rnnc.frontends.mlir import write_mlir
from rnnc.pipeline.pipeline import LEVELS
from tests.helpers.arrays import normal, ramp
from tests.helpers.commands import command, printed
from tests.helpers.models import MODELS, model_path
from tests.helpers.small_models import parse

X = normal(7, 2, 3)
HINTS = np.zeros(0, np.float32)


def gru(more=""):
    """The state comes first, no dimension has a name, and the steps are not the only open size."""
    graph = f"""
        g (float[1, ?, 4] h, float[?, ?, 3] x, float[?] hints) => (float[] hn, float[] y) {{
            states, hn = GRU<hidden_size = 4>(x, W, R, "", "", h)
            bias = ReduceSum<keepdims = 0>(hints)
            {more or "y = Add(states, bias)"}
        }}"""
    return parse(graph, W=normal(1, 12, 3), R=normal(1, 12, 4))


def whole(model, x=X):
    session = onnxruntime.InferenceSession(model.SerializeToString())
    feed = {"h": np.zeros((1, x.shape[1], 4), np.float32), "x": x, "hints": HINTS}
    return session.run(["y", "hn"], feed)


def check_stream(model, expected):
    stream = model.stream()
    pieces = [stream(chunk, HINTS)[0] for chunk in np.split(X, [0, 3, 3, 4])]
    np.testing.assert_allclose(np.concatenate(pieces), expected[0], atol=1e-5)
    np.testing.assert_allclose(stream.state["h"], expected[1], atol=1e-5)


@pytest.fixture(scope="module")
def model():
    return rnnc.compile(gru(), state={"hn": "h"})


def test_only_a_chunk_of_no_steps_leaves_the_state_also_in_the_cache_and_in_a_pickle(model):
    cached = rnnc.compile(gru(), state={"hn": "h"})
    for each in (model, cached, pickle.loads(pickle.dumps(model))):
        check_stream(each, whole(gru()))


def test_state_comes_last_and_a_call_may_leave_it_out(model):
    assert [info.name for info in model.get_inputs()] == ["x", "hints", "h"]
    assert [info.name for info in model.get_outputs()] == ["y", "hn"]
    for x in (X, X[:, :1], X):
        for found, expected in zip(model(x, HINTS), whole(gru(), x), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-5)
    with pytest.raises(rnnc.RunError, match="missing input 'hints'"):
        model(X)


def test_a_failed_call_leaves_the_state_and_a_saved_one_goes_on(model):
    stream = model.stream()
    stream(X[:3], HINTS)
    with pytest.raises(rnnc.RunError):
        stream(X[3:, :1], HINTS)
    for each in (stream, model.stream(initial=stream.state)):
        np.testing.assert_allclose(each(X[3:], HINTS)[0], whole(gru())[0][3:], atol=1e-5)
    stream.reset()
    assert stream(X[:, :1], HINTS)[0].shape == (7, 1, 1, 4)


def test_the_callers_own_pairs_stay_as_they_were_for_any_empty_input(model):
    stream = model.stream(state={"hn": "h"})
    stream(X, HINTS)
    assert stream.state == {}


def test_a_model_that_compiles_on_first_call_finds_its_sizes_in_each_case():
    source = gru("kept = Squeeze(bias) some = Squeeze(hints) y = Add(states, kept)")
    source.graph.output.add(name="some")
    model = rnnc.compile(source, state={"hn": "h"})
    assert [info.name for info in model.get_outputs()] == ["y", "some", "hn"]
    check_stream(model, whole(gru()))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.full
def test_state_survives_each_level_and_its_file(level, tmp_path):
    module = rnnc.load(gru(), state={"hn": "h"})
    rnnc.Pipeline.default(until=level).run(module)
    write_mlir(module, tmp_path / "m.mlir")
    check_stream(rnnc.compile(tmp_path / "m.mlir"), whole(gru()))


def interpreted(graph, **shapes):
    return build(parse(graph), Interpreted, Case(shapes, state={"next": "h"}))[0]


@pytest.mark.parametrize(
    ("nodes", "shapes", "expected"),
    [
        ("next = Add(h, x)", {}, (3, 2)),
        ("next = Add(h, x)", {"x": (1, 2)}, (1, 2)),
        ("next = Identity(x)", {}, (3, 2)),
        ("both = Concat<axis = 0>(x, x) next = Add(both, h)", {}, (6, 2)),
        ("t = Transpose(x) p = MatMul(t, h) q = ReduceSum(p) next = Add(h, q)", {}, (3, 2)),
        (
            """s = ReduceSum(x) c = Greater(s, s) next = If(c) <
                then_branch = t () => (float[] a) { a = Add(h, x) },
                else_branch = e () => (float[] b) { b = Mul(h, x) }>""",
            {},
            (3, 2),
        ),
    ],
)
def test_the_analysis_tells_the_size(nodes, shapes, expected):
    model = interpreted(
        f"g (float[?, 2] x, float[?, 2] h) => (float[] next) {{ {nodes} }}", **shapes
    )
    stream = model.stream()
    stream(ramp(*shapes.get("x", (3, 2))))
    assert stream.state["h"].shape == expected


@pytest.mark.parametrize("nodes", ["next = Concat<axis = 0>(h, x)", "next = Neg(h)"])
def test_a_size_that_nothing_tells_is_asked_for(nodes):
    model = interpreted(f"g (float[?] x, float[?] h) => (float[] next) {{ {nodes} }}")
    with pytest.raises(rnnc.RunError, match=r"shape of the state 'h', \[\?\]; `initial=`"):
        model.stream()([1])
    assert model.stream(initial={"h": []})([1]) == []


def test_with_no_loop_the_steps_are_what_passes_through():
    stream = interpreted("""
        g (float[?] x, float[?] hints, float[1] h) => (float[] y, float[] z, float[1] next) {
            y = Add(x, h) z = Mul(hints, h)
            s = ReduceSum(x) twice = Add(h, h) next = Add(twice, s)
        }""").stream(initial={"h": [1]})
    for x, hints, expected in [([], [5], 1), ([1, 2], [], 5), ([], [], 5)]:
        stream(x, hints)
        assert stream.state["h"] == [expected]


def test_padding_gives_an_empty_chunk_no_steps(tmp_path):
    path = Path(__file__).parents[2] / "examples" / "padded_rnn.mlir"
    (tmp_path / "m.mlir").write_text(path.read_text().replace("mode = edge", "mode = constant"))
    stream = rnnc.compile(tmp_path / "m.mlir", state={"h_n": "h"}).stream()
    assert stream(ramp(0, 1, 3))[0].shape == (3, 1, 2)
    assert stream.state == {}


def test_an_importer_declares_initial_values_which_stock_xdsl_keeps(tmp_path):
    start, type = ramp(1, 200), tensor_type(element_of(np.float32), (None, 200))
    main = Main(["h", "x"], [type, type])
    total = main.arguments[0] + main.arguments[1]
    module = main.finish(["next", "y"], [total, -total], [State("h", "next", start)])
    x = normal(3, 200)
    np.testing.assert_array_equal(rnnc.interpret(module, {"x": x})[0], -(start + x))

    write_mlir(module, tmp_path / "m.mlir")
    tool = Path(sys.executable).with_name("xdsl-opt")
    subprocess.run([tool, "m.mlir", "-p", "cse", "-o", "again.mlir"], cwd=tmp_path, check=True)
    stream = rnnc.compile(tmp_path / "again.mlir").stream()
    np.testing.assert_array_equal([stream(x)[0], stream(x)[0]], [-(start + x), -(start + x + x)])


def test_the_commands_take_state(tmp_path):
    onnx.save(gru(), path := tmp_path / "m.onnx")
    assert 'input = "h", output = "hn"' in printed("import", path, "--state", "hn=h")
    np.savez(tmp_path / "in.npz", x=X, hints=HINTS)
    flags = ["--state", "hn=h", "--inputs", tmp_path / "in.npz", "-o", tmp_path / "out.npz"]
    printed("run", path, *flags, "--check", "--dump", "states")
    np.testing.assert_allclose(np.load(tmp_path / "out.npz")["y"], whole(gru())[0], atol=1e-5)
    assert command("import", path, "--state", "hn").status == 2


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"h": "hn"}, "state maps an output .* found 'h': 'hn'"),
        ({"y": "h"}, r"'y' \(float32 \[\?, 1, \?, 4\]\) cannot feed input 'h'"),
        ({"y": "h", "hn": "h"}, "more than one output"),
        (["hn"], "state must map the names"),
        ({"hn": 0}, "state must map the names"),
    ],
)
def test_a_wrong_pair_is_refused(state, message):
    with pytest.raises(rnnc.CompileError, match=message):
        rnnc.compile(gru(), state=state)


@pytest.mark.full
@pytest.mark.parametrize(("batch", "shapes"), [(3, None), (1, {"input": (1, 576)})])
def test_silero_streams_with_an_open_batch(batch, shapes):
    path = model_path("silero_stream")
    stream = rnnc.compile(path, shapes, state=MODELS["silero_stream"]["state"]).stream()
    session, state = onnxruntime.InferenceSession(path), np.zeros((2, batch, 128), np.float32)
    for chunk in normal(4, batch, 576):
        expected, state = session.run(None, {"input": chunk, "state": state, "sr": np.array(16000)})
        np.testing.assert_allclose(stream(chunk, 16000)[0], expected, atol=1e-5)


@pytest.mark.parametrize("rows", ["64", "?"])
@pytest.mark.parametrize("pairs", [None, {"next": "h"}])
def test_a_step_allocates_nothing_for_its_state(rows, pairs):
    graph = f"""
        g (float[{rows}, 1] x, float[{rows}, 1000] h) => (float[] y, float[] next) {{
            next = Add(h, x) y = ReduceMax(next)
        }}"""
    stream = rnnc.compile(parse(graph), state={"next": "h"}).stream(pairs)
    x = np.ones((64, 1), np.float32)
    results = [stream(x), stream(x)]
    tracemalloc.start()
    try:
        results += [stream(x) for _ in range(3)]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert np.ravel(results).tolist() == [1, 2, 3, 4, 5]
    assert peak < stream.state_bytes / 10
