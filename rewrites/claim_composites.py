"""`claim-composites`: registered kernels lower the composites that they want."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn, cast

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import composite
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.symbolic import differ
from rnnc.rewrites.claims import Kernel, registered_kernels
from rnnc.rewrites.functions import in_use, replace_results
from rnnc.support.errors import CompileError
from rnnc.support.names import check_known


@dataclass(frozen=True)
class ClaimCompositesPass(ModulePass):
    """Replace each composite by the first kernel that takes it, but for the kernels in `skip`.

    A call that all decline is left to `inline-composites`.
    """

    name = "claim-composites"

    skip: tuple[str, ...] = ()

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        registered = registered_kernels()
        check_known("kernel", self.skip, {kernel.name for kernel in registered})
        kernels = [kernel for kernel in registered if kernel.name not in self.skip]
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
    outputs = _checked(outputs, call, kernel, b)
    replace_results(call, [y.value for y in outputs], b)
    return True


def _checked(given: object, call: composite.CallOp, kernel: Kernel, b: Builder) -> list[Tensor]:
    """What a kernel gave, if it can stand for the outputs of `call`."""

    def refuse(problem: str) -> NoReturn:
        raise CompileError(f"kernel {kernel.name!r} gave {problem}", call.location)

    outputs: list[Tensor] = []
    for y in cast(Sequence[object], given) if isinstance(given, Sequence) else [given]:
        if not isinstance(y, Tensor):
            refuse(f"an object of type {type(y).__name__}, not a Tensor or None")
        if y.value.owner is call:
            refuse("an output of the call that it is to replace")
        outputs.append(y)
    expected = [b.tensor(value) for value in call.outputs]
    if len(outputs) != len(expected) or not all(map(_fits, outputs, expected)):
        refuse(f"({_describe(outputs)}), but {kernel.composite} has ({_describe(expected)})")
    return outputs


def _fits(new: Tensor, old: Tensor) -> bool:
    same_kind = (new.element, new.rank) == (old.element, old.rank)
    return same_kind and not any(map(differ, new.shape, old.shape))


def _describe(tensors: Sequence[Tensor]) -> str:
    return ", ".join(f"{x.element} {list(x.shape)}" for x in tensors)
