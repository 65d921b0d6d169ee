"""LinearAttention, CausalConvWithState and TensorScatter, against ONNX's and ONNX Runtime's."""

import numpy as np
import pytest
from onnx.reference import ReferenceEvaluator

import rnnc
from tests.frontends.onnx.graphs import assert_as_onnxruntime, assert_same, engines, ints, one_node
from tests.helpers.arrays import normal

RULES = ["linear", "gated", "delta", "gated_delta"]


def attention(rule, heads=(4, 2, 2), steps=5, per_key=False, op="LinearAttention", **more):
    (queries, keys, values), size = heads, 3
    inputs = [
        normal(2, steps, n, seed=i) for i, n in enumerate([queries * size, keys * size, values * 5])
    ]
    inputs += [normal(2, values, size, 5)]
    inputs += [-abs(normal(2, steps, values * size**per_key)) if "gated" in rule else None]
    inputs += [normal(2, steps, 1 if per_key else values, seed=4) if "delta" in rule else None]
    more = {"opset": 27, "outputs": 2, "q_num_heads": queries, "kv_num_heads": keys} | more
    return one_node(op, inputs, dynamic=True, update_rule=rule, **more)


@engines
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("op", ["LinearAttention", "com.microsoft.LinearAttention"])
def test_linear_attention(op, rule, engine):
    assert_as_onnxruntime(engine, *attention(rule, per_key="." in op, op=op))


@engines
@pytest.mark.parametrize("steps", [0, 4])
def test_more_value_heads_and_every_state(steps, engine):
    model, feed = attention("gated_delta", (2, 2, 6), steps, opset=29, outputs=3, v_num_heads=6)
    assert_same(engine(model)(feed), ReferenceEvaluator(model).run(None, feed))


@engines
@pytest.mark.parametrize("op", ["CausalConvWithState", "com.microsoft.CausalConvWithState"])
def test_causal_convolution(op, engine):
    inputs = [normal(2, 3, 7), normal(3, 1, 4), normal(3), normal(2, 3, 3)]
    model, feed = one_node(op, inputs, (1, 2), True, 27, outputs=2, activation="silu")
    assert_as_onnxruntime(engine, model, feed, feed | {"x0": normal(2, 3, 1)})
    assert_same(engine(model)(feed | {"x0": normal(2, 3, 0)}), [normal(2, 3, 0), feed["x3"]])


@engines
def test_a_cache_is_never_written_past_its_end(engine):
    inputs = [normal(2, 3, 5, 2), normal(2, 3, 2, 2), ints(3, 0)]
    model, feed = one_node("TensorScatter", inputs, dynamic=True, opset=24)
    assert_as_onnxruntime(engine, model, feed)
    for starts, words in [(ints(4, 0), "past the end"), (ints(0, -1), "negative")]:
        with pytest.raises(rnnc.RunError, match=words):
            engine(model)(feed | {"x2": starts})
    model, _ = one_node("TensorScatter", inputs, dynamic=True, opset=24, mode="circular")
    assert_as_onnxruntime(engine, model, feed | {"x2": ints(4, 12)})


def test_refusals():
    with pytest.raises(rnnc.CompileError, match="3 query, 2 key and 2 value heads"):
        rnnc.load(attention("linear", (3, 2, 2))[0])
    inputs = [np.ones((1, 1, 1), np.float32)] * 3
    with pytest.raises(rnnc.CompileError, match="needs decay"):
        rnnc.load(one_node("LinearAttention", inputs, opset=27, q_num_heads=1, kv_num_heads=1)[0])
