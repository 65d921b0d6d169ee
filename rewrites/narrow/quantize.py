"""Stores the weights of a float32 model in a narrow format."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_letters
from typing import TypeAlias, cast

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, f32
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint

from rnnc.dialects import prim, quant
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import element_type
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.rewrites.narrow.accuracy import channel_energies, equalized
from rnnc.rewrites.narrow.formats import FORMATS, Format
from rnnc.rewrites.narrow.products import Side, rewrite_each, sides
from rnnc.support.arrays import Array
from rnnc.support.names import check_known

Reader: TypeAlias = prim.ContractOp | prim.GatherOp


@dataclass(frozen=True)
class Weights:
    """Finite float32 constants, of which `op` sums `depth` at a time or looks up as many."""

    op: Reader
    array: Array
    rows: SSAValue
    """What they are multiplied by, or else the indices."""
    depth: int
    sums: int
    """In how many each number of `rows` has a part, with the other products that read it."""


def weights_of(module: ModuleOp) -> list[Weights]:
    b, found = Builder(InsertPoint.at_end(module.body.block), ShapeAnalysis()), list[Weights]()
    for op in module.walk():
        if isinstance(op, Reader) and element_type(op.result) == f32:
            x, w = _operands(op, b)
            if (array := w.tensor.array) is not None and array.size and np.isfinite(array).all():
                depth, sums = cast("list[int]", [w.depth, w.reuse(x)])
                found.append(Weights(op, array, x.tensor.value, depth, sums))
    shared = Counter[SSAValue]()
    for weights in found:
        shared[weights.rows] += weights.sums
    return [Weights(w.op, w.array, w.rows, w.depth, shared[w.rows]) for w in found if w.depth > 1]


def _operands(op: Reader, b: Builder) -> list[Side]:
    """The weights come last. A table is as those of a product that sums each of its rows."""
    if isinstance(op, prim.ContractOp):
        return sorted(sides(op, b), key=lambda side: side.tensor.array is not None)
    table, letters = b.tensor(op.input), ascii_letters[: b.tensor(op.input).rank]
    return [Side(b.tensor(op.indices), "", ""), Side(table, letters, letters[op.axis.value.data])]


def quantize(module: ModuleOp, formats: Mapping[Operation, Format]) -> None:
    """Store the weights of each of these ops in its format."""
    # Products of the same rows, as the gates of a cell are, must scale them alike to share them.
    energies: dict[tuple[SSAValue, int], Array] = {}
    channels: dict[Operation, tuple[SSAValue, int]] = {}
    reader = Builder(InsertPoint.at_end(module.body.block), ShapeAnalysis())
    for op, format in formats.items():
        if isinstance(op, prim.ContractOp) and format.equalizes:
            x, w = _operands(op, reader)
            letter = w.letters[cast(int, w.longest_summed)]
            channels[op] = key = x.tensor.value, x.letters.index(letter)
            energies[key] = energies.get(key, 0) + channel_energies(w, letter)

    def narrowed(op: Reader, b: Builder) -> Tensor | None:
        if (chosen := formats.get(op)) is None:
            return None
        x, w = _operands(op, b)
        if (key := channels.get(op)) is not None:
            x, w = equalized(x, w, x.letters[key[1]], energies[key])
        if isinstance(op, prim.ContractOp):
            return chosen.product(x, w)
        table = chosen.restored(w)
        return table and table.take(x.tensor, op.axis.value.data)

    rewrite_each(module, narrowed)


def rounds_at_run_time(module: ModuleOp) -> bool:
    """Whether a float's last bit may decide an integer, so that two right runs differ by noise."""
    return any(
        isinstance(op, quant.QuantizeOp) or "quantized_state" in op.properties
        for op in module.walk()
    )


@dataclass(frozen=True)
class QuantizePass(ModulePass):
    """Store the weights of each product and lookup that is large enough to gain in `format`.

    With `int8`, the other operand of a product is quantized too, row by row at run time. The pass
    belongs at the place `constant-weights`, and may leave `quant` ops.
    """

    name = "quantize"
    contract = Contract(TENSORS, needs=Form.INLINED, loses_precision=True)

    format: str = "int8"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        check_known("format", [self.format], FORMATS)
        chosen = FORMATS[self.format]
        quantize(op, {w.op: chosen for w in weights_of(op) if chosen.pays(w.depth, w.sums)})
