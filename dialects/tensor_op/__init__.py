"""What every tensor-level op is built on."""

from rnnc.dialects.tensor_op.op import OperandGroup, TensorOp, TypeContext, segments

__all__ = ["OperandGroup", "TensorOp", "TypeContext", "segments"]
