"""The walk of `convert-to-llvm`, which turns structured control flow into blocks as it goes.

Blocks are appended in the order in which they are entered, so each follows its dominators.
"""

from collections.abc import Sequence

from xdsl.dialects import cf, func, llvm, scf
from xdsl.dialects.builtin import IntegerAttr, i32
from xdsl.ir import Block, Operation, Region, SSAValue

from rnnc.dialects import buffer, llvm_extra
from rnnc.lowering.llvm import arithmetic, memory, upstream
from rnnc.lowering.llvm.instructions import Instructions, Rules
from rnnc.lowering.llvm.types import UnsupportedError, type_with_index
from rnnc.support.errors import CompileError
from rnnc.support.regions import dominators_first, function_around

_RULES = Rules(arithmetic.RULES | memory.RULES | upstream.RULES)

_NO_SIGNED_WRAP = {"overflowFlags": IntegerAttr(1, i32)}


def convert_body(b: Instructions, body: Region) -> None:
    """Convert the blocks of a function that can be reached."""
    entry, *others = dominators_first(body.blocks[0])
    b.blocks = {block: b.block_for(block.args, block.name_hint or "block") for block in others}
    convert_block(b, entry, b.block.args)
    for block, converted in b.blocks.items():
        b.enter(converted)
        convert_block(b, block, converted.args)


def convert_block(
    b: Instructions, block: Block, arguments: Sequence[SSAValue]
) -> list[SSAValue] | None:
    """Convert the ops of `block`. Return what it yields, or `None` if it leaves the function."""
    b.converted.update(zip(block.args, arguments, strict=True))
    for op in block.ops:
        b.location = op.location
        if type(op) in (scf.YieldOp, scf.ConditionOp):
            return [b[operand] for operand in op.operands]
        try:
            _convert_op(b, op)
        except UnsupportedError as reason:
            raise refusal(op, str(reason)) from None
        if type(op) in (func.ReturnOp, buffer.ExitOp):
            return None
    return []


def refusal(op: Operation, reason: str) -> CompileError:
    return CompileError(f"cannot convert {op.name} to LLVM: {reason}", op.location)


def _convert_op(b: Instructions, op: Operation) -> None:
    if (rule := _RULES.get(type(op))) is None:
        raise UnsupportedError("it is not an op of the loops level after expand-math")
    values = rule(b, op)
    if values is None:
        return
    for old, new in zip(
        op.results, (values,) if isinstance(values, SSAValue) else values, strict=True
    ):
        b.converted[old] = new
        if old.name_hint is not None and new.name_hint is None:
            new.name_hint = old.name_hint


def _jump(b: Instructions, block: Block, arguments: Sequence[SSAValue] | None) -> None:
    """Branch to `block`, unless the code before has left the function."""
    if arguments is not None:
        b.append(llvm.BrOp.create(operands=arguments, successors=[block]))


@_RULES.of(scf.ForOp)
def _for(b: Instructions, op: scf.ForOp) -> Sequence[SSAValue]:
    name = op.body.block.args[0].name_hint or "loop"
    header = b.block_for(op.body.block.args, f"{name}.header")
    body, end = b.block_for((), f"{name}.body"), b.block_for((), f"{name}.end")
    index, *carried = header.args
    _jump(b, header, [b[op.lb], *(b[value] for value in op.iter_args)])
    b.enter(header)
    continues = b.icmp("slt", index, b[op.ub])
    continues.name_hint = f"{name}.continues"
    b.branch(continues, body, end)
    b.enter(body)
    if (yielded := convert_block(b, op.body.block, header.args)) is not None:
        b.location = op.location
        following = b.emit(llvm.AddOp, (index, b[op.step]), properties=_NO_SIGNED_WRAP)
        following.name_hint = f"{name}.next"
        _jump(b, header, [following, *yielded])
    b.enter(end)
    return carried


@_RULES.of(scf.WhileOp)
def _while(b: Instructions, op: scf.WhileOp) -> Sequence[SSAValue]:
    header = b.block_for(op.before_region.block.args, "while.header")
    body, end = b.block_for((), "while.body"), b.block_for((), "while.end")
    _jump(b, header, [b[value] for value in op.arguments])
    b.enter(header)
    tested = convert_block(b, op.before_region.block, header.args)
    if not tested:
        raise UnsupportedError("its first region does not reach an scf.condition")
    continues, *carried = tested
    b.branch(continues, body, end)
    b.enter(body)
    _jump(b, header, convert_block(b, op.after_region.block, carried))
    b.enter(end)
    return carried


@_RULES.of(scf.IfOp)
def _if(b: Instructions, op: scf.IfOp) -> Sequence[SSAValue]:
    name = op.cond.name_hint or "if"
    end = b.block_for(op.output, f"{name}.end")
    arms = [(b.block_for((), f"{name}.then"), op.true_region)]
    if op.false_region.blocks:
        arms.append((b.block_for((), f"{name}.else"), op.false_region))
    b.branch(b[op.cond], arms[0][0], arms[1][0] if arms[1:] else end)
    for block, region in arms:
        b.enter(block)
        _jump(b, end, convert_block(b, region.block, ()))
    b.enter(end)
    return end.args


@_RULES.of(cf.BranchOp)
def _branch(b: Instructions, op: cf.BranchOp) -> None:
    _jump(b, b.blocks[op.successor], [b[value] for value in op.arguments])


@_RULES.of(cf.ConditionalBranchOp)
def _conditional_branch(b: Instructions, op: cf.ConditionalBranchOp) -> None:
    """Each edge gets a block, since both may lead to one block with different values."""
    edges = b.block_for((), "then"), b.block_for((), "else")
    b.branch(b[op.cond], *edges)
    arguments = op.then_arguments, op.else_arguments
    for edge, block, values in zip(edges, op.successors, arguments, strict=True):
        b.enter(edge)
        _jump(b, b.blocks[block], [b[value] for value in values])


@_RULES.of(func.CallOp)
def _call(b: Instructions, op: func.CallOp) -> Sequence[SSAValue]:
    if len(op.res) > 1:
        raise UnsupportedError("it has more than one result")
    index = b.indices.get(op.callee.string_value(), b.index)
    arguments = [b.resized(b[x], type_with_index(x.type, index)) for x in op.operands]
    results = b.call(op.callee, arguments, [type_with_index(x, index) for x in op.result_types])
    return [b.resized(x, b.type_of(old.type)) for x, old in zip(results, op.res, strict=True)]


@_RULES.of(buffer.ForkOp)
def _fork(b: Instructions, op: buffer.ForkOp) -> None:
    operands = [b[value] for value in (*op.arguments, op.parts)]
    b.append(llvm_extra.ForkOp.create(operands=operands, properties={"callee": op.callee}))


@_RULES.of(func.ReturnOp)
def _return(b: Instructions, op: func.ReturnOp) -> None:
    b.append(llvm.ReturnOp.create(operands=[b[value] for value in op.arguments]))


@_RULES.of(buffer.ExitOp)
def _exit(b: Instructions, op: buffer.ExitOp) -> None:
    function = function_around(op)
    if function is None or function.function_type.outputs.data != (i32,):
        raise UnsupportedError("its function does not return an i32")
    b.append(llvm.ReturnOp(b.integer(op.status.value.data, i32)))
