"""Adds state to a module, and completes what a module says of its own."""

from collections.abc import Sequence
from dataclasses import replace

from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.module import entry
from rnnc.dialects.module.convention import State
from rnnc.dialects.module.levels import level_of
from rnnc.dialects.module.state import set_states, states_of
from rnnc.dialects.module.verification import verify_state
from rnnc.rewrites.streaming.state_sizes import with_sizes
from rnnc.support.errors import CompileError


def declare_state(module: ModuleOp, new: Sequence[State] = ()) -> None:
    """On tensors, the state then comes after the other inputs and outputs, and has its sizes."""
    states = list(states_of(module))
    pairs = {(state.input, state.output) for state in states}
    added = [state for state in new if (state.input, state.output) not in pairs]
    if not (states := states + added):
        return
    set_states(module, states)
    verify_state(module)
    if level_of(module).has_tensors:
        if _move_last(module, states):
            # Their symbols hold the old positions.
            states = [replace(state, shape=None, steps=None) for state in states]
        set_states(
            module, with_sizes(entry.entry_function(module), entry.Signature.of(module), states)
        )
    elif added:
        names = {state.input for state in states}
        others = [port for port in entry.Signature.of(module).inputs if port.name not in names]
        if len(others) > 1 and any(port.dynamic_axes for port in others):
            raise CompileError(
                f"at the {level_of(module)} level nothing tells which input has the steps: "
                "declare the state before lowering, or use stream(state=...)"
            )


def _move_last(module: ModuleOp, states: Sequence[State]) -> bool:
    """Returns whether any input has moved."""
    signature, function = entry.Signature.of(module), entry.entry_function(module)
    if (end := function.get_return_op()) is None:
        raise CompileError("the entry function must end with a return", function.location)
    inputs = _state_last(signature.inputs, {state.input for state in states})
    outputs = _state_last(signature.outputs, {state.output for state in states})
    entry.set_strings(module, entry.INPUT_NAMES, [signature.inputs[i].name for i in inputs])
    entry.set_strings(module, entry.OUTPUT_NAMES, [signature.outputs[i].name for i in outputs])
    end.operands = [end.operands[i] for i in outputs]
    block = function.body.blocks[0]
    for old in [block.args[i] for i in inputs]:
        new = block.insert_arg(old.type, len(block.args))
        old.replace_all_uses_with(new)
        new.name_hint = old.name_hint
        block.erase_arg(old)
    function.update_function_type()
    return inputs != sorted(inputs)


def _state_last(ports: Sequence[entry.Port], state: set[str]) -> list[int]:
    return sorted(range(len(ports)), key=lambda position: ports[position].name in state)
