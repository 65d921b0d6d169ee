"""Inlining and removal of tensor-level functions, for both kinds of call."""

from collections.abc import Callable, Iterator, Sequence

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, StringAttr, SymbolRefAttr
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import composite
from rnnc.dialects.builder import Builder
from rnnc.dialects.module.entry import ENTRY_NAME
from rnnc.dialects.module.levels import is_tensor_function
from rnnc.support.errors import CompileError
from rnnc.support.locations import inherit_location
from rnnc.support.symbols import references_inside, symbols_of


def in_use(module: ModuleOp) -> Iterator[Operation]:
    """The module's ops that are needed. At the end, the private tensor functions left are erased.

    What an op refers to is read after it was yielded, so the caller may rewrite it first.
    """
    symbols = symbols_of(module)
    unused = {name: op for name, op in symbols.items() if _is_removable(op)}
    needed = [op for op in module.ops if not _is_removable(op)]
    for op in needed:
        yield op
        if unused:
            needed += [unused.pop(name) for name in references_inside(op) if name in unused]
    for op in unused.values():
        Rewriter.erase_op(op)


def _is_removable(op: Operation) -> bool:
    return (
        is_tensor_function(op)
        and op.sym_visibility == StringAttr("private")
        and op.sym_name.data != ENTRY_NAME
    )


def inline_functions(module: ModuleOp, chosen: Callable[[Operation], SymbolRefAttr | None]) -> None:
    """Inline each op for which `chosen` names a function, and erase the functions left unused."""
    symbols = symbols_of(module)
    for root in in_use(module):
        # Each call, with the functions whose inlining brought it here.
        pending = [(op, frozenset([root])) for op in root.walk(reverse=True)]
        while pending:
            call, callers = pending.pop()
            if (symbol := chosen(call)) is None:
                continue
            callee = symbols.get(symbol.root_reference.data)
            if not isinstance(callee, func.FuncOp) or len(callee.body.blocks) != 1:
                raise CompileError(f"{symbol} must have a body of one block", call.location)
            if callee in callers:
                raise CompileError(f"{symbol} is recursive, which is not supported", call.location)
            callers |= {callee}
            copies = _inline(call, callee)
            pending += ((op, callers) for copy in copies for op in copy.walk())


def _inline(call: Operation, callee: func.FuncOp) -> list[Operation]:
    b = Builder(InsertPoint.before(call), location=call.location)
    copies, results = copy_block(callee.body.block, call.operands, b)
    for copy in copies:
        if isinstance(call, composite.CallOp):
            # A decomposition is shared, and has no source of its own.
            for op in copy.walk():
                op.location = call.location
        else:
            inherit_location(copy, call.location)
    replace_results(call, results, b)
    return copies


def copy_block(
    block: Block, arguments: Sequence[SSAValue], b: Builder
) -> tuple[list[Operation], list[SSAValue]]:
    """Copy a block's ops to `b`. Gives the copies, and what the terminator would be given."""
    values: dict[SSAValue, SSAValue] = {
        parameter: b.cast(b.tensor(argument), parameter.type).value
        for parameter, argument in zip(block.args, arguments, strict=True)
    }
    *ops, terminator = block.ops
    copies = [b.insert(op.clone(values)) for op in ops]
    for op, copy in zip(ops, copies, strict=True):
        copy.location = op.location
    return copies, [values.get(value, value) for value in terminator.operands]


def replace_results(op: Operation, values: Sequence[SSAValue], b: Builder) -> None:
    """Erase `op`, whose users get `values` under the types that they were checked against."""
    for old, value in zip(op.results, values, strict=True):
        new = b.cast(b.tensor(value), old.type).value
        if new.name_hint is None:
            new.name_hint = old.name_hint
        old.replace_all_uses_with(new)
    b.shapes.forget(op)
    Rewriter.erase_op(op)
