"""LSTM, GRU and RNN as the ONNX text gives them, one row at a time in float64.

`onnx.reference` is no oracle here: it ignores lengths, clip, coupled gates and activations. Where
the text is silent this follows ONNX Runtime: a row that takes no step ends with zeros.
"""

import numpy as np

# Each activation, with the defaults of its alpha and beta. None means that it has no default.
ACTIVATIONS = {
    "Relu": (lambda x: np.maximum(0, x), ()),
    "Tanh": (np.tanh, ()),
    "Sigmoid": (lambda x: 1 / (1 + np.exp(-x)), ()),
    "Affine": (lambda x, a, b: a * x + b, (None, None)),
    "LeakyRelu": (lambda x, a: np.where(x >= 0, x, a * x), (0.01,)),
    "ThresholdedRelu": (lambda x, a: np.where(x >= a, x, 0), (1.0,)),
    "ScaledTanh": (lambda x, a, b: a * np.tanh(b * x), (None, None)),
    "HardSigmoid": (lambda x, a, b: np.minimum(np.maximum(a * x + b, 0), 1), (0.2, 0.5)),
    "Elu": (lambda x, a: np.where(x >= 0, x, a * (np.exp(x) - 1)), (1.0,)),
    "Softsign": (lambda x: x / (1 + np.abs(x)), ()),
    "Softplus": (lambda x: np.log(1 + np.exp(x)), ()),
}
DEFAULTS = {"LSTM": ["Sigmoid", "Tanh", "Tanh"], "GRU": ["Sigmoid", "Tanh"], "RNN": ["Tanh"]}
GATES = {"LSTM": 4, "GRU": 3, "RNN": 1}


def bound_activations(op, attributes, directions):
    lists = [list(attributes.get(key, ())) for key in ("activation_alpha", "activation_beta")]
    functions = []
    for name in attributes.get("activations", DEFAULTS[op] * directions):
        function, defaults = ACTIVATIONS[name]
        values = [given.pop(0) if given else d for given, d in zip(lists, defaults, strict=False)]
        functions.append(lambda x, function=function, values=values: function(x, *values))
    count = len(DEFAULTS[op])
    return [functions[d * count : (d + 1) * count] for d in range(directions)]


def step(op, attributes, activations, x, h, c, W, R, Wb, Rb, P):
    """Each weight is a list with one item for each gate."""

    def clip(value):
        limit = attributes.get("clip", np.inf)
        return np.clip(value, -limit, limit)

    def linear(gate):
        return W[gate] @ x + R[gate] @ h + Wb[gate] + Rb[gate]

    if op == "RNN":
        return activations[0](clip(linear(0))), c
    if op == "GRU":
        f, g = activations
        z, r = f(clip(linear(0))), f(clip(linear(1)))
        if attributes.get("linear_before_reset"):
            candidate = g(clip(W[2] @ x + r * (R[2] @ h + Rb[2]) + Wb[2]))
        else:
            candidate = g(clip(W[2] @ x + R[2] @ (r * h) + Rb[2] + Wb[2]))
        return (1 - z) * candidate + z * h, c
    f, g, squash = activations
    i = f(clip(linear(0) + P[0] * c))
    forget = 1 - i if attributes.get("input_forget") else f(clip(linear(2) + P[2] * c))
    c = forget * c + i * g(clip(linear(3)))
    return f(clip(linear(1) + P[1] * c)) * squash(c), c


def reference(op, attributes, inputs):
    """Y, Y_h and Y_c by name, from inputs under their ONNX names."""
    given = {name: np.asarray(array).astype(np.float64) for name, array in inputs.items()}
    batch_first = attributes.get("layout") == 1
    for name in {"X", "initial_h", "initial_c"} & given.keys() if batch_first else ():
        given[name] = given[name].swapaxes(0, 1)
    (T, B, _), (D, width, H) = given["X"].shape, given["R"].shape
    lengths = inputs.get("sequence_lens", [T] * B)
    activations = bound_activations(op, attributes, D)
    Y, Y_h, Y_c = np.zeros((T, D, B, H)), np.zeros((D, B, H)), np.zeros((D, B, H))
    for d in range(D):
        Wb, Rb = np.split(given.get("B", np.zeros((D, 2 * width)))[d], 2)
        weights = [np.split(w, GATES[op]) for w in (given["W"][d], given["R"][d], Wb, Rb)]
        P = np.split(given.get("P", np.zeros((D, 3 * H)))[d], 3)
        backward = d == 1 or attributes.get("direction") == "reverse"
        for row, length in enumerate(lengths):
            h, c = (given.get(f"initial_{s}", np.zeros((D, B, H)))[d, row] for s in "hc")
            for t in range(length)[:: -1 if backward else 1]:
                h, c = step(op, attributes, activations[d], given["X"][t, row], h, c, *weights, P)
                Y[t, d, row], Y_h[d, row], Y_c[d, row] = h, h, c
    if batch_first:
        return {"Y": Y.transpose(2, 0, 1, 3), "Y_h": Y_h.swapaxes(0, 1), "Y_c": Y_c.swapaxes(0, 1)}
    return {"Y": Y, "Y_h": Y_h, "Y_c": Y_c}
