"""Recurrent layers drawn at random, against the ONNX text; and what the importer refuses."""

import random
from dataclasses import dataclass, field

import ml_dtypes
import numpy as np
import pytest
from onnx import helper, numpy_helper

import rnnc
from tests.frontends.onnx.recurrent_reference import ACTIVATIONS, DEFAULTS, GATES, reference
from tests.helpers.engines import ENGINES, compiled

INPUTS = ["X", "W", "R", "B", "sequence_lens", "initial_h", "initial_c", "P"]
COMPILED_IN_FULL = [*ENGINES[:2], pytest.param(compiled, marks=pytest.mark.full)]
# One rounding of the result, on top of the error of float32 arithmetic.
TOLERANCES = {
    np.float64: (1e-10, 1e-11),
    np.float32: (1e-4, 2e-5),
    np.float16: (2**-10, 2e-5),
    ml_dtypes.bfloat16: (2**-7, 2e-5),
}


@dataclass
class Layer:
    op: str
    inputs: int = 3
    hidden: int = 2
    steps: int | None = 4
    batch: int | None = 2
    dtype: type = np.float32
    attributes: dict = field(default_factory=dict)
    optional: tuple = ()
    outputs: tuple = ("Y", "Y_h")
    fed_weights: bool = False

    def shapes(self, T, B):
        D = 2 if self.attributes.get("direction") == "bidirectional" else 1
        H, width = self.hidden, GATES[self.op] * self.hidden
        batch_first = self.attributes.get("layout") == 1
        state = (B, D, H) if batch_first else (D, B, H)
        shapes = {
            "X": (B, T, self.inputs) if batch_first else (T, B, self.inputs),
            "W": (D, width, self.inputs),
            "R": (D, width, H),
            "B": (D, 2 * width),
            "sequence_lens": (B,),
            "initial_h": state,
            "initial_c": state,
            "P": (D, 3 * H),
        }
        return {name: shapes[name] for name in ("X", "W", "R", *self.optional)}

    def arrays(self, T, B):
        """The weights are the same for every T and B. X is NaN past each row's length."""
        arrays = {}
        for name, shape in self.shapes(T, B).items():
            rng = np.random.default_rng([INPUTS.index(name), *shape])
            scale = 0.7 / np.sqrt(shape[-1]) if name in ("W", "R") else 0.3 if name == "P" else 0.7
            arrays[name] = rng.uniform(-scale, scale, shape).astype(self.dtype)
            if name == "sequence_lens":
                arrays[name] = rng.integers(0, T + 1, shape, np.int32)
        x = arrays["X"].swapaxes(0, 1) if self.attributes.get("layout") == 1 else arrays["X"]
        for row, length in enumerate(arrays.get("sequence_lens", ())):
            x[length:, row] = np.nan
        return arrays

    def is_fed(self, name):
        return self.fed_weights or name not in ("W", "R", "B", "P")

    def model(self, **replaced):
        arrays = self.arrays(1, 1) | replaced
        shapes = self.shapes(self.steps or "T", self.batch or "B")
        node = helper.make_node(
            self.op,
            [name if name in shapes else "" for name in INPUTS[: 8 if self.op == "LSTM" else 6]],
            [name if name in self.outputs else "" for name in self.all_outputs()],
            "layer",
            **self.attributes,
        )
        types = {name: helper.np_dtype_to_tensor_dtype(a.dtype) for name, a in arrays.items()}
        graph = helper.make_graph(
            [node],
            "layer",
            [
                helper.make_tensor_value_info(n, types[n], shapes[n])
                for n in shapes
                if self.is_fed(n)
            ],
            [helper.make_tensor_value_info(name, types["X"], None) for name in self.outputs],
            [numpy_helper.from_array(a, n) for n, a in arrays.items() if not self.is_fed(n)],
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 22)])

    def all_outputs(self):
        return ["Y", "Y_h", "Y_c"][: 3 if self.op == "LSTM" else 2]

    def feeds(self, T, B):
        return {name: a for name, a in self.arrays(T, B).items() if self.is_fed(name)}


def drawn_activations(rng, count):
    names = rng.choices(list(ACTIVATIONS), k=count)
    attributes = {"activations": names}
    for position, key in enumerate(("activation_alpha", "activation_beta")):
        defaults = [d[position] for name in names if len(d := ACTIVATIONS[name][1]) > position]
        needed = max((i + 1 for i, default in enumerate(defaults) if default is None), default=0)
        if given := rng.randint(needed, len(defaults)):
            attributes[key] = [rng.randint(2, 9) / 16 for _ in range(given)]
    return attributes


def drawn(seed):
    rng = random.Random(seed)
    op = ["LSTM", "GRU", "RNN", "LSTM", "GRU"][seed % 5]
    layer = Layer(
        op,
        inputs=rng.choice([1, 3, 7, 8, 9, 17]),
        hidden=rng.choice([1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33]),
        steps=rng.choice([1, 2, 5, None, None]),
        batch=rng.choice([1, 1, 2, 7, None, None]),
        dtype=rng.choice([np.float32, np.float32, *TOLERANCES]),
        fed_weights=rng.random() < 0.3,
    )
    optional = INPUTS[3 : 8 if op == "LSTM" else 6]
    layer.optional = tuple(name for name in optional if rng.random() < 0.55)
    layer.outputs = tuple(name for name in layer.all_outputs() if rng.random() < 0.75) or ("Y_h",)
    direction = rng.choice(["forward", "reverse", "bidirectional"])
    options = [
        {"hidden_size": layer.hidden},
        {"layout": 1},
        {"clip": 0.375},
        drawn_activations(rng, len(DEFAULTS[op]) * (2 if direction == "bidirectional" else 1)),
        {"LSTM": {"input_forget": 1}, "GRU": {"linear_before_reset": 1}, "RNN": {}}[op],
    ]
    layer.attributes = {"direction": direction}
    for option in options:
        layer.attributes |= option if rng.random() < 0.45 else {}
    return layer


