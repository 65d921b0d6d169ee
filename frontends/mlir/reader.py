"""Parses IR, giving each op its place in the file."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any, cast

from xdsl.context import Context
from xdsl.dialects.builtin import (
    AnyDenseElement,
    AnyFloat,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    LocationAttr,
    ModuleOp,
    NameLoc,
    NoneAttr,
    RankedStructure,
    TensorType,
)
from xdsl.ir import Attribute, Operation
from xdsl.utils.exceptions import ParseError

from rnnc.dialects.module.verification import verify_module
from rnnc.dialects.prim.dense_file import DenseFileAttr
from rnnc.dialects.upstream.stand_ins import prefer_stock_ops
from rnnc.support.errors import CompileError, Error
from rnnc.support.files import read_text
from rnnc.support.limits import MAX_CONSTANT_BYTES
from rnnc.support.locations import in_file, inherit_location
from rnnc.support.parsing import LinearParser, explained

_SIDE_FILE = "dense_file"
PART_SEPARATOR = "// -----"

_LOCATION_ALIAS = re.compile(r"^#loc\d* = loc\(.*\)$", re.MULTILINE)
_FOREIGN_OP = re.compile(
    r'^[ \t]*(?:%[^=\n]+= )?"?(linalg|tosa|torch|onnx|tf|tfl|mhlo)\.', re.MULTILINE
)
"""An op of a dialect in which other compilers write models."""
_GAP = r"(?:\s|//.*+)*+"
_SPLAT = re.compile(
    rf'<{_GAP}(?:"0x(?P<bytes>\w{{2,32}}+)"|[\w.+(-](?:[\w.+(),-]|\s|//.*+)*+){_GAP}>{_GAP}:'
)


def read_mlir(context: Context, path: str | PathLike[str]) -> ModuleOp:
    """The verified module in the file `path`."""
    text = read_text(path := Path(path))
    try:
        verify_module(module := parse_mlir(context, text, str(path)))
    except CompileError as error:
        if (foreign := _FOREIGN_OP.search(text)) is None:
            raise
        cause = f"the file uses the {foreign[1]} dialect, which rnnc does not import"
        raise CompileError(f"{cause}: {error.message}", error.location) from None
    if not module.ops:
        raise CompileError(f"{path} is empty: it holds no op")
    return module


def side_files(path: Path) -> list[Path]:
    """The files beside `path` that its constants may be read from."""
    text = read_text(path)
    literals = set(re.findall(rf'{_SIDE_FILE}\s*<\s*("(?:[^"\\\n]|\\.)*")', text))
    names: list[str] = []
    for literal in sorted(literals):
        # One that is malformed is reported, with its place, when the file is parsed.
        with suppress(ParseError):
            names.append(_LocatingParser(Context(), literal, "").parse_str_literal())
    files = [path.parent / name for name in names if Path(name).name == name]
    return [file for file in files if os.path.isfile(file)]


def split_parts(text: str) -> Iterator[str]:
    """The parts between separators, each with blank lines in front to keep its line numbers."""
    lines = 0
    for part in text.split(PART_SEPARATOR):
        yield "\n" * lines + part
        lines += part.count("\n")


def parse_mlir(context: Context, text: str, name: str, implicit_module: bool = True) -> ModuleOp:
    """The module in `text`, not verified. Side files are looked for beside the path `name`."""
    if not re.search(r"^[ \t]*(?!//)\S", text, re.MULTILINE):
        return ModuleOp([])
    # MLIR prints the aliases of locations after their uses, and xDSL needs them before.
    text = "".join(_LOCATION_ALIAS.findall(text)) + _LOCATION_ALIAS.sub("", text)
    parser = None
    try:
        parser = _LocatingParser(context, text, name)
        prefer_stock_ops(module := parser.parse_module(implicit_module))
        return module
    except ParseError as error:
        raise CompileError(explained(error), in_file(*error.span.get_location())) from None
    except RecursionError:
        location = None if parser is None else parser.op_location
        raise CompileError("the text nests too deeply to be read", location) from None
    # xDSL builds attributes and ops as it parses, and lets out whatever their constructors raise.
    except Exception as error:
        location = None if parser is None else parser.op_location
        raise CompileError(str(error) or f"malformed op ({error!r})", location) from error


def parse_attribute(context: Context, text: str) -> Attribute:
    return _LocatingParser(context, text, "").parse_attribute()


class _LocatingParser(LinearParser):
    def __init__(self, context: Context, text: str, name: str):
        super().__init__(context, text, name)
        self._name = name
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._repeated_bytes = 0
        self.op_location: LocationAttr = in_file(name, 1, 1)

    def parse_operation(self) -> Operation:
        start = self.pos
        line = bisect_right(self._line_starts, start)
        position = in_file(self._name, line, start - self._line_starts[line - 1] + 1)
        outer, self.op_location = self.op_location, position
        op = super().parse_operation()
        self.op_location = outer
        if isinstance(op.location, NameLoc) and isinstance(op.location.location, NoneAttr):
            op.location = NameLoc(op.location.desc, position)
        inherit_location(op, position)
        return op

    def parse_optional_str_literal(self) -> str | None:
        """xDSL prints letters beyond ASCII as escapes, but reads those back as bytes."""
        start = self.pos
        if (content := self.parse_optional_bytes_literal()) is not None:
            with suppress(UnicodeDecodeError):
                return content.decode()
            self._resume_from(start)
        return super().parse_optional_str_literal()

    def parse_optional_attribute(self) -> Attribute | None:
        """Release 0.1 wrote `#prim.dense_file` as a bare keyword."""
        if self.parse_optional_keyword(_SIDE_FILE) is None:
            return super().parse_optional_attribute()
        return DenseFileAttr.new(DenseFileAttr.parse_parameters(self))

    def parse_dense_int_or_fp_elements_attr(
        self, type: RankedStructure[AnyDenseElement] | None
    ) -> DenseIntOrFPElementsAttr:
        """A splat is read as one element and repeated: xDSL would build a list of them all."""
        start = self.pos
        if type is not None or (splat := _SPLAT.match(self.lexer.input.content, start)) is None:
            return self._parse_dense(type)
        self._resume_from(splat.end())
        type, end = self._parse_dense_literal_type(), self.pos
        size, count = type.element_type.compile_time_size, prod(type.get_shape())
        self._resume_from(start)
        if splat["bytes"] is not None and len(splat["bytes"]) != 2 * size:
            return self._parse_dense(None)
        self._repeated_bytes += size * count
        if self._repeated_bytes > MAX_CONSTANT_BYTES:
            raise Error(f"the splats of the file hold more than {MAX_CONSTANT_BYTES:,} bytes")
        element = self._parse_dense(cast(Any, TensorType(type.element_type, [1])))
        self._resume_from(end)
        return DenseIntOrFPElementsAttr(type, BytesAttr(element.data.data * count))

    def _parse_dense(
        self, type: RankedStructure[AnyDenseElement] | None
    ) -> DenseIntOrFPElementsAttr:
        """A float in hexadecimal is its bits. xDSL prints infinities so, but reads a number."""
        start = self.pos
        constant = super().parse_dense_int_or_fp_elements_attr(type)
        literal = re.sub("//.*", "", self.lexer.input.content[start : self.pos]).partition(">")[0]
        element = constant.type.element_type
        if '"' in literal or "0x" not in literal or not isinstance(element, AnyFloat):
            return constant
        width, data = element.compile_time_size, bytearray(constant.data.data)
        words = re.findall(r"[\w.+-]+", literal)
        for index, word in enumerate(words * len(constant) if len(words) == 1 else words):
            if "0x" in word:
                data[index * width : (index + 1) * width] = int(word, 16).to_bytes(width, "little")
        return DenseIntOrFPElementsAttr(constant.type, BytesAttr(bytes(data)))
