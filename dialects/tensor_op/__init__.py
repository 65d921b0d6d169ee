"""What every tensor-level op is built on."""

from rnnc.dialects.tensor_op.axis_map import AxisMap, Label, Relation, Relations, Scanned, Windowed
from rnnc.dialects.tensor_op.op import OperandGroup, TensorOp, TypeContext, segments

__all__ = [
    "AxisMap",
    "Label",
    "OperandGroup",
    "Relation",
    "Relations",
    "Scanned",
    "TensorOp",
    "TypeContext",
    "Windowed",
    "segments",
]
