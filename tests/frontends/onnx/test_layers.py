"""Convolutions, pools, normalizations and activations drawn at random, against ONNX Runtime."""

import random

import ml_dtypes
import numpy as np
import pytest
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import rnnc
from tests.frontends.onnx.graphs import one_node, run_in_onnxruntime
from tests.helpers.engines import ENGINES, compiled, interpreted

SEEDS = 10


def model_of(op, shape, weights=(), opset=22, dtype=np.float32, **options):
    """One node on the input `x`. A weight is an array, or a shape to draw one of."""
    rng = np.random.default_rng(0)
    arrays = [w if isinstance(w, np.ndarray) else rng.uniform(0.1, 1, w) for w in weights]
    inputs = [np.zeros((), dtype), *(array.astype(dtype) for array in arrays)]
    model, _ = one_node(op, inputs, constant=range(1, len(inputs)), opset=opset, **options)
    (x,) = model.graph.input
    x.CopyFrom(helper.make_tensor_value_info("x", x.type.tensor_type.elem_type, shape))
    model.graph.node[0].input[0] = "x"
    return model


def normal(shape, dtype=np.float32):
    return np.random.default_rng(shape).normal(0, 2, shape).astype(dtype)


def check(engine, model, *inputs, reference=run_in_onnxruntime):
    prepared = engine(model)
    for x in inputs:
        for found, expected in zip(prepared({"x": x}), reference(model, {"x": x}), strict=True):
            np.testing.assert_allclose(found, expected, 1e-4, 2e-5, strict=True)


