"""`scf` has no early exit, so the loops and branches round a `buffer.exit` become blocks."""

from typing import cast

from xdsl.dialects import cf, func, scf
from xdsl.dialects.builtin import ModuleOp, i32
from xdsl.ir import Block, Operation
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.rewriter import BlockInsertPoint, InsertPoint, Rewriter
from xdsl.transforms.convert_scf_to_cf import ForLowering, IfLowering

from rnnc.dialects import buffer
from rnnc.lowering.emitter import Emitter
from rnnc.support.errors import CompileError
from rnnc.support.locations import inherit_location


def exits_to_returns(module: ModuleOp) -> None:
    for function in (op for op in module.ops if isinstance(op, func.FuncOp)):
        if not (exits := [op for op in function.walk() if isinstance(op, buffer.ExitOp)]):
            continue
        e = Emitter(InsertPoint.at_start(function.body.blocks[0]))
        # From the last, so that splitting a block moves few ops.
        for exit in reversed(exits):
            for outer in reversed(_ops_around(exit)):
                _flatten(outer)
            block = cast(Block, exit.parent)
            while block.last_op is not exit:
                block.erase_op(cast(Operation, block.last_op))
            status = e.constant(exit.status.value.data, i32).ssa
            Rewriter.replace_op(exit, end := func.ReturnOp(status))
            end.location = exit.location
        inherit_location(function, function.location)


def _ops_around(op: Operation) -> list[Operation]:
    """Inside its function, and from the nearest."""
    parent = cast(Operation, op.parent_op())
    return [] if isinstance(parent, func.FuncOp) else [parent, *_ops_around(parent)]


def _flatten(op: Operation) -> None:
    if isinstance(op, scf.WhileOp):
        _flatten_while(op)
    elif isinstance(op, scf.IfOp | scf.ForOp):
        lowering = IfLowering() if isinstance(op, scf.IfOp) else ForLowering()
        lowering.match_and_rewrite(op, PatternRewriter(op))
    else:
        raise CompileError(f"cannot leave {op.name} early", op.location)


def _flatten_while(op: scf.WhileOp) -> None:
    """xDSL has no pattern for this one."""
    start, test, body = cast(Block, op.parent), op.before_region.block, op.after_region.block
    condition, following = cast(scf.ConditionOp, test.last_op), cast(Operation, body.last_op)
    end = start.split_before(op)
    start.add_op(cf.BranchOp(test, *op.arguments))
    for region in op.regions:
        Rewriter.inline_region(region, BlockInsertPoint.before(end))
    branch = cf.ConditionalBranchOp(condition.condition, body, condition.args, end, ())
    Rewriter.replace_op(op, (), list(condition.args))
    Rewriter.replace_op(condition, branch)
    Rewriter.replace_op(following, cf.BranchOp(test, *following.operands))
