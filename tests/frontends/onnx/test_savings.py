"""What the importer does not build twice, and does not keep."""

import tracemalloc

import numpy as np
import onnx
import pytest

import rnnc
from tests.frontends.onnx.graphs import assert_as_onnxruntime, interpreted, op_names
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse


def test_only_equal_nodes_share_a_result():
    model = parse("""g (float[3] x, bool c) => (float[] y) {
        a = Elu<alpha = 0.5>(x)
        again = Elu<alpha = 0.5>(x)
        other = Elu<alpha = 0.25>(x)
        zero = Constant<value = float[1] {0}>()
        minus_zero = Neg(zero)
        up = Div(a, zero)
        down = Div(again, minus_zero)
        p = If(c) <then_branch = t () => (float[] u) { u = Exp(x) },
                   else_branch = e () => (float[] v) { v = Sin(x) }>
        after = Exp(x)
        y = Concat<axis = 0>(other, up, down, p, after)
    }""")
    assert op_names(rnnc.load(model)).count("nn.activation") == 2
    feeds = ({"x": np.float32([-1, 2, -3]), "c": np.array(c)} for c in (True, False))
    assert_as_onnxruntime(interpreted, model, *feeds)


def test_a_weight_lasts_as_long_as_any_name_for_it():
    graph = """g (float[99] x, int64 n) => (float[] y, float[] folded) {
        alias = Identity(w)
        folded = Neg(w)
        passed = local.Same(folded)
        twice = Add(passed, passed)
        y = Loop(n, "", x) <body = b (int64 i, bool c, float[] s) => (bool d, float[] t) {
            d = Identity(c)
            inner = Abs(alias)
            step = Mul(inner, twice)
            longer = Concat<axis = 0>(s, step)
            t = Tanh(longer)
        }>
    }
    <domain: "local", opset_import: ["" : 20]> Same (a) => (c) { b = Neg(a) c = Identity(a) }"""
    model = parse(graph, w=normal(99))
    assert_as_onnxruntime(interpreted, model, {"x": normal(99), "n": np.array(2)})


@pytest.mark.parametrize("external", [False, True])
def test_weights_that_an_exporter_left_to_be_rearranged_are_not_kept_at_each_step(
    external, tmp_path
):
    layer = """top{0}, bottom{0} = Split<num_outputs = 2>(w{0})
        swapped{0} = Concat<axis = 0>(bottom{0}, top{0})
        r{0} = Unsqueeze(swapped{0}, first)
        y{0}, x{1} = LSTM<hidden_size = 128>(x{0}, r{0}, r{0})"""
    layers = "\n".join(layer.format(i, i + 1) for i in range(4))
    weights = {f"w{i}": normal(512, 128) + i for i in range(4)}
    graph = f"g (float[1, 1, 128] x0) => (float[] x4) <int64[1] first = {{0}}> {{ {layers} }}"
    onnx.save(parse(graph, **weights), path := tmp_path / "m.onnx", save_as_external_data=external)
    rnnc.load(path)
    tracemalloc.start()
    try:
        rnnc.load(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    # The file's copy, and each weight as W and as R. The steps on the way would be two more.
    assert peak < 4.5 * sum(w.nbytes for w in weights.values())