def draw_windows(draw, same_may_dilate):
    """Attributes, and spatial sizes that fit them."""
    rank = draw.choice([1, 1, 2, 2, 3])

    def each(low, high):
        return [draw.randint(low, high) for _ in range(rank)]

    kernel, dilations = each(1, 4 if rank < 3 else 2), each(1, 2)
    attributes = {"kernel_shape": kernel, "strides": each(1, 3), "dilations": dilations}
    mode = draw.choice(["NOTSET", "NOTSET", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"])
    if mode == "NOTSET":
        attributes["pads"] = [draw.randrange(size) for size in kernel * 2]
    else:
        attributes["auto_pad"] = mode
    if mode.startswith("SAME"):
        # ONNX Runtime departs from the text, or refuses, outside these.
        attributes["strides"] = list(map(min, attributes["strides"], kernel))
        attributes["dilations"] = dilations if same_may_dilate else [1] * rank
    return attributes, [k * d + draw.randrange(3) for k, d in zip(kernel, dilations, strict=True)]


def check_at_sizes(engine, draw, op, channels, lengths, **fields):
    """With static sizes, or compiled once for three."""
    shapes = [(2, channels, *lengths)]
    if dynamic := draw.random() < 0.5:
        shapes += [(n, channels, *(size + n for size in lengths)) for n in (1, 2)]
    declared = [None, channels, *[None] * len(lengths)] if dynamic else shapes[0]
    check(engine, model_of(op, declared, **fields), *map(normal, shapes))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("op", ["Conv", "ConvTranspose"])
@pytest.mark.parametrize("seed", range(SEEDS))
def test_convolutions(engine, op, seed):
    draw = random.Random(f"{op}{seed}")
    attributes, lengths = draw_windows(draw, same_may_dilate=op == "ConvTranspose")
    groups, read, written = (draw.randint(1, 3) for _ in range(3))
    weight = (groups * written, read) if op == "Conv" else (groups * read, written)
    weights = [(*weight, *attributes["kernel_shape"]), (groups * written,)][: draw.randint(1, 2)]
    if op == "ConvTranspose":
        attributes["output_padding"] = [draw.randrange(s) for s in attributes["strides"]]
    fields = {"weights": weights, "group": groups, **attributes}
    check_at_sizes(engine, draw, op, groups * read, lengths, **fields)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("op", ["MaxPool", "AveragePool"])
@pytest.mark.parametrize("seed", range(SEEDS))
def test_pools(engine, op, seed):
    draw = random.Random(f"{op}{seed}")
    fields, lengths = draw_windows(draw, same_may_dilate=False)
    fields["ceil_mode"] = draw.randrange(2)
    if op == "MaxPool":
        fields |= {"outputs": draw.randint(1, 2), "storage_order": draw.randrange(2)}
    else:
        fields["count_include_pad"] = draw.randrange(2)
    check_at_sizes(engine, draw, op, 2, lengths, **fields)


C = (6,)
NODES = {
    "transposed to a shape": ("ConvTranspose", [(6, 2, 3)], {"strides": [2], "output_shape": [8]}),
    "global average": ("GlobalAveragePool", [], {}),
    "global max": ("GlobalMaxPool", [], {}),
    "softmax": ("Softmax", [], {"axis": 1}),
    "softmax of flattened axes": ("Softmax", [], {"opset": 11}),
    "log softmax": ("LogSoftmax", [], {}),
    "batch norm": ("BatchNormalization", [C] * 4, {"epsilon": 0.1}),
    "batch norm per element": ("BatchNormalization", [(6, 4)] * 4, {"opset": 7, "spatial": 0}),
    "batch norm in training": (
        "BatchNormalization",
        [C] * 4,
        {"training_mode": 1, "momentum": 0.7, "outputs": 3},
    ),
    "instance norm": ("InstanceNormalization", [C, C], {}),
    "group norm": ("GroupNormalization", [C, C], {"num_groups": 2}),
    "layer norm": ("LayerNormalization", [(6, 4)], {"axis": 1, "outputs": 3}),
    "layer norm, broadcast": ("LayerNormalization", [(6, 1), (4,)], {}),
    "prelu": ("PRelu", [(6, 1)], {}),
    "gelu": ("Gelu", [], {}),
    "gelu by tanh": ("Gelu", [], {"approximate": "tanh"}),
    "selu": ("Selu", [], {"gamma": 3.0}),
    "hard sigmoid": ("HardSigmoid", [], {"beta": 0.3}),
    **{op: (op, [], {}) for op in ("Relu", "HardSwish", "Softplus", "Softsign", "Mish")},
    **{
        op: (op, [], {"alpha": 0.7, "opset": 24})
        for op in ("LeakyRelu", "ThresholdedRelu", "Elu", "Celu", "Swish")
    },
}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", NODES)
def test_nodes(engine, name):
    op, weights, fields = NODES[name]
    check(
        engine, model_of(op, (None, 6, 4), weights, **fields), normal((1, 6, 4)), normal((3, 6, 4))
    )


@pytest.mark.parametrize("engine", ENGINES)
def test_where_onnx_runtime_cannot_follow_the_text(engine):
    def reference(model, inputs):
        return ReferenceEvaluator(model).run(None, inputs)

    x, shape = normal((1, 2, 7)), (1, 2, None)
    dilated = model_of("Conv", shape, [(3, 2, 2)], auto_pad="SAME_LOWER", dilations=[3])
    check(engine, dilated, x, reference=reference)
    per_group = model_of("GroupNormalization", shape, [(1,), (1,)], opset=18, num_groups=1)
    scale, bias = map(numpy_helper.to_array, per_group.graph.initializer)
    expected = (x - x.mean()) / np.sqrt(x.var() + 1e-5) * scale + bias
    check(engine, per_group, x, reference=lambda *_: [expected])


@pytest.mark.parametrize("engine", ENGINES)
def test_max_pool_finds_the_first_of_equals_and_any_nan(engine):
    x = np.array([[[-np.inf, 3, 3, 1, np.nan, np.nan]]], np.float32)
    model = model_of("MaxPool", x.shape, outputs=2, kernel_shape=[2], pads=[1, 0])
    values, places = engine(model)({"x": x})
    np.testing.assert_array_equal(values[0, 0], [-np.inf, 3, 3, 3, np.nan, np.nan])
    assert places[0, 0].tolist() == [0, 1, 1, 2, 4, 4]


@pytest.mark.parametrize("engine", ENGINES)
def test_large_inputs_do_not_overflow_and_nan_passes(engine):
    x = np.array([-1000, 1000, np.nan], np.float32)
    for op, expected in {"Softplus": [0, 1000], "Elu": [-1, 1000], "HardSigmoid": [0, 1]}.items():
        (y,) = engine(model_of(op, x.shape))({"x": x})
        np.testing.assert_allclose(y, [*expected, np.nan], atol=1e-6)
    (y,) = engine(model_of("LogSoftmax", [2]))({"x": x[:2]})
    assert y.tolist() == [-2000, 0]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_16_bit_floats_are_summed_in_float32(engine, dtype):
    x = np.full((1, 1, 4096), 32, dtype)
    pool = model_of("AveragePool", x.shape, dtype=dtype, kernel_shape=[4096])
    conv = model_of("Conv", x.shape, [np.full(x.shape, 2**-12)], dtype=dtype)
    for model in (pool, conv):
        np.testing.assert_array_equal(engine(model)({"x": x})[0], x[..., :1], strict=True)


@pytest.mark.parametrize("engine", [interpreted, compiled])
def test_an_input_shorter_than_the_kernel_is_refused_when_run(engine):
    prepared = engine(model_of("Conv", (1, 1, None), [(1, 1, 5)]))
    with pytest.raises(rnnc.RunError, match="window of 5 elements does not fit an axis of 4"):
        prepared({"x": normal((1, 1, 4))})


@pytest.mark.parametrize(
    ("op", "weights", "fields", "message"),
    [
        ("Conv", [(2, 6, 3)], {"kernel_shape": [2]}, "kernel_shape has the size 2"),
        ("Conv", [(2, 6, 3)], {"strides": [0]}, "strides must be 1 numbers of at least 1"),
        ("Conv", [(2, 6, 3, 3)], {}, "1 spatial axes, but the kernel has 2"),
        ("Conv", [(2, 6, 3)], {"auto_pad": "SAME"}, "auto_pad must be one of"),
        ("Conv", [(2, 6, 3)], {"auto_pad": "VALID", "pads": [1, 1]}, "cannot be combined"),
        ("ConvTranspose", [(6, 2, 3)], {"output_shape": [4, 4]}, "output_shape must have 1"),
        ("MaxPool", [], {}, "'kernel_shape' is missing"),
        ("BatchNormalization", [C] * 4, {"opset": 9, "outputs": 5}, "need training_mode"),
        ("LayerNormalization", [(4,)], {"stash_type": 7}, "stash_type must be a float"),
        ("Gelu", [], {"approximate": "sigmoid"}, "approximate must be one of"),
    ],
)
def test_refusals(op, weights, fields, message):
    with pytest.raises(rnnc.CompileError, match=message):
        rnnc.load(model_of(op, (1, 6, 4), weights, **fields))
