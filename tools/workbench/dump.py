"""Makes intermediates into outputs, which the interpreter and compiled code then both give."""

from collections.abc import Sequence

from xdsl.dialects import func, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import kernel, prim
from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import (
    declared_shape,
    element_type,
    is_tensor,
    tensor_type,
)
from rnnc.dialects.module.entry import (
    OUTPUT_NAMES,
    Signature,
    entry_function,
    set_strings,
)
from rnnc.dialects.module.levels import expect_tensors, level_of
from rnnc.pipeline.pipeline import Pipeline
from rnnc.support.errors import CompileError
from rnnc.support.locations import source_name
from rnnc.support.names import UniqueNames, identifier, suggestion
from rnnc.support.regions import defined_by


def expose(module: ModuleOp, names: Sequence[str], passes: Pipeline) -> Pipeline:
    """Add the values called `names` to the outputs, and return the passes that are left to run.

    A name may appear only once some passes have run, as the gates of an LSTM do.
    """
    expect_tensors(module, "--dump")
    missing, steps = list(dict.fromkeys(names)), iter(passes)
    known: set[str] = set()
    while level_of(module).has_tensors:
        values = _values_by_name(entry_function(module))
        known.update(values)
        for name in list(missing):
            key = name if name in values else identifier(name.removeprefix("%"))
            if key in values:
                missing.remove(name)
                # A loop is made anew for each value that leaves it, so each is looked up afresh.
                for position in range(len(values[key])):
                    _add_output(module, name, _hoisted(values[key][position]))
                    values = _values_by_name(entry_function(module))
        if not missing:
            return Pipeline(tuple(steps))
        if (step := next(steps, None)) is None:
            break
        Pipeline.of(step).run(module)
    raise CompileError(f"no value or node is called {missing[0]!r}{suggestion(missing[0], known)}")


def _values_by_name(function: func.FuncOp) -> dict[str, list[SSAValue]]:
    """Tensors by their own names, and by the node of which they are the results."""
    named: dict[str, list[SSAValue]] = {}
    of_nodes: dict[str, list[SSAValue]] = {}
    for op in function.walk():
        if isinstance(op.parent_op(), kernel.FusedOp):
            continue
        for value in op.results if isinstance(op, kernel.FusedOp) else defined_by(op):
            if is_tensor(value) and value.name_hint is not None:
                named.setdefault(value.name_hint, []).append(value)
        if (node := source_name(op.location)) is not None:
            for value in op.results:
                users = {source_name(use.operation.location) for use in value.uses}
                if is_tensor(value) and users - {node}:
                    of_nodes.setdefault(node, []).append(value)
    return of_nodes | named


def _hoisted(value: SSAValue) -> SSAValue:
    """`value` outside the loops and branches around it.

    A loop stacks its steps along a new first axis. A branch that is not taken gives no elements.
    """
    block = value.owner.parent if isinstance(value.owner, Operation) else value.owner
    assert block is not None
    parent, shape = block.parent_op(), declared_shape(value)
    if isinstance(parent, func.FuncOp):
        return value
    if isinstance(parent, prim.ScanOp | prim.WhileOp):
        _append_operand(parent.body.block.last_op, value)
        return _hoisted(_add_result(parent, tensor_type(element_type(value), (None, *shape))))
    if not isinstance(parent, scf.IfOp) or not parent.false_region.blocks:
        raise CompileError(f"cannot dump a value from inside {parent and parent.name}")
    rank = max(len(shape), 1)
    type = tensor_type(element_type(value), [None] * rank)
    for branch in (region.block for region in parent.regions):
        assert branch.last_op is not None
        b = Builder(InsertPoint.before(branch.last_op), location=parent.location)
        x = b.tensor(value) if branch is block else b.full([0] * rank, 0, element_type(value))
        _append_operand(branch.last_op, b.cast(x.with_rank(rank), type).value)
    return _hoisted(_add_result(parent, type))


def _append_operand(terminator: Operation | None, value: SSAValue) -> None:
    assert terminator is not None
    terminator.operands = [*terminator.operands, value]


def _add_result(op: Operation, type: Attribute) -> SSAValue:
    wider = op.create(
        operands=op.operands,
        result_types=[*op.result_types, type],
        properties=op.properties,
        attributes=op.attributes,
        location=op.location,
        regions=[op.detach_region(region) for region in op.regions],
    )
    for old, new in zip(op.results, wider.results, strict=False):
        new.name_hint = old.name_hint
    Rewriter.replace_op(op, wider, wider.results[:-1])
    return wider.results[-1]


def _add_output(module: ModuleOp, name: str, value: SSAValue) -> None:
    names = [port.name for port in Signature.of(module).outputs]
    function = entry_function(module)
    _append_operand(function.get_return_op(), value)
    function.update_function_type()
    set_strings(module, OUTPUT_NAMES, [*names, UniqueNames(*names).claim(name)])
