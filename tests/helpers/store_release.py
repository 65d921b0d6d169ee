"""Stores a file of every format in `tests/stored/`: `python -m tests.helpers.store_release`.

`tests/project/test_compatibility.py` says what each must compute.
"""

import tempfile
from pathlib import Path

import numpy as np
import onnx

import rnnc
from rnnc.pipeline.pipeline import LEVELS
from tests.frontends.tflite.test_integer_layers import lstm, svdf
from tests.helpers.commands import printed
from tests.helpers.reference_cases import CASES
from tests.helpers.small_models import parse
from tests.helpers.tflite import LiteRT

STORED = Path(__file__).parents[1] / "stored"
DIALECT_TESTS = Path(__file__).parents[1] / "filecheck" / "dialects"
LAYER = CASES / "lstm_dynamic_time_and_batch.onnx"

COUNTING = np.arange(120, dtype=np.float32).reshape(12, 10)
# Every narrow format holds these exactly, and there are enough of them for it to pay.
SIGNS = np.float32(np.arange(128 * 128).reshape(128, 128) % 3 - 1)
TAPS = np.float32([1, 10, 100])


def dense(weights):
    rows, columns = weights.shape
    return parse(
        f"g (float[n, {rows}] x) => (float[n, {columns}] y) {{ y = MatMul(x, w) }}", w=weights
    )


FILTER = parse(
    "g (float[1, 1, t] x) => (float[1, 1, t] y) { y = Conv <pads = [1, 1]> (x, w) }",
    w=TAPS[None, None],
)
RUNNING_SUM = parse(
    "g (float[2] x, float[2] sum) => (float[2] y, float[2] next) "
    "{ next = Add(sum, x) y = Neg(next) }"
)
QUANTIZED_LAYERS = {
    "integer_lstm": (lstm, ["projection", "clip"]),
    "integer_svdf": (svdf, []),
    "hybrid_lstm": (lstm, ["floats", "norm", "projection", "clip"]),
}


def store_syntax(folder):
    """What the dialects' tests hold of valid ops."""
    folder.mkdir()
    for path in sorted(DIALECT_TESTS.rglob("*.mlir")):
        if not path.name.startswith(("invalid", "upstream")):
            name = ".".join(path.relative_to(DIALECT_TESTS).parts)
            printed(
                "rnnc-opt", path, "--split-input-file", "--verify-diagnostics", "-o", folder / name
            )


def store_layers(folder, scratch):
    """Quantized layers, each with three successive calls of LiteRT's."""
    folder.mkdir()
    random = np.random.default_rng(0)
    for name, (write, features) in QUANTIZED_LAYERS.items():
        path, shape, floats = write(scratch, features)
        x = random.integers(-128, 128, (3, *shape), np.int8)
        x, reference = np.float32(x / 61) if floats else x, LiteRT(path)
        np.savez(folder / f"{name}.calls.npz", x=x, y=[reference(call)[0] for call in x])
        for level in ("graph", "composite"):
            printed("compile", path, "--emit", level, "-o", folder / f"{name}.{level}.mlir")


def store_models(folder, source):
    def write(model, path, *words):
        onnx.save(model, source)
        (folder / path).parent.mkdir(exist_ok=True)
        printed(words[0], source, *words[1:], "--cpu", "x86-64", "-o", folder / path)

    def emit(model, stem, levels, *flags):
        for level in levels:
            write(model, f"{stem}{level}.mlir", "compile", "--emit", level, *flags)

    layer, ends = onnx.load(LAYER), ("graph", "loops")
    emit(layer, f"{LAYER.stem}.", LEVELS)
    printed("allow-list", LAYER, "-o", folder / f"{LAYER.stem}.kernels.txt")
    write(layer, "schedules/lstm.mlir", "schedule")
    emit(dense(COUNTING), "weights/", ends)
    for format in ("float16", "bfloat16", "int8"):
        emit(dense(SIGNS), f"narrow/{format}.", ("prim", "loops"), "--quantize", format)
    emit(FILTER, "derived/", ends, "--time-axis", "x=2")
    emit(RUNNING_SUM, "state/", ends, "--state", "next=sum")


if __name__ == "__main__":
    release = STORED / rnnc.__version__.rpartition(".")[0]
    release.mkdir()  # A release's files are never written again.
    with tempfile.TemporaryDirectory() as scratch:
        store_models(release, Path(scratch) / "model.onnx")
        store_layers(release / "layers", Path(scratch))
    store_syntax(release / "syntax")
