"""Rules on operands that several `nn` ops state."""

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


def require_shape(
    context: ShapeContext, label: str, shape: Shape, **operands: SSAValue | None
) -> None:
    """Each of the operands that is there has `shape`."""
    for name, operand in operands.items():
        if operand is None:
            continue
        found = context.shape(operand)
        message = f"{label} {name} must have rank {len(shape)}, got {len(found)}"
        context.expect(len(found) == len(shape), message)
        for axis, sizes in enumerate(zip(shape, found, strict=True)):
            context.same(*sizes, f"{label} axis {axis} of {name} must have size {{}}, got {{}}")
