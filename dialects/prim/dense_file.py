"""The spelling of a constant whose elements lie in an `.npz` file beside the text."""

import weakref
from collections.abc import Sequence
from math import prod
from pathlib import Path
from typing import Any

from xdsl.dialects.builtin import (
    AnyDenseElement,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    RankedStructure,
)
from xdsl.ir import Attribute, ParametrizedAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.utils.hints import isa

from rnnc.support.archives import read_arrays
from rnnc.support.arrays import Array
from rnnc.support.errors import Error

_archives: dict[tuple[int, str], dict[str, Array]] = {}
"""The files that each living parser has read."""


@irdl_attr_definition
class DenseFileAttr(ParametrizedAttribute):
    """`#prim.dense_file<"model.weights.npz", "key"> : tensor<512x128xf32>`

    It is only syntax. Any parser reads it as a `dense<...>`, so it may stand wherever one may, and
    no op or pass meets it.
    """

    name = "prim.dense_file"

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            file_name = _parse_text(parser)
            parser.parse_punctuation(",")
            key = _parse_text(parser)
        parser.parse_punctuation(":")
        type = parser.parse_type()
        if not isa(type, RankedStructure[AnyDenseElement]):
            raise Error(f"expected the type of a constant, found {type}")
        if (array := _archive(parser, file_name).get(key)) is None:
            raise Error(f"{file_name} has no array {key!r}")
        data = array.tobytes()
        expected = prod(type.get_shape()) * type.element_type.compile_time_size
        if len(data) != expected:
            raise Error(f"{key!r} in {file_name} has {len(data)} bytes, but {type} has {expected}")
        return [DenseIntOrFPElementsAttr(type, BytesAttr(data))]

    @classmethod
    def new(cls, params: Sequence[Attribute]) -> Any:
        return params[0]


def _parse_text(parser: AttrParser) -> str:
    """To xDSL, a string with escapes beyond ASCII is bytes."""
    content = parser.parse_optional_bytes_literal()
    return parser.parse_str_literal() if content is None else content.decode()


def _archive(parser: AttrParser, file_name: str) -> dict[str, Array]:
    if Path(file_name).name != file_name:
        raise Error(f"a side file must lie beside the .mlir file, found {file_name!r}")
    if (key := (id(parser), file_name)) not in _archives:
        _archives[key] = read_arrays(Path(parser.lexer.input.name).parent / file_name)
        weakref.finalize(parser, _archives.pop, key)
    return _archives[key]
