"""Reads a flatbuffer through the schema's accessors, which check nothing themselves.

Offsets may point anywhere, and many at one thing. So all that is read is counted, and a file that
seems to hold much more than its length is refused.
"""

import math
import re
import struct
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import numpy as np

from rnnc.frontends.tflite.model import Model, Operator, Quantization, Slot, Subgraph
from rnnc.frontends.tflite.schemas import Schema, schema_of
from rnnc.support.arrays import Array
from rnnc.support.element_types import ELEMENT_TYPES
from rnnc.support.errors import CompileError
from rnnc.support.limits import check_node_count

_PLAIN = "BOOL INT8 INT16 INT32 INT64 UINT8 UINT16 UINT32 UINT64 FLOAT16 BFLOAT16 FLOAT32 FLOAT64"
_PACKED_BITS = {"INT4": 4, "UINT4": 4, "INT2": 2}
_DTYPES = {name: ELEMENT_TYPES[name.lower()].dtype for name in _PLAIN.split()} | {
    name: np.dtype(np.uint8 if name[0] == "U" else np.int8) for name in _PACKED_BITS
}
_SHARING = 4
"""How often each byte may be read on average, as writers share equal strings and vectors."""
_TABLE_BYTES = 8
"""The least that a table takes: an offset to it, and one to its fields."""
_MAX_RANK = 32
_MAX_CUSTOM_BYTES = 256


class _Damaged(Exception):
    pass


def read_model(content: bytes, name: str) -> Model:
    """`content` has one of the schemas' identifiers."""
    schema = schema_of(content[4:8])
    try:
        return _Reader(schema, content).model()
    except _Damaged as error:
        reason = str(error)
    # What `struct`, NumPy and the accessors raise for an offset or a length that is out of range.
    except (struct.error, LookupError, OverflowError, TypeError, ValueError):
        reason = "it is truncated or damaged"
    raise CompileError(f"{name} is not a valid {schema.format} model: {reason}")


