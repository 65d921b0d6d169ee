"""`claim-composites`: registered claims lower the composites that they want."""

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
from rnnc.rewrites.claims import Claim, registered_claims
from rnnc.rewrites.composites.functions import in_use, replace_results
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.support.errors import CompileError, Error
from rnnc.support.names import check_known
from rnnc.support.users_code import with_users_line


@dataclass(frozen=True)
class ClaimCompositesPass(ModulePass):
    """Replace each composite by the first claim that takes it, but for the claims in `skip`.

    A call that all decline is left to `inline-composites`.
    """

    name = "claim-composites"
    contract = Contract(TENSORS, prefers=Form.COMPOSED, leaves=Form.CLAIMED)

    skip: tuple[str, ...] = ()

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        registered = registered_claims()
        check_known("claim", self.skip, {claim.name for claim in registered})
        claims = [claim for claim in registered if claim.name not in self.skip]
        shapes = ShapeAnalysis()
        for root in in_use(op):
            for call in [inner for inner in root.walk() if isinstance(inner, composite.CallOp)]:
                for claim in claims:
                    if claim.matches(call) and _offer(call, claim, shapes):
                        break


def _offer(call: composite.CallOp, claim: Claim, shapes: ShapeAnalysis) -> bool:
    b = Builder(InsertPoint.before(call), shapes, call.location)
    previous = call.prev_op
    try:
        outputs = claim.lower(call, b)
    except Error as error:
        raise with_users_line(error) from None
    if outputs is None:
        while (built := call.prev_op) is not None and built is not previous:
            shapes.forget(built)
            Rewriter.erase_op(built)
        return False
    outputs = _checked(outputs, call, claim, b)
    replace_results(call, [y.value for y in outputs], b)
    return True


def _checked(given: object, call: composite.CallOp, claim: Claim, b: Builder) -> list[Tensor]:
    """What a claim gave, if it can stand for the outputs of `call`."""

    def refuse(problem: str) -> NoReturn:
        raise CompileError(f"claim {claim.name!r} gave {problem}", call.location)

    outputs: list[Tensor] = []
    for y in cast(Sequence[object], given) if isinstance(given, Sequence) else [given]:
        if not isinstance(y, Tensor):
            refuse(f"an object of type {type(y).__name__}, not a Tensor or None")
        if y.value.owner is call:
            refuse("an output of the call that it is to replace")
        outputs.append(y)
    expected = [b.tensor(value) for value in call.outputs]
    if len(outputs) != len(expected) or not all(map(_fits, outputs, expected)):
        refuse(f"({_describe(outputs)}), but {claim.composite} has ({_describe(expected)})")
    return outputs


def _fits(new: Tensor, old: Tensor) -> bool:
    same_kind = (new.element, new.rank) == (old.element, old.rank)
    return same_kind and not any(map(differ, new.shape, old.shape))


def _describe(tensors: Sequence[Tensor]) -> str:
    return ", ".join(f"{x.element} {list(x.shape)}" for x in tensors)
