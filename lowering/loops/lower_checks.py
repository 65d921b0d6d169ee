"""Turns `prim.check` into an early exit with a status."""

from dataclasses import dataclass
from functools import reduce

from xdsl.context import Context
from xdsl.dialects.builtin import LocationAttr, ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from rnnc.dialects import prim
from rnnc.dialects.module import convention, entry
from rnnc.lowering.emitter import Value
from rnnc.lowering.walking import visit
from rnnc.lowering.workspace import store_slot
from rnnc.rewrites.contract import BUFFERS_OR_LOOPS, Contract, Form
from rnnc.support.locations import describe

TOO_LARGE = "a size is too large, and overflows"


def _template(message: str, details: int, location: LocationAttr) -> str:
    """The text for `str.format`, in which only the details' places are special."""
    where, (first, *rest) = describe(location), message.split("{}", details)
    pieces = [f"{where}: {first}" if where else first, *rest]
    escaped = [piece.replace("{", "{{").replace("}", "}}") for piece in pieces]
    return escaped[0] + "".join(f"{{{i}}}{piece}" for i, piece in enumerate(escaped[1:]))


@dataclass(frozen=True)
class LowerChecksPass(ModulePass):
    """Make each `prim.check` of a bufferized module leave with a status, and list the messages."""

    name = "lower-checks"
    contract = Contract(BUFFERS_OR_LOOPS, needs=Form.BUFFERIZED, leaves=Form.GUARDED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if entry.TENSOR_TYPES not in op.attributes:
            return
        messages = entry.strings(op, entry.FAILURES)
        statuses = {
            message: status for status, message in enumerate(messages, convention.FIRST_FAILURE)
        }

        def status(message: str) -> int:
            if message not in statuses:
                statuses[message] = convention.FIRST_FAILURE + len(messages)
                messages.append(message)
            return statuses[message]

        for check, sizes in visit(op, prim.CheckOp):
            e = sizes.e
            margins, details = (
                sizes.resolve(check, s).data for s in (check.margins, check.details)
            )
            if (overflows := sizes.overflows(margins)) is not None:
                with e.when(overflows):
                    e.exit(status(_template(TOO_LARGE, 0, check.location)))
            fails = reduce(Value.__or__, (sizes(m) < 0 for m in margins), sizes(0) < 0)
            with e.when(fails), sizes.scope():
                for slot, detail in zip(convention.Header.DETAILS, details, strict=False):
                    store_slot(e, slot, sizes(detail))
                e.exit(status(_template(check.message.data, len(details), check.location)))
            Rewriter.erase_op(check)
        if messages:
            entry.set_strings(op, entry.FAILURES, messages)
