"""`claim-composites`: registered kernels lower the composites that they want."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import composite
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import element_type
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.symbolic import differ
from rnnc.rewrites.claims import Kernel, registered_kernels
from rnnc.rewrites.functions import in_use, replace_results
from rnnc.support.errors import CompileError


@dataclass(frozen=True)
class ClaimCompositesPass(ModulePass):
    """Replace each composite by the first kernel that takes it, but for the kernels in `skip`.

    A call that all decline is left to `inline-composites`.
    """

    name = "claim-composites"

    skip: tuple[str, ...] = ()

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        kernels = [kernel for kernel in registered_kernels() if kernel.name not in self.skip]
        shapes = ShapeAnalysis()
        for root in in_use(op):
            for call in [inner for inner in root.walk() if isinstance(inner, composite.CallOp)]:
                for kernel in kernels:
                    if kernel.matches(call) and _offer(call, kernel, shapes):
                        break


def _offer(call: composite.CallOp, kernel: Kernel, shapes: ShapeAnalysis) -> bool:
    b = Builder(InsertPoint.before(call), shapes, call.location)
    previous = call.prev_op
    outputs = kernel.lower(call, b)
    if outputs is None:
        while (built := call.prev_op) is not None and built is not previous:
            shapes.forget(built)
            Rewriter.erase_op(built)
        return False
    outputs = [outputs] if isinstance(outputs, Tensor) else outputs
    if not _fit(outputs, call, shapes):
        found, expected = (
            ", ".join(map(str, types))
            for types in ([y.value.type for y in outputs], call.result_types)
        )
        message = f"kernel {kernel.name!r} gave ({found}), but {kernel.composite} has ({expected})"
        raise CompileError(message, call.location)
    replace_results(call, [y.value for y in outputs], b)
    return True


def _fit(outputs: Sequence[Tensor], call: composite.CallOp, shapes: ShapeAnalysis) -> bool:
    return len(outputs) == len(call.outputs) and all(
        (new.element, new.rank) == (element_type(old), len(shapes.shape(old)))
        and not any(map(differ, new.shape, shapes.shape(old)))
        for new, old in zip(outputs, call.outputs, strict=True)
    )
