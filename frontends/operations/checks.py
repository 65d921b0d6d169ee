"""Conditions on the elements of tensors."""

from xdsl.dialects.builtin import i64

from rnnc.dialects.builder import Tensor
from rnnc.dialects.symbolic import Size


def truth(condition: Tensor) -> Size:
    """1 if a condition holds, else 0."""
    return condition.astype(i64).items()[0]


def require_all(conditions: Tensor, message: str) -> None:
    conditions.builder.require(truth(conditions.reduce("min")) - 1, message)
