"""The fully integer LSTM and SVDF."""

import math
from collections.abc import Sequence

import numpy as np
from xdsl.dialects.builtin import i32

from rnnc.dialects import prim, quant
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.dialects.symbolic import at_least
from rnnc.frontends.tflite.integer.affine import Affine
from rnnc.frontends.tflite.integer.hybrid import hybrid
from rnnc.frontends.tflite.model import Slot
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.table import Made, quantized_entry
from rnnc.support.errors import CompileError

# Where an LSTM's inputs start. A group is in the file's order: input, forget, candidate, output.
_INPUT_WEIGHTS, _STATE_WEIGHTS, _PEEPHOLES, _BIASES, _NORMS = 1, 5, 9, 12, 20
_PROJECTION, _PROJECTION_BIAS, _H, _C = 16, 17, 18, 19


def _symmetric(node: Node, position: int, type: str) -> np.float32:
    found = Affine.of(node.slot(position), [type])
    if found.zero_point:
        raise CompileError(f"input {position} must have a zero point of 0")
    return found.scale


@quantized_entry("UNIDIRECTIONAL_SEQUENCE_LSTM", "LSTM")
def lstm(node: Node, b: Builder) -> Made:
    """`LSTM` takes one step."""
    if is_float(node.input(0).element):
        return hybrid(node, b)
    node.choice("kernel_type", "FULL")
    if node.activation() != "TANH":
        raise CompileError(f"the activation {node.activation()} is not supported on integers")
    if (count := len(node.operator.intermediates)) != 5:
        raise CompileError(f"only the integer LSTM with 5 intermediates is supported, not {count}")
    is_step = node.op == "LSTM"
    order = (0, 1, 2) if is_step or node.flag("time_major") else (1, 0, 2)
    x = node.input(0, rank=2)[None] if is_step else node.input(0, rank=3).transpose(*order)
    cells, size = node.input(_STATE_WEIGHTS + 1, rank=2).shape
    h, c = node.input(_H).reshape(x.shape[1], size), node.input(_C).reshape(x.shape[1], cells)
    fields = _gate_fields(node, b) | _output_fields(node)
    fields |= {"cell_bits": _cell_bits(node), "cell_clip": _bound(node, "cell_clip", node.slot(_C))}
    if isinstance(peepholes := fields.get("peepholes"), Tensor) and size != cells:
        # LiteRT takes the size of the projection for that of the peepholes, and models are
        # validated on what that gives: fewer cells have one, and rows that run together mix.
        if not at_least(cells, size) or (order[0] == 0 and x.shape[1] != 1):
            raise CompileError("with this projection and batch, LiteRT misreads the peepholes")
        places = b.elementwise(prim.RemOp, b.iota(peepholes.shape[0]), cells)
        fields["peepholes"] = b.where(places < size, peepholes, 0)
    y, *last = b.ops(quant.IntegerLstmOp, x, h, c, regions=(), **fields)
    for position, value in zip((_H, _C), last, strict=True):
        node.update(position, value.reshape(*node.input(position).shape))
    return y[0] if is_step else y.transpose(*order)


def _cell_bits(node: Node) -> int:
    bits = -math.log2(scale := _symmetric(node, _C, "INT16"))
    if abs(bits - round(bits)) > 1e-3:
        raise CompileError(f"the scale of the cell state must be a power of two, found {scale}")
    return round(bits)


def _bound(node: Node, option: str, of: Slot) -> int | None:
    """A clip in steps of a tensor. Less than a step is none."""
    to = Affine.of(of)
    limit = min(node.number(option), to.wide * 2**16)
    return min(int(np.float32(limit) / to.scale), to.limits[1]) or None if limit > 0 else None


