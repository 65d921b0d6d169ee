"""Verification of a whole module, with errors that name a place and not the module.

`Operation.verify` prints the module into each failure and does not check dominance, so this goes
op by op: operands, structure, then the op's own `verify_`.
"""

from functools import partial

from xdsl.dialects.builtin import ModuleOp, UnknownLoc
from xdsl.ir import Block, ErasedSSAValue, Operation, Region, SSAValue
from xdsl.traits import IsolatedFromAbove, IsTerminator, NoTerminator
from xdsl.utils.exceptions import VerifyException

from rnnc.dialects.module.convention import (
    LENGTHS,
    TOTALS,
    format_shape,
    may_be_equal,
    size_name,
    wrong_pair,
)
from rnnc.dialects.module.entry import Signature
from rnnc.dialects.module.state import STATE, states_of
from rnnc.dialects.module.timing import TIMING, timing_of
from rnnc.dialects.symbolic import symbols_in
from rnnc.support.errors import CompileError
from rnnc.support.regions import dominators_first

_LONGEST_MESSAGE = 400


def verify_module(module: ModuleOp) -> None:
    """Raise a `CompileError` at the first op that is not valid."""
    _verify(module, set())
    verify_state(module)
    verify_timing(module)


def verify_state(module: ModuleOp) -> None:
    """(C1) Each entry of `rnnc.state` has the keys and types of `state.py`.
    (C2) Its output can feed its input, and no other output does.
    (C3) `initial` has the input's element type, and is a scalar or broadcasts along its axes.
    (C4) `shape` fits the input, and it and `steps` have no symbols but the inputs' sizes.
    """
    if not (states := states_of(module)):
        return
    expect = partial(_expect, module, STATE)
    signature = Signature.of(module)
    problem = wrong_pair(states, signature.inputs, signature.outputs)
    expect(problem is None, f"(C2) {problem}")
    inputs, outputs = (
        {p.name: p for p in ports} for ports in (signature.inputs, signature.outputs)
    )
    known = {size_name(i, a) for i, p in enumerate(signature.inputs) for a in range(len(p.shape))}
    for state in states:
        port, initial = inputs[state.input], state.initial
        what = f"{port.name!r} ({port.dtype} {format_shape(port.shape)})"
        expect(outputs[state.output].shape or not port.shape, f"(C2) a scalar cannot feed {what}")
        if initial is not None:
            sizes = [None if size == 1 else size for size in initial.shape]
            fits = initial.dtype == port.dtype and (not sizes or may_be_equal(sizes, port.shape))
            expect(fits, f"(C3) the initial value does not fit {what}")
        shape = state.shape
        expect(shape is None or may_be_equal(shape, port.shape), f"(C4) shape does not fit {what}")
        for name in symbols_in(*(shape or ()), state.steps or 0):
            expect(name in known, f"(C4) {name} is no size of an input")


def verify_timing(module: ModuleOp) -> None:
    """(C1) `rnnc.timing` has the keys and types of `timing.py`.
    (C2) It names an input or more, and every output, but no state and nothing twice.
    (C3) `frames` is positive and the size of `axis`. Only an output has a `delay`, of 0 or more.
    (C4) The states `LENGTHS` and `TOTALS` have an int64 for each input and output that it names.
    """
    if (timing := timing_of(module)) is None:
        return
    expect = partial(_expect, module, TIMING)
    signature = Signature.of(module)
    inputs, outputs = (
        {p.name: p for p in ports} for ports in (signature.inputs, signature.outputs)
    )
    fed = {state.input: inputs.pop(state.input) for state in signature.states}
    for state in signature.states:
        outputs.pop(state.output, None)
    expect(timing.inputs, "(C2) no input has a time axis")
    for entries, ports in ((timing.inputs, inputs), (timing.outputs, outputs)):
        for timed in entries:
            expect(timed.name in ports, f"(C2) {timed.name!r} is unknown, repeated or state")
            size = dict(enumerate(ports.pop(timed.name).shape)).get(timed.axis)
            what = f"axis {timed.axis} of {timed.name!r}"
            expect(size == timed.frames > 0, f"(C3) {what} does not have {timed.frames} frames")
            may_wait = ports is outputs and timed.delay > 0
            expect(may_wait or not timed.delay, f"(C3) {what} cannot have that delay")
    expect(not outputs, f"(C2) output {next(iter(outputs), None)!r} has no time axis")
    for name, entries in ((LENGTHS, timing.inputs), (TOTALS, timing.outputs)):
        fits = name in fed and (fed[name].dtype, fed[name].shape) == ("int64", (len(entries),))
        expect(fits, f"(C4) expected the state {name!r} (int64 [{len(entries)}])")


