"""What a module computes in Node, against ONNX Runtime, NumPy or the interpreter."""

import math
import os

import numpy as np
import onnx
import pytest
from xdsl.dialects.builtin import f16, f32, f64, i8

import rnnc
from rnnc.dialects import prim
from rnnc.interpreters import run_module
from rnnc.tools.comparison import disagreement
from rnnc.tools.fuzz import random_program
from rnnc.tools.fuzz.campaign import within_rounding
from rnnc.tools.peers import onnxruntime_call
from tests.backend.wasm.engine import built
from tests.helpers.arrays import normal, random_bytes
from tests.helpers.functions import by_position, function_of
from tests.helpers.models import MODELS, model_path, reference
from tests.helpers.small_models import classifier, parse, quoted
from tests.targets.every_op import every_op

pytestmark = pytest.mark.full

SEEDS = range(*map(int, os.environ.get("RNNC_WASM_SEEDS", "0,6").split(",")))


def assert_as_interpreted(model, module, arrays):
    inputs = dict(zip(model.js("it.inputs.map((x) => x.name)"), arrays, strict=True))
    try:
        expected = run_module(module, arrays)
    except rnnc.RunError:
        with pytest.raises(rnnc.RunError):
            model(**inputs)
    else:
        names = list(map(str, range(len(expected))))
        assert within_rounding(names, model(**inputs), expected) is None


@pytest.mark.parametrize("name", ["silero_stream", "dtln_1", "thai2rom_enc"])
def test_a_published_model_with_its_sizes_left_open(name):
    inputs, expected = reference(name)
    model = built(model_path(name), state=MODELS[name]["state"])
    found = dict(zip(model.js("it.outputs.map((x) => x.name)"), model(**inputs), strict=True))
    assert disagreement([*expected], [found[key] for key in expected], [*expected.values()]) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_program(seed):
    program = random_program(seed, layers=bool(seed % 2))
    model = built(program.module, cpu=["generic", "relaxed-simd"][seed % 3 == 2])
    for arrays in map(program.inputs, range(3)):
        assert_as_interpreted(model, program.module, arrays)


def test_every_op():
    arrays = [normal(3, 19).astype(dtype) for dtype in ("float32", "float64", "float16")]
    arrays.append(random_bytes(3, 19) | 1)
    module = every_op((f32, f64, f16, i8))
    assert_as_interpreted(built(module), module, arrays)


def test_every_float16_is_widened_exactly():
    model = built(parse("g (float16[N] x) => (float[] y) { y = Cast <to = 1> (x) }"))
    every = np.arange(2**16, dtype=np.uint16).view(np.float16)
    (found,), is_number = model(x=every), ~np.isnan(every)
    assert found[is_number].tobytes() == every[is_number].astype(np.float32).tobytes()
    assert np.isnan(found[~is_number]).all()


def test_the_functions_that_javascript_lacks_or_defines_otherwise():
    def build(b, x, y):
        return [b.op(prim.ErfOp, x), b.op(prim.PowOp, x, y)]

    edges = [0.0, -0.0, 1, -1, 2, -2, 0.5, 1e-310, 1e300, math.inf, -math.inf, math.nan]
    x, y = (a.ravel() for a in np.meshgrid([*edges, *np.linspace(-7, 7, 301)], edges))
    erf, power = built(function_of(build, *[(f64, [None])] * 2))(**by_position(x, y))
    np.testing.assert_allclose(erf, [*map(math.erf, x)], 1e-14, 1e-322)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(power, x**y, 1e-14)


def test_a_power_of_two_calls_no_other_function():
    """LLVM knows these as `exp2` and `ldexp`."""
    graph = """g (double[N] x, int32[1] n) => (double[] y, double[] z) <double two = {2}> {
        y = Pow(two, x)
        whole = Cast<to = 11>(n)
        z = Pow(two, whole)
    }"""
    y, z = built(parse(graph))(x=(x := np.linspace(-3, 3, 8)), n=np.int32([5]))
    np.testing.assert_allclose([*y, *z], [*2**x, 32], 1e-14)


def test_a_function_that_the_script_lacks_is_refused_by_name(monkeypatch):
    monkeypatch.setattr("rnnc.backend.wasm.module._IMPORTS", ["cos"])
    with pytest.raises(rnnc.CompileError, match="undefined symbol: sin"):
        built(function_of(lambda b, x: [b.op(prim.SinOp, x)], (f64, [3])))


def test_a_product_of_bytes_is_exact():
    w, x = random_bytes(70, 37), random_bytes(5, 70)
    w[:, 0] = x[0] = -128
    graph = "g (int8[N, 70] x) => (int32[] y) { y = MatMulInteger(x, w) }"
    (y,) = built(parse(graph, w=w))(x=x)
    np.testing.assert_array_equal(y, x.astype(np.int32) @ w, strict=True)