def check(layer, engine):
    run = engine(layer.model())
    for T, B in dict.fromkeys(
        (layer.steps or T, layer.batch or B) for T, B in [(6, 3), (1, 1), (3, 13), (0, 2), (2, 0)]
    ):
        expected = reference(layer.op, layer.attributes, layer.arrays(T, B))
        for name, actual in zip(layer.outputs, run(layer.feeds(T, B)), strict=True):
            assert (actual.dtype, actual.shape) == (layer.dtype, expected[name].shape)
            np.testing.assert_allclose(
                actual.astype(np.float64),
                expected[name],
                *TOLERANCES[layer.dtype],
                equal_nan=False,
                err_msg=f"{name} of {layer} at T={T}, B={B}",
            )


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.full) for seed in range(6, 100))]
)
def test_drawn_layer(seed, engine):
    check(drawn(seed), engine)


@pytest.mark.parametrize("engine", COMPILED_IN_FULL)
@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activation_keeps_nan_and_stays_finite(name, engine):
    attributes = {"activations": [name], "activation_alpha": [0.5], "activation_beta": [0.25]}
    layer = Layer("RNN", inputs=1, hidden=1, steps=1, batch=6, attributes=attributes)
    one = np.ones((1, 1, 1), np.float32)
    x = np.array([np.nan, -200, -0.75, 0.5, 3, 200], np.float32)
    y, _ = engine(layer.model(W=one, R=one))({"X": x.reshape(1, 6, 1)})
    function, defaults = ACTIVATIONS[name]
    expected = function(x[1:].astype(np.float64), *(0.5, 0.25)[: len(defaults)])
    np.testing.assert_allclose(y.ravel(), [np.nan, *expected], 1e-6, 1e-7)


@pytest.mark.parametrize("engine", COMPILED_IN_FULL)
def test_every_size_may_be_dynamic(engine):
    layer = Layer("GRU", hidden=5, optional=("B", "initial_h"), fed_weights=True)
    model, feeds = layer.model(), layer.feeds(4, 2)
    for size in (size for port in model.graph.input for size in port.type.tensor_type.shape.dim):
        size.Clear()
    run = engine(model)
    expected = reference("GRU", {}, feeds)["Y"]
    np.testing.assert_allclose(run(feeds)[0], expected, *TOLERANCES[np.float32])
    with pytest.raises(rnnc.RunError, match=r"R has the wrong shape.* 14, not 15"):
        run(feeds | {"R": feeds["R"][:, 1:]})


@pytest.mark.parametrize("op", GATES)
def test_ir_does_not_grow_with_the_steps(op):
    def size(steps):
        attributes = {"direction": "bidirectional"}
        layer = Layer(op, steps=steps, attributes=attributes, optional=("B", "sequence_lens"))
        module = rnnc.load(layer.model())
        rnnc.Pipeline.parse("to-prim").run(module)
        return sum(1 for _ in module.walk())

    assert size(5) == size(5000)


@pytest.mark.parametrize("engine", ENGINES)
def test_lengths_out_of_range_are_refused_and_the_model_lives_on(engine):
    layer = Layer("GRU", steps=None, optional=("sequence_lens",))
    run, feeds = engine(layer.model()), layer.feeds(4, 2)
    for length in (-1, 5, 2**31 - 1):
        with pytest.raises(rnnc.RunError, match=rf"'layer'.*sequence_lens.*\[0, 4\].* {length}$"):
            run(feeds | {"sequence_lens": np.array([2, length], np.int32)})
    expected = reference("GRU", {}, layer.arrays(4, 2))["Y"]
    np.testing.assert_allclose(run(feeds)[0], expected, *TOLERANCES[np.float32])


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"clip": 0.0}, "clip must be positive"),
        ({"clip": float("nan")}, "clip must be positive"),
        ({"layout": 2}, "layout must be 0 or 1"),
        ({"direction": "sideways"}, "direction must be one of"),
        ({"hidden_size": 3}, "hidden_size"),
        ({"hidden_size": -2}, "hidden_size"),
        ({"activations": ["Tanh"]}, "activations must list 3"),
        ({"activations": ["Tanh", "Affine", "Tanh"], "activation_alpha": [1.0]}, "activation_beta"),
        ({"activations": ["Elu"] * 3, "activation_alpha": [float("inf")]}, "finite alpha"),
        ({"linear_before_reset": 1}, "linear_before_reset"),
    ],
)
def test_refused_attribute(attributes, message):
    with pytest.raises(rnnc.CompileError, match=f"'layer'.*{message}"):
        rnnc.load(Layer("LSTM", attributes=attributes).model())


@pytest.mark.parametrize(
    ("name", "array", "message"),
    [
        ("W", np.zeros((8, 3), np.float32), "W must have a shape of rank 3"),
        ("W", np.zeros((1, 8, 4), np.float32), "W has the wrong shape"),
        ("R", np.zeros((1, 6, 2), np.float32), "R has the wrong shape"),
        ("B", np.zeros((1, 8), np.float32), "B has the wrong shape"),
        ("P", np.zeros((1, 8), np.float32), "P has the wrong shape"),
        ("R", np.zeros((1, 8, 2), np.float64), "must hold f32"),
        ("B", np.zeros((1, 16), np.float16), "must hold f32"),
    ],
)
def test_refused_weight(name, array, message):
    with pytest.raises(rnnc.CompileError, match=message):
        rnnc.load(Layer("LSTM", optional=("B", "P")).model(**{name: array}))
