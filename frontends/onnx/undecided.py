"""Finds the inputs on which a rank or an axis depends, so that a caller can fix them."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from xdsl.dialects import func, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, BlockArgument, SSAValue

from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import element_type, is_float
from rnnc.dialects.module.entry import INPUT_NAMES, strings
from rnnc.dialects.shape_analysis import Origin, ShapeAnalysis
from rnnc.dialects.shape_rules import ShapeError, is_small, static_shape
from rnnc.dialects.symbolic import Size, symbols_in
from rnnc.support.errors import CompileError
from rnnc.support.regions import read_by

_Unknown: TypeAlias = Origin | SSAValue
"""What a symbol stands for, or all that a value holds."""


class Undecided(CompileError):
    """The model can be imported only once these sizes and values of its inputs are given."""

    input_sizes: frozenset[tuple[str, int]] = frozenset()
    input_values: frozenset[str] = frozenset()


def decided(b: Builder, sizes: Sequence[Size], what: str) -> list[int]:
    """`sizes`, which must be known now because a rank or an axis depends on them.

    If no inputs can tell, it is a `ShapeError`, which spares the calls that do not come here.
    """
    if (static := static_shape(sizes)) is not None:
        return list(static)
    input_sizes: set[tuple[str, int]] = set()
    input_values: set[str] = set()
    for name, unknown in _inputs_behind(b.shapes, sizes):
        if isinstance(unknown, Origin):
            input_sizes.add((name, unknown.position))
        elif _can_be_fixed(b.shapes, unknown):
            input_values.add(name)
        else:
            message = f"{what} must not depend on the data in input {name!r}"
            raise ShapeError(message, b.location)
    causes = [f"axis {axis} of input {name!r}" for name, axis in sorted(input_sizes)]
    causes += [f"the value of input {name!r}" for name in sorted(input_values)]
    if not causes:
        raise ShapeError(f"{what} must be known when the model is compiled", b.location)
    error = Undecided(f"to tell {what}, {' and '.join(causes)} must be known", b.location)
    error.input_sizes, error.input_values = frozenset(input_sizes), frozenset(input_values)
    raise error


def _can_be_fixed(shapes: ShapeAnalysis, argument: SSAValue) -> bool:
    """Whether an input is a setting, which is worth a compilation for each value, and not data."""
    shape = shapes.shape(argument)
    is_list = len(shape) == 1 and not is_float(element_type(argument))
    return is_small(shape) or (is_list and static_shape(shape) is None)


def _inputs_behind(shapes: ShapeAnalysis, sizes: Sequence[Size]) -> Iterator[tuple[str, _Unknown]]:
    pending: list[_Unknown] = _origins(shapes, sizes)
    seen: set[_Unknown] = set()
    while pending:
        unknown = pending.pop()
        if isinstance(unknown, Origin) and unknown.is_element:
            unknown = unknown.value
        if unknown in seen:
            continue
        seen.add(unknown)
        name = _input_name(unknown.value if isinstance(unknown, Origin) else unknown)
        if name is None:
            pending += _causes(shapes, unknown)
        else:
            yield name, unknown


def _origins(shapes: ShapeAnalysis, sizes: Sequence[Size]) -> list[_Unknown]:
    return [shapes.origins[name] for name in symbols_in(*sizes)]


def _input_name(value: SSAValue) -> str | None:
    if not (isinstance(value, BlockArgument) and isinstance(value.block.parent_op(), func.FuncOp)):
        return None
    module = value.block.get_toplevel_object()
    assert isinstance(module, ModuleOp)
    return strings(module, INPUT_NAMES)[value.index]


def _causes(shapes: ShapeAnalysis, unknown: _Unknown) -> Sequence[_Unknown]:
    """What to learn first. The next import may ask for more."""
    value = unknown.value if isinstance(unknown, Origin) else unknown
    elements = shapes.elements(value)
    if unknown is value and elements is not None and None not in elements:
        return _origins(shapes, list(elements.flat))
    owner = value.owner
    if isinstance(owner, Block):
        return []
    if isinstance(owner, scf.IfOp):
        return [owner.cond]
    if isinstance(unknown, SSAValue):
        return list(read_by(owner))
    # A size follows from the operands' sizes, and from those operands that hold sizes.
    sizes = [size for operand in owner.operands for size in shapes.shape(operand)]
    settings = [operand for operand in owner.operands if shapes.elements(operand) is not None]
    return [*_origins(shapes, sizes), *settings]
