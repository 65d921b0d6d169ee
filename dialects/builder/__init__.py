"""Builds tensor-level IR from Python operators."""

from rnnc.dialects.builder.builder import Builder, Tensors
from rnnc.dialects.builder.tensor import Operand, Tensor

__all__ = ["Builder", "Operand", "Tensor", "Tensors"]
