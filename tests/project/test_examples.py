"""The examples, run as their readers run them."""

import re
import runpy
import shlex
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

import rnnc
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
