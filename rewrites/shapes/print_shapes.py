"""Shows what the shape analysis knows."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass
from xdsl.printer import Printer

from rnnc.dialects.elements import is_tensor
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.size_syntax import format_sizes
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.support.regions import blocks_of


@dataclass(frozen=True)
class PrintShapesPass(ModulePass):
    """Print each tensor's shape, its known elements, and what is left to check at run time.

    // %pads: [4] = [2, 0, ?, 0]
    // %padded: [x.dim0 + pads.at2 + 2, 40]
    """

    name = "print-shapes"
    contract = Contract(TENSORS, keeps_checks=True)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in op.ops:
            if isinstance(function, func.FuncOp):
                _print_function(function)


def _print_function(function: func.FuncOp) -> None:
    shapes, printer = ShapeAnalysis(), Printer()

    def print_value(value: SSAValue) -> None:
        if not is_tensor(value):
            return
        fact = shapes.fact(value)
        printer.print_string("// ")
        printer.print_ssa_value(value)
        printer.print_string(f": {format_sizes(fact.shape)}")
        elements = [] if fact.elements is None else list(fact.elements.flat)
        if any(size is not None for size in elements):
            printer.print_string(
                f" = [{', '.join('?' if s is None else str(s) for s in elements)}]"
            )
        printer.print_string("\n")

    printer.print_string(f"// {SymbolRefAttr(function.sym_name)}\n")
    for op in function.walk():
        for result in op.results:
            print_value(result)
        for requirement in shapes.requirements(op) if isinstance(op, TensorOp) else ():
            conditions = ", ".join(f"{margin} >= 0" for margin in requirement.margins)
            printer.print_string(f"//   {op.name} needs {conditions}\n")
        for block in blocks_of(op):
            for argument in block.args:
                print_value(argument)