def test_runs_of_zeros_are_left_out_of_the_module_and_read_as_zeros():
    """There are more runs than an engine takes segments."""
    table = np.zeros((120_000, 9), np.float32)
    table[:, 4], table[60_000:80_000] = np.arange(1, 120_001), 0
    source = parse("g (int64[N] i) => (float[] y) { y = Gather(table, i) }", table=table)
    model = built(source)
    np.testing.assert_array_equal(model(i=np.arange(120_000))[0], table)
    assert model.bytes < 0.8 * table.nbytes


def test_the_memory_grows_and_earlier_outputs_stay():
    source = classifier("T")
    model = built(source)
    model.js("void (it.first = it.run({ x: x.data }).y)", x=normal(2, 1, 28))
    for steps in (3000, 0, 2):
        x = normal(steps, 1, 28)
        np.testing.assert_allclose(model(x=x)[0], *rnnc.interpret(source, {"x": x}), atol=1e-5)
    np.testing.assert_array_equal(model.js("it.first"), *model(x=x))


def test_a_call_that_needs_more_than_the_memory_is_refused():
    model = built(parse("g (int64[2] n) => (float[] y) { y = ConstantOfShape(n) }"))
    for sizes in [1 << 15, 1 << 14], [1 << 16, 1 << 16], [1 << 32, 1], [1 << 40, 1 << 40]:
        with pytest.raises(rnnc.RunError, match=r"cannot grow|too large|overflows"):
            model(n=np.array(sizes))
    assert model(n=np.array([1, 2]))[0].tolist() == [[0, 0]]


def test_an_error_names_the_node_and_names_stay_text():
    node, name = 'look {0} */ "up" é`${x}', "__proto__"
    graph = f"""g (float[N] {name}, int64[1] i) => (float[] {quoted(node)}) {{
        [{quoted(node)}] {quoted(node)} = Gather({name}, i)
    }}"""
    model, feed = built(parse(graph)), {name: np.float32([5, 6, 7]), "i": np.array([2**62 + 1])}
    with pytest.raises(rnnc.RunError) as native:
        rnnc.compile(parse(graph)).run(None, feed)
    with pytest.raises(rnnc.RunError) as found:
        model(**feed)
    assert str(found.value) == str(native.value)
    assert "é`${x}" in str(found.value)
    assert model.js("it.run(feed)", feed=feed | {"i": -1})[node].tolist() == [7]


@pytest.fixture(scope="module")
def echo():
    return built(
        parse("""
        g (float[N, 2] x, int8[1] n, bool[1] b, float[P, Q] m) => (float[] y, int8[] k, bool[] c) {
            y = Neg(x)
            k = Identity(n)
            c = Not(b)
        }""")
    )


GOOD = "x: [1, 2, 3, 4], n: -128, b: true, m: { data: [], shape: [0, 3] }"


def test_numbers_lists_and_outputs_are_inputs(echo):
    found = echo.js(f"it.run({{ {GOOD}, x: it.run({{ {GOOD} }}).y }})")
    assert [x.tolist() for x in found.values()] == [[[1, 2], [3, 4]], [-128], [0]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("x: new Float32Array(3)", r"'x' has 3 elements, which do not make the shape \[\?, 2\]"),
        ("x: new Float64Array(2)", r"'x' must be float32 \(Float32Array\), found Float64Array"),
        ("x: new ArrayBuffer(8)", "found ArrayBuffer"),
        ("x: [[1, 2]]", "found Array"),
        ("x: null", "found null"),
        ("x: { data: [1, 2], shape: [2, 1] }", r"must have shape \[\?, 2\], found \[2, 1\]"),
        ("x: { data: [1, 2], dims: [2, 1] }", r"must have shape \[\?, 2\], found \[2, 1\]"),
        ("x: { data: [1, 2], shape: [9, 2] }", "has 2 elements"),
        ("m: { data: [1], shape: [-1, -1] }", "must be an array of sizes"),
        ("m: { data: [], shape: [0, 2 ** 32] }", "must be an array of sizes"),
        ("m: [1, 2]", "a length does not tell the shape of input 'm'"),
        ("n: 128", "'n' must be int8"),
        ("n: '3'", "'n' must be int8 .*, found String"),
        ("n: 0.5", "'n' must be int8"),
        ("b: 1", "'b' must be bool"),
        ("z: 1", "unknown input 'z'; the inputs are 'x', 'n', 'b', 'm'"),
    ],
)
def test_a_wrong_input_is_refused(echo, change, message):
    with pytest.raises(rnnc.RunError, match=message):
        echo.js(f"it.run({{ {GOOD}, {change} }})")


def test_inputs_go_by_name(echo):
    with pytest.raises(rnnc.RunError, match="missing input 'n'"):
        echo.js("it.run({ x: [] })")
    with pytest.raises(rnnc.RunError, match="an object of inputs by name, found Float32Array"):
        echo.js("it.run(new Float32Array(2))")


def test_sanitized_code_runs(tmp_path):
    onnx.save(classifier("T"), path := tmp_path / "net.onnx")
    inputs = {"x": normal(5, 1, 28)}
    found = built(path, pipeline=rnnc.Pipeline.default().sanitized())(**inputs)
    assert disagreement(["y"], found, onnxruntime_call(path, inputs, 1)()) is None
