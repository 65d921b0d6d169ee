"""A model's inputs and outputs as its caller sees them, and the checks on what is passed in."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import ml_dtypes
import numpy as np

from rnnc.dialects.elements import Array, dtype_of
from rnnc.dialects.module.entry import Port, Signature
from rnnc.support.errors import CompileError, RunError

Shapes = Mapping[str, Sequence[int | None]]
"""Sizes for inputs, by name. `None` leaves a size as the model has it."""

_ONNX_SPELLINGS = {"float32": "float", "float64": "double"}


@dataclass(frozen=True)
class TensorInfo:
    """An input or output, with the `name`, `type` and `shape` of onnxruntime's `NodeArg`."""

    name: str
    element: str
    """NumPy's name for the element type."""
    shape: list[int | str | None]
    """A dynamic size is the name of its dimension, or `None`."""

    @staticmethod
    def of(port: Port) -> TensorInfo:
        return TensorInfo(port.name, dtype_of(port.element).name, list(port.shape))

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(ml_dtypes.bfloat16 if self.element == "bfloat16" else self.element)

    @property
    def type(self) -> str:
        return f"tensor({_ONNX_SPELLINGS.get(self.element, self.element)})"

    @property
    def dynamic_axes(self) -> list[int]:
        return [axis for axis, size in enumerate(self.shape) if not isinstance(size, int)]

    @property
    def static_shape(self) -> list[int | None]:
        return [size if isinstance(size, int) else None for size in self.shape]

    def allows(self, shape: Sequence[int | str | None]) -> bool:
        """Whether `shape` has the rank, and contradicts no static size."""
        return len(shape) == len(self.shape) and all(
            size == other or not (isinstance(size, int) and isinstance(other, int))
            for size, other in zip(self.shape, shape, strict=True)
        )

    def narrowed(self, shape: Sequence[int | str | None]) -> TensorInfo:
        """With the sizes that an allowed `shape` adds."""
        pairs = zip(self.shape, shape, strict=True)
        return replace(self, shape=[size if other is None else other for size, other in pairs])

    def named_like(self, hint: TensorInfo) -> TensorInfo:
        """With the names, but not the sizes, that `hint` has for the dynamic dimensions."""
        if len(hint.shape) != len(self.shape):
            return self
        pairs = zip(self.shape, hint.shape, strict=True)
        return self.narrowed([h if n is None and isinstance(h, str) else None for n, h in pairs])

    def accept(self, value: object) -> Array:
        """`value` as native code needs it: in C order, aligned, and of this type and shape."""
        array = self._to_array(value)
        if array.dtype.newbyteorder("=") != self.dtype:
            raise RunError(f"input {self.name!r} must be {self.element}, found {array.dtype.name}")
        if not self.allows(array.shape):
            raise RunError(
                f"input {self.name!r} must have shape {format_shape(self.shape)}, "
                f"found {format_shape(array.shape)}"
            )
        try:
            return np.require(array, self.dtype, ["C_CONTIGUOUS", "ALIGNED"])
        except MemoryError:
            raise RunError(f"there is no memory for a dense copy of input {self.name!r}") from None

    def _to_array(self, value: Any) -> Array:
        try:
            array = _from_torch(value) if hasattr(value, "resolve_neg") else np.asarray(value)
            # Python's numbers have no width, so they take ours unless their kind would be lost.
            kinds = {"b": "b", "i": "iu", "u": "iu"}.get(self.dtype.kind, "iuf")
            if _is_python_numbers(value) and (array.dtype.kind in kinds or array.size == 0):
                with np.errstate(over="raise"):
                    return np.array(value, self.dtype)
        except (ValueError, TypeError, ArithmeticError, RuntimeError) as error:
            raise RunError(f"input {self.name!r} is no {self.element} array: {error}") from None
        return array


def _from_torch(tensor: Any) -> Array:
    """PyTorch hands NumPy no tensor that records gradients, is negated lazily, or is bfloat16."""
    tensor = tensor.detach().resolve_neg()
    if str(tensor.dtype) == "torch.bfloat16":
        return np.asarray(tensor.float()).astype(ml_dtypes.bfloat16)
    return np.asarray(tensor)


def _is_python_numbers(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_python_numbers, cast(Sequence[object], value)))
    return type(value) in (bool, int, float)


def format_shape(shape: Iterable[int | str | None]) -> str:
    return f"[{', '.join('?' if size is None else str(size) for size in shape)}]"


def quoted(names: Iterable[object]) -> str:
    return ", ".join(map(repr, names)) or "none"


def by_name(
    names: Sequence[str], positional: Sequence[object], named: dict[str, object]
) -> dict[str, object]:
    """The arguments of a call, of which the first were given by position."""
    if len(positional) > len(names):
        raise RunError(f"expected {len(names)} inputs ({quoted(names)}), found {len(positional)}")
    for name, value in zip(names, positional, strict=False):
        if name in named:
            raise RunError(f"input {name!r} is given both by position and by name")
        named[name] = value
    return named


def wrong_names(expected: Collection[str], given: Collection[str]) -> RunError:
    unknown = [f"unknown input {name!r}" for name in given if name not in expected]
    missing = [f"missing input {name!r}" for name in expected if name not in given]
    return RunError(f"{'; '.join(unknown + missing)}; the inputs are {quoted(expected)}")


@dataclass(frozen=True)
class Interface:
    inputs: tuple[TensorInfo, ...]
    outputs: tuple[TensorInfo, ...]

    @staticmethod
    def of(signature: Signature) -> Interface:
        inputs, outputs = signature.inputs, signature.outputs
        return Interface(tuple(map(TensorInfo.of, inputs)), tuple(map(TensorInfo.of, outputs)))

    @staticmethod
    def from_json(fields: Mapping[str, Any]) -> Interface:
        """The inverse of `dataclasses.asdict`."""
        groups = (fields["inputs"], fields["outputs"])
        return Interface(*(tuple(TensorInfo(**info) for info in group) for group in groups))

    def accept(self, feed: Mapping[str, object]) -> dict[str, Array]:
        """The inputs in their order, each as `TensorInfo.accept` gives it."""
        names = [info.name for info in self.inputs]
        if set(feed) != set(names):
            raise wrong_names(names, feed)
        return {info.name: info.accept(feed[info.name]) for info in self.inputs}

    def with_input_shapes(self, shapes: Shapes) -> Interface:
        inputs = {info.name: info for info in self.inputs}
        for name, shape in shapes.items():
            if name not in inputs:
                raise CompileError(
                    f"a shape is given for unknown input {name!r}; the inputs are {quoted(inputs)}"
                )
            if not inputs[name].allows(shape):
                raise CompileError(
                    f"input {name!r} has shape {format_shape(inputs[name].shape)}, "
                    f"which {format_shape(shape)} contradicts"
                )
            inputs[name] = inputs[name].narrowed(shape)
        return Interface(tuple(inputs.values()), self.outputs)