def _gate_fields(node: Node, b: Builder) -> dict[str, object]:
    """The gates' weights, end to end, and the scales that take their products to the sums."""
    gates = [1, 3, 2] if node.optional(_INPUT_WEIGHTS) is None else [0, 1, 3, 2]
    has_norm, between = node.optional(_NORMS + 1) is not None, node.operator.intermediates
    sums = [Affine.of(between[n]).scale if has_norm else np.float32(2**-12) for n in gates]
    source, state = (Affine.of(node.slot(position), ["INT8"]) for position in (0, _H))
    fields: dict[str, object] = {"input_zero_point": source.zero_point}

    def join(name: str, positions: Sequence[int]) -> None:
        fields[name] = b.concat([node.input(position) for position in positions], 0)

    def products(name: str, positions: Sequence[int], type: str, other: float) -> list[float]:
        join(name, positions)
        pairs = zip(positions, sums, strict=False)
        return [float(_symmetric(node, n, type) * np.float32(other) / to) for n, to in pairs]

    of_x, of_h, biases, norms = (
        [first + n for n in gates] for first in (_INPUT_WEIGHTS, _STATE_WEIGHTS, _BIASES, _NORMS)
    )
    join("bias", biases)
    fields["input_scales"] = products("weight_ih", of_x, "INT8", source.wide)
    fields["state_scales"] = products("weight_hh", of_h, "INT8", state.wide)
    if node.optional(_PEEPHOLES + 1) is not None:
        of_c = [_PEEPHOLES + min(n, 2) for n in gates[:-1]]
        fields["peephole_scales"] = products("peepholes", of_c, "INT16", 2.0 ** -_cell_bits(node))
    if has_norm:
        join("norm", norms)
        fields["norm_scales"] = [float(_symmetric(node, n, "INT16")) for n in norms]
    return fields


def _output_fields(node: Node) -> dict[str, object]:
    hidden, state = (
        Affine.of(x, ["INT8"]) for x in (node.operator.intermediates[4], node.slot(_H))
    )
    clip = _bound(node, "proj_clip", node.result())
    fields: dict[str, object] = {
        "hidden_scale": float(np.float32(2**-30 / hidden.wide)),
        "hidden_zero_point": hidden.zero_point,
        "output_zero_point": state.zero_point,
    }
    if node.optional(_PROJECTION) is None:
        return fields
    return fields | {
        "weight_hr": node.input(_PROJECTION),
        "bias_hr": node.optional(_PROJECTION_BIAS),
        "projection_scale": float(
            _symmetric(node, _PROJECTION, "INT8") * hidden.scale / state.scale
        ),
        "projection_clip": clip,
        # Before a projection, LiteRT takes this zero point with the other sign.
        "hidden_zero_point": -hidden.zero_point,
    }


@quantized_entry("SVDF")
def svdf(node: Node, b: Builder) -> Made:
    """LiteRT asks for RELU, and leaves that to the range of the output."""
    if is_float(node.input(0).element):
        return hybrid(node, b)
    if node.activation() not in ("NONE", "RELU"):
        raise CompileError(f"the activation {node.activation()} is not supported on integers")
    x, time, state = node.input(0, rank=2), node.input(2, rank=2), node.input(4)
    source, to = Affine.of(node.slot(0), ["INT8"]), Affine.of(node.result(), ["INT8"])
    rank, kept = node.integer("rank"), float(_symmetric(node, 4, "INT16"))
    if rank < 1:
        raise CompileError(f"the rank must be positive, found {rank}")
    bias = node.input(3, rank=1) if node.optional(3) else b.full([time.shape[0] // rank], 0, i32)
    b.require_equal(bias.shape[-1] * rank, time.shape[0], "the bias is for {} filters, not {}")
    y, memory = b.ops(
        quant.IntegerSvdfOp,
        *(x[None], state.reshape(x.shape[0], *time.shape), node.input(1), time, bias),
        feature_scale=source.wide * float(_symmetric(node, 1, "INT8")) / kept,
        time_scale=kept * float(_symmetric(node, 2, "INT16")) / to.wide,
        input_zero_point=source.zero_point,
        output_zero_point=to.zero_point,
    )
    node.update(4, memory.reshape(*state.shape))
    return y[0]
