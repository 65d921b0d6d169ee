"""The recurrent ops, as `rnn` layers. Their states are variables, which they write in place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rnnc.dialects import rnn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.rnn.layer import BACK
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import differ, product
from rnnc.frontends.operations.masks import diagonals
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.ops.activations import fused
from rnnc.frontends.tflite.ops.products import times_rows
from rnnc.frontends.tflite.table import entry
from rnnc.support.errors import CompileError

_ACTIVATIONS = {
    "NONE": "affine(1.0, 0.0)",
    "RELU": "relu",
    "RELU_N1_TO_1": "clip(-1.0, 1.0)",
    "RELU6": "clip(0.0, 6.0)",
    "TANH": "tanh",
}
_EPSILON = 1e-8
"""Of the layer norm of an LSTM's gates."""


@dataclass(frozen=True)
class _Sweep:
    """One direction of a layer."""

    x: Tensor
    """Time comes first."""
    states: Sequence[int]
    """Their positions among the inputs."""
    weights: dict[str, Tensor]
    options: dict[str, object]

    def initial(self, node: Node) -> list[Tensor]:
        """A variable may have any shape with the right number of elements."""
        hidden = self.weights["weight_hh"].shape
        sizes = (hidden[1], hidden[0] // 4)
        pairs = zip(self.states, sizes, strict=False)
        return [node.input(position).reshape(self.x.shape[1], size) for position, size in pairs]

    def form(self) -> object:
        return self.x, self.options, {name: x.shape for name, x in self.weights.items()}


def _activation(node: Node) -> str:
    if (name := node.activation()) not in _ACTIVATIONS:
        raise CompileError(f"the activation {name} is not supported")
    return _ACTIVATIONS[name]


def _steps(node: Node, position: int = 0) -> Tensor:
    if node.op in ("LSTM", "RNN"):
        return node.input(position, rank=2)[None]
    return _turned(node, node.input(position, rank=3))


def _turned(node: Node, x: Tensor) -> Tensor:
    return x if node.flag("time_major") else x.transpose(1, 0, 2)


def _layer(
    node: Node, kind: type[rnn.LayerOp], sweeps: Sequence[_Sweep], direction: str = "forward"
) -> Tensor:
    """The output, with time first."""
    b, first = sweeps[0].x.builder, sweeps[0]
    initial = [b.concat(x, 1) for x in zip(*(s.initial(node) for s in sweeps), strict=True)]
    back = {name + BACK: x for sweep in sweeps[1:] for name, x in sweep.weights.items()}
    fields = {**first.weights, **back, **first.options, "direction": direction}
    fields["quantized_state"] = node.quantized_state
    output, *last = b.ops(kind, first.x, *initial, regions=(), **fields)
    for sweep, *states in zip(sweeps, *(x.split(len(sweeps), 1) for x in last), strict=True):
        for position, state in zip(sweep.states, states, strict=True):
            node.update(position, state.reshape(*node.input(position).shape))
    return output


def _one_way(node: Node, kind: type[rnn.LayerOp], sweep: _Sweep) -> Tensor:
    output = _layer(node, kind, [sweep])
    return output[0] if node.op in ("LSTM", "RNN") else _turned(node, output)


def _both_ways(
    node: Node,
    kind: type[rnn.LayerOp],
    sweeps: list[_Sweep],
    second: int,
    second_weights: Callable[[int], Tensor | None],
) -> list[Tensor]:
    """The input `second` joins the first, if it has weights. If not, it is the backward one's."""
    b = sweeps[0].x.builder
    if node.optional(second) is not None and 0 not in node.input(second).shape:
        other = _steps(node, second)
        if second_weights(0) is None:
            sweeps[1] = replace(sweeps[1], x=other)
        else:
            x = b.concat([sweeps[0].x, other], 2)
            for i, sweep in enumerate(sweeps):
                both = b.concat([sweep.weights["weight_ih"], *filter(None, [second_weights(i)])], 1)
                sweeps[i] = replace(sweep, x=x, weights=sweep.weights | {"weight_ih": both})
    merges = node.flag("merge_outputs")
    if sweeps[0].form() == sweeps[1].form():
        output = _layer(node, kind, sweeps, "bidirectional")
        outputs = [output] if merges else output.split(2, 2)
    else:
        outputs = [_layer(node, kind, sweeps[:1]), _layer(node, kind, sweeps[1:], "reverse")]
        outputs = [b.concat(outputs, 2)] if merges else outputs
    return [_turned(node, output) for output in outputs]


def _given(node: Node, position: int) -> Tensor | None:
    """Some writers give an empty tensor for one that they leave out."""
    x = node.optional(position)
    return None if x is None or 0 in x.shape else x


def _gates(node: Node, input_gate: int, *others: int) -> Tensor | None:
    """The tensors of the gates, end to end.

    Coupled gates have no input gate here, and no forget gate in `rnn.lstm`. As `1 - sigmoid(f)` is
    `sigmoid(-f)`, the negated forget gate stands in for it.
    """
    if _given(node, others[0]) is None:
        return None
    parts = [node.input(position) for position in others]
    return parts[0].builder.concat([_given(node, input_gate) or -parts[0], *parts], 0)


def _lstm_sweep(node: Node, first: int, states: Sequence[int]) -> _Sweep:
    """The file has the gates in the order i, f, g, o, and `rnn.lstm` has i, f, o, g."""

    def gates(offset: int) -> Tensor | None:
        return _gates(node, *(first + offset + gate for gate in (0, 1, 3, 2)))

    weights = {
        "weight_ih": gates(0),
        "weight_hh": gates(4),
        "peepholes": _gates(node, first + 8, first + 9, first + 10),
        "bias": gates(11),
        "weight_hr": _given(node, first + 15),
        "bias_hr": _given(node, first + 15) and _given(node, first + 16),
    }
    if (hidden := weights["weight_hh"]) is None or hidden.rank != 2 or not weights["weight_ih"]:
        raise ShapeError("the weights of the gates must be matrices")
    x, activation = _steps(node), _activation(node)
    weights["bias"] = weights["bias"] or x.builder.full(hidden.shape[:1], 0, x.element)
    options: dict[str, object] = {"cell_activation": activation, "activation": activation}
    if node.op != "BIDIRECTIONAL_SEQUENCE_LSTM" and _given(node, 21):
        # The norm of a negated gate is negated already.
        scales = [_given(node, 20) or node.input(21), *map(node.input, (21, 23, 22))]
        weights["gate_scales"], options["epsilon"] = x.builder.concat(scales, 0), _EPSILON
    if _given(node, first) is None:
        options["coupled_gates"] = True
    if node.number("cell_clip") > 0:
        options["cell_clip"] = node.number("cell_clip")
    if node.number("proj_clip") > 0 and weights["weight_hr"]:
        options["projection_clip"] = node.number("proj_clip")
    return _Sweep(x, states, {name: w for name, w in weights.items() if w}, options)


@entry("LSTM", "UNIDIRECTIONAL_SEQUENCE_LSTM")
def lstm(node: Node, b: Builder) -> Tensor | list[Tensor]:
    if node.choice("kernel_type", "FULL", "BASIC") == "BASIC":
        return _basic_cell(node, b)
    if node.flag("diagonal_recurrent_tensors"):
        given = (i for i in range(5, 9) if _given(node, i))
        node = node.with_inputs({i: _diagonal(node.input(i, rank=1)) for i in given})
    return _one_way(node, rnn.LstmOp, _lstm_sweep(node, 1, (18, 19)))


def _basic_cell(node: Node, b: Builder) -> list[Tensor]:
    """That of TensorFlow 1. Its last two outputs are scratch, and `raise-cells` finds the rest."""
    if node.activation() != "TANH":
        raise CompileError("the BASIC kernel takes only TANH")
    both = b.concat([node.input(0), node.input(1)], -1)
    sums = times_rows(both, node.input(2, rank=2)) + node.input(3)
    i, g, f, o = sums.split(4, -1)
    c = b.sigmoid(f) * node.input(4) + b.sigmoid(i) * b.tanh(g)
    h = b.sigmoid(o) * b.tanh(c)
    node.update(1, h)
    node.update(4, c)
    return [h, c, both, sums]


def _diagonal(x: Tensor) -> Tensor:
    square = x.broadcast_to(x.shape * 2)
    return x.builder.where(x.builder.compare("eq", diagonals(square), 0), square, 0)


@entry("BIDIRECTIONAL_SEQUENCE_LSTM")
def bidirectional_lstm(node: Node, b: Builder) -> list[Tensor]:
    def second_weights(sweep: int) -> Tensor | None:
        return _gates(node, *(40 + 4 * sweep + gate for gate in (0, 1, 3, 2)))

    sweeps = [_lstm_sweep(node, 1, (35, 36)), _lstm_sweep(node, 18, (37, 38))]
    return _both_ways(node, rnn.LstmOp, sweeps, 39, second_weights)


def _simple_sweep(node: Node, first: int) -> _Sweep:
    weights = {
        "weight_ih": node.input(first, rank=2),
        "weight_hh": node.input(first + 1, rank=2),
        "bias": node.input(first + 2),
    }
    return _Sweep(_steps(node), [first + 3], weights, {"activation": _activation(node)})


@entry("RNN", "UNIDIRECTIONAL_SEQUENCE_RNN")
def simple(node: Node, b: Builder) -> Tensor:
    return _one_way(node, rnn.SimpleOp, _simple_sweep(node, 1))


@entry("BIDIRECTIONAL_SEQUENCE_RNN")
def bidirectional_simple(node: Node, b: Builder) -> list[Tensor]:
    sweeps = [_simple_sweep(node, 1), _simple_sweep(node, 5)]
    return _both_ways(node, rnn.SimpleOp, sweeps, 9, lambda sweep: _given(node, 10 + sweep))


@entry("GRU")
def gru(node: Node, b: Builder) -> Tensor:
    """Circle's, as ONE's kernels compute it: the gates are z, r, n, and the state is only read.

    They take the first weights for the input's, though ONE calls those `hidden_hidden`. ONE's
    `fuse_gru` puts time first without setting `time_major`, which the state's batch gives away.
    """
    if node.activation() not in ("NONE", "TANH"):
        raise CompileError(f"the activation {node.activation()} is not supported")
    x, state, pairs = node.input(0, rank=3), node.input(5), [(1, 2), (3, 4)]
    if differ(node.input(1, rank=2).shape[1], x.shape[2]):
        pairs.reverse()
    fields: dict[str, Tensor] = {}
    for suffix, (weight, bias) in zip(("ih", "hh"), pairs, strict=True):
        rows = node.input(weight, rank=2)
        zeros = b.full(rows.shape[:1], 0, rows.element)
        for name, given in (("weight", rows), ("bias", _given(node, bias) or zeros)):
            z, r, n = given.unflatten(0, 3, given.shape[given.axis(0)] // 3).split(3, 0)
            fields[f"{name}_{suffix}"] = b.concat([r[0], z[0], n[0]], 0)
    size = fields["weight_hh"].shape[1]
    batch, is_sequence = product(state.shape) // size, node.flag("return_sequences")
    is_turned = not node.flag("time_major") and not differ(x.shape[0], batch)
    x = x.move_axis(0, 1) if is_turned else x
    y, *_ = b.ops(
        rnn.GruOp, x, state.reshape(batch, size), regions=(), output_sequence=is_sequence, **fields
    )
    if is_sequence:
        return y.move_axis(0, 1) if is_turned else y
    rank = len(node.result().shape)
    return y[:, None] if is_turned and rank == 3 else y.with_rank(rank)


@entry("SVDF")
def svdf(node: Node, b: Builder) -> Tensor:
    """Each filter weighs the last few values of its feature, and `rank` filters make a unit."""
    x, features, time = (node.input(position, rank=2) for position in range(3))
    (filters, memory), batch, rank = time.shape, x.shape[0], node.integer("rank")
    if rank < 1:
        raise ShapeError(f"rank must be positive, found {rank}")
    past = node.input(4).reshape(batch, filters, memory)
    values = b.concat([past[..., 1:], times_rows(x, features)[..., None]], 2)
    node.update(4, values.reshape(*node.input(4).shape))
    units = (filters // rank, rank * memory)
    y = b.contract("buk,uk->bu", values.reshape(batch, *units), time.reshape(*units))
    return fused(node, y if (bias := node.optional(3)) is None else y + bias)
