"""How `llvm_extra.fork` is exported: as a call of `rnnc_fork(task, closure, parts)`.

The closure holds the arguments, and `task(closure, part, parts)` unpacks them. The JIT binds the
symbol to its thread pool.
"""

from collections.abc import Sequence

from llvmlite import ir

from rnnc.targets import Target

FORK_SYMBOL = "rnnc_fork"

_POINTER, _INDEX, _FIELD = ir.PointerType(), ir.IntType(64), ir.IntType(32)
_TASK = ir.FunctionType(ir.VoidType(), [_POINTER, _INDEX, _INDEX])


def emit_fork(
    builder: ir.IRBuilder, callee: ir.Function, operands: Sequence[ir.Value], in_turn: bool
) -> ir.Value:
    """The last operand is the number of parts. With `in_turn`, they run on the caller's thread."""
    *arguments, parts = operands
    layout = ir.LiteralStructType([argument.type for argument in arguments])
    # Only an `alloca` of the entry block takes no more stack in each round of a loop.
    entry = ir.IRBuilder()
    entry.position_at_start(builder.function.entry_basic_block)
    closure = entry.alloca(layout, name=f"{callee.name}.closure")
    closure.type = _POINTER
    builder.position_at_end(builder.block)
    for index, argument in enumerate(arguments):
        builder.store(argument, _field(builder, closure, layout, index))
    fork = _fork_function(builder.module, in_turn)
    return builder.call(fork, [_task(callee, layout), closure, parts])


def in_turn_text(target: Target) -> str:
    """What stands for the thread pool where there is none, as LLVM IR."""
    module = ir.Module()
    module.triple = target.triple
    _fork_function(module, in_turn=True).linkage = ""
    return str(module)


def _field(builder: ir.IRBuilder, closure: ir.Value, layout: ir.Type, index: int) -> ir.Value:
    indices = [_FIELD(0), _FIELD(index)]
    return builder.gep(closure, indices, name=f"{closure.name}.field", source_etype=layout)


def _task(callee: ir.Function, layout: ir.LiteralStructType) -> ir.Function:
    name = f"{callee.name}$task"  # No other symbol has a dollar sign.
    if name not in callee.module.globals:
        task = ir.Function(callee.module, _TASK, name)
        task.linkage = "internal"
        task.attributes.add("nounwind")
        closure, part, parts = task.args
        closure.name, part.name, parts.name = "closure", "part", "parts"
        builder = ir.IRBuilder(task.append_basic_block("entry"))
        arguments = [
            builder.load(_field(builder, closure, layout, index), "argument", typ=type)
            for index, type in enumerate(layout.elements)
        ]
        builder.call(callee, [*arguments, part, parts])
        builder.ret_void()
    return callee.module.globals[name]


def _fork_function(module: ir.Module, in_turn: bool) -> ir.Function:
    if FORK_SYMBOL not in module.globals:
        type = ir.FunctionType(ir.VoidType(), [_TASK.as_pointer(), _POINTER, _INDEX])
        fork = ir.Function(module, type, FORK_SYMBOL)
        fork.attributes.add("nounwind")
        if in_turn:
            _run_parts_in_turn(fork)
    return module.globals[FORK_SYMBOL]


def _run_parts_in_turn(fork: ir.Function) -> None:
    fork.linkage = "internal"
    task, closure, parts = fork.args
    entry, body, end = map(fork.append_basic_block, ("entry", "part.body", "part.end"))
    ir.IRBuilder(entry).branch(body)
    builder = ir.IRBuilder(body)
    part = builder.phi(_INDEX, "part")
    builder.call(task, [closure, part, parts])
    following = builder.add(part, _INDEX(1), "part.next")
    part.add_incoming(_INDEX(0), entry)
    part.add_incoming(following, body)
    builder.cbranch(builder.icmp_signed("<", following, parts, "part.continues"), body, end)
    ir.IRBuilder(end).ret_void()
