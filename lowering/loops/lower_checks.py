"""Turns `prim.check` into an early exit with a status."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from xdsl.context import Context
from xdsl.dialects.builtin import LocationAttr, ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from rnnc.dialects import prim
from rnnc.dialects.module import convention, entry
from rnnc.dialects.symbolic import Size
from rnnc.lowering.emitter import Value
from rnnc.lowering.emitter.sizes import Sizes
from rnnc.lowering.emitter.walking import visit
from rnnc.lowering.memory.workspace import store_slot
from rnnc.rewrites.contract import BUFFERS_OR_LOOPS, Contract, Form
from rnnc.support.locations import describe

TOO_LARGE = "a size is too large, and overflows"


def _template(message: str, details: int, location: LocationAttr) -> str:
    """The text for `str.format`, in which only the details' places are special."""
    where, (first, *rest) = describe(location), message.split("{}", details)
    pieces = [f"{where}: {first}" if where else first, *rest]
    escaped = [piece.replace("{", "{{").replace("}", "}}") for piece in pieces]
    return escaped[0] + "".join(f"{{{i}}}{piece}" for i, piece in enumerate(escaped[1:]))


class Failures:
    """Emits the exits of a module's entry, and gives each message a status."""

    def __init__(self, module: ModuleOp):
        self._module, self._messages = module, entry.strings(module, entry.FAILURES)
        self._statuses = {x: i for i, x in enumerate(self._messages, convention.FIRST_FAILURE)}

    def require(
        self,
        sizes: Sizes,
        margins: Sequence[Size],
        message: str,
        details: Sequence[Size],
        location: LocationAttr,
    ) -> None:
        """Leave if a margin is negative, as `prim.check` does."""
        e = sizes.e
        if (overflows := sizes.overflows(margins)) is not None:
            with e.when(overflows):
                e.exit(self._status(_template(TOO_LARGE, 0, location)))
        fails = reduce(Value.__or__, (sizes(m) < 0 for m in margins), sizes(0) < 0)
        with e.when(fails), sizes.scope():
            for slot, detail in zip(convention.Header.DETAILS, details, strict=False):
                store_slot(e, slot, sizes(detail))
            e.exit(self._status(_template(message, len(details), location)))

    def store(self) -> None:
        if self._messages:
            entry.set_strings(self._module, entry.FAILURES, self._messages)

    def _status(self, message: str) -> int:
        if message not in self._statuses:
            self._statuses[message] = convention.FIRST_FAILURE + len(self._messages)
            self._messages.append(message)
        return self._statuses[message]


@dataclass(frozen=True)
class LowerChecksPass(ModulePass):
    """Make each `prim.check` of a bufferized module leave with a status, and list the messages."""

    name = "lower-checks"
    contract = Contract(BUFFERS_OR_LOOPS, needs=Form.BUFFERIZED, leaves=Form.GUARDED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if entry.TENSOR_TYPES not in op.attributes:
            return
        failures = Failures(op)
        for check, sizes in visit(op, prim.CheckOp):
            margins, details = (
                sizes.resolve(check, s).data for s in (check.margins, check.details)
            )
            failures.require(sizes, margins, check.message.data, details, check.location)
            Rewriter.erase_op(check)
        failures.store()
