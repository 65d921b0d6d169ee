"""What a C header says of a model, as data for the script: `js/load.js` reads it."""

import json
from collections.abc import Iterator, Mapping, Sequence

from xdsl.dialects.builtin import ModuleOp

from rnnc.backend.c_ports import repeated_bytes
from rnnc.dialects.module import convention, entry
from rnnc.dialects.module.convention import LENGTHS, TOTALS, Header, State, Timed, size_name
from rnnc.dialects.module.entry import Port, Signature
from rnnc.dialects.symbolic import Atom, Size, terms_of
from rnnc.support.element_types import ELEMENT_TYPES

SECTION = "rnnc.1"
"""The name of the custom sections. Raise its number, there too, with each change to them."""


def array_type(port: Port) -> str:
    """The typed array that has the elements of C's array."""
    c = ELEMENT_TYPES[port.dtype.name].c
    name = {"float": "float32", "double": "float64"}.get(c, c.removesuffix("_t"))
    return f"{'Big' * name.endswith('int64')}{name.capitalize()}Array"


def sections(module: ModuleOp, symbol: str) -> Iterator[bytes]:
    """JSON, and then the initial value of each state that has one."""
    signature = Signature.of(module)
    header, timing = Header.of(signature), signature.timing
    states = [state.input for state in signature.states]
    description = {
        "symbol": symbol,
        "workspaceBytes": entry.workspace_bytes(module),
        "convention": {
            "alignment": convention.WORKSPACE_ALIGNMENT,
            "capacity": Header.CAPACITY,
            "details": Header.DETAILS.start,
            "success": convention.SUCCESS,
            "tooSmall": convention.WORKSPACE_TOO_SMALL,
        },
        "inputs": _ports(signature.inputs, header.input_sizes, timing.inputs if timing else ()),
        "outputs": _ports(signature.outputs, header.outputs, timing.outputs if timing else ()),
        "states": [_state(state, signature) for state in signature.states],
        "timing": timing
        and {
            "chunk": timing.inputs[0].frames,
            "lengths": states.index(LENGTHS),
            "totals": states.index(TOTALS),
        },
        "failures": dict(
            enumerate(entry.strings(module, entry.FAILURES), convention.FIRST_FAILURE)
        ),
    }
    yield json.dumps(description, separators=(",", ":")).encode("ascii")
    yield from (repeated_bytes(x.initial) for x in signature.states if x.initial is not None)


def _ports(
    ports: Sequence[Port], slots: Sequence[Sequence[int]], timed: Sequence[Timed]
) -> list[object]:
    timings = {
        x.name: {"index": index, "axis": x.axis, "frames": x.frames, "delay": x.delay}
        for index, x in enumerate(timed)
    }
    return [
        {
            "name": port.name,
            "position": position,
            "element": port.dtype.name,
            "type": array_type(port),
            "shape": port.shape,
            "axes": port.dynamic_axes,
            "slots": slots[position],
            "timed": timings.get(port.name),
        }
        for position, port in enumerate(ports)
    ]


def _state(state: State, signature: Signature) -> object:
    symbols = {
        size_name(position, axis): {"input": position, "axis": axis}
        for position, port in enumerate(signature.inputs)
        for axis in range(len(port.shape))
    }
    return {
        "input": [port.name for port in signature.inputs].index(state.input),
        "output": [port.name for port in signature.outputs].index(state.output),
        "initial": None if state.initial is None else {"shape": state.initial.shape},
        "shape": state.shape and [_size(size, symbols) for size in state.shape],
        "steps": None if state.steps is None else _size(state.steps, symbols),
    }


def _size(size: Size, symbols: Mapping[str, object]) -> object:
    """As `js/state.js` evaluates it."""

    def of_atom(atom: Atom) -> object:
        if atom.function is None:
            return symbols.get(atom.text)
        return [atom.function, *(_size(argument, symbols) for argument in atom.arguments)]

    if isinstance(size, int):
        return size
    return ["sum", *(["product", scale, *map(of_atom, atoms)] for atoms, scale in terms_of(size))]
