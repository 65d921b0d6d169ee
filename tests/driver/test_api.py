import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import onnx
import pytest
from xdsl.passes import ModulePass

import rnnc
from rnnc import onnx_backend, specializer
from rnnc.frontends.mlir import write_mlir
from rnnc.pipeline.pipeline import LEVELS
from tests.helpers.arrays import ramp
from tests.helpers.small_models import parse, scaled_tanh, squeeze_all, sum_along

X = ramp(2, 3)


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=1e-6, strict=True)


@dataclass(frozen=True)
class Count(ModulePass):
    name = "count"
    runs: list = field(default_factory=list)

    def apply(self, ctx, op):
        self.runs.append(None)


def counting():
    count = Count()
    return count.runs, rnnc.Pipeline.default().insert_after("set-target", count)


def test_importing_the_package_imports_nothing_else():
    program = "import rnnc, sys; print(*{'numpy', 'onnx', 'xdsl'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
    assert all(getattr(rnnc, name) for name in dir(rnnc))


def test_one_compilation_serves_every_size():
    runs, pipeline = counting()
    model = rnnc.compile(scaled_tanh(), pipeline=pipeline)
    for rows in (5, 0, 1, 1000):
        assert_close(model(ramp(rows, 3))[0], np.tanh(2 * ramp(rows, 3)))
    assert len(runs) == 1
    assert [info.shape for info in model.get_inputs() + model.get_outputs()] == [["rows", 3]] * 2


@pytest.mark.parametrize(
    "make", [scaled_tanh, lambda: rnnc.load(scaled_tanh())], ids=["onnx", "ir"]
)
def test_input_shapes_reach_the_outputs_and_leave_the_source(make):
    source = make()
    before = str(source)
    model = rnnc.compile(source, input_shapes={"x": (2, None)})
    assert str(source) == before
    assert model.get_outputs()[0].shape == [2, 3]
    assert_close(model(X)[0], np.tanh(2 * X))
    with pytest.raises(rnnc.RunError, match=r"must have shape \[2, 3\]"):
        model(ramp(4, 3))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.full
def test_ir_saved_at_any_level_compiles_from_there(level, tmp_path):
    weights = ramp(3, 50)
    source = parse(
        "g (float[n, 3] x) => (float[n, 50] y) { p = MatMul(x, w) y = Tanh(p) }", w=weights
    )
    module = rnnc.load(source)
    rnnc.Pipeline.default(until=level).run(module)
    write_mlir(module, tmp_path / "m.mlir")
    assert (tmp_path / "m.weights.npz").exists()
    read = rnnc.load(tmp_path / "m.mlir")
    assert [op.name for op in read.walk()] == [op.name for op in module.walk()]
    assert_close(rnnc.compile(tmp_path / "m.mlir")(x=X)[0], np.tanh(X @ weights))


def test_the_interpreter_checks_its_inputs_like_compiled_code():
    module = rnnc.load(scaled_tanh())
    assert_close(rnnc.interpret(module, {"x": X})[0], np.tanh(2 * X))
    with pytest.raises(rnnc.RunError, match="'x' must be float32, found float64"):
        rnnc.interpret(module, {"x": X.astype(float)})


def test_a_rank_that_depends_on_sizes_is_compiled_once_for_each_case(monkeypatch):
    monkeypatch.setattr(specializer, "MAX_CASES", 2)
    runs, pipeline = counting()
    model = rnnc.compile(squeeze_all(), pipeline=pipeline)
    assert not runs
    shapes_and_compilations = [((1, 3), 1), ((2, 1), 2), ((1, 3), 2), ((2, 3), 3), ((1, 3), 3)]
    for size, (shape, compilations) in enumerate([*shapes_and_compilations, ((2, 1), 4)]):
        y, negated = model(ramp(*shape), ramp(size))
        assert_close(y, ramp(*shape).squeeze())
        assert_close(negated, -ramp(size))
        assert len(runs) == compilations


def test_an_axis_that_is_an_input_is_read_on_every_call(tmp_path):
    onnx.save(sum_along(), tmp_path / "m.onnx")
    model = rnnc.compile(tmp_path / "m.onnx")
    (tmp_path / "m.onnx").unlink()
    axes = np.zeros(1, np.int64)
    for axes[0] in (0, 1, 0):
        assert_close(model(X, axes)[0], X.sum(axes[0]))
    with pytest.raises(rnnc.RunError, match="ReduceSum"):
        model(X, [2])
    assert_close(pickle.loads(pickle.dumps(model))(X, [1])[0], X.sum(1))
    assert_close(rnnc.interpret(sum_along(), {"x": X, "axes": [1]})[0], X.sum(1))


def test_a_model_runs_in_a_spawned_process():
    model = rnnc.compile(scaled_tanh())
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert_close(pool.submit(model, X).result()[0], np.tanh(2 * X))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": "missing.onnx"}, "missing.onnx"),
        ({"source": "missing.mlir"}, "missing.mlir"),
        ({"source": b"bytes"}, "expected the path .* found bytes"),
        ({"threads": 0}, "threads must be an integer from 1"),
        ({"kernels": "missing.txt"}, "cannot read missing.txt"),
        ({"kernels": ["tanh"]}, "must be the path of a list"),
        ({"cpu": "haswel"}, "unknown CPU 'haswel'"),
        ({"cpu": "cortex-m4"}, "cannot run on this machine"),
        ({"pipeline": "to-prim"}, "stops before the llvm dialect"),
        ({"pipeline": 3}, "expected a pass object"),
        ({"input_shapes": {"y": (1, 3)}}, "unknown input 'y'"),
        ({"input_shapes": {"x": (1, 4)}}, r"\[rows, 3\], which \[1, 4\] contradicts"),
        ({"input_shapes": {"x": (3,)}}, "contradicts"),
        ({"input_shapes": {"x": (-1, 3)}}, "out of range"),
        ({"input_shapes": {"x": 3}}, "must map names to tuples of sizes"),
    ],
)
def test_a_bad_argument_is_refused_by_name(arguments, message):
    with pytest.raises(rnnc.CompileError, match=message):
        rnnc.compile(**{"source": scaled_tanh()} | arguments)


def test_the_onnx_backend_runs_models_and_nodes():
    assert_close(onnx_backend.run_model(scaled_tanh(), [X]).y, np.tanh(2 * X))
    node = onnx.helper.make_node("Clip", ["x", "", "max"], ["y"])
    assert_close(onnx_backend.run_node(node, [X, np.float32(0)])[0], np.minimum(X, 0))
    assert not onnx_backend.supports_device("CUDA")
