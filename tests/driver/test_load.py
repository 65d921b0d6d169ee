"""Long use, many models and many callers. Memory is what the system counts, native code's too."""

import gc
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest

import rnnc
from tests.helpers.arrays import ramp
from tests.helpers.small_models import parse, scaled_tanh, squeeze_all

pytestmark = pytest.mark.full

MB = 1 << 20
PADDED_RNN = Path(__file__).parents[2] / "examples" / "padded_rnn.mlir"


def resident_bytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def test_a_million_streaming_calls_take_no_memory():
    stream, chunk = rnnc.compile(PADDED_RNN).stream({"h_n": "h"}), ramp(2, 1, 3)
    for _ in range(1000):
        (settled,) = stream(chunk)
    before = resident_bytes()
    for _ in range(1_000_000):
        (y,) = stream(chunk)
    assert resident_bytes() - before < MB
    np.testing.assert_allclose(y, settled, atol=1e-6)


def test_five_hundred_models_leave_nothing_behind():
    def compile_and_drop(scales):
        for scale in scales:
            model = parse(f"g (float x) => (float y) <float s = {{{scale}}}> {{ y = Mul(x, s) }}")
            assert rnnc.compile(model, pipeline=passes, cache=False)(3) == [3 * scale]

    passes = rnnc.Pipeline.default()
    compile_and_drop(range(2, 52))
    before = resident_bytes()
    compile_and_drop(range(52, 502))
    assert resident_bytes() - before < 4 * MB


def test_weights_are_held_once(tmp_path):
    def save(size):
        graph = f"g (float[1, {size}] x) => (float[1, {size}] y) {{ y = MatMul(x, w) }}"
        onnx.save(parse(graph, w=ramp(size, size)), tmp_path / "model.onnx")
        return tmp_path / "model.onnx"

    rnnc.compile(save(64))
    path, before = save(2048), resident_bytes()
    model = rnnc.compile(path)
    assert resident_bytes() - before < 1.3 * path.stat().st_size
    np.testing.assert_allclose(model(np.eye(1, 2048, dtype="f"))[0][0], ramp(2048, 2048)[0])


def test_eight_threads_compile_and_call_the_cases_of_one_model():
    model = rnnc.compile(squeeze_all(), cache=False)

    def work(thread):
        for call in range(200):
            x, other = ramp(1 + (thread + call) % 2, 1 + call % 3) + thread, ramp(call)
            np.testing.assert_equal(model(x, other), [x.squeeze(), -other])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))


def fill_the_cache(barrier):
    for scale in range(2, 12):
        barrier.wait(120)
        (y,) = rnnc.compile(scaled_tanh(scale))(ramp(2, 3))
        np.testing.assert_allclose(y, np.tanh(ramp(2, 3) * scale), atol=1e-6)


def test_two_processes_fill_the_cache_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("RNNC_CACHE_DIR", str(tmp_path))
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(2, context) as pool:
        list(pool.map(fill_the_cache, [manager.Barrier(2)] * 2))
    assert len(list(tmp_path.iterdir())) == 10

    monkeypatch.delattr("rnnc.build.build")  # Only a whole entry can give a model now.
    for scale in range(2, 12):
        (y,) = rnnc.compile(scaled_tanh(scale))(ramp(2, 3))
        np.testing.assert_allclose(y, np.tanh(ramp(2, 3) * scale), atol=1e-6)
