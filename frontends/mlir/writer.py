"""Prints IR so that it parses back to the same bits, with large constants set aside."""

import hashlib
from collections.abc import Callable
from io import StringIO
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray
from xdsl.dialects.builtin import AnyDenseElement, AnyFloat, DenseIntOrFPElementsAttr, ModuleOp
from xdsl.ir import Attribute, Operation
from xdsl.printer import Printer

from rnnc.frontends.mlir.reader import SIDE_FILE_KEYWORD
from rnnc.support.archives import write_arrays
from rnnc.support.errors import Error
from rnnc.support.files import replacing
from rnnc.support.locations import as_text, named, source_name

_Dense = DenseIntOrFPElementsAttr[AnyDenseElement]

_LARGE = 100
"""A constant of more elements is not for reading: xDSL prints it in hexadecimal."""


def _in_hex(constant: _Dense) -> str:
    return f'dense<"0x{constant.data.data.hex().upper()}">'


def _elided(constant: _Dense) -> str:
    return "dense_resource<__elided__>"


class IRPrinter(Printer):
    """xDSL's printer, but quick and exact on constants."""

    spell_large: Callable[[_Dense], str]
    """What stands for a large constant."""

    def __init__(self, stream: IO[str], *, elide: bool = False, source_names: bool = False):
        super().__init__(stream)
        self.spell_large = _elided if elide else _in_hex
        self._source_names = source_names

    def print_op(self, op: Operation) -> None:
        super().print_op(op)
        if self._source_names and (name := source_name(op.location)) is not None:
            self.print_string(" ")
            self.print_attribute(named(name))

    def print_attribute(self, attribute: Attribute) -> None:
        if isinstance(attribute, DenseIntOrFPElementsAttr):
            self._print_dense(cast(_Dense, attribute))
        else:
            super().print_attribute(attribute)

    def _print_dense(self, constant: _Dense) -> None:
        data, count = constant.data.data, len(constant)
        first = data[: constant.type.element_type.compile_time_size]
        if count > _LARGE and not data.startswith(memoryview(data)[len(first) :]):
            self.print_string(self.spell_large(constant))
        elif _survives_decimal(constant):
            constant.print_without_type(self)
        else:
            self.print_string(_in_hex(constant))
        self.print_string(" : ")
        self.print_attribute(constant.type)


def _survives_decimal(constant: _Dense) -> bool:
    """xDSL finds splats by comparing floats, for which 0.0 is -0.0, and drops a NaN's payload."""
    element, data = constant.type.element_type, constant.data.data
    if not isinstance(element, AnyFloat) or not data:
        return True
    values = element.unpack(data, len(constant))
    return element.pack(values[:1] * len(values) if constant.is_splat() else values) == data


def format_mlir(module: ModuleOp, *, elide: bool = False, source_names: bool = False) -> str:
    text = StringIO()
    IRPrinter(text, elide=elide, source_names=source_names).print_op(module)
    return text.getvalue() + "\n"


def write_mlir(module: ModuleOp, path: Path) -> None:
    """Write `module` to `path`, and its large constants to a file of its own beside it."""
    # No two paths may share a side file: `m.loops` would replace the weights of `m.mlir`.
    stem = f"{path.stem}." if path.suffix == ".mlir" else f"{path.name}-"
    side_file = path.parent / f"{stem}weights.npz"
    arrays: dict[str, NDArray[Any]] = {}
    text = StringIO()
    printer = IRPrinter(text, source_names=True)

    def set_aside(constant: _Dense) -> str:
        if as_text(side_file.name) != side_file.name:
            raise Error(f"the name {path.name!r} is not UTF-8, so no text can refer to its weights")
        # Keys that follow from the content keep a text from reading another module's weights.
        key = hashlib.sha256(constant.data.data).hexdigest()[:16]
        arrays[key] = _as_array(constant)
        quoted = StringIO()
        Printer(quoted).print_string_literal(side_file.name)
        return f'{SIDE_FILE_KEYWORD}<{quoted.getvalue()}, "{key}">'

    if path.is_file() or not path.exists():
        printer.spell_large = set_aside
    printer.print_op(module)
    with replacing(path) as draft:
        draft.write_text(text.getvalue() + "\n", encoding="utf-8")
        if arrays:
            write_arrays(side_file, arrays)


def _as_array(constant: _Dense) -> NDArray[Any]:
    """The constant for NumPy; as integers of the same width where NumPy lacks its type."""
    element = constant.type.element_type
    kind = "f" if element.name in ("f16", "f32", "f64") else "i"
    dtype = np.dtype(f"<{kind}{element.compile_time_size}")
    return np.frombuffer(constant.data.data, dtype).reshape(constant.get_shape())
