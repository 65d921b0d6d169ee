"""Builds tensor-level IR from Python operators."""

from rnnc.dialects.builder.builder import Builder, Tensors
from rnnc.dialects.builder.complex import Complex
from rnnc.dialects.builder.tensor import Operand, Tensor

__all__ = ["Builder", "Complex", "Operand", "Tensor", "Tensors"]