class _Reader:
    def __init__(self, schema: Schema, content: bytes):
        self._schema, self._content = schema, content
        self._room = _SHARING * len(content)
        self._root: Any = schema["Model"].GetRootAs(content, 0)
        self._buffers: dict[int, bytes] = {}
        self._arrays: dict[tuple[int, str], Array] = {}

    def model(self) -> Model:
        if (version := self._root.Version()) not in (0, 3):
            raise _Damaged(f"its schema has the unknown version {version}")
        ops = [self._op(code) for code in self._tables(self._root, "OperatorCodes")]
        graphs = [self._subgraph(x, ops) for x in self._tables(self._root, "Subgraphs")]
        if not graphs:
            raise _Damaged("it has no subgraph")
        return Model(self._schema.format, graphs)

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise _Damaged("it is damaged, and its lists are longer than the file")

    def _tables(self, table: Any, field: str) -> Iterator[Any]:
        count = getattr(table, f"{field}Length")()
        self._spend(_TABLE_BYTES * count)
        return map(getattr(table, field), range(count))

    def _vector(self, table: Any, field: str) -> Array:
        # The accessor gives 0 for a vector that is left out.
        vector = getattr(table, f"{field}AsNumpy")()
        array: Array = np.empty(0, np.uint8) if isinstance(vector, int) else vector
        self._spend(array.nbytes)
        return array

    def _text(self, text: bytes | None) -> str:
        self._spend(len(text or b""))
        return (text or b"").decode(errors="replace")

    def _op(self, code: Any) -> str:
        # Old files have only a byte. New ones have 127 in it if the code does not fit.
        old, new = code.DeprecatedBuiltinCode(), code.BuiltinCode()
        number = min(old, new) if min(old, new) < 0 else max(old, new)
        name = self._schema.names("BuiltinOperator").get(number, f"operator {number}")
        return f"CUSTOM:{self._text(code.CustomCode())}" if name == "CUSTOM" else name

    def _subgraph(self, graph: Any, ops: list[str]) -> Subgraph:
        check_node_count(graph.OperatorsLength())
        slots = [self._slot(x, i) for i, x in enumerate(self._tables(graph, "Tensors"))]
        inputs, outputs = (self._slots(graph, field, slots) for field in ("Inputs", "Outputs"))
        operators = [self._operator(x, ops, slots) for x in self._tables(graph, "Operators")]
        written = [*inputs, *(slot for operator in operators for slot in operator.outputs)]
        if len(set(written)) < len(written):
            raise _Damaged("a tensor is written twice")
        return Subgraph(self._text(graph.Name()), inputs, outputs, operators)

    def _slots(self, table: Any, field: str, slots: list[Slot]) -> list[Slot]:
        return [slots[_checked(i, len(slots), "tensor")] for i in self._vector(table, field)]

    def _operator(self, table: Any, ops: list[str], slots: list[Slot]) -> Operator:
        op = ops[_checked(table.OpcodeIndex(), len(ops), "operator code")]
        inputs = [
            None if i == -1 else slots[_checked(i, len(slots), "tensor")]
            for i in self._vector(table, "Inputs")
        ]
        options, defaults = self._options(table)
        if op.startswith("CUSTOM:"):
            options = _custom_options(op, self._vector(table, "CustomOptions").tobytes())
        return Operator(
            op,
            inputs,
            self._slots(table, "Outputs", slots),
            self._slots(table, "Intermediates", slots),
            options,
            frozenset(name for name, x in options.items() if x != defaults.get(name, x)),
            {
                name: _checked(int(x), self._root.SubgraphsLength(), "subgraph")
                for name, x in options.items()
                if name.endswith(("subgraph", "subgraph_index"))
            },
        )

    def _options(self, table: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """An operator's options, and their defaults."""
        for union in ("BuiltinOptions", "BuiltinOptions2"):
            kind = self._schema.names(union).get(getattr(table, f"{union}Type")(), "NONE")
            if kind != "NONE" and (found := getattr(table, union)()) is not None:
                unpacked = self._schema[f"{kind}T"]
                options = unpacked.InitFromBuf(found.Bytes, found.Pos)
                return self._fields(options), self._fields(unpacked())
        return {}, {}

    def _fields(self, options: object) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for name, x in vars(options).items():
            if isinstance(x, bytes):
                x = self._text(x)
            elif hasattr(x, "nbytes"):
                self._spend(x.nbytes)
                x = x.tobytes() if x.dtype == np.uint8 else tuple(x.tolist())
            fields[re.sub("[A-Z]", r"_\g<0>", name).lower()] = x
        return fields

    def _slot(self, table: Any, index: int) -> Slot:
        name = self._text(table.Name()) or f"tensor{index}"
        type = self._schema.names("TensorType").get(table.Type(), f"number {table.Type()}")
        shape, signature = (tuple(self._vector(table, x).tolist()) for x in _SHAPES)
        if len(shape) > _MAX_RANK or min(shape, default=0) < 0:
            raise _Damaged(f"the tensor {name!r} has the shape {list(shape[:_MAX_RANK])}")
        if len(signature) != len(shape):
            signature = shape
        dtype, problem, data = _DTYPES.get(type), _storage_problem(table), None
        if dtype is not None and problem is None:
            data = self._data(table.Buffer(), type, shape, name)
        quantization = self._quantization(table.Quantization(), shape, name)
        # An op's intermediates are empty floats, which only carry scales.
        if dtype is None or not (dtype.kind in "iu" or 0 in shape):
            quantization = None
        dynamic = tuple(None if s < 0 else size for s, size in zip(signature, shape, strict=True))
        return Slot(
            name, type, dtype, shape, dynamic, data, quantization, table.IsVariable(), problem
        )

    def _quantization(self, table: Any, shape: tuple[int, ...], name: str) -> Quantization | None:
        if table is None or not len(scale := self._vector(table, "Scale")):
            return None
        zero_point, axis = self._vector(table, "ZeroPoint"), table.QuantizedDimension()
        if len(zero_point) <= 1:
            zero_point = np.full(scale.shape, zero_point.sum(), np.int64)
        # Old converters give a bias the axis of its weights.
        axis = 0 if len(scale) == 1 or len(shape) == 1 else axis
        fits = len(scale) == 1 or (axis >= 0 and shape[axis : axis + 1] == scale.shape)
        if not fits or len(zero_point) != len(scale):
            raise _Damaged(f"the scales of the tensor {name!r} do not fit its shape")
        return Quantization(scale, zero_point, axis)

    def _data(self, index: int, type: str, shape: tuple[int, ...], name: str) -> Array | None:
        if not (stored := self._buffer(index)):
            return None
        count, dtype = math.prod(shape), _DTYPES[type]
        bits = _PACKED_BITS.get(type, 8 * dtype.itemsize)
        if len(stored) < (needed := -(-count * bits // 8)) or len(stored) >= needed + 16:
            raise _Damaged(f"the tensor {name!r} needs {needed} bytes, but has {len(stored)}")
        if (index, type) not in self._arrays:
            self._arrays[index, type] = _unpacked(stored, dtype, bits)
        return self._arrays[index, type][:count].reshape(shape)

    def _buffer(self, index: int) -> bytes:
        """Each is copied once, and its constants share the copy."""
        if index == 0:
            return b""
        if index not in self._buffers:
            table = self._root.Buffers(_checked(index, self._root.BuffersLength(), "buffer"))
            # A model of over 2 GB has its weights after the flatbuffer.
            if (start := table.Offset()) > 1:
                self._spend(table.Size())
                self._buffers[index] = self._content[start : start + table.Size()]
                if len(self._buffers[index]) != table.Size():
                    raise _Damaged("it is truncated")
            else:
                self._buffers[index] = self._vector(table, "Data").tobytes()
        return self._buffers[index]


_SHAPES = ("Shape", "ShapeSignature")


def _checked(index: int, count: int, what: str) -> int:
    if not 0 <= index < count:
        raise _Damaged(f"it refers to {what} {index}, but has {count}")
    return int(index)


def _storage_problem(table: Any) -> str | None:
    if table.Sparsity() is not None:
        return "sparse tensors"
    if (quantization := table.Quantization()) is not None and quantization.DetailsType():
        return "blockwise or custom quantization"
    # Each of these fields is in one schema.
    if getattr(table, "ExternalBuffer", int)():
        return "weights in another file"
    return "compressed weights" if getattr(table, "CompressionType", int)() else None


def _unpacked(stored: bytes, dtype: np.dtype[Any], bits: int) -> Array:
    if dtype == np.bool_:
        return np.frombuffer(stored, np.uint8) != 0
    if bits >= 8:
        return np.frombuffer(stored, dtype, len(stored) // dtype.itemsize)
    # The low bits come first. Moved to the top and back, a field takes its sign along.
    places = np.arange(8 - bits, -1, -bits, dtype=dtype)
    return (np.frombuffer(stored, dtype)[:, None] << places).reshape(-1) >> (8 - bits)


def _custom_options(op: str, content: bytes) -> dict[str, Any]:
    """Only the flags of the one custom op that is known. A whole flexbuffer has no bound."""
    if op != "CUSTOM:BatchMatMulV2" or not content:
        return {}
    if len(content) > _MAX_CUSTOM_BYTES:
        raise _Damaged(f"the options of {op} are {len(content)} bytes long")
    flags = import_module("flatbuffers.flexbuffers").GetRoot(content).AsMap
    return {name: flags[name].AsBool for name in ("adj_x", "adj_y")}
