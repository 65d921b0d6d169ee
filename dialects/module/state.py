"""The state that a module declares: which outputs a stream feeds back into which inputs.

    rnnc.state = [{input = "h", output = "hn", initial = dense<1.0> : tensor<f32>,
                   shape = "[arg0.dim1, 128]", steps = "[arg0.dim0]"}]

The keys are the fields of `State`, and only the first two are needed. Sizes are text, so that
MLIR's own tools, which lack our attributes, keep them.
"""

from collections.abc import Sequence
from contextlib import suppress

from xdsl.context import Context
from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseIntOrFPElementsAttr,
    DictionaryAttr,
    ModuleOp,
    StringAttr,
)
from xdsl.ir import Attribute
from xdsl.utils.exceptions import ParseError
from xdsl.utils.hints import isa

from rnnc.dialects.elements import to_array, to_attribute
from rnnc.dialects.module.convention import State
from rnnc.dialects.size_syntax import SizeParser, SizesAttr, format_sizes
from rnnc.support.errors import CompileError
from rnnc.support.parsing import LinearParser

STATE = "rnnc.state"


def states_of(module: ModuleOp) -> tuple[State, ...]:
    entries = module.attributes.get(STATE, ArrayAttr(()))
    if not isa(entries, ArrayAttr[DictionaryAttr]):
        raise CompileError(f"{STATE}: (C1) expected a list of dictionaries", module.location)
    return tuple(_read(dict(entry.data), module) for entry in entries)


def _read(fields: dict[str, Attribute], module: ModuleOp) -> State:
    keys = ("input", "output", "initial", "shape", "steps")
    input, output, initial, *texts = (fields.pop(key, None) for key in keys)
    shape, steps = map(_parsed, texts)
    if (
        fields
        or not (isinstance(input, StringAttr) and isinstance(output, StringAttr))
        or not (initial is None or isa(initial, DenseIntOrFPElementsAttr))
        or not isinstance(shape, SizesAttr | None)
        or not (steps is None or (isinstance(steps, SizesAttr) and len(steps.data) == 1))
    ):
        raise CompileError(
            f"{STATE}: (C1) an entry has the strings input and output, and may have the constant "
            "initial, the sizes shape and the one size steps",
            module.location,
        )
    return State(
        input.data,
        output.data,
        None if initial is None else to_array(initial),
        None if shape is None else shape.data,
        None if steps is None else steps.data[0],
    )


def _parsed(text: Attribute | None) -> Attribute | None:
    """The sizes that `text` spells, or else `text`."""
    if isinstance(text, StringAttr):
        with suppress(ParseError):
            return SizesAttr(SizeParser(LinearParser(Context(), text.data)).parse_list())
    return text


def set_states(module: ModuleOp, states: Sequence[State]) -> None:
    module.attributes[STATE] = ArrayAttr(map(_as_attribute, states))


def _as_attribute(state: State) -> DictionaryAttr:
    fields = {
        "input": StringAttr(state.input),
        "output": StringAttr(state.output),
        "initial": None if state.initial is None else to_attribute(state.initial),
        "shape": None if state.shape is None else StringAttr(format_sizes(state.shape)),
        "steps": None if state.steps is None else StringAttr(format_sizes([state.steps])),
    }
    return DictionaryAttr({key: x for key, x in fields.items() if x is not None})
