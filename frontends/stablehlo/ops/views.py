"""Constants, sizes, views and pads. A `dynamic_` op takes as operands what the other has fixed."""

from collections.abc import Sequence

from xdsl.dialects.builtin import i32

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.shape_rules import Shape, static_shape
from rnnc.dialects.symbolic import Size, ceildiv, maximum
from rnnc.frontends.operations.checks import truth
from rnnc.frontends.operations.indexing import moved_inside, updated
from rnnc.frontends.stablehlo.program import Node
from rnnc.frontends.stablehlo.table import Scope, entry


def _shape(node: Node, given: Sequence[Tensor]) -> Shape:
    """That of the result."""
    stated = node.results[0].shape
    computed = given[0].items() if given else stated
    return tuple(x or 0 if size is None else size for size, x in zip(stated, computed, strict=True))


@entry("constant")
def constant(scope: Scope, node: Node) -> Tensor:
    array = node.attributes["value"]
    if array.size > 1 and array.tobytes() == array.flat[0].tobytes() * array.size:
        return scope.b.full(array.shape, array.flat[0], node.results[0].element)
    return scope.b.constant(array)


@entry("iota", "dynamic_iota")
def iota(scope: Scope, node: Node, *sizes: Tensor) -> Tensor:
    shape, axis = _shape(node, sizes), int(node.attributes["iota_dimension"])
    ramp = scope.b.iota(shape[axis]).astype(node.results[0].element)
    axes = (0 if other == axis else prim.NEW_AXIS for other in range(len(shape)))
    return ramp.transpose(*axes).broadcast_to(shape)


@entry("get_dimension_size")
def size(scope: Scope, node: Node, x: Tensor) -> Tensor:
    return scope.b.sizes([x.shape[int(node.attributes["dimension"])]]).reshape().astype(i32)


@entry("@shape_assertion")
def assertion(scope: Scope, node: Node, holds: Tensor, *details: Tensor) -> list[Tensor]:
    message = node.attributes["error_message"].partition(" Using the following")[0]
    for position in range(len(details)):
        message = message.replace(f"{{{position}}}", "?")
    scope.b.require(truth(holds) - 1, message)
    # An input takes the size that it must equal, so that the analysis knows the two as one.
    test = node.operands[0].node
    if test is not None and test.attributes.get("comparison_direction") == "EQ":
        measured, (other,) = test.operands[0].node, scope[test.operands[1]].items()
        if measured is not None and measured.op == "get_dimension_size":
            x, axis = measured.operands[0], measured.attributes["dimension"]
            scope.values[x] = scope[x].narrow(axis, 0, other)
    return []


@entry("reshape", "dynamic_reshape")
def reshape(scope: Scope, node: Node, x: Tensor, *sizes: Tensor) -> Tensor:
    return x.reshape(*_shape(node, sizes))


@entry("broadcast_in_dim", "dynamic_broadcast_in_dim")
def broadcast(scope: Scope, node: Node, x: Tensor, *sizes: Tensor) -> Tensor:
    shape, places = _shape(node, sizes), node.attributes["broadcast_dimensions"]
    axes = (places.index(a) if a in places else prim.NEW_AXIS for a in range(len(shape)))
    return x.transpose(*axes).broadcast_to(shape)


@entry("transpose")
def transpose(scope: Scope, node: Node, x: Tensor) -> Tensor:
    return x.transpose(*node.attributes["permutation"])


@entry("reverse")
def reverse(scope: Scope, node: Node, x: Tensor) -> Tensor:
    for axis in node.attributes["dimensions"]:
        x = x.flip(axis)
    return x


@entry("concatenate")
def concatenate(scope: Scope, node: Node, *pieces: Tensor) -> Tensor:
    return scope.b.concat(pieces, node.attributes["dimension"])


def _lists(node: Node, given: Sequence[Tensor], *names: str) -> list[Shape]:
    return [x.items() for x in given] or [node.attributes[name] for name in names]


@entry("slice", "real_dynamic_slice")
def slice(scope: Scope, node: Node, x: Tensor, *given: Tensor) -> Tensor:
    ranges = zip(*_lists(node, given, "start_indices", "limit_indices", "strides"), strict=True)
    return x.slice([(start, ceildiv(limit - start, step), step) for start, limit, step in ranges])


@entry("dynamic_slice")
def dynamic_slice(scope: Scope, node: Node, x: Tensor, *given: Tensor) -> Tensor:
    sizes = node.attributes["slice_sizes"]
    starts = moved_inside(x, [start.items()[0] for start in given], sizes)
    return x.slice([(start, size, 1) for start, size in zip(starts, sizes, strict=True)])


@entry("dynamic_update_slice")
def update_slice(scope: Scope, node: Node, x: Tensor, part: Tensor, *given: Tensor) -> Tensor:
    return updated(x, part, [start.items()[0] for start in given])


def padded(
    x: Tensor, fill: Tensor, before: Sequence[Size], after: Sequence[Size], between: Sequence[Size]
) -> Tensor:
    """With `between` elements of `fill` between neighbours, and then some at the ends."""
    b = x.builder
    for axis, gap in enumerate(between):
        if gap != 0:
            rows, size = x.unflatten(axis, x.shape[axis], 1), x.shape[axis]
            gaps = fill.broadcast_to([*rows.shape[: axis + 1], gap, *x.shape[axis + 1 :]])
            spread = b.concat([rows, gaps], axis + 1)
            spread = spread.reshape(*x.shape[:axis], size * (gap + 1), *x.shape[axis + 1 :])
            x = spread.narrow(axis, 0, maximum(size * (gap + 1) - gap, 0))
    if all(width == 0 for width in (*before, *after)):
        return x
    if static_shape([*before, *after]) is None:
        return b.op(nn.PadOp, x, b.sizes([*before, *after]), fill=fill, mode="constant")
    return b.op(nn.PadOp, x, fill=fill, before=before, after=after, mode="constant")


@entry("pad", "dynamic_pad")
def pad(scope: Scope, node: Node, x: Tensor, fill: Tensor, *given: Tensor) -> Tensor:
    names = "edge_padding_low", "edge_padding_high", "interior_padding"
    return padded(x, fill, *_lists(node, given, *names))
