"""Recurrent ops with integer weights against LiteRT's reference kernels, with carried state."""

import numpy as np
import pytest

import rnnc
from rnnc import CompileError
from tests.frontends.tflite.agreement import interpreted
from tests.helpers.tflite import RELU, TANH, Graph, LiteRT

BATCH, STEPS, INPUTS, CELLS = 2, 3, 7, 12


def lstm(folder, features, op="UNIDIRECTIONAL_SEQUENCE_LSTM", cell_scale=2**-11, cell_clip=0):
    """With the feature `floats`, only the weights are integers."""
    g, random, floats = Graph(), np.random.default_rng(1), "floats" in features
    size = 5 if "projection" in features else CELLS

    def constant(dtype, most, scale, *shape):
        values, scale = random.integers(-most, most, shape), scale * random.uniform(0.7, 1.3)
        if floats and dtype != "int8":
            return g.constant((values * scale).astype(np.float32))
        return g.constant(values.astype(dtype), scale=scale)

    def gates(*arguments, count=4, given=True):
        made = [constant(*arguments) if given else None for _ in range(count)]
        return [None if "coupled" in features else made[0], *made[1:]]

    def typed(dtype, scale, zero_point=0):
        return {} if floats else {"dtype": dtype, "scale": scale, "zero_point": zero_point}

    shape = [BATCH, INPUTS] if op == "LSTM" else [BATCH, STEPS, INPUTS]
    state, projects = typed("int8", 1 / 140, 9), "projection" in features
    peephole = ("int8", 127, 0.004) if floats else ("int16", 32767, 2e-5)
    operands = [
        g.input(shape, **typed("int8", 0.021, -20)),
        *gates("int8", 127, 0.007, CELLS, INPUTS),
        *gates("int8", 127, 0.006, CELLS, size),
        *gates(*peephole, CELLS, count=3, given="peepholes" in features),
        *gates("int32", 9000, 1e-4, CELLS),
        constant("int8", 127, 0.005, size, CELLS) if projects else None,
        constant("int32", 3000, 4e-5, size) if projects else None,
        g.variable([STEPS if "time_major" in features else BATCH, size], **state),
        g.variable(
            [STEPS if "time_major" in features else BATCH, CELLS], **typed("int16", cell_scale)
        ),
        *gates("int16", 32767, 6e-5, CELLS, given="norm" in features),
    ]
    between = [g.tensor([0], "int16", scale=scale) for scale in (3e-4, 4e-4, 5e-4, 2e-4)]
    between.append(g.tensor([0], "int8", scale=1 / 140, zero_point=-6 if projects else 9))
    options = {"cellClip": 0.9, "projClip": 0.4} if "clip" in features else {"cellClip": cell_clip}
    options |= {"timeMajor": True} if "time_major" in features else {}
    y = g.op(
        op,
        operands,
        g.tensor([], **state),
        intermediates=() if floats else between,
        fusedActivationFunction=TANH,
        asymmetricQuantizeInputs="asymmetric" in features,
        **options,
    )
    return g.write(folder, y), shape, floats


