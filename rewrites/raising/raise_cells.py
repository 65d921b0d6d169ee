"""`raise-cells`: recurrent cells that were written out as arithmetic become `rnn` ops."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, f32, f64
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint

from rnnc.dialects import prim
from rnnc.dialects.elements import declared_shape, element_type
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.folding import Folder, FoldingBuilder
from rnnc.rewrites.loops.splitting import split_scan
from rnnc.rewrites.patterns import apply_patterns, erase_dead_ops
from rnnc.rewrites.raising.cells import cells_ending_in
from rnnc.rewrites.raising.columns import Columns
from rnnc.rewrites.raising.layers import LayerWriter
from rnnc.rewrites.raising.loops import layers_in, only_layer, raise_loops


@dataclass(frozen=True)
class RaiseCellsPass(ModulePass):
    """Turn written-out LSTM and GRU cells, and loops over one cell, into `rnn` layers.

    Cells of 16-bit floats stay, since they round after each op and a layer does not.
    """

    name = "raise-cells"
    contract = Contract(TENSORS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        # Decompositions hold cells too, but raising one would undo the forming of its composite.
        if any(inner.dialect_name() == "composite" for inner in op.walk()):
            return
        if _raise_cells(op):
            erase_dead_ops(op)
        if any(len(layers_in(loop)) > 1 for loop in op.walk()):
            apply_patterns(op, [split_scan])
        if any(map(only_layer, op.walk())):
            raise_loops(op)


def _raise_cells(module: ModuleOp) -> int:
    """A cell has two results and ends at the later, so it is no rule: those replace one op."""
    b = FoldingBuilder(InsertPoint.at_end(module.body.block), folder=Folder(module))
    writer, raised = LayerWriter(b), 0
    for op in list(module.walk()):
        if not isinstance(op, prim.AddOp | prim.MulOp) or not declared_shape(op.result):
            continue
        if element_type(op.result) in (f32, f64) and (h := Columns.of(b.tensor(op.result))):
            raised += any(writer.replace(cell, op) for cell in cells_ending_in(h))
    return raised
