"""Inputs and expected results, stated in the comments of an `.mlir` file.

    // INPUT: x = [[1, 2], [3, 4]]
    // INPUT: w = 0.5 : 2x8
    // EXPECT: y = [1.5, 3.5]

A value is JSON, with `NaN` and `Infinity`, and may be broadcast to a shape after a colon. An
`INPUT` after an expectation starts another case. `EXPECT-ERROR: text` expects a refusal.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from xdsl.dialects.builtin import LocationAttr

from rnnc.runtime.interface import Interface, TensorInfo, quoted
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError
from rnnc.support.locations import in_file

_DIRECTIVE = re.compile(r"^\s*//\s*(INPUT|EXPECT[A-Z-]*):(.*)")
_ARRAY = re.compile(r"(?P<name>.+)=(?P<values>[^=:]+)(?::\s*(?P<shape>\d+(?:x\d+)*))?")


@dataclass
class StatedCase:
    location: LocationAttr
    inputs: dict[str, Array] = field(default_factory=dict[str, Array])
    outputs: dict[str, Array] = field(default_factory=dict[str, Array])
    error: str | None = None
    """A part of the message with which the inputs must be refused."""

    @property
    def expects_something(self) -> bool:
        return bool(self.outputs) or self.error is not None


def stated_cases(text: str, name: str, interface: Interface) -> list[StatedCase]:
    cases: list[StatedCase] = []
    for number, line in enumerate(text.split("\n"), 1):
        if (match := _DIRECTIVE.match(line)) is None:
            continue
        directive, rest, location = match[1], match[2].strip(), in_file(name, number, 1)
        if not cases or (directive == "INPUT" and cases[-1].expects_something):
            cases.append(StatedCase(location))
        try:
            if directive == "INPUT":
                _add_array(cases[-1].inputs, rest, interface.inputs)
            elif directive == "EXPECT":
                _add_array(cases[-1].outputs, rest, interface.outputs)
            elif directive == "EXPECT-ERROR":
                cases[-1].error = rest
            else:
                raise ValueError("expected INPUT, EXPECT or EXPECT-ERROR")
        except (ValueError, TypeError, OverflowError, MemoryError) as error:
            raise CompileError(f"{directive}: {error}", location) from None
    return cases


def _add_array(arrays: dict[str, Array], text: str, ports: Sequence[TensorInfo]) -> None:
    if (match := _ARRAY.fullmatch(text)) is None:
        raise ValueError("expected a name and values, such as x = [1, 2] or x = 0 : 2x3")
    name, by_name = match["name"].strip(), {port.name: port for port in ports}
    if name not in by_name:
        raise ValueError(f"unknown name {name!r}; the names are {quoted(by_name)}")
    if name in arrays:
        raise ValueError(f"{name!r} is stated twice")
    values, dtype = json.loads(match["values"]), by_name[name].dtype
    array = np.array(values, dtype)
    if np.array(values).dtype.kind not in "biuf" or (
        dtype.kind in "biu" and array.tolist() != values
    ):
        raise ValueError(f"the values of {name!r} must be {dtype.name}")
    if match["shape"] is not None:
        array = np.broadcast_to(array, [int(size) for size in match["shape"].split("x")]).copy()
    arrays[name] = array


def format_arrays(directive: str, arrays: Mapping[str, Array]) -> list[str]:
    return [f"// {directive}: {name} = {_format(array)}" for name, array in arrays.items()]


def _format(array: Array) -> str:
    if array.size == 0:
        return f"0 : {'x'.join(map(str, array.shape))}"
    if array.dtype.kind not in "biu":
        # NumPy spells a float with the fewest digits that read back to it.
        wide = array if array.dtype.kind == "f" else array.astype(np.float32)
        array = wide.astype(str).astype(np.float64)
    return json.dumps(array.tolist())
