"""Reads the operands that say how an op works: axes, shapes, counts and conditions."""

from collections.abc import Sequence

from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import is_bool, is_integer
from rnnc.dialects.shape_rules import Shape, ShapeError
from rnnc.dialects.symbolic import Size
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.undecided import decided


def sizes_in(tensor: Tensor, what: str) -> Shape:
    """A list of integers. They may be left to run time, but their number may not."""
    if not is_integer(tensor.element) or tensor.rank > 1:
        raise ShapeError(f"{what} must be a list of integers, found {tensor.value.type}")
    decided(tensor.builder, tensor.shape, f"the length of {what}")
    return tensor.items()


def scalar(tensor: Tensor, what: str) -> Tensor:
    """A tensor of one element, with rank 0."""
    if any(isinstance(size, int) and size != 1 for size in tensor.shape):
        raise ShapeError(f"{what} must have one element, found {tensor.value.type}")
    return tensor.transpose()


def size_in(tensor: Tensor, what: str) -> Size:
    return sizes_in(scalar(tensor, what), what)[0]


def condition_in(tensor: Tensor) -> Tensor:
    if not is_bool(tensor.element):
        raise ShapeError(f"a condition must be a bool, found {tensor.value.type}")
    return scalar(tensor, "a condition")


def listed(node: Node, name: str, position: int) -> Shape | None:
    """A list of integers that was an attribute in older opsets, and is an input in newer ones."""
    if (tensor := node.optional(position)) is not None:
        return sizes_in(tensor, name)
    return tuple(node.integers(name)) if node.has(name) else None


def listed_axes(node: Node, position: int) -> list[int] | None:
    axes = listed(node, "axes", position)
    return None if axes is None else decided(node.input(0).builder, axes, "the axes")


def normalized(axes: Sequence[int], rank: int) -> list[int]:
    """Distinct axes, counted from the start."""
    if not all(-rank <= axis < rank for axis in axes):
        raise ShapeError(f"axes {list(axes)} are out of range for rank {rank}")
    result = [axis % rank for axis in axes]
    if len(set(result)) < len(result):
        raise ShapeError(f"axes {list(axes)} name an axis twice")
    return result


def require_shape(tensor: Tensor, shape: Sequence[Size | None], what: str) -> list[Size]:
    """`tensor` must have the sizes that are not `None`. Gives `shape` with the others filled in."""
    if tensor.rank != len(shape):
        raise ShapeError(f"{what} must have a shape of rank {len(shape)}, found {tensor.rank}")
    sizes = [own if size is None else size for own, size in zip(tensor.shape, shape, strict=True)]
    for axis, (own, size) in enumerate(zip(tensor.shape, sizes, strict=True)):
        message = f"{what} has the wrong shape: axis {axis} is {{}}, not {{}}"
        tensor.builder.require_equal(own, size, message)
    return sizes


def shaped(tensor: Tensor, shape: Sequence[Size | None], what: str) -> Tensor:
    """`tensor`, which must have the sizes that are not `None`, and is then known to."""
    return tensor.reshape(*require_shape(tensor, shape, what))
