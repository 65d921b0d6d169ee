"""The ES module that goes with a `.wasm` file, and its type declarations."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from importlib.resources import files
from urllib.parse import quote

from rnnc.backend.c_header import HEADER_MARK
from rnnc.backend.wasm.description import array_type
from rnnc.dialects.module.convention import Timed, Timing, format_shape
from rnnc.dialects.module.entry import Port, Signature

_PRIVATE = ("tensors.js", "libm.js", "executable.js", "state.js", "stream.js", "derived_stream.js")
"""Each after those that it imports."""


def script(file_name: str) -> str:
    """The files of `js/` as one, with the exports of `load.js`. It is the same for any model."""
    parts = [re.sub(r"(?m)^export ", "", _source(name)) for name in _PRIVATE]
    url = json.dumps(f"./{quote(os.fsencode(file_name))}")
    parts.append(_source("load.js").replace('"./net.wasm"', url))
    # Comments and indentation would be a quarter of the download.
    lines = (line.strip() for part in parts for line in part.splitlines())
    code = (line for line in lines if line and not line.startswith(("import ", "//", "/**")))
    return "".join(f"{line}\n" for line in (HEADER_MARK, *code))


def declarations(signature: Signature) -> str:
    fed = {state.input for state in signature.states}
    feeding = {state.output for state in signature.states}
    timing = signature.timing or Timing((), ())
    pieces = _pieces(signature.inputs, fed, timing.inputs)
    results = _pieces(signature.outputs, feeding, timing.outputs)
    state = [port for port in signature.inputs if port.name in fed]
    parts = [
        _interface("Inputs", signature.inputs, _input, fed),
        _interface("Outputs", signature.outputs, _output),
        _interface("StreamInputs", pieces, _input),
        _interface("StreamOutputs", results, _output),
        _interface("InitialState", state, _input, fed),
        _interface("State", state, _output, fed),
    ]
    return "\n".join([HEADER_MARK, *parts, _source("load.d.ts")])


def _source(name: str) -> str:
    return files("rnnc.backend.wasm").joinpath("js", name).read_text("utf-8")


def _pieces(ports: Iterable[Port], state: Collection[str], timed: Iterable[Timed]) -> list[Port]:
    """The ports of a stream's call: no state, and any length along a time axis."""
    axes = {x.name: x.axis for x in timed}
    return [
        replace(x, shape=tuple(None if a == axes.get(x.name) else n for a, n in enumerate(x.shape)))
        for x in ports
        if x.name not in state
    ]


def _interface(
    name: str, ports: Iterable[Port], type: Callable[[Port], str], optional: Collection[str] = ()
) -> str:
    fields = "".join(
        f"  /** {port.dtype.name} {format_shape(port.shape)} */\n"
        f"  {json.dumps(port.name)}{'?' * (port.name in optional)}: {type(port)};\n"
        for port in ports
    )
    return f"export interface {name} {{\n{fields}}}\n"


def _input(port: Port) -> str:
    """A narrow float is given only as its bits."""
    items = {"b": "boolean", "i": "number | bigint", "u": "number | bigint"}
    other = "number" if port.dtype.itemsize >= 4 else "never"
    return f"Input<{array_type(port)}, {items.get(port.dtype.kind, other)}>"


def _output(port: Port) -> str:
    return f"Output<{array_type(port)}>"
