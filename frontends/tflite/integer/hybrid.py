"""Recurrent ops on floats whose weights are integers. What meets a matrix is rounded to bytes."""

from dataclasses import replace

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.dialects.rnn.layer import SYMMETRIC
from rnnc.frontends.tflite.integer.products import as_bytes, float_weights
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.table import ENTRIES, Made, quantized_entry
from rnnc.support.errors import CompileError

_SECOND_INPUT = {"BIDIRECTIONAL_SEQUENCE_LSTM": 39, "BIDIRECTIONAL_SEQUENCE_RNN": 9}


@quantized_entry("RNN", "UNIDIRECTIONAL_SEQUENCE_RNN", *_SECOND_INPUT)
def hybrid(node: Node, b: Builder) -> Made:
    if not is_float(node.input(0).element):
        raise CompileError("it is not supported on quantized inputs")
    is_asymmetric = node.flag("asymmetric_quantize_inputs")
    slots = enumerate(node.operator.inputs)
    changes: dict[int, Tensor] = {
        n: float_weights(node, n) for n, x in slots if x and x.quantization
    }
    for position in {0, _SECOND_INPUT.get(node.op, 0)}:
        if (x := node.optional(position)) is not None and 0 not in x.shape:
            changes[position] = as_bytes(x, [-1], is_asymmetric)
    rounding = replace(node, quantized_state=255 if is_asymmetric else SYMMETRIC)
    return ENTRIES[node.op](rounding.with_inputs(changes), b)
