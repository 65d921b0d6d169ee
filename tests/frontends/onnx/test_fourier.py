"""ONNX's Fourier ops, windows and mel bands."""

import numpy as np
import onnx.parser
import pytest
from onnx import TensorProto

import rnnc
from tests.frontends.onnx.graphs import (
    assert_as_onnxruntime,
    engines,
    interpreted,
    one_node,
    op_names,
    run_in_onnxruntime,
)

random = np.random.default_rng(0)


def noise(*shape):
    return random.normal(size=shape)


def assert_close(outputs, expected):
    np.testing.assert_allclose(outputs[0], expected, rtol=0, atol=1e-11, strict=True)


def as_complex(x):
    return x @ np.array([1, 1j])[: x.shape[-1]]


def as_parts(y):
    return np.stack([y.real, y.imag], -1) if y.dtype.kind == "c" else y[..., None]


@pytest.mark.parametrize("length", [None, 4, 11])
@pytest.mark.parametrize(("opset", "axis"), [(17, 1), (17, -2), (20, 0), (20, None)])
@pytest.mark.parametrize(
    ("parts", "inverse", "onesided", "reference"),
    [
        (1, 0, 0, np.fft.fft),
        (2, 0, 0, np.fft.fft),
        (1, 1, 0, np.fft.ifft),
        (2, 1, 0, np.fft.ifft),
        (1, 0, 1, np.fft.rfft),
        (2, 1, 1, np.fft.irfft),
    ],
)
def test_dft(parts, inverse, onesided, reference, opset, axis, length):
    x, flags = noise(5, 6, 7, parts), {"inverse": inverse, "onesided": onesided}
    inputs, flags = (
        ([x, length], flags | {"axis": axis}) if opset < 20 else ([x, length, axis], flags)
    )
    model, feed = one_node("DFT", inputs, [1], opset=opset, **flags)
    signal = x[..., 0] if parts == 1 else as_complex(x)
    expected = reference(signal, length, (-2 if axis is None else axis) % 4)
    assert_close(rnnc.interpret(model, feed), as_parts(expected))


@pytest.mark.full
def test_the_length_of_a_dft_may_be_an_input():
    model, feed = one_node("DFT", [noise(2, 9, 1), 9], onesided=1)
    run = rnnc.compile(model, cache=False).run
    for length in (5, 9, 20):
        expected = as_parts(np.fft.rfft(feed["x0"][..., 0], length))
        assert_close(run(None, feed | {"x1": np.array(length)}), expected)


@pytest.mark.parametrize(("parts", "onesided"), [(1, 1), (1, 0), (2, 0), (2, 1)])
@pytest.mark.parametrize(("window", "length"), [(noise(8), None), (None, 8), (noise(8), 8)])
def test_stft(parts, onesided, window, length):
    x = noise(2, 21, parts)
    model, feed = one_node("STFT", [x, 3, window, length], [1, 3], onesided=onesided)
    frames = np.stack([as_complex(x)[:, start : start + 8] for start in range(0, 14, 3)], 1)
    expected = np.fft.fft(frames * (1 if window is None else window))[..., : 5 if onesided else 8]
    assert_close(rnnc.interpret(model, feed), as_parts(expected))


@engines
def test_a_spectrogram_into_an_lstm(engine):
    """As PyTorch exports it: the signal has no axis for its parts."""
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["" : 17]>
        main (float[1, n] wave, float[1, 16, 9] w, float[1, 16, 4] r) => (float[t, 1, 1, 4] y)
        <int64[4] pads = {0, 8, 0, 8}, int64 step = {8}, int64 size = {16}> {
            padded = Pad <mode = "reflect"> (wave, pads)
            window = HannWindow(size)
            spectrum = STFT(padded, step, window, size)
            magnitudes = ReduceL2 <axes = [-1], keepdims = 0> (spectrum)
            frames = Transpose <perm = [1, 0, 2]> (magnitudes)
            y = LSTM <hidden_size = 4> (frames, w, r)
        }""")
    shapes = [{"wave": (1, n), "w": (1, 16, 9), "r": (1, 16, 4)} for n in (64, 9, 101)]
    feeds = [{name: np.float32(noise(*x) / 4) for name, x in feed.items()} for feed in shapes]
    assert_as_onnxruntime(engine, model, *feeds)


@pytest.mark.parametrize("op", ["HannWindow", "HammingWindow", "BlackmanWindow"])
@pytest.mark.parametrize("periodic", [0, 1])
def test_windows(op, periodic):
    assert_as_onnxruntime(interpreted, *one_node(op, [10], periodic=periodic))
    model, _ = one_node(op, [400], [0], periodic=periodic, output_datatype=TensorProto.DOUBLE)
    assert op_names(rnnc.load(model)) == ["prim.constant"]
    np.testing.assert_allclose(rnnc.interpret(model, {}), run_in_onnxruntime(model, {}), atol=1e-6)


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [({}, [0.08, 0.54, 1, 0.54]), ({"alpha": 1.0, "beta": 2.0}, [-1, 1, 3, 1])],
)
def test_a_hamming_window_has_weights_from_opset_29(attributes, expected):
    model, _ = one_node("HammingWindow", [4], [0], opset=29, **attributes)
    np.testing.assert_allclose(rnnc.interpret(model, {})[0], expected, atol=1e-6)


def mel_bands(bands, length, rate, low, high):
    return one_node("MelWeightMatrix", [bands, length, rate, np.float32(low), np.float32(high)])


@engines
def test_mel_bands(engine):
    settings = [(80, 400, 16000, 0, 8000), (40, 512, 16000, 20, 7600), (64, 32, 44100, 300, 9000)]
    feeds = [mel_bands(*setting)[1] for setting in settings]
    assert_as_onnxruntime(engine, mel_bands(*settings[0])[0], *feeds)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (one_node("DFT", [noise(4, 3)]), "must end in an axis of size 1 or 2"),
        (one_node("DFT", [noise(4, 2), None, -1], [2]), "must not be the last"),
        (one_node("DFT", [noise(4, 2), 0], [1]), "must be positive, found 0"),
        (one_node("DFT", [noise(4, 2)], onesided=1), "only a real signal"),
        (one_node("STFT", [noise(1, 9, 1), 0, None, 4], [1]), "stride must be in"),
        (one_node("STFT", [noise(1, 9, 1), 1, noise(3), 4], [1, 3]), "the window has 3 samples"),
        (mel_bands(8, 16, 8000, 0, 6000), "an edge lies outside the spectrum"),
    ],
)
def test_refusals(case, message):
    with pytest.raises(rnnc.Error, match=message):
        rnnc.interpret(*case)
