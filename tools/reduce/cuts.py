"""Smaller programs, made by leaving ops out. What is left sees the values that it saw before."""

from collections.abc import Mapping, Sequence

import numpy as np
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import Rewriter

from rnnc.dialects import prim
from rnnc.dialects.elements import declared_shape, dtype_of, element_type, is_tensor
from rnnc.dialects.module.entry import ENTRY_NAME, INPUT_NAMES, OUTPUT_NAMES, entry_function
from rnnc.dialects.module.state import STATE
from rnnc.rewrites.patterns import erase_dead_ops
from rnnc.support.arrays import Array
from rnnc.support.regions import read_by
from rnnc.support.symbols import references_inside, symbols_of
from rnnc.tools.workbench.trial import Example

Values = Mapping[SSAValue, Array]


def only(
    example: Example,
    values: Values,
    ops: Sequence[Operation],
    with_constants: bool = True,
    results: Sequence[SSAValue] | None = None,
) -> Example:
    """A program of `ops`, which lie in one block, in order.

    The tensors that they read from others become inputs. Unless `results` says otherwise, those
    that others read become outputs.
    """
    block, arrays, copies = Block(), list[Array](), dict[SSAValue, SSAValue]()

    def provide(value: SSAValue) -> None:
        owner = value.owner
        if value in copies:
            return
        # An index cannot be an input, and is computed again.
        if isinstance(owner, Operation) and (
            not is_tensor(value) or (with_constants and isinstance(owner, prim.ConstantOp))
        ):
            copy(owner)
            return
        copies[value] = block.insert_arg(value.type, len(block.args))
        copies[value].name_hint = value.name_hint
        arrays.append(values[value] if value in values else _ones(value))

    def copy(op: Operation) -> None:
        for value in read_by(op):
            provide(value)
        block.add_op(op.clone(copies))

    for op in ops:
        copy(op)
    if results is None:
        inside = {inner for op in ops for inner in op.walk()}
        tensors = (x for op in ops for x in op.results if is_tensor(x))
        results = [x for x in tensors if any(use.operation not in inside for use in x.uses)]
    for value in results:
        provide(value)
    block.add_op(func.ReturnOp(*(copies[value] for value in results)))
    function = func.FuncOp(ENTRY_NAME, ([], []), Region(block))
    return _tidied(example.module, function, arrays)


def _ones(value: SSAValue) -> Array:
    """For a value in a branch that was not taken, or in a program that does not run."""
    shape = [2 if size is None else size for size in declared_shape(value)]
    return np.ones(shape, dtype_of(element_type(value)))


def _tidied(source: ModuleOp, function: func.FuncOp, arrays: Sequence[Array]) -> Example:
    """`function` less its dead ops and arguments, with the functions that it needs of `source`."""
    erase_dead_ops(function)
    block = function.body.block
    arrays = [array for x, array in zip(block.args, arrays, strict=True) if x.first_use]
    for argument in reversed(block.args):
        if not argument.first_use:
            block.erase_arg(argument)
    function.update_function_type()
    known, symbols = symbols_of(source), dict[str, Operation]()
    pending: list[Operation] = [function]
    while pending:
        for name in references_inside(pending.pop()):
            if name not in symbols and name in known:
                symbols[name] = known[name].clone()
                pending.append(known[name])
    return Example(ModuleOp([function, *symbols.values()], without_ports(source)), arrays)


def without_ports(module: ModuleOp) -> dict[str, Attribute]:
    """Its attributes, less those that name inputs and outputs."""
    items = module.attributes.items()
    return {key: x for key, x in items if key not in (INPUT_NAMES, OUTPUT_NAMES, STATE)}


def bypassed(example: Example, value: SSAValue, other: SSAValue | Array) -> Example:
    """With another value in the place of `value`, or a new input. It may lie inside a loop."""
    copies: dict[SSAValue, SSAValue] = {}
    function, arrays = entry_function(example.module).clone(copies), list(example.arrays)
    if isinstance(other, SSAValue):
        replacement = copies[other]
    else:
        replacement = function.body.block.insert_arg(value.type, len(arrays))
        arrays.append(other)
    copies[value].replace_all_uses_with(replacement)
    return _tidied(example.module, function, arrays)


def without(example: Example, op: Operation) -> Example:
    """Without an op whose results nothing reads, such as a check."""
    original = entry_function(example.module)
    function = original.clone()
    Rewriter.erase_op(dict(zip(original.walk(), function.walk(), strict=True))[op])
    return _tidied(example.module, function, example.arrays)
