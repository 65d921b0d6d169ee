"""The examples, run as their readers run them."""

import re
import runpy
import shlex
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import rnnc
from tests.backend.c_programs import C_FLAGS
from tests.helpers.commands import command
from tests.helpers.models import SHARED, model_path

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
W = np.array([[0.5, -1.0], [0.25, 0.0], [-0.75, 2.0]])
BIAS = np.array([0.125, -0.5])


def dense_layer(x):
    return [np.tanh(x @ W + BIAS)]


def padded_rnn(x, h):
    y = []
    for row in np.pad(x, [(1, 2), (0, 0), (0, 0)], "edge"):
        y.append(h := np.tanh(row @ W + h @ [[0.5, 0.125], [-0.25, 0.75]] + BIAS))
    return [np.array(y), h]


def gated_cell(xs, w, r):
    hs = [np.zeros(16)]
    for x in xs:
        hs.append(hs[-1] + (x - hs[-1]) / (1 + np.exp(-(x @ w + hs[-1] @ r))))
    return [np.array(hs[1:])]


@pytest.mark.parametrize("reference", [dense_layer, padded_rnn, gated_cell])
def test_a_program_computes_what_its_comment_says(reference, monkeypatch):
    path = EXAMPLES / f"{reference.__name__}.mlir"
    model, random = rnnc.compile(path), np.random.default_rng(0)
    inputs = {
        info.name: random.standard_normal([size or 7 for size in info.shape], np.float32)
        for info in model.get_inputs()
    }
    for outputs in (model(**inputs), rnnc.interpret(path, inputs)):
        for output, expected in zip(outputs, reference(**inputs), strict=True):
            np.testing.assert_allclose(output, expected, atol=1e-5)

    monkeypatch.chdir(ROOT)
    lines = re.findall(r"^// +rnnc (.*)", path.read_text(), re.MULTILINE)
    assert {command(*shlex.split(line)).status for line in lines} == {0}


def run(script, *arguments):
    return subprocess.check_output([sys.executable, EXAMPLES / script, *arguments], text=True)


@pytest.mark.full
def test_a_claimed_composite_runs_its_own_loops_and_the_others_fall_back():
    lines = [line.split() for line in run("claim_composite.py").splitlines()]
    assert [line[-3] for line in lines] == ["claimed,", "decomposed,", "decomposed,"]
    assert all(float(line[-1]) < 1e-5 for line in lines)


def test_demo():
    assert run("demo.py").count("matches the interpreter") == 2


def test_vad_closes_only_short_gaps():
    segments = runpy.run_path(str(EXAMPLES / "vad.py"))["segments"]
    assert segments([0.1, 0.9, 0.2, 0.6, 0, 0, 0.5], 0.25) == [(0.25, 1), (1.5, 1.75)]


@pytest.mark.full
@pytest.mark.parametrize("name", ["silero_stream", "silero_seq"])
def test_vad_finds_the_speech(name, tmp_path):
    silence = tmp_path / "silence.wav"
    with wave.open(str(silence), "wb") as recording:
        recording.setparams((1, 2, 16000, 0, "NONE", ""))
        recording.writeframes(bytes(2 * 8000))
    assert run("vad.py", model_path(name), silence) == ""

    # The recordings and their labels belong to CMU PocketSphinx, and are only in the shared folder.
    labelled = list((SHARED / "audio").glob("*.lab"))
    assert labelled or not SHARED.exists()
    for labels in labelled:
        expected = [float(line.split()[0]) for line in labels.read_text().splitlines()]
        found = re.findall(r"\d+\.\d+", run("vad.py", model_path(name), labels.with_suffix(".wav")))
        assert [float(seconds) for seconds in found] == pytest.approx(expected, abs=0.2)


def denoised(samples):
    """NSNet2 in ONNX Runtime on the whole recording, with NumPy's transforms round it."""
    window = np.sqrt(np.hanning(321)[:-1])
    padded = np.pad(samples / 32768, (160, 160 + -len(samples) % 160))
    spectra = np.fft.rfft(np.lib.stride_tricks.sliding_window_view(padded, 320)[::160] * window)
    features = np.log10(np.maximum(abs(spectra) ** 2, 1e-12))[None].astype(np.float32)
    (gains,) = onnxruntime.InferenceSession(model_path("nsnet2")).run(None, {"input": features})
    clean = np.zeros_like(padded)
    for index, frame in enumerate(np.fft.irfft(spectra * gains[0]) * window):
        clean[160 * index : 160 * index + 320] += frame
    return 32768 * clean[160 : 160 + len(samples)]


@pytest.mark.full
@pytest.mark.usefixtures("_in_empty_folder")
def test_denoising_in_python_and_in_c_equals_the_whole_model():
    time, random = np.arange(8123) / 16000, np.random.default_rng(0)
    voice = 6000 * np.sin(2 * np.pi * 150 * time * (1 + time)) ** 7
    samples = (voice + random.normal(0, 500, len(time))).astype(np.int16)
    with wave.open("noisy.wav", "wb") as noisy:
        noisy.setparams((1, 2, 16000, 0, "NONE", ""))
        noisy.writeframes(samples.tobytes())
    run("denoise.py", model_path("nsnet2"), "noisy.wav", "clean.wav", "--save", "denoiser.onnx")
    with wave.open("clean.wav") as clean:
        from_python = clean.readframes(clean.getnframes())

    (line,) = re.findall(r"\* +rnnc (.*)", (EXAMPLES / "denoise.c").read_text())
    assert command(*shlex.split(line)).status == 0
    subprocess.run(["cc", *C_FLAGS, "-I.", EXAMPLES / "denoise.c", "denoiser.o"], check=True)
    from_c = subprocess.check_output("./a.out", input=samples.tobytes())
    expected = denoised(samples)
    assert expected.std() > 100
    for content in (from_python, from_c):
        np.testing.assert_allclose(np.frombuffer(content, np.int16), expected, atol=2)