def _expect(module: ModuleOp, attribute: str, holds: object, message: str) -> None:
    if not holds:
        raise CompileError(f"{attribute}: {message}", module.location)


def _error(op: Operation, message: str) -> CompileError:
    place: Operation | None = op
    while place is not None and isinstance(place.location, UnknownLoc):
        place = place.parent_op()
    # Some of xDSL's messages quote whole attributes, weights included.
    if len(message) > _LONGEST_MESSAGE:
        message = message[:_LONGEST_MESSAGE] + "..."
    return CompileError(f"{op.name}: {message}", None if place is None else place.location)


def _verify(op: Operation, visible: set[SSAValue]) -> None:
    """`visible` holds the values that dominate `op`, and is left as it was."""
    for position, operand in enumerate(op.operands):
        if operand not in visible:
            erased = isinstance(operand, ErasedSSAValue)
            problem = "was erased" if erased else "does not dominate this use"
            raise _error(op, f"operand {position} {problem}")
    if op.successors:
        _verify_successors(op)
    for region in op.regions:
        _verify_terminators(op, region)
        _verify_region(region, set() if _is_isolated(op) else visible)
    try:
        op.verify_()
    except VerifyException as error:
        raise _error(op, str(error)) from None


def _is_isolated(op: Operation) -> bool:
    return op.has_trait(IsolatedFromAbove, value_if_unregistered=False)


def _verify_successors(op: Operation) -> None:
    if op.next_op is not None:
        raise _error(op, "an op with successors must end its block")
    if any(successor.parent is not op.parent_region() for successor in op.successors):
        raise _error(op, "branches to a block of another region")


def _verify_terminators(op: Operation, region: Region) -> None:
    if region.first_block is region.last_block and op.has_trait(NoTerminator):
        return
    for block in region.blocks:
        if block.last_op is None:
            raise _error(op, "a block is empty, but needs a terminator")
        if not block.last_op.has_trait(IsTerminator):
            raise _error(block.last_op, "ends a block, but is not a terminator")


def _verify_region(region: Region, visible: set[SSAValue]) -> None:
    if (entry := region.first_block) is None:
        return
    dominated = _dominator_tree(entry)
    pending = [(entry, True)]
    while pending:
        block, entering = pending.pop()
        if entering:
            _verify_block(block, visible)
            pending.append((block, False))
            pending += ((child, True) for child in reversed(dominated[block]))
        else:
            visible.difference_update(_defined_in(block))

    # Every block dominates one that cannot be reached.
    if unreachable := [block for block in region.blocks if block not in dominated]:
        everything = visible.union(*map(_defined_in, region.blocks))
        for block in unreachable:
            _verify_block(block, everything)


def _verify_block(block: Block, visible: set[SSAValue]) -> None:
    visible.update(block.args)
    for op in block.ops:
        _verify(op, visible)
        visible.update(op.results)


def _defined_in(block: Block) -> list[SSAValue]:
    return [*block.args, *(result for op in block.ops for result in op.results)]


def _dominator_tree(entry: Block) -> dict[Block, list[Block]]:
    """The blocks that each reachable block immediately dominates.

    This is the iteration of Cooper, Harvey and Kennedy; xDSL's `DominanceInfo` is quadratic.
    """
    if entry.next_block is None:
        return {entry: []}
    blocks = dominators_first(entry)
    numbers = {block: number for number, block in enumerate(blocks)}
    predecessors = [[numbers[p] for p in block.predecessors() if p in numbers] for block in blocks]
    parents = {0: 0}
    changed = True
    while changed:
        changed = False
        for number in range(1, len(blocks)):
            common, *others = (p for p in predecessors[number] if p in parents)
            for other in others:
                while other != common:
                    other, common = parents[max(other, common)], min(other, common)
            changed |= parents.get(number) != common
            parents[number] = common
    tree: dict[Block, list[Block]] = {block: [] for block in blocks}
    for number in range(1, len(blocks)):
        tree[blocks[parents[number]]].append(blocks[number])
    return tree
