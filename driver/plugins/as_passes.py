"""Ways to run several passes that xDSL's own tools take as one."""

from dataclasses import dataclass, make_dataclass
from functools import cache

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.interpreter import Interpreter
from xdsl.interpreters.printf import PrintfFunctions
from xdsl.interpreters.transform import OperationHandle, TransformFunctions
from xdsl.passes import ModulePass
from xdsl.transforms.transform_interpreter import TransformInterpreterPass
from xdsl.utils.exceptions import InterpretationError

from rnnc.pipeline.pipeline import Pipeline
from rnnc.plugins.tables import all_passes
from rnnc.rewrites.contract import Contract
from rnnc.support.errors import CompileError


@dataclass(frozen=True)
class _NamedPipeline(ModulePass):
    cpu: str | None = None
    triple: str | None = None
    threads: int | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        Pipeline.parse(str(self)).run(op, context=ctx)


@cache
def named_pipeline(name: str) -> type[ModulePass]:
    fields = {"name": name, "__doc__": "The default passes, down to a level."}
    return make_dataclass(name, [], bases=(_NamedPipeline,), namespace=fields, frozen=True)


@dataclass(frozen=True)
class TransformPass(TransformInterpreterPass):
    """Run a `transform.named_sequence`, which may name our passes.

    In xDSL's own, `transform.apply_registered_pass` knows only those that come with xDSL.
    """

    name = "rnnc-transform-interpreter"
    contract = Contract()

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        sequence = self.find_transform_entry_point(op, self.entry_point)
        # Our passes take all that a module holds to be the program.
        schedule = op.body.block.find_ancestor_op_in_block(sequence) or sequence
        schedule.detach()
        interpreter = Interpreter(ModuleOp([schedule]))
        interpreter.register_implementations(TransformFunctions(ctx, all_passes()))
        interpreter.register_implementations(PrintfFunctions())
        try:
            interpreter.call_op(sequence, (OperationHandle(op),))
        except (InterpretationError, ValueError) as error:
            raise CompileError(f"{self.name}: {error.args[0]}", sequence.location) from error
        finally:
            schedule.detach()
            op.body.block.add_op(schedule)
