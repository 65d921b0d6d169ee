"""Loops, the layers of Flax and Keras, composites, and the ways in which JAX saves a function."""

from pathlib import Path

import numpy as np
import pytest

import rnnc
from rnnc.extend import Claim, register_claim
from tests.frontends.stablehlo.tracing import assert_as_in_jax, normal, ops_after, symbolic
from tests.helpers.commands import command
from tests.rewrites.streaming.streams import interpreted_stream

pytestmark = pytest.mark.full

W = normal(3, 3, seed=1) / 2


def own_cell(xs, reverse=False):
    import jax

    def step(h, x):
        gate = jax.nn.sigmoid(x @ W + h @ W.T)
        h = h + gate * (x - h)
        return h, h

    return jax.lax.scan(step, jax.numpy.zeros_like(xs[0]), xs, reverse=reverse)


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("spec", ["5, 2, 3", "t, 2, 3", "t, b, 3"])
def test_a_scan_is_a_scan(spec, reverse):
    shapes = [(5, 2, 3), (1, 2, 3), (9, 4, 3)][: 1 + spec.count("t") + spec.count("b")]
    feeds = [(normal(*shape),) for shape in shapes]
    module = assert_as_in_jax(
        lambda xs: own_cell(xs, reverse), *feeds, specs=[symbolic(spec)], compiled=True
    )
    (scan,) = (op for op in module.walk() if op.name in ("prim.scan", "prim.while"))
    assert (len(scan.states), len(scan.inputs), bool(scan.reverse.value.data)) == (1, 1, reverse)


@pytest.mark.parametrize(
    "body",
    [
        "y.at[i].set(x[i] * i)",
        "y.at[4 - i].set(x[i])",
        "y.at[i].set(y[i - 1] + x[i])",
        "y + x[i + 2] + x[i - 2] + x[2 * i]",
        "lax.dynamic_update_index_in_dim(y, x[4 - i], i, 0)",
        "lax.dynamic_update_slice(y, x[i, :2][None], (i, 1))",
        "lax.dynamic_update_index_in_dim(y, x[i % 5, 0] + x[:, 0], i, 1)",
    ],
)
@pytest.mark.parametrize("bounds", [(0, 5), (1, 4), (0, 3), (-2, 7), (3, 1)])
def test_a_loop_that_is_nearly_a_scan(body, bounds):
    import jax

    def function(x):
        step = eval(f"lambda i, y: {body}", {"x": x, "lax": jax.lax})
        return jax.lax.fori_loop(*bounds, step, -x)

    assert_as_in_jax(function, (normal(5, 3),))


def test_a_loop_whose_bounds_are_inputs():
    import jax

    def function(x, low, high):
        return jax.lax.fori_loop(low, high, lambda i, y: y * 0.5 + x[i], x[0])

    feeds = [
        (normal(5, 3), np.int32(low), np.int32(high)) for low, high in ((1, 4), (4, 1), (-2, 9))
    ]
    assert_as_in_jax(function, *feeds, compiled=True)


def flax_layer(make, *examples, **named):
    import flax.linen
    import jax

    layer = make(flax.linen)
    shapes = layer.init(jax.random.key(0), *examples, **named)
    # Flax starts its biases at zero, which would hide a mistake in them.
    weights = jax.tree.map(lambda x: normal(*x.shape, seed=int(abs(x).sum() * 1e4)) / 2, shapes)
    return lambda *arguments, **others: layer.apply(weights, *arguments, **others)


@pytest.mark.parametrize(
    ("cell", "raised"),
    [
        ("LSTMCell", "rnn.lstm"),
        ("OptimizedLSTMCell", "rnn.lstm"),
        ("GRUCell", "rnn.gru"),
        ("MGUCell", "rnn.gru"),
        ("SimpleCell", None),
    ],
)
def test_a_cell_of_flax(cell, raised):
    function = flax_layer(lambda nn: nn.RNN(getattr(nn, cell)(4)), normal(2, 5, 3))
    feeds = [(normal(2, 5, 3),), (normal(1, 9, 3),)]
    module = assert_as_in_jax(function, *feeds, specs=[symbolic("b, t, 3")], compiled=True)
    names = ops_after(module, "to-graph")
    assert (raised or "prim.scan") in names
    assert "prim.while" not in names
    assert raised is None or "prim.scan" not in names


def test_two_directions_of_flax_with_lengths():
    import jax

    x, lengths = normal(2, 5, 3), np.array([5, 2], np.int32)
    layer = flax_layer(
        lambda nn: nn.Bidirectional(
            nn.RNN(nn.GRUCell(4)), nn.RNN(nn.LSTMCell(4)), return_carry=True
        ),
        x,
    )
    scope = jax.export.SymbolicScope()
    specs = symbolic("b, t, 3", scope=scope), symbolic("b,", np.int32, scope)
    feeds = (x, lengths), (normal(3, 2, 3), np.array([1, 2, 2], np.int32))
    module = assert_as_in_jax(
        lambda x, n: layer(x, seq_lengths=n), *feeds, specs=specs, compiled=True
    )
    with pytest.raises(rnnc.RunError, match="inconsistency"):
        rnnc.compile(module)(x, lengths[:1])


