"""Rules on operands that several layers state."""

from xdsl.ir import Attribute, SSAValue

from rnnc.dialects.elements import element_type, is_float
from rnnc.dialects.shape_rules import Shape, ShapeContext


def expect_floats(context: ShapeContext, label: str, *operands: SSAValue | None) -> Attribute:
    """The one float type that the operands hold."""
    elements = list(dict.fromkeys(element_type(x) for x in operands if x is not None))
    context.expect(
        len(elements) == 1 and is_float(elements[0]),
        f"{label} operands must be floats of one type, got {' and '.join(map(str, elements))}",
    )
    return elements[0]


def ranked_shape(context: ShapeContext, label: str, name: str, x: SSAValue, rank: int) -> Shape:
    """The shape of the operand `x`, which has `rank`."""
    shape = context.shape(x)
    context.expect(len(shape) == rank, f"{label} {name} must have rank {rank}, got {len(shape)}")
    return shape


def require_shape(
    context: ShapeContext, label: str, shape: Shape, **operands: SSAValue | None
) -> None:
    """Each of the operands that is there has `shape`."""
    for name, operand in operands.items():
        if operand is not None:
            for axis, size in enumerate(ranked_shape(context, label, name, operand, len(shape))):
                message = f"{label} {name} has the wrong shape: axis {axis} is {{}}, not {{}}"
                context.same(size, shape[axis], message)
