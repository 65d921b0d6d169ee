"""Prints IR so that it parses back to the same bits, with large constants set aside."""

import hashlib
from collections.abc import Callable
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray
from xdsl.dialects.builtin import AnyDenseElement, DenseIntOrFPElementsAttr, ModuleOp, UnknownLoc
from xdsl.ir import Attribute, Operation
from xdsl.printer import Printer

from rnnc.dialects.prim.dense_file import DenseFileAttr
from rnnc.support.archives import write_arrays
from rnnc.support.errors import Error
from rnnc.support.files import replacing
from rnnc.support.locations import as_text, named, source_name

_Dense = DenseIntOrFPElementsAttr[AnyDenseElement]

_LARGE = 100
"""A constant of more elements is not for reading: xDSL prints it in hexadecimal."""


def _in_hex(data: bytes) -> str:
    return f'dense<"0x{data.hex().upper()}">'


def _in_full(constant: _Dense) -> str:
    return _in_hex(constant.data.data)


def _elided(constant: _Dense) -> str:
    return "dense_resource<__elided__>"


class IRPrinter(Printer):
    """xDSL's printer, but quick and exact on constants."""

    spell_large: Callable[[_Dense], str]
    """What stands for a large constant."""

    def __init__(self, stream: IO[str], *, elide: bool = False, source_names: bool = False):
        super().__init__(stream)
        self.spell_large = _elided if elide else _in_full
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
        data = constant.data.data
        first = data[: constant.type.element_type.compile_time_size]
        is_splat = data.startswith(memoryview(data)[len(first) :])
        if len(constant) > _LARGE and not is_splat:
            self.print_string(self.spell_large(constant))
        else:
            self.print_string(_in_decimal(constant) or _in_hex(first if is_splat else data))
        self.print_string(" : ")
        self.print_attribute(constant.type)


class _FilePrinter(IRPrinter):
    def print_string_literal(self, string: str) -> None:
        """Stock xDSL reads letters beyond ASCII as text only if the string has no escape."""
        if string.isprintable() and not {'"', "\\"} & set(string):
            self.print_string(f'"{string}"')
        else:
            super().print_string_literal(string)


def _in_decimal(constant: _Dense) -> str | None:
    """`None` if xDSL would read other bits from it.

    It finds splats by comparing floats, for which 0.0 is -0.0. It prints infinities, NaNs and large
    whole numbers as their bits, and reads those as numbers.
    """
    element, data, text = constant.type.element_type, constant.data.data, StringIO()
    if data and constant.is_splat() and data != data[: element.compile_time_size] * len(constant):
        return None
    constant.print_without_type(Printer(text))
    return None if "0x" in text.getvalue() else text.getvalue()


class _UpstreamPrinter(IRPrinter):
    def print_op(self, op: Operation) -> None:
        super().print_op(op)
        if not isinstance(op.location, UnknownLoc):
            self.print_string(" ")
            self.print_attribute(op.location)


def format_for_upstream(module: ModuleOp, *, elide: bool = False) -> str:
    """One text for MLIR's own tools, with every constant and every location."""
    text = StringIO()
    _UpstreamPrinter(text, elide=elide).print_op(module)
    return text.getvalue() + "\n"


def format_mlir(module: ModuleOp, *, elide: bool = False, source_names: bool = False) -> str:
    text = StringIO()
    IRPrinter(text, elide=elide, source_names=source_names).print_op(module)
    return text.getvalue() + "\n"


def write_mlir(module: ModuleOp, path: str | PathLike[str]) -> None:
    """Write `module` to `path`, and its large constants to a file of its own beside it."""
    path = Path(path)
    # No two paths may share a side file: `m.loops` would replace the weights of `m.mlir`.
    stem = f"{path.stem}." if path.suffix == ".mlir" else f"{path.name}-"
    side_file = path.parent / f"{stem}weights.npz"
    arrays: dict[str, NDArray[Any]] = {}
    text = StringIO()
    printer = _FilePrinter(text, source_names=True)

    def set_aside(constant: _Dense) -> str:
        if as_text(side_file.name) != side_file.name:
            raise Error(f"the name {path.name!r} is not UTF-8, so no text can refer to its weights")
        # Keys that follow from the content keep a text from reading another module's weights.
        key = hashlib.sha256(constant.data.data).hexdigest()[:16]
        arrays[key] = _as_array(constant)
        quoted = StringIO()
        Printer(quoted).print_string_literal(side_file.name)
        return f'#{DenseFileAttr.name}<{quoted.getvalue()}, "{key}">'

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