def svdf(folder, features, batch=BATCH):
    g, random, rank = Graph(), np.random.default_rng(2), 2
    feature = g.constant(random.integers(-127, 127, (CELLS, INPUTS), np.int8), scale=0.009)
    if floats := "floats" in features:
        time = g.constant(random.integers(-127, 127, (CELLS, 5), np.int8), scale=0.004)
        x, state, y = g.input([batch, INPUTS]), g.variable([batch, CELLS * 5]), g.tensor([])
        bias = np.ones(CELLS // rank, np.float32)
    else:
        time = g.constant(random.integers(-511, 511, (CELLS, 5), np.int16), scale=0.002)
        x = g.input([batch, INPUTS], "int8", scale=0.05, zero_point=-30)
        state = g.variable([batch, CELLS * 5], "int16", scale=4e-4)
        bias = g.constant(random.integers(0, 9**7, CELLS // rank, np.int32), scale=8e-7)
        y = g.tensor([], "int8", scale=0.11, zero_point=-128)
    g.op("SVDF", [x, feature, time, bias, state], y, rank=rank, fusedActivationFunction=RELU)
    return g.write(folder, y), [batch, INPUTS], floats


def simple(folder, features):
    g, random, shape = Graph(), np.random.default_rng(3), [BATCH, STEPS, INPUTS]
    w, r = (random.integers(-127, 127, (CELLS, n), np.int8) for n in (INPUTS, CELLS))
    matrices = g.constant(w, scale=0.004), g.constant(r, scale=0.002)
    operands = [g.input(shape), *matrices, np.ones(CELLS, "f4"), g.variable([BATCH, CELLS])]
    y = g.op("UNIDIRECTIONAL_SEQUENCE_RNN", operands, [], fusedActivationFunction=TANH)
    return g.write(folder, y), shape, True


LAYERS = [
    (lstm, "", {}),
    (lstm, "coupled time_major", {"cell_scale": 2**-9}),
    (lstm, "peepholes clip", {"cell_scale": 2**-15}),
    (lstm, "projection clip", {"op": "LSTM"}),
    (lstm, "norm coupled projection", {}),
    (lstm, "norm peepholes", {"op": "LSTM"}),
    (lstm, "peepholes projection", {}),
    (svdf, "", {"batch": 3000}),
    (lstm, "floats", {}),
    (lstm, "floats asymmetric peepholes coupled", {}),
    (lstm, "floats projection norm clip", {"op": "LSTM"}),
    (svdf, "floats", {}),
    (simple, "floats", {}),
]


def compiled(path):
    return rnnc.compile(path, cache=False).stream()


@pytest.mark.parametrize(
    ("engine", "calls"), [(interpreted, 4), pytest.param(compiled, 60, marks=pytest.mark.full)]
)
@pytest.mark.parametrize(("write", "features", "options"), LAYERS)
def test_a_layer_agrees_with_litert(tmp_path, write, features, options, engine, calls):
    path, shape, floats = write(tmp_path, features.split(), **options)
    ours, theirs, random = engine(path), LiteRT(path), np.random.default_rng(0)
    # A float that lands on the other side of a half would part the two for good.
    for _ in range(4 if floats else calls):
        x = (
            random.normal(size=shape).astype("f4")
            if floats
            else random.integers(-128, 128, shape, "i1")
        )
        (found,), (expected,) = ours(x), theirs(x)
        assert found.dtype == expected.dtype
        np.testing.assert_allclose(found.astype(float), expected, rtol=0, atol=1e-5 * floats)
    assert len(np.unique(expected)) > 3


def test_a_cell_scale_that_is_no_power_of_two_is_refused(tmp_path):
    with pytest.raises(CompileError, match="the scale of the cell state must be a power of two"):
        rnnc.load(lstm(tmp_path, [], cell_scale=0.0003)[0])


def test_peepholes_that_litert_reads_across_rows_are_refused(tmp_path):
    with pytest.raises(CompileError, match="LiteRT misreads the peepholes"):
        rnnc.load(lstm(tmp_path, ["peepholes", "projection"], op="LSTM")[0])


@pytest.mark.parametrize(("bits", "usual", "clip"), [(7, 11, 0), (19, 15, 2**-4)])
def test_a_scale_of_the_cells_for_which_litert_has_no_tanh(tmp_path, bits, usual, clip):
    """The converter writes these. LiteRT is given one that it has, with the same range."""
    path, shape, _ = lstm(tmp_path, "", cell_scale=2**-bits)
    x = np.random.default_rng(0).integers(-128, 128, shape, np.int8)
    (found,) = interpreted(path)(x)
    (expected,) = LiteRT(lstm(tmp_path, "", cell_scale=2**-usual, cell_clip=clip)[0])(x)
    assert np.ptp(expected.astype(int)) > 10
    np.testing.assert_allclose(found.astype(int), expected, atol=2 if bits < usual else 1)
