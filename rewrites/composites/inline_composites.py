"""`inline-composites`: each `composite.call` gives way to its decomposition."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from rnnc.dialects import composite
from rnnc.rewrites.claims import registered_claims
from rnnc.rewrites.composites.functions import inline_functions
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.rewrites.decompose.registry import composite_names
from rnnc.support.names import check_known


@dataclass(frozen=True)
class InlineCompositesPass(ModulePass):
    """Inline composites, or only those in `names`, but for those in `keep`.

    The inlined ops take the call's location. Decompositions left unused are erased.
    """

    name = "inline-composites"
    contract = Contract(TENSORS, prefers=Form.COMPOSED, leaves=Form.DECOMPOSED)

    names: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if self.names or self.keep:
            present = {x.composite.data for x in op.walk() if isinstance(x, composite.CallOp)}
            known = present | composite_names() | {x.composite for x in registered_claims()}
            check_known("composite", (*self.names, *self.keep), known)
        inline_functions(op, self._decomposition)

    def _decomposition(self, op: Operation) -> SymbolRefAttr | None:
        if not isinstance(op, composite.CallOp) or op.composite.data in self.keep:
            return None
        return op.decomposition if not self.names or op.composite.data in self.names else None
