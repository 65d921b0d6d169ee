"""The rules by which `sink-transposes` makes views a part of a contraction's equation."""

from collections.abc import Sequence
from string import ascii_letters

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.prim.reshaping import reshape_groups
from rnnc.dialects.symbolic import Size
from rnnc.rewrites.patterns import rule
from rnnc.rewrites.views.axes import estimate
from rnnc.rewrites.views.storage_order import is_constant, restored, storage_order, transposed

LONG_ENOUGH = 8
"""An axis of this size fills a vector, so a longer one is no better as the last."""


@rule
def into_equation(op: prim.ContractOp, b: Builder) -> Tensor | None:
    """contract("km,kn->mn", transpose(x), w) -> contract("mk,kn->mn", x, w)"""
    *labels, result = op.labels
    sides = list(zip(map(b.tensor, op.operands), labels, strict=True))
    units = {own[axis] for x, own in sides for axis, size in enumerate(x.shape) if size == 1}
    orders = [[axis for axis in storage_order(x) if own[axis] not in units] for x, own in sides]
    lhs, rhs = (
        (transposed(x, order), "".join(own[axis] for axis in order))
        for (x, own), order in zip(sides, orders, strict=True)
    )
    stored = _with_best_last([letter for letter in result if letter not in units], [lhs, rhs])
    equation = f"{lhs[1]},{rhs[1]}->{''.join(stored)}"
    if equation == op.equation.data:
        return None
    product = b.contract(equation, lhs[0], rhs[0])
    product.value.name_hint = op.result.name_hint
    return restored(product, [result.index(letter) for letter in stored], len(result))


def _with_best_last(letters: list[str], sides: Sequence[tuple[Tensor, str]]) -> list[str]:
    """Put last the axis that fills vectors best. Only a constant is contiguous along any axis."""

    def lanes(letter: str) -> int:
        holders = [(x, own) for x, own in sides if letter in own]
        if not all(is_constant(x) or own[-1] == letter for x, own in holders):
            return 1
        x, own = holders[0]
        return min(estimate([x.shape[own.index(letter)]]), LONG_ENOUGH)

    if not letters or not any(is_constant(x) for x, _ in sides):
        return letters
    best = max(reversed(letters), key=lanes)
    return [*(letter for letter in letters if letter != best), best]


@rule
def into_result(op: prim.TransposeOp, b: Builder) -> Tensor | None:
    """transpose(contract("abk,kn->abn")) -> contract("abk,kn->ban"), if the last axis stays"""
    product, axes = op.input.owner, op.axes.get_values()
    if not isinstance(product, prim.ContractOp) or not op.input.has_one_use():
        return None
    lhs, rhs, result = product.labels
    order = [axis for axis in axes if axis != prim.NEW_AXIS]
    if order == sorted(order) or len(order) < len(result) or order[-1] != len(result) - 1:
        return None
    if product.parent is not op.parent:
        return None
    b.location = product.location
    (y,) = b.rebuild(product, equation=f"{lhs},{rhs}->{''.join(result[a] for a in order)}")
    return restored(y, [axes.index(axis) for axis in order], len(axes))


@rule
def split_merged_axes(op: prim.ContractOp, b: Builder) -> Tensor | None:
    """contract("mk,kn", reshape(x), w) -> contract("mab,abn", x, reshape(w)), for a constant `w`

    Only if `x` is a view, whose merged axes would have no single stride.
    """
    side = int(isinstance(op.lhs.owner, prim.ConstantOp))
    reshape, weights = op.operands[side].owner, b.tensor(op.operands[1 - side])
    if not isinstance(reshape, prim.ReshapeOp) or not isinstance(reshape.input.owner, prim.ViewOp):
        return None
    x, own, result = b.tensor(reshape.input), op.labels[side], op.labels[2]
    groups = reshape_groups(x.shape, b.shapes.shape(reshape.result)) or []
    unused = [letter for letter in ascii_letters if letter not in op.equation.data]
    if not is_constant(weights) or len(groups) != len(own) or x.rank > len(unused):
        return None
    if any(len(old) > 1 and own[new[0]] in result for old, new in groups):
        return None
    letters: dict[int, str] = {}
    parts: dict[str, list[int]] = {}
    for (old, _), letter in zip(groups, own, strict=True):
        letters.update(zip(old, unused[old[0] :] if len(old) > 1 else letter, strict=False))
        parts[letter] = old
    other, sizes = "", list[Size]()
    for letter, size in zip(op.labels[1 - side], weights.shape, strict=True):
        other += "".join(letters[a] for a in parts[letter]) if letter in parts else letter
        sizes += [x.shape[a] for a in parts[letter]] if letter in parts else [size]
    order = storage_order(x)
    equation = f"{''.join(letters[axis] for axis in order)},{other}->{result}"
    return b.contract(equation, transposed(x, order), weights.reshape(*sizes))
