"""Arrays and paths as users have them, all the way through compiled code."""

from pathlib import Path

import numpy as np
import onnx
import pytest

import rnnc
from tests.helpers.arrays import normal
from tests.helpers.commands import printed
from tests.helpers.engines import compiled, interpreted
from tests.helpers.small_models import parse, scaled_tanh

X = normal(2, 3)

# Each output could be made without a buffer of its own, and the loop could update `x` in place.
TEMPTING = """
    g (float[{rows}, 3] x) => (same, flat, stored, doubled)
        <int64[1] all = {{-1}}, int64 n = {{2}}> {{
        same = Identity(x)
        flat = Reshape(x, all)
        stored = Identity(w)
        doubled = Loop<body = b (int64 i, bool go, v) => (go, u) {{ u = Add(v, v) }}>(n, "", x)
    }}"""


@pytest.mark.parametrize("engine", [interpreted, compiled])
@pytest.mark.parametrize("rows", [2, "rows"])
def test_inputs_weights_and_earlier_results_never_change(rows, engine):
    run, x = engine(parse(TEMPTING.format(rows=rows), w=X)), X.copy()
    first = run({"x": x})
    np.testing.assert_array_equal(x, X)

    x *= -1
    for output in run({"x": x}):
        output[...] = 0
    np.testing.assert_equal(first, [X, X.ravel(), X, 4 * X])
    np.testing.assert_equal(run({"x": x}), [-X, -X.ravel(), X, -4 * X])


def test_a_stream_changes_no_chunk_initial_state_or_earlier_result():
    graph = "g (float[3] x, float[3] h) => (y, next) { next = Add(x, h) y = Identity(next) }"
    chunk, start = X.copy()
    stream = rnnc.compile(parse(graph)).stream({"next": "h"}, initial={"h": start})
    results = [stream(chunk)[0] for _ in range(3)]
    np.testing.assert_array_equal(results, np.cumsum([X[1], X[0], X[0], X[0]], 0)[1:])
    np.testing.assert_array_equal([chunk, start], X)


@pytest.mark.full
def test_tensors_of_pytorch():
    import torch

    model, x = rnnc.compile(scaled_tanh()), torch.tensor(X)
    for tensor in (x, x.T.contiguous().T, x[:1].expand(2, 3), x.clone().requires_grad_()):
        np.testing.assert_allclose(model(tensor)[0], torch.tanh(2 * tensor).detach(), atol=1e-6)
    for name in ("float64", "bfloat16", "int32"):
        with pytest.raises(rnnc.RunError, match=f"'x' must be float32, found {name}"):
            model(x.to(getattr(torch, name)))


@pytest.mark.usefixtures("_in_empty_folder")
def test_paths_with_spaces_and_other_letters(monkeypatch):
    folder, w = Path("mes modèles 模型"), normal(3, 200)
    folder.mkdir()
    monkeypatch.setenv("RNNC_CACHE_DIR", str(folder / "mémoire cache"))
    model, ir, kernels, inputs, outputs, library = (
        folder / f"réseau 1.{suffix}" for suffix in ("onnx", "mlir", "txt", "npz", "y.npz", "so")
    )
    source = parse("g (float[2, 3] x) => (float[2, 200] y) { y = MatMul(x, w) }", w=w)
    onnx.save(source, model, save_as_external_data=True, location="poids é.bin")
    np.savez(inputs, x=X)

    printed("import", model, "-o", ir)
    printed("kernels", ir, "-o", kernels)
    for arguments in ([model], [ir, "--kernels", kernels]):
        printed("run", *arguments, "--inputs", inputs, "-o", outputs)
        with np.load(outputs) as arrays:
            np.testing.assert_allclose(arrays["y"], X @ w, atol=1e-6)
        outputs.unlink()
    printed("compile", ir, "--emit", "so", "-g", "-o", library)
    assert library.read_bytes().startswith(b"\x7fELF")
    assert "net_run" in library.with_suffix(".h").read_text("utf-8")


def test_one_array_in_an_npy_file(tmp_path):
    onnx.save(scaled_tanh(), model := tmp_path / "m.onnx")
    np.save(inputs := tmp_path / "x.npy", X)
    printed("run", model, "--inputs", inputs, "-o", tmp_path / "out.npz")
    np.testing.assert_allclose(np.load(tmp_path / "out.npz")["y"], np.tanh(2 * X), atol=1e-6)


def test_input_shapes_give_the_rank_that_a_file_leaves_out(tmp_path):
    source = scaled_tanh()
    source.graph.input[0].type.tensor_type.ClearField("shape")
    model = rnnc.compile(source, input_shapes={"x": (None, 3)})
    np.testing.assert_allclose(model(X)[0], np.tanh(2 * X), atol=1e-6)
    onnx.save(source, tmp_path / "m.onnx")
    assert "float32 [5, 3]" in printed("run", tmp_path / "m.onnx", "--shape", "x=5x3")