@pytest.mark.filterwarnings("ignore:Layer .* mask")
def test_keras_with_a_mask():
    import keras
    from keras import layers

    keras.utils.set_random_seed(0)
    model = keras.Sequential([
        keras.Input((None,), dtype="int32"),
        layers.Embedding(9, 3, mask_zero=True),
        layers.Bidirectional(layers.LSTM(4, return_sequences=True)),
        layers.GRU(3),
        layers.Dense(2, "softmax"),
    ])  # fmt: skip
    tokens = np.array([[1, 8, 3, 0, 0], [2, 0, 5, 7, 4]], np.int32)
    assert_as_in_jax(lambda x: model(x), (tokens,), compiled=True)


def test_keras_with_a_symbolic_batch():
    import keras
    from keras import layers

    keras.utils.set_random_seed(0)
    model = keras.Sequential([
        keras.Input((None, 3)),
        layers.Conv1D(4, 3, padding="causal"),
        layers.MaxPooling1D(2),
        layers.SimpleRNN(5, return_sequences=True),
        layers.LayerNormalization(),
        layers.LSTM(4, return_sequences=True),
        layers.GRU(4, go_backwards=True),
    ])  # fmt: skip
    feeds = [(normal(batch, 8, 3),) for batch in (1, 3)]
    module = assert_as_in_jax(
        lambda x: model(x), *feeds, specs=[symbolic("b, 8, 3")], compiled=True
    )
    names = ops_after(module, "to-graph")
    assert "rnn.lstm" in names
    assert "prim.while" not in names


def test_a_composite_keeps_its_name_and_can_be_claimed():
    import jax

    scaled = jax.lax.composite(lambda x, by: jax.numpy.tanh(x) * 3, "lab.scaled")
    nested = jax.lax.composite(lambda x: scaled(x, by=5) + 1, "lab.nested")
    x = normal(4)
    module = assert_as_in_jax(lambda x: scaled(nested(x), by=2), (x,), compiled=True)

    def claim(call, b):
        return b.tensor(call.inputs[0]) * call.named_attributes["by"]

    register_claim(Claim("by-attribute", "lab.scaled", claim))
    np.testing.assert_allclose(rnnc.compile(module)(x)[0], (x * 5 + 1) * 2, 1e-6)


@pytest.mark.usefixtures("_in_empty_folder")
def test_each_way_to_save_an_export():
    import jax

    def function(xs):
        return dict(zip(("last", "rows"), own_cell(xs), strict=True))

    exported, x = jax.export.export(jax.jit(function))(symbolic("t, 2, 3")), normal(4, 2, 3)
    text = exported.mlir_module()
    files = {
        "text.mlir": text.encode(),
        "windows.mlir": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "lowered.mlir": jax.jit(function).lower(x).as_text(debug_info=True).encode(),
        "portable.mlirbc": exported.mlir_module_serialized,
        "portable.mlir": exported.mlir_module_serialized,
        "serialized.stablehlo": bytes(exported.serialize()),
    }
    for name, content in files.items():
        Path(name).write_bytes(content)
    for source in (exported, *files):
        (last,) = rnnc.compile(source).run(["last"], {"xs": x})
        np.testing.assert_allclose(last, function(x)["last"], 0, 1e-5)

    for name in ("text.mlir", "portable.mlirbc"):
        Path(name).write_bytes(files[name][:1500])
        status, _, errors = command("run", name)
        assert status == 1
        assert f"{name} is not valid StableHLO" in errors

    Path("serialized.stablehlo").write_bytes(files["serialized.stablehlo"][:300])
    with pytest.raises(rnnc.CompileError, match="neither StableHLO nor a serialized export"):
        rnnc.load("serialized.stablehlo")


def test_an_export_for_several_platforms_is_refused(tmp_path):
    import jax

    exported = jax.export.export(jax.jit(jax.numpy.tanh), platforms=["cpu", "cuda"])(normal(2))
    (path := tmp_path / "both.mlir").write_text(exported.mlir_module())
    for source in (exported, path):
        with pytest.raises(rnnc.CompileError, match="several platforms"):
            rnnc.load(source)


def test_a_stream_follows_a_stride_and_a_running_sum():
    import jax

    def function(x):
        y = jax.lax.conv_general_dilated(x, normal(2, 3, 3), (2,), [(2, 0)]) + normal(2, 1)
        return jax.numpy.cumsum(y, 2)

    module = rnnc.from_jax(function, (symbolic("1, 3, t"),))
    stream = interpreted_stream(rnnc.load(module, time_axes={"x": 2}))
    for x in (normal(1, 3, 7), normal(1, 3, 1)):
        calls = stream(x[..., :3]), stream(x[..., 3:]), stream.flush()
        np.testing.assert_allclose(np.concatenate([y for (y,) in calls], 2), function(x), 0, 1e-5)
