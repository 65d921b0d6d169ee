"""Models that ONNX Runtime has optimised and saved, against what it gives for the original."""

import numpy as np
import onnx
import onnxruntime
import pytest

import rnnc
from tests.frontends.onnx.graphs import (
    assert_as_onnxruntime,
    assert_same,
    engines,
    interpreted,
    one_node,
    run_in_onnxruntime,
)
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse

WEIGHTS = {
    "taps": normal(8, 4, 3),
    "matrix": normal(8, 8),
    "bias": normal(8),
    "gain": 1 + normal(8, seed=1),
}
NUMBERS = {"half": 0.5, "one": 1, "two": 2, "three": 3, "root": 2**0.5, "low": -0.25, "tiny": 1e-5}
NUMBERS |= {"cubic": 0.044715, "slope": (2 / np.pi) ** 0.5, "quick": 1.702}
WEIGHTS |= {name: np.float32(number) for name, number in NUMBERS.items()}
GELU = "d = Div(p, root) e = Erf(d) f = Add(e, one) g = Mul(p, f) y = Mul(g, half)"
RMS = """q = Pow(p, two) m = ReduceMean<axes = [-1]>(q) n = Add(m, tiny) r = Sqrt(n) d = Div(p, r)
    y = Mul(d, gain)"""
LAYER_NORM = (
    f"c = ReduceMean<axes = [-1]>(s) p = Sub(s, c) {RMS.replace('y =', 'u =')} y = Add(u, bias)"
)
ACTIVATIONS = [
    "Relu(p)",
    "Tanh(p)",
    "Sigmoid(p)",
    "LeakyRelu<alpha = 0.3>(p)",
    "HardSigmoid<beta = 0.3>(p)",
]
FUSIONS = [
    *(
        ("FusedConv", f"p = Conv<pads = [2, 0]>(x, taps, bias) y = {a}")
        for a in [*ACTIVATIONS, "Clip(p, low, half)"]
    ),
    *(
        ("FusedGemm", f"r = Flatten<axis = 2>(x) p = Gemm<transB = 1>(r, matrix, bias) y = {a}")
        for a in [*ACTIVATIONS, "Elu(p)", "Selu<gamma = 2.0>(p)", "Softplus(p)", "Softsign(p)"]
    ),
    ("FusedMatMul", "t = Transpose<perm = [0, 2, 1]>(x) p = MatMul(x, t) y = Div(p, three)"),
    (
        "FusedMatMul",
        "t = Transpose<perm = [1, 2, 0]>(x) u = Transpose<perm = [1, 0, 2]>(x) y = MatMul(t, u)",
    ),
    ("Gelu", f"p = Neg(x) {GELU}"),
    ("BiasGelu", f"p = Add(x, bias) {GELU}"),
    (
        "FastGelu",
        """p = Neg(x) c = Pow(p, three) d = Mul(c, cubic) e = Add(p, d) f = Mul(e, slope)
        t = Tanh(f) u = Add(t, one) h = Mul(p, half) g = Mul(h, u) y = Neg(g)""",
    ),
    ("QuickGelu", "p = Mul(x, quick) s = Sigmoid(p) y = Mul(x, s)"),
    ("QuickGelu", "s = Sigmoid(x) y = Mul(x, s)"),
    ("LayerNormalization", f"s = Neg(x) {LAYER_NORM}"),
    ("SkipLayerNormalization", f"t = Tanh(x) a = Add(t, bias) s = Add(a, x) {LAYER_NORM}"),
    ("SimplifiedLayerNormalization", f"p = Neg(x) {RMS}"),
]


def saved(model, path, level=onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level, options.optimized_model_filepath = level, str(path)
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    onnxruntime.InferenceSession(model.SerializeToString(), options)
    return onnx.load(path)


@engines
@pytest.mark.parametrize(("op", "nodes"), FUSIONS, ids=[op for op, _ in FUSIONS])
def test_what_onnxruntime_fuses(op, nodes, engine, tmp_path):
    model = parse(f"g (float[n, 4, 8] x) => (float[] y) {{ {nodes} }}", 14, **WEIGHTS)
    fused, feed = saved(model, tmp_path / "fused.onnx"), {"x": normal(3, 4, 8)}
    assert op in [node.op_type for node in fused.graph.node]
    assert_same(engine(fused)(feed), run_in_onnxruntime(model, feed))


@pytest.mark.parametrize(
    ("op", "inputs", "attributes"),
    [
        (
            "FusedConv",
            [normal(1, 2, 5), normal(3, 2, 2), None, normal(1, 3, 4)],
            {"activation": "Relu"},
        ),
        ("FusedMatMul", [normal(3), normal(2, 4, 3)], {"transA": 1, "transB": 1, "alpha": 0.5}),
        ("FastGelu", [normal(2, 3), normal(3)], {}),
        (
            "SkipSimplifiedLayerNormalization",
            [normal(2, 3, 4), normal(3, 4), normal(4), -normal(4)],
            {},
        ),
    ],
)
def test_other_forms(op, inputs, attributes):
    assert_as_onnxruntime(interpreted, *one_node(f"com.microsoft.{op}", inputs, **attributes))


def test_refusals():
    inputs = [normal(1, 2, 5), normal(3, 2, 2)]
    with pytest.raises(rnnc.CompileError, match="activation 'Cube' is not supported"):
        rnnc.load(one_node("com.microsoft.FusedConv", inputs, activation="Cube")[0])
    with pytest.raises(rnnc.CompileError, match="save the model at ORT_ENABLE_EXTENDED"):
        rnnc.load(one_node("com.microsoft.nchwc.Conv", inputs)[0])
