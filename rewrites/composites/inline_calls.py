"""`inline-calls`: each tensor-level `func.call` gives way to its function's body."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from rnnc.dialects.module.levels import is_tensor_function
from rnnc.rewrites.composites.functions import inline_functions
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.support.regions import function_around


@dataclass(frozen=True)
class InlineCallsPass(ModulePass):
    """Inline the calls that functions on tensors make, and erase the private ones left unused.

    Recursion is refused.
    """

    name = "inline-calls"
    contract = Contract(TENSORS, leaves=Form.INLINED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        inline_functions(op, _callee)


def _callee(op: Operation) -> SymbolRefAttr | None:
    if not isinstance(op, func.CallOp):
        return None
    return op.callee if is_tensor_function(function_around(op)) else None
