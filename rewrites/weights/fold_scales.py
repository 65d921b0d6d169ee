"""Folds constant factors and terms that follow a product into its weights and its bias."""

from dataclasses import dataclass

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, f32, f64
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import dtype_of, element_type
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.folding import constant_source
from rnnc.rewrites.patterns import apply_patterns, rule
from rnnc.support.arrays import Array


@dataclass(frozen=True)
class _Affine:
    """`product + bias`, where nothing else reads the product."""

    product: prim.ContractOp
    bias: Array | None


@rule
def fold_scale(op: prim.MulOp | prim.DivOp, b: Builder) -> Tensor | None:
    """(x @ w + c) * s -> x @ (w * s) + c * s, where `s` varies only along axes of `w`"""
    if (found := _affine_and_constant(op, b)) is None:
        return None
    affine, scale = found
    product = affine.product
    side = int(isinstance(product.rhs.owner, prim.ConstantOp))
    weights = prim.constant_value(product.operands[side])
    own, result = product.labels[side], product.labels[2]
    varying = "".join(letter for letter, size in zip(result, scale.shape, strict=True) if size != 1)
    # Weights that are shared would be held twice.
    if weights is None or not product.operands[side].has_one_use() or set(varying) - set(own):
        return None
    with np.errstate(all="ignore"):
        scale = scale.astype(np.float64) ** (-1 if isinstance(op, prim.DivOp) else 1)
        scaled = np.einsum(f"{own},{varying}->{own}", weights, scale.squeeze())
        arrays = [scaled] if affine.bias is None else [scaled, affine.bias * scale]
        arrays = [np.asarray(array, weights.dtype) for array in arrays]
    if not all(np.isfinite(array).all() for array in arrays) or not _stays_small(arrays[1:], found):
        return None
    with b.located(product.location):
        (y,) = b.rebuild(product, **{("lhs", "rhs")[side]: b.constant(arrays[0])})
    return y if affine.bias is None else y + b.constant(arrays[1])


@rule
def merge_biases(op: prim.AddOp | prim.SubOp, b: Builder) -> Tensor | None:
    """(x @ w + c) + d -> x @ w + (c + d)"""
    found = _affine_and_constant(op, b)
    if found is None or (bias := found[0].bias) is None:
        return None
    affine, term = found
    with np.errstate(all="ignore"):
        total = bias - term if isinstance(op, prim.SubOp) else bias + term
    if not np.isfinite(total).all() or not _stays_small([total], found):
        return None
    return b.tensor(affine.product.result) + b.constant(total)


def _affine_and_constant(op: prim.ElementwiseOp, b: Builder) -> tuple[_Affine, Array] | None:
    # With 16 bits, each rounding that is saved would show in the result.
    if element_type(op.result) not in (f32, f64):
        return None
    found = _value_and_constant(op, b)
    if found is None:
        return None
    value, constant = found
    bias, inner = None, value.owner
    if isinstance(inner, prim.AddOp | prim.SubOp):
        if (found := _value_and_constant(inner, b)) is None:
            return None
        value, bias = found[0], -found[1] if isinstance(inner, prim.SubOp) else found[1]
    if not isinstance(value.owner, prim.ContractOp) or value.owner.parent is not op.parent:
        return None
    return _Affine(value.owner, bias), np.asarray(constant, dtype_of(element_type(value)))


def _value_and_constant(op: prim.ElementwiseOp, b: Builder) -> tuple[SSAValue, Array] | None:
    """The operands of `value op constant`, if `op` is the value's only user."""
    commutes = isinstance(op, prim.AddOp | prim.MulOp)
    for value, other in (op.operands, op.operands[::-1])[: 1 + commutes]:
        constant = constant_source(b.tensor(other))
        if constant is not None and value.has_one_use() and not b.shapes.requirements(op):
            return value, constant
    return None


def _stays_small(biases: list[Array], found: tuple[_Affine, Array]) -> bool:
    """A row and a column must not be merged into a matrix."""
    affine, constant = found
    limit = max(constant.size, 0 if affine.bias is None else affine.bias.size)
    return all(bias.size <= limit for bias in biases)


@dataclass(frozen=True)
class FoldScalesPass(ModulePass):
    """Fold constant scales and shifts, such as a batch norm, into the product that they follow."""

    name = "fold-scales"
    contract = Contract(TENSORS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        apply_patterns(op, [fold_scale, merge_biases])
