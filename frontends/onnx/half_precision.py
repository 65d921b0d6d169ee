"""Keeps float16 results in float32 from one node to the next, as ONNX Runtime does on a CPU.

The rounded value is what a Cast, a Clip, a loop, a branch and the model's caller see.
"""

from collections.abc import Sequence
from dataclasses import replace

from xdsl.dialects.builtin import f16, f32
from xdsl.ir import SSAValue

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.frontends.onnx.lists import Value
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.table import Entry, Outputs
from rnnc.support.limits import MAX_FOLDED_GROWTH

_TYPED_BY_THEMSELVES = (
    *("Cast", "CastLike", "Clip", "EyeLike", "Loop", "MelWeightMatrix", "Range", "Scan"),
    *("SequenceConstruct", "SequenceInsert", "SplitToSequence"),
)


class HalfPrecision:
    def __init__(self) -> None:
        self._unrounded: dict[SSAValue, Tensor] = {}

    def apply(self, entry: Entry, node: Node, b: Builder) -> Outputs:
        """What `entry` makes of `node`."""
        if not _can_widen(node):
            return entry(node, b)
        outputs = entry(replace(node, inputs=list(map(self._widened, node.inputs))), b)
        output = outputs[0] if isinstance(outputs, Sequence) else outputs
        if not isinstance(output, Tensor) or output.element != f32:
            return [output]
        rounded = output.astype(f16)
        self._unrounded[rounded.value] = output
        return rounded

    def _widened(self, tensor: Value | None) -> Value | None:
        if not isinstance(tensor, Tensor) or tensor.element != f16:
            return tensor
        return self._unrounded.get(tensor.value) or tensor.astype(f32)


def _can_widen(node: Node) -> bool:
    floats = [x for x in node.inputs if isinstance(x, Tensor) and is_float(x.element)]
    return (
        {x.element for x in floats} == {f16}
        and node.output_count == 1
        and node.op_type not in _TYPED_BY_THEMSELVES
        and not node.has("output_dtype")
        # Folding would leave a large weight to be converted on every call.
        and all(x.array is None or x.array.nbytes <= MAX_FOLDED_GROWTH for x in floats)
    )
