"""A model's inputs and outputs as its caller sees them, and the checks on what is passed in."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol, cast

import numpy as np
from numpy import ndarray

from rnnc.dialects.module.convention import State, Timing, format_shape, may_be_equal, wrong_pair
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError, RunError

if TYPE_CHECKING:
    from rnnc.dialects.module.entry import Port, Signature
    from rnnc.support.element_types import ElementType

Shapes = Mapping[str, Sequence[int | None]]
"""Sizes for inputs, by name. `None` leaves a size as the model has it."""

Spare = Mapping[int, Array]
"""Arrays that the caller gives up, by the position of an output whose element type they have."""
NO_SPARE: Spare = {}


class Function(Protocol):
    def __call__(self, inputs: list[Array], spare: Spare = ..., /) -> list[Array]:
        """The outputs for inputs that have been checked, both in order.

        Each is a new array, or the spare one of its position and shape.
        """
        ...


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
        return TensorInfo(port.name, port.dtype.name, list(port.shape))

    @property
    def dtype(self) -> np.dtype[Any]:
        is_numpys = self.element in np.sctypeDict
        return np.dtype(self.element) if is_numpys else _element_type(self.element).dtype

    @property
    def type(self) -> str:
        return f"tensor({_element_type(self.element).onnx})"

    @property
    def dynamic_axes(self) -> list[int]:
        return [axis for axis, size in enumerate(self.shape) if not isinstance(size, int)]

    @property
    def static_shape(self) -> list[int | None]:
        return [size if isinstance(size, int) else None for size in self.shape]

    def narrowed(self, shape: Sequence[int | str | None]) -> TensorInfo:
        """With the sizes that `shape` adds."""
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
        if not may_be_equal(self.shape, array.shape):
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
            if hasattr(value, "resolve_neg"):
                return _from_torch(value)
            if isinstance(value, np.generic) or (numbers := _as_numbers(value)) is None:
                return np.asarray(cast(Any, value))
            # Numbers take our width, unless their kind would be lost.
            kinds = {"b": "b", "i": "iu", "u": "iu"}.get(self.dtype.kind, "iuf")
            if (array := np.asarray(numbers)).dtype.kind in kinds or array.size == 0:
                with np.errstate(over="raise"):
                    return np.array(numbers, self.dtype)
        except (ValueError, TypeError, ArithmeticError, RuntimeError) as error:
            raise RunError(f"input {self.name!r} is no {self.element} array: {error}") from None
        return array


class InputCheck:
    """Accepts some inputs, and lets an array like the last one pass with four comparisons."""

    def __init__(self, infos: Iterable[TensorInfo]):
        self._inputs = [_Input(info) for info in infos]
        self.names = [input.name for input in self._inputs]

    def arrays(self, feed: Mapping[str, Any]) -> list[Array] | None:
        """In order, as `TensorInfo.accept` gives them. `None` unless `feed` has just these."""
        arrays: list[Array] = []
        for input in self._inputs:
            try:
                array = feed[input.name]
            except (LookupError, TypeError):
                return None
            if not (
                array.__class__ is ndarray
                and array.dtype is input.dtype
                and array.shape == input.last_shape
                and array.flags.carray
            ):
                array = input.accept(array)
            arrays.append(array)
        return arrays if len(feed) == len(arrays) else None

    def are_as_before(self, values: Sequence[Any]) -> bool:
        """Whether `values` are the inputs in order, and need nothing done to them."""
        if len(values) != len(self._inputs):
            return False
        for input, array in zip(self._inputs, values):  # noqa: B905 (a keyword is slow)
            if not (
                array.__class__ is ndarray
                and array.dtype is input.dtype
                and array.shape == input.last_shape
                and array.flags.carray
            ):
                return False
        return True


class _Input:
    __slots__ = ("dtype", "info", "last_number", "last_shape", "name")

    def __init__(self, info: TensorInfo):
        self.info = info
        self.name = info.name
        self.dtype = info.dtype
        self.last_shape: tuple[int, ...] | None = None
        self.last_number: tuple[object, Array] | None = None
        """An integer such as a sample rate comes with each call, and is slow to convert."""

    def accept(self, value: object) -> Array:
        if type(value) is not int:
            array = self.info.accept(value)
            self.last_shape = array.shape
            return array
        if (last := self.last_number) is None or last[0] != value:
            last = self.last_number = value, self.info.accept(value)
        return last[1]


def _element_type(name: str) -> ElementType:
    """The table imports the types that NumPy lacks, which takes longer than loading a model."""
    from rnnc.support.element_types import ELEMENT_TYPES

    return ELEMENT_TYPES[name]


def _from_torch(tensor: Any) -> Array:
    """PyTorch hands NumPy no tensor that records gradients, is negated lazily, or is narrow."""
    tensor, name = tensor.detach().resolve_neg(), str(tensor.dtype).removeprefix("torch.")
    with suppress(KeyError):
        if tensor.element_size() < 4 and (element := _element_type(name)).is_narrow:
            return np.asarray(tensor.float()).astype(element.dtype)
    return np.asarray(tensor)


def _as_numbers(value: object) -> object:
    """A number, or nested lists of them, with NumPy's scalars as Python's; else `None`."""
    if isinstance(value, list | tuple):
        items = [_as_numbers(item) for item in cast(Sequence[object], value)]
        return None if None in items else items
    if isinstance(value, np.generic):
        value = cast(object, value.item())
    return value if isinstance(value, int | float) else None


def quoted(names: Iterable[object]) -> str:
    return ", ".join(map(repr, names)) or "none"


def by_name(
    names: Sequence[str], positional: Sequence[object], named: dict[str, object]
) -> dict[str, object]:
    """The arguments of a call, of which the first were given by position."""
    if len(positional) > len(names):
        raise RunError(f"expected {len(names)} inputs ({quoted(names)}), found {len(positional)}")
    for position, value in enumerate(positional):
        if (name := names[position]) in named:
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
    states: tuple[State, ...] = ()
    timing: Timing | None = None

    @staticmethod
    def of(signature: Signature) -> Interface:
        inputs, outputs = (
            tuple(map(TensorInfo.of, ports)) for ports in (signature.inputs, signature.outputs)
        )
        return Interface(inputs, outputs, signature.states, signature.timing)

    @property
    def state_bytes(self) -> int | None:
        """`None` if the state has a dynamic size."""
        infos = [x for x in self.inputs if any(x.name == state.input for state in self.states)]
        if any(info.dynamic_axes for info in infos):
            return None
        return sum(math.prod(n or 0 for n in x.static_shape) * x.dtype.itemsize for x in infos)

    def named_like(self, hints: Interface) -> Interface:
        """As `TensorInfo.named_like`, for each input and output that `hints` has too."""

        def named(infos: Iterable[TensorInfo], others: Iterable[TensorInfo]):
            by_name = {info.name: info for info in others}
            return tuple(info.named_like(by_name.get(info.name, info)) for info in infos)

        inputs, outputs = named(self.inputs, hints.inputs), named(self.outputs, hints.outputs)
        return replace(self, inputs=inputs, outputs=outputs)

    def pieces(self) -> tuple[TensorInfo, ...]:
        """The inputs that a stream takes: no state, and any length along a time axis."""
        axes = {timed.name: timed.axis for timed in self.timing.inputs} if self.timing else {}
        return tuple(
            replace(x, shape=[None if a == axes.get(x.name) else n for a, n in enumerate(x.shape)])
            for x in self.inputs
            if all(x.name != state.input for state in self.states)
        )

    def accept(self, feed: Mapping[str, object]) -> dict[str, Array]:
        """The inputs in their order, as `TensorInfo.accept` gives them. State may be left out."""
        optional = {state.input for state in self.states}.difference(feed)
        inputs = {info.name: info for info in self.inputs if info.name not in optional}
        if set(feed) != set(inputs):
            raise wrong_names(inputs, feed)
        return {name: info.accept(feed[name]) for name, info in inputs.items()}

    def with_state(self, pairs: Mapping[str, str]) -> Interface:
        """With each output of `pairs` feeding the input that it maps to, and no other state."""
        states = tuple(State(input, output) for output, input in pairs.items())
        if (problem := wrong_pair(states, self.inputs, self.outputs)) is not None:
            raise CompileError(problem)
        return replace(self, states=states, timing=None)

    def with_input_shapes(self, shapes: Shapes) -> Interface:
        inputs = {info.name: info for info in self.inputs}
        for name, shape in shapes.items():
            if name not in inputs:
                raise CompileError(
                    f"a shape is given for unknown input {name!r}; the inputs are {quoted(inputs)}"
                )
            if not may_be_equal(inputs[name].shape, shape):
                raise CompileError(
                    f"input {name!r} has shape {format_shape(inputs[name].shape)}, "
                    f"which {format_shape(shape)} contradicts"
                )
            inputs[name] = inputs[name].narrowed(shape)
        return replace(self, inputs=tuple(inputs.values()))
