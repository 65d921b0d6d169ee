"""Seeing through transposes: the order in which a tensor's axes lie in what it is a view of."""

from collections.abc import Sequence

from xdsl.ir import Block, SSAValue

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.prim.reshaping import long_axes
from rnnc.dialects.shape_rules import Shape
from rnnc.rewrites.views.rebuilding import is_named


def untransposed(x: Tensor) -> tuple[Tensor, Sequence[int]]:
    """A tensor and axes with `x == tensor.transpose(*axes)`."""
    owner = x.value.owner
    if isinstance(owner, prim.TransposeOp) and not x.builder.shapes.requirements(owner):
        return x.builder.tensor(owner.input), owner.axes.get_values()
    return x, range(x.rank)


def storage_order(x: Tensor) -> list[int]:
    """The axes of `x` that are not of size 1, in the order that they have before its transpose."""
    return sorted(long_axes(x.shape), key=untransposed(x)[1].__getitem__)


def transposed(x: Tensor, axes: Sequence[int]) -> Tensor:
    """`x.transpose(*axes)`, merged with the transpose, broadcast or reshape that makes `x`."""
    b = x.builder
    source, inner = untransposed(x)
    axes = [axis if axis == prim.NEW_AXIS else inner[axis] for axis in axes]
    shape = tuple(1 if axis == prim.NEW_AXIS else source.shape[axis] for axis in axes)
    moved = [axis for axis, size in zip(axes, shape, strict=True) if size != 1]
    keeps_order = moved == long_axes(source.shape)
    if keeps_order and shape == source.shape:
        return source
    owner = source.value.owner
    if isinstance(owner, prim.BroadcastOp) and sorted(moved) == long_axes(source.shape):
        return transposed(b.tensor(owner.input), axes).broadcast_to(shape)
    if isinstance(owner, prim.ReshapeOp) and keeps_order:
        return b.tensor(owner.input).reshape(*shape)
    return source.transpose(*axes)


def reshaped(x: Tensor, shape: Shape) -> Tensor:
    """`x.reshape(*shape)`, merged with the reshape that makes `x`."""
    owner = x.value.owner
    return (x.builder.tensor(owner.input) if isinstance(owner, prim.ReshapeOp) else x).reshape(
        *shape
    )


def restored(x: Tensor, order: Sequence[int], rank: int) -> Tensor:
    """The inverse of `transposed(x, order)`, for an `x` that had `rank` axes."""
    return transposed(x, [order.index(a) if a in order else prim.NEW_AXIS for a in range(rank)])


def viewed(value: SSAValue) -> SSAValue:
    """The tensor at the start of a chain of views."""
    while isinstance(value.owner, prim.ViewOp):
        value = value.owner.input
    return value


def is_computed(value: SSAValue, block: Block | None) -> bool:
    """Whether `value` comes from an op of `block` that will be in a kernel."""
    owner = value.owner
    return owner.parent is block and (isinstance(owner, prim.Computation) or is_named(owner))


def is_constant(x: Tensor) -> bool:
    """Whether `x` is a constant, or a view of one."""
    return isinstance(viewed(x.value).owner, prim.ConstantOp)
