"""The same op on other axes, which is how every pass moves an op that has an axis map.

A pass changes the labels and the sizes, asks `accepts`, and only then builds with `rebuilt`.
"""

from collections.abc import Sequence
from typing import NoReturn

from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint
from xdsl.traits import is_side_effect_free

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.elements import element_type, tensor_type
from rnnc.dialects.shape_rules import Shape, ShapeContext, ShapeError
from rnnc.dialects.symbolic import Size, differ, product
from rnnc.dialects.tensor_op import AxisMap, Label, Relation, Scanned, TensorOp, Windowed
from rnnc.support.errors import CompileError


def is_named(op: object) -> bool:
    """Whether `op` may have a map, and is no primitive: a layer of rnnc's, or a user's op."""
    return (
        isinstance(op, TensorOp)
        and not isinstance(op, prim.ElementwiseOp)
        and not op.name.startswith("prim.")
        and type(op).axis_map is not TensorOp.axis_map
    )


def is_custom(op: Operation) -> bool:
    """Whether `op` is a named op from outside rnnc."""
    return is_named(op) and op.dialect_name() not in ("nn", "rnn", "quant")


def axis_map_of(op: Operation, context: ShapeContext) -> AxisMap | None:
    """The map of an op that can be moved. A malformed one is refused."""
    if not isinstance(op, TensorOp) or op.regions or (axes := op.axis_map(context)) is None:
        return None
    if not is_named(op):
        return axes
    verify_axis_map(op, axes, context)
    return axes if op.results and is_side_effect_free(op) else None


def mapped_operands(op: TensorOp) -> Sequence[SSAValue]:
    return op.operands[: len(op.operands) - len(op.size_operands)]


def mapped_shapes(op: TensorOp, context: ShapeContext) -> list[Shape]:
    """The shape that goes with each of the map's `tensors`."""
    return [context.shape(value) for value in (*mapped_operands(op), *op.results)]


def sizes_along(label: Label, axes: AxisMap, shapes: Sequence[Shape]) -> list[Size]:
    """How many indices `label` has, in each tensor that has it."""
    return [
        product(size for own, size in zip(labels, shape, strict=True) if own == label)
        for labels, shape in zip(axes.tensors, shapes, strict=True)
        if label in labels
    ]


def verify_axis_map(op: TensorOp, axes: object, context: ShapeContext) -> None:
    """Refuse what the shapes show to be wrong. `check_axis_maps` looks at values too."""

    def refuse(problem: str) -> NoReturn:
        raise CompileError(f"{op.name}: its axis map {problem}", op.location)

    if not isinstance(axes, AxisMap):
        refuse(f"must be an AxisMap or None, got {type(axes).__name__}")
    shapes, count = mapped_shapes(op, context), len(mapped_operands(op))
    ranks = [len(shape) for shape in shapes]
    if len(axes.operands) != count or [len(labels) for labels in axes.tensors] != ranks:
        refuse(
            f"{axes} does not fit operands of ranks {ranks[:count]} and results of {ranks[count:]}"
        )
    for label in dict.fromkeys((*axes.labels, *axes.relations)):
        relation, sizes = axes.relation(label), sizes_along(label, axes, shapes)
        if not sizes:
            refuse(f"{axes} has no label {label!r}")
        if label in axes.relations and not _can_be_stated(relation):
            refuse(
                f"can call {label!r} only Windowed, Scanned, REPEATED or MIXED, got {relation!r}"
            )
        if isinstance(relation, Scanned):
            last = [labels for labels in axes.results if label not in labels]
            if [x for i in relation.states for x in axes.operands[i : i + 1]] != last:
                refuse(f"{axes} must have its states as the results without {label!r}")
            continue
        if relation in (Relation.REDUCED, Relation.MIXED):
            continue
        if not all(label in labels for labels in axes.results):
            refuse(f"{axes} must have {label!r} in every result, or call it MIXED")
        if label not in axes.relations and any(differ(size, sizes[0]) for size in sizes):
            refuse(f"{axes} carries {label!r}, but its axes have the sizes {sizes}")


def _can_be_stated(relation: object) -> bool:
    return isinstance(relation, Windowed | Scanned) or relation in (
        Relation.REPEATED,
        Relation.MIXED,
    )


def accepts(op: TensorOp, axes: AxisMap, new: AxisMap, shapes: Sequence[Shape], b: Builder) -> bool:
    """Whether `op`, whose map is `axes`, can have the map `new` and these shapes.

    The ops of `prim` decline for themselves. Any other is built on trial, and must then have that
    map and those shapes. A map does not tell its other axes apart, so they must keep their order.
    """
    if not is_named(op):
        return new.properties(new, shapes[len(new.operands)]) is not None
    if _uncarried(axes) != _uncarried(new):
        return False
    values = mapped_operands(op)
    block = Block(arg_types=map(tensor_type, map(element_type, values), shapes))
    b.shapes.assume(block, shapes[: len(values)])
    trial = Builder(InsertPoint.at_end(block), b.shapes, op.location)
    # An operand that stays as it is may be read as sizes.
    operands = [
        trial.tensor(value if b.shapes.shape(value) == shape else argument)
        for value, argument, shape in zip(values, block.args, shapes, strict=False)
    ]
    try:
        if new.properties(new, shapes[len(values)]) is None:
            return False
        rebuilt(op, new, operands, shapes[len(values)])
        other = block.last_op
        assert isinstance(other, TensorOp)
        return (
            mapped_shapes(other, b.shapes) == list(shapes)
            and _margins(other, b) <= _margins(op, b)
            and (found := other.axis_map(b.shapes)) is not None
            and _without_names(found) == _without_names(new)
        )
    except (ShapeError, ValueError, IndexError):
        # A rule that was written for one rank may just unpack its shapes.
        return False
    finally:
        block.drop_all_references()


def _uncarried(axes: AxisMap) -> list[list[Label]]:
    return [[label for label in labels if not axes.carries(label)] for labels in axes.tensors]


def _margins(op: TensorOp, b: Builder) -> set[Size]:
    return {margin for needed in b.shapes.requirements(op) for margin in needed.margins}


def _without_names(axes: AxisMap) -> object:
    order = axes.labels
    return [[*map(order.index, x)] for x in axes.tensors], [*map(axes.relation, order)]


def rebuilt(op: TensorOp, new: AxisMap, operands: Tensors, shape: Shape) -> list[Tensor]:
    """The results of `op` with a map that it accepts. The first has `shape`."""
    groups = with_operands(op, operands)
    results = operands[0].builder.rebuild(op, **groups, **(new.properties(new, shape) or {}))
    for result, old in zip(results, op.results, strict=True):
        result.value.name_hint = old.name_hint
    return results


def with_operands(op: TensorOp, operands: Tensors) -> dict[str, object]:
    """`operands` in the place of those of `op`, by name."""
    given = iter(operands)
    return {
        name: next(given) if isinstance(group, SSAValue) else group and [next(given) for _ in group]
        for name, group in op.operand_groups().items()
    }
