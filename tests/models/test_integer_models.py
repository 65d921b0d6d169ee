"""The published TFLite files with integer weights, on the host and on a Cortex-M4."""

from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema

import rnnc
from tests.backend.c_programs import built, linked, output_of
from tests.backend.cortex_m4_stream import streamed
from tests.helpers.models import model_path, seeded_calls
from tests.helpers.tflite import Graph, LiteRT

pytestmark = pytest.mark.full

EXAMPLE = Path(__file__).parents[2] / "examples" / "wake_word.c"
WAKE_WORD = "mww_okay_nabu_v2"


def with_outputs(name, ops, folder):
    """The file with the results of all these ops as its outputs. Its own hardly heed noise."""
    g = Graph()
    g.model = schema.ModelT.InitFromPackedBuf(model_path(name).read_bytes(), 0)
    g.graph, g.model.signatureDefs = g.model.subgraphs[0], None
    codes = [max(x.builtinCode, x.deprecatedBuiltinCode) for x in g.model.operatorCodes]
    wanted = [getattr(schema.BuiltinOperator, op) for op in ops]
    return g.write(
        folder, *(x.outputs[0] for x in g.graph.operators if codes[x.opcodeIndex] in wanted)
    )


@pytest.fixture(scope="module")
def spoken(tmp_path_factory):
    """Features that sound like the wake word, found by raising the last sum patch by patch."""
    path = with_outputs(WAKE_WORD, ["FULLY_CONNECTED"], tmp_path_factory.mktemp("sum"))
    model, random = rnnc.compile(path, cache=False), np.random.default_rng(0)
    x, best = np.full((40, 1, 3, 40), -128, np.int8), -np.inf
    for _ in range(1000):
        y, (call, band, calls, bands) = x.copy(), random.integers([0, 0, 1, 1], [40, 40, 8, 12])
        y[call : call + calls, ..., band : band + bands] = random.integers(-128, 128)
        if (score := sum([z.item() for (z,) in map(model.stream(), y)][-6:])) >= best:
            x, best = y, score
    silence = np.full_like(x, -128)
    return np.concatenate([x, silence, x, silence[:10]])


@pytest.mark.parametrize(
    ("name", "ops"),
    [
        ("tflm_lstm_int8", ["UNIDIRECTIONAL_SEQUENCE_LSTM", "FULLY_CONNECTED", "SOFTMAX"]),
        ("tflm_keyword", ["SVDF", "FULLY_CONNECTED", "QUANTIZE"]),
        (WAKE_WORD, ["CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED", "QUANTIZE"]),
    ],
)
def test_each_layer_gives_litert_integers_over_60_calls(name, ops, tmp_path):
    path = with_outputs(name, ops, tmp_path)
    ours, theirs = rnnc.compile(path, cache=False).stream(), LiteRT(path)
    for inputs in seeded_calls(name, 60):
        for found, expected in zip(ours(*inputs), theirs(*inputs), strict=True):
            np.testing.assert_array_equal(found, expected, strict=True)


def test_int8_weights_among_floats():
    path = model_path("tfl_dtln_quant_1")
    ours, theirs = rnnc.compile(path, cache=False).stream(), LiteRT(path)
    for inputs in seeded_calls("tfl_dtln_quant_1", 3):
        for found, expected in zip(ours(*inputs), theirs(*inputs), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize("name", ["tflm_lstm_int8", WAKE_WORD])
def test_on_a_cortex_m4_with_no_floating_point_unit(name, spoken, tmp_path):
    inputs = spoken if name == WAKE_WORD else np.array(seeded_calls(name, 60))[:, 0]
    expected = np.array([y for (y,) in map(LiteRT(model_path(name)), inputs)])
    assert len(np.unique(expected)) > 20
    run = streamed(model_path(name), inputs, expected[0], tmp_path)
    np.testing.assert_array_equal(run.outputs, expected)
    # On this core, any arithmetic on floats would be a call of a support routine.
    assert set(run.imports) <= {"__aeabi_ldivmod", "__aeabi_uldivmod"}
    assert run.code < 16_000
    assert run.instructions > 10_000
    assert 0 < run.stack < 1024


_BOARD = """
#include <stdio.h>
static int calls;
int read_features(int8_t features[120]) { return fread(features, 120, 1, stdin) && ++calls; }
void on_wake_word(void) { printf("%d ", calls); }
"""


def test_the_example_hears_the_word_when_litert_does(spoken, tmp_path):
    path = model_path(WAKE_WORD)
    source = EXAMPLE.read_text() + _BOARD
    binary = linked(tmp_path, {"wake": built(path, "wake")}, source)
    probabilities = [y.item() for (y,) in map(LiteRT(path), spoken)]
    heard = np.convolve(probabilities, np.ones(5))[:-4] > 5 * 248
    starts = np.flatnonzero(np.diff(heard.astype(int), prepend=0) > 0) + 1
    assert len(starts) == 2
    assert output_of(binary, input=spoken.tobytes()).split() == list(map(str, starts))
