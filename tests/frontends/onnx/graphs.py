"""Models of one node, and their comparison with a reference."""

import numpy as np
import onnx
import onnxruntime
import pytest

import rnnc
from tests.helpers.engines import compiled


def one_node(op, inputs, constant=(), dynamic=False, opset=20, outputs=1, **attributes):
    """A model of one node, and its feed. The inputs at the positions in `constant` are stored.

    With `dynamic` the sizes of the first input, and of all float inputs, are left open.
    """
    helper, arguments, stored, feed = onnx.helper, [], [], {}
    names = ["" if array is None else f"x{i}" for i, array in enumerate(inputs)]
    for position, (name, array) in enumerate(zip(names, inputs, strict=True)):
        if array is None:
            continue
        array = np.asarray(array)
        if position in constant:
            stored.append(onnx.numpy_helper.from_array(array, name))
            continue
        is_open = dynamic and (position == 0 or array.dtype.kind == "f")
        shape = [None] * array.ndim if is_open else array.shape
        element = helper.np_dtype_to_tensor_dtype(array.dtype)
        arguments.append(helper.make_tensor_value_info(name, element, shape))
        feed[name] = array
    results = [f"y{i}" for i in range(outputs)]
    domain, _, op = op.rpartition(".")
    node = helper.make_node(op, names, results, domain=domain or None, **attributes)
    ports = list(map(helper.make_empty_tensor_value_info, results))
    graph = helper.make_graph([node], op, arguments, ports, stored)
    opsets = [helper.make_opsetid("", opset), *[helper.make_opsetid(domain, 1)] * bool(domain)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10), feed


def interpreted(model):
    """Imports on each call, since a rank or an axis may depend on the inputs."""
    return lambda inputs: rnnc.interpret(model, inputs)


def onnxruntime_session(model):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model.SerializeToString(), options, enable_fallback=False)


def run_in_onnxruntime(model, inputs):
    return onnxruntime_session(model).run(None, inputs)


engines = pytest.mark.parametrize(
    "engine", [interpreted, pytest.param(compiled, marks=pytest.mark.full)]
)


def assert_same(outputs, expected):
    for output, wanted in zip(outputs, map(np.asarray, expected), strict=True):
        assert (output.dtype, output.shape) == (wanted.dtype, wanted.shape)
        if wanted.dtype.kind == "f":
            np.testing.assert_allclose(output, wanted, rtol=1e-5, atol=1e-6)
        else:
            np.testing.assert_array_equal(output, wanted)


def assert_as_onnxruntime(engine, model, *feeds):
    run = engine(model)
    for feed in feeds:
        assert_same(run(feed), run_in_onnxruntime(model, feed))


def ints(*values):
    return np.array(values, np.int64)


def op_names(module):
    return [op.name for op in module.walk()][2:-1]
