"""A split into more pieces than the analysis follows elements."""

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

import rnnc
from rnnc.dialects.elements import declared_shape
from tests.helpers.arrays import normal

PIECES = 70


def running_tanh(rows, sizes=None):
    """Each piece is added to the one before. Without `sizes`, they are an input."""
    nodes = [helper.make_node("Split", ["x", "sizes"], ["h0", *map(str, range(1, PIECES))])]
    for n in range(1, PIECES):
        nodes.append(helper.make_node("Add", [f"h{n - 1}", str(n)], [f"s{n}"]))
        nodes.append(helper.make_node("Tanh", [f"s{n}"], [f"h{n}"]))
    nodes.append(helper.make_node("Concat", [f"h{n}" for n in range(PIECES)], ["y"], axis=0))
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [rows, 4]) for name in "xy")
    if sizes is None:
        given = helper.make_tensor_value_info("sizes", TensorProto.INT64, [PIECES])
        graph = helper.make_graph(nodes, "split", [x, given], [y])
    else:
        constant = numpy_helper.from_array(sizes, "sizes")
        graph = helper.make_graph(nodes, "split", [x], [y], [constant])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)])


def test_constant_sizes_stay_static():
    module = rnnc.load(running_tanh(PIECES, np.ones(PIECES, np.int64)))
    assert not any(None in declared_shape(y) for op in module.walk() for y in op.results)


@pytest.mark.full
def test_unrelated_sizes_are_joined_again():
    module = rnnc.load(running_tanh(None))
    rnnc.Pipeline.parse("simplify").run(module)
    x = normal(2 * PIECES, 4)
    expected = list(x.reshape(PIECES, 2, 4))
    for n in range(1, PIECES):
        expected[n] = np.tanh(expected[n - 1] + expected[n])
    (y,) = rnnc.interpret(module, {"x": x, "sizes": np.full(PIECES, 2)})
    np.testing.assert_allclose(y, np.concatenate(expected), atol=1e-5)
