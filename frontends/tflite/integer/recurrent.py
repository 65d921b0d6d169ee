"""The fully integer LSTM and SVDF."""

import math
from collections.abc import Sequence

import numpy as np
from xdsl.dialects.builtin import i32

from rnnc.dialects import quant
from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import is_float
from rnnc.frontends.tflite.integer.affine import Affine
from rnnc.frontends.tflite.integer.hybrid import hybrid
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
    source, state = (Affine.of(node.slot(position), ["INT8"]) for position in (0, _H))
    if (count := len(between := node.operator.intermediates)) != 5:
        raise CompileError(f"only the integer LSTM with 5 intermediates is supported, not {count}")
    gates = [1, 3, 2] if node.optional(_INPUT_WEIGHTS) is None else [0, 1, 3, 2]
    has_norm, hidden = node.optional(_NORMS + 1) is not None, Affine.of(between[4], ["INT8"])
    sums = [Affine.of(between[n]).scale if has_norm else np.float32(2**-12) for n in gates]
    cell_bits = -math.log2(cell := _symmetric(node, _C, "INT16"))
    if abs(cell_bits - round(cell_bits)) > 1e-3:
        raise CompileError(f"the scale of the cell state must be a power of two, found {cell}")
    fields: dict[str, object] = {}

    def group(
        name: str, scales: str, positions: Sequence[int], type: str, of: float | None
    ) -> None:
        """Join the gates' weights. `of` is the scale of what they multiply, on the way to a sum."""
        fields[name] = b.concat([node.input(position) for position in positions], 0)
        own = [_symmetric(node, position, type) for position in positions]
        pairs = zip(own, sums, strict=False)
        fields[scales] = [float(x if of is None else x * np.float32(of) / to) for x, to in pairs]

    group("weight_ih", "input_scales", [_INPUT_WEIGHTS + n for n in gates], "INT8", source.wide)
    group("weight_hh", "state_scales", [_STATE_WEIGHTS + n for n in gates], "INT8", state.wide)
    if node.optional(_PEEPHOLES + 1) is not None:
        positions = [_PEEPHOLES + min(n, 2) for n in gates[:-1]]
        group("peepholes", "peephole_scales", positions, "INT16", 2.0 ** -round(cell_bits))
    if has_norm:
        group("norm", "norm_scales", [_NORMS + n for n in gates], "INT16", None)
    if steps := int(min(max(np.float32(node.number("cell_clip")) / cell, 0), 32767)):
        fields["cell_clip"] = steps
    limit = np.float32(node.number("proj_clip")) / Affine.of(node.result()).scale
    fields["hidden_zero_point"] = hidden.zero_point
    if node.optional(_PROJECTION) is not None:
        scale = _symmetric(node, _PROJECTION, "INT8") * hidden.scale / state.scale
        fields |= {"weight_hr": node.input(_PROJECTION), "bias_hr": node.optional(_PROJECTION_BIAS)}
        fields |= {
            "projection_scale": float(scale),
            "projection_clip": int(np.clip(limit, 0, 127)) or None,
        }
        # Before a projection, LiteRT takes this zero point with the other sign.
        fields["hidden_zero_point"] = -hidden.zero_point

    is_step = node.op == "LSTM"
    order = (0, 1, 2) if is_step or node.flag("time_major") else (1, 0, 2)
    x = node.input(0, rank=2)[None] if is_step else node.input(0, rank=3).transpose(*order)
    sizes = node.input(_STATE_WEIGHTS + 1, rank=2).shape[::-1]
    h, c = (
        node.input(n).reshape(x.shape[1], size) for n, size in zip((_H, _C), sizes, strict=True)
    )
    y, *last = b.ops(
        quant.IntegerLstmOp,
        *(x, h, c),
        regions=(),
        bias=b.concat([node.input(_BIASES + n) for n in gates], 0),
        hidden_scale=float(np.float32(2**-30 / hidden.wide)),
        input_zero_point=source.zero_point,
        output_zero_point=state.zero_point,
        cell_bits=round(cell_bits),
        **fields,
    )
    for position, value in zip((_H, _C), last, strict=True):
        node.update(position, value.reshape(*node.input(position).shape))
    return y[0] if is_step else y.transpose(*order)


@quantized_entry("SVDF")
def svdf(node: Node, b: Builder) -> Made:
    """LiteRT asks for RELU, and leaves that to the range of the output."""
    if is_float(node.input(0).element):
        return hybrid(node, b)
    if node.activation() not in ("NONE", "RELU"):
        raise CompileError(f"the activation {node.activation()} is not supported on integers")
    x, time, state = node.input(0, rank=2), node.input(2, rank=2), node.input(4)
    source, to = Affine.of(node.slot(0), ["INT8"]), Affine.of(node.result(), ["INT8"])
    rank, kept = node.integer("rank"), _symmetric(node, 4, "INT16")
    if rank < 1:
        raise CompileError(f"the rank must be positive, found {rank}")
    bias = node.input(3, rank=1) if node.optional(3) else b.full([time.shape[0] // rank], 0, i32)
    b.require_equal(bias.shape[-1] * rank, time.shape[0], "the bias is for {} filters, not {}")
    y, memory = b.ops(
        quant.IntegerSvdfOp,
        *(x[None], state.reshape(x.shape[0], *time.shape), node.input(1), time, bias),
        feature_scale=float(source.scale * _symmetric(node, 1, "INT8") / kept),
        time_scale=float(kept * _symmetric(node, 2, "INT16") / to.scale),
        input_zero_point=source.zero_point,
        output_zero_point=to.zero_point,
    )
    node.update(4, memory.reshape(*state.shape))
    return y[0]
