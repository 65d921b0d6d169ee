"""Holds a file to LiteRT's reference kernels."""

import numpy as np

import rnnc
from rnnc.dialects.module.entry import Signature
from tests.helpers.tflite import LiteRT

RANDOM = np.random.default_rng(0)


def normal(*shape, scale=1.0):
    return np.asarray(RANDOM.normal(0, scale, shape), np.float32)


def assert_close(found, expected):
    assert len(found) == len(expected)
    for x, y in zip(found, expected, strict=True):
        assert (x.dtype, x.shape) == (y.dtype, y.shape)
        np.testing.assert_allclose(x, y, rtol=1e-4 * (y.dtype.kind == "f"), atol=1e-5)


def interpreted(path):
    """Like `model.stream()`, with inputs in order and a list of outputs."""
    module, carried = rnnc.load(path), {}
    signature = Signature.of(module)
    names = [port.name for port in signature.outputs]

    def call(*inputs):
        given = dict(zip((port.name for port in signature.inputs), inputs, strict=False))
        outputs = dict(zip(names, rnnc.interpret(module, given | carried), strict=True))
        carried.update({state.input: outputs.pop(state.output) for state in signature.states})
        return list(outputs.values())

    return call


def assert_agrees(path, *calls, oracle=None):
    """Each of `calls` is a list of inputs. Variables carry over from one to the next."""
    ours, theirs = interpreted(path), oracle or LiteRT(path)
    for inputs in calls:
        assert_close(ours(*inputs), theirs(*inputs))


def ops_at(path, level):
    module = rnnc.load(path)
    rnnc.Pipeline.parse(f"to-{level}").run(module)
    return list(module.walk())
