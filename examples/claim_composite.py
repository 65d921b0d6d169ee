"""Claim the `rnn` composite from outside rnnc, and lower it to loops of our own.

python examples/claim_composite.py
"""

import numpy as np
from onnx import helper, numpy_helper
from xdsl.dialects import math
from xdsl.dialects.builtin import SymbolRefAttr, f32
from xdsl.traits import SymbolTable

import rnnc
from rnnc.dialects import kernel
from rnnc.extend import Claim, register_claim
from rnnc.lowering.emitter import INDEX, Emitter, buffer_type

INPUTS = ["x", "initial_h", "weight_ih", "weight_hh", "bias"]


def plain_rnn():
    """The function that `kernel.call` runs. It takes the inputs, the outputs and the sizes."""
    buffers = dict.fromkeys([*INPUTS, "output", "h_n"], buffer_type(f32))
    e = Emitter.function("plain_rnn", buffers | dict.fromkeys("TBIH", INDEX))
    x, initial_h, w, r, bias, output, h, steps, batch, inputs, hidden = e.arguments

    def copy(source, target):
        with e.each(batch * hidden) as i:
            e.store(e.load(source, i), target, i)

    def dot(matrix, row, vectors, vector, size):
        def add(k, total):
            return [total + e.load(matrix, row * size + k) * e.load(vectors, vector * size + k)]

        return e.loop(size, add, [e.constant(0, f32)])[0]

    copy(initial_h, h)
    with e.each(steps, name="t") as t:
        y = e.advance(output, t * batch * hidden)
        with e.each(batch, name="b") as b, e.each(hidden, name="j") as j:
            total = dot(w, j, x, t * batch + b, inputs) + dot(r, j, h, b, hidden) + e.load(bias, j)
            e.store(e.apply(math.TanhOp, total), y, b * hidden + j)
        copy(y, h)
    return e.finish()


def lower(call, b):
    operands = [b.tensor(call.named_inputs[name]) for name in INPUTS]
    x, h = operands[:2]
    if x.element != f32:
        return None
    SymbolTable.insert_or_update(call.get_toplevel_object(), plain_rnn())
    (steps, batch, inputs), hidden = x.shape, h.shape[1]
    return b.ops(
        kernel.CallOp,
        operands,
        like=[h.broadcast_to((steps, batch, hidden)), h],
        callee=SymbolRefAttr("plain_rnn"),
        arguments=[steps, batch, inputs, hidden],
    )


# A call with lengths or clip is never offered, since the claim does not say that it knows them.
CLAIM = Claim(
    "plain-rnn",
    "rnn",
    lower,
    attributes={"direction": "forward", "activation": "tanh", "output_sequence": True},
    understands=INPUTS,
)


def layer(dtype, **attributes):
    """An ONNX model of one RNN, of any length and batch size."""
    rng, element = np.random.default_rng(0), helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    shapes = {"W": (1, 5, 3), "R": (1, 5, 5), "B": (1, 10)}
    weights = [rng.uniform(-1, 1, shape).astype(dtype) for shape in shapes.values()]
    graph = helper.make_graph(
        [helper.make_node("RNN", ["X", *shapes], ["Y", "Y_h"], **attributes)],
        "layer",
        [helper.make_tensor_value_info("X", element, ["T", "B", 3])],
        [helper.make_tensor_value_info(name, element, None) for name in ("Y", "Y_h")],
        list(map(numpy_helper.from_array, weights, shapes)),
    )
    return helper.make_model(graph)


def main():
    register_claim(CLAIM)
    for dtype, attributes in [("float32", {}), ("float64", {}), ("float32", {"clip": 0.5})]:
        model = layer(dtype, **attributes)
        module = rnnc.load(model)
        rnnc.Pipeline.parse("to-composite,claim-composites").run(module)
        claimed = any(isinstance(op, kernel.CallOp) for op in module.walk())

        inputs = {"X": np.random.default_rng(1).normal(size=(7, 2, 3)).astype(dtype)}
        outputs = zip(
            rnnc.compile(model).run(None, inputs), rnnc.interpret(model, inputs), strict=True
        )
        error = max(abs(actual - expected).max() for actual, expected in outputs)
        print(f"{dtype} {attributes}: {'claimed' if claimed else 'decomposed'}, error {error:.1e}")


if __name__ == "__main__":
    main()
