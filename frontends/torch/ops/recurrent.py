"""`nn.LSTM`, `nn.GRU`, `nn.RNN` and their cells. Each layer of a stack is one `rnn` op."""

from collections.abc import Iterator, Mapping, Sequence

from rnnc.dialects import rnn
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import compute_type
from rnnc.dialects.rnn.layer import BACK
from rnnc.frontends.torch.ops.packing import BatchSizes
from rnnc.frontends.torch.ops.quantized import HIGHEST, QuantizedWeights, rounded
from rnnc.frontends.torch.ops.sources import dropout as refuse_dropout
from rnnc.frontends.torch.table import Call, torch_op

_KINDS: Mapping[str, tuple[type[rnn.LayerOp], Mapping[str, object]]] = {
    "lstm": (rnn.LstmOp, {}),
    "gru": (rnn.GruOp, {}),
    "rnn_tanh": (rnn.SimpleOp, {}),
    "rnn_relu": (rnn.SimpleOp, {"activation": "relu"}),
}


@torch_op("aten", *_KINDS)
def layers(
    call: Call,
    hx: Tensor | Sequence[Tensor],
    params: Sequence[Tensor],
    has_biases: bool,
    num_layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
    x: Tensor | None = None,
    batch_first: bool = False,
    data: Tensor | None = None,
    batch_sizes: Tensor | None = None,
) -> list[Tensor]:
    """One overload has `x` and `batch_first`, and the other a packed sequence."""
    b, (kind, properties) = call.b, _KINDS[call.name]
    packing = None if batch_sizes is None else BatchSizes.of(batch_sizes)
    y = x or data
    assert y is not None
    y = packing.unpack(y) if packing else y.move_axis(1, 0) if batch_first else y

    if is_quantized := isinstance(params[0], QuantizedWeights):
        properties = {**properties, "quantized_state": HIGHEST}
    suffixes = ("", BACK) if bidirectional else ("",)
    sweeps = _sweeps(kind, params, has_biases, num_layers * len(suffixes))
    initial = [_per_layer(state, num_layers, len(suffixes)) for state in _states(hx)]
    final: list[Sequence[Tensor]] = []
    for layer, states in enumerate(zip(*initial, strict=True)):
        y = refuse_dropout(call, y, dropout, train) if layer else y
        y = rounded(call, y) if is_quantized else y
        weights = {
            name + suffix: weight for suffix in suffixes for name, weight in next(sweeps).items()
        }
        y, *states = b.ops(
            kind,
            y,
            *states,
            regions=(),
            lengths=packing and packing.lengths,
            direction="bidirectional" if bidirectional else "forward",
            **weights,
            **properties,
        )
        final.append(states)

    y = packing.pack(y) if packing else y.move_axis(0, 1) if batch_first else y
    return [y, *(_stacked(states, len(suffixes)) for states in zip(*final, strict=True))]


@torch_op("aten", *(f"{name}_cell" for name in _KINDS))
def cell(
    call: Call,
    x: Tensor,
    hx: Tensor | Sequence[Tensor],
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None,
    b_hh: Tensor | None,
) -> Tensor | list[Tensor]:
    """A layer that takes one step."""
    kind, properties = _KINDS[call.name.removesuffix("_cell")]
    if isinstance(w_ih, QuantizedWeights):
        x, properties = rounded(call, x), {**properties, "quantized_state": HIGHEST}
    fields = {"output_sequence": False, **_weights(kind, w_ih, w_hh, b_ih, b_hh), **properties}
    states = call.b.ops(kind, x[None], *_states(hx), regions=(), **fields)
    return states[0] if isinstance(hx, Tensor) else states


def _states(hx: Tensor | Sequence[Tensor]) -> Sequence[Tensor]:
    return [hx] if isinstance(hx, Tensor) else hx


def _per_layer(state: Tensor, layers: int, directions: int) -> list[Tensor]:
    """(layers * directions, B, H) -> (B, directions * H) for each layer"""
    count, batch, hidden = state.shape
    message = "a state has {} rows, but needs {}: one for each layer and direction"
    state.builder.require_equal(count, layers * directions, message)
    if directions == 1:
        return [state[layer] for layer in range(layers)]
    return [s.transpose(1, 0, 2).reshape(batch, 2 * hidden) for s in state.split(layers, 0)]


def _stacked(states: Sequence[Tensor], directions: int) -> Tensor:
    """The inverse of `_per_layer`."""
    halves = [half[None] for state in states for half in state.split(directions, 1)]
    return states[0].builder.concat(halves, 0)


def _sweeps(
    kind: type[rnn.LayerOp], params: Sequence[Tensor], has_biases: bool, count: int
) -> Iterator[dict[str, Tensor]]:
    """The weights of each direction of each layer. Only an LSTM that projects has `hr`."""
    names = ["ih", "hh", *(["bias_ih", "bias_hh"] if has_biases else []), "hr"]
    each = len(params) // count
    for start in range(0, len(params), each):
        yield _weights(kind, **dict(zip(names, params[start : start + each], strict=False)))


def _weights(
    kind: type[rnn.LayerOp],
    ih: Tensor,
    hh: Tensor,
    bias_ih: Tensor | None = None,
    bias_hh: Tensor | None = None,
    hr: Tensor | None = None,
) -> dict[str, Tensor]:
    """The weights of one direction, as the `rnn` op has them."""
    zeros = ih.builder.full(ih.shape[:1], 0, ih.element)
    weights, biases = {"weight_ih": ih, "weight_hh": hh}, (bias_ih or zeros, bias_hh or zeros)
    if kind is rnn.GruOp:
        return weights | {"bias_ih": biases[0], "bias_hh": biases[1]}
    wide = compute_type(ih.element)
    weights["bias"] = biases[0].astype(wide) + biases[1].astype(wide)
    if kind is rnn.LstmOp:
        for name, weight in weights.items():
            i, f, g, o = weight.split(4, 0)
            weights[name] = ih.builder.concat([i, f, o, g], 0)
    return weights if hr is None else weights | {"weight_hr": hr}
