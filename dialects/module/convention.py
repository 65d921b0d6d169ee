"""How compiled code is called, as plain data: a model from the cache needs this, but no xDSL.

The entry is `i32 main(inputs..., outputs of static shape..., workspace)`. The workspace is aligned,
and starts with a `Header` of int64 slots.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Number
from typing import TYPE_CHECKING, Any, Protocol

from rnnc.support.arrays import Array

if TYPE_CHECKING:
    import numpy as np

    from rnnc.dialects.module.entry import Signature
    from rnnc.dialects.symbolic import Size

REVISION = 2
"""Pickled code carries this. Raise it with each change to what the code and its caller agree on."""

WORKSPACE_ALIGNMENT = 64
GLOBAL_ALIGNMENT = 64
"""Of each constant."""

# Statuses. From `FIRST_FAILURE` on, each has a message in the module.
SUCCESS = 0
WORKSPACE_TOO_SMALL = 1
FIRST_FAILURE = 2


@dataclass(frozen=True)
class Header:
    """Which int64 slot at the start of the workspace holds what.

    The caller fills `CAPACITY` and `input_sizes`. A model whose buffers are all static reads
    neither.
    """

    input_sizes: tuple[tuple[int, ...], ...]
    """For each input, the slots of its dynamic sizes."""
    outputs: tuple[tuple[int, ...], ...]
    """For each output with a dynamic size, the slot of its byte offset in the workspace, then
    those of its dynamic sizes. Empty for the others, which are arguments."""
    slots: int

    CAPACITY = 0
    """The size of the workspace in bytes."""
    DETAILS = range(1, 5)
    """The values for the `{0}`, `{1}`... of a failure's message, or the bytes needed so far."""

    @staticmethod
    def of(signature: Signature) -> Header:
        counts = [len(port.dynamic_axes) for port in signature.inputs]
        counts += [len(p.dynamic_axes) + bool(p.dynamic_axes) for p in signature.outputs]
        groups: list[tuple[int, ...]] = []
        slots = Header.DETAILS.stop
        for count in counts:
            groups.append(tuple(range(slots, slots + count)))
            slots += count
        inputs = len(signature.inputs)
        return Header(tuple(groups[:inputs]), tuple(groups[inputs:]), slots)


@dataclass(frozen=True)
class State:
    """An output that a stream feeds back into an input. Its sizes are in terms of `size_name`."""

    input: str
    output: str
    initial: Array | None = None
    """What an input that is left out holds, broadcast to its shape. `None` is zeros."""
    shape: tuple[Size, ...] | None = None
    """Of an input with a dynamic size. A size that nothing tells stands for itself."""
    steps: Size | None = None
    """A chunk for which this is 0 leaves the state as it was."""


@dataclass(frozen=True)
class Timed:
    """An input or output of a derived stream, of which each step has `frames` along `axis`."""

    name: str
    axis: int
    frames: int
    delay: int = 0
    """The first so many frames that the steps give mean nothing, and the caller drops them."""


@dataclass(frozen=True)
class Timing:
    """How the steps of a derived stream tile the whole sequences.

    To end a sequence, the caller sets the state `LENGTHS`. It then steps at least once, on zeros
    when the frames have run out, until each output has given as many frames as `TOTALS` says.
    An input that is neither timed nor state is the same for each step.
    """

    inputs: tuple[Timed, ...]
    outputs: tuple[Timed, ...]


LENGTHS = "stream.lengths"
"""A state input: for each timed input its whole length, or -1 while the sequence goes on."""
TOTALS = "stream.totals"
"""A state input: for each output its whole length, after any step that was given `LENGTHS`."""


def size_name(position: int, axis: int) -> str:
    """The symbol for a size of the input at `position`."""
    return f"arg{position}.dim{axis}"


class _Port(Protocol):
    """An input or output, of a module or of a compiled model."""

    @property
    def name(self) -> str: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    @property
    def shape(self) -> Sequence[int | str | None]: ...


def may_be_equal(first: Sequence[object], second: Sequence[object]) -> bool:
    """Whether two shapes have one rank, and no static sizes that differ."""
    return len(first) == len(second) and all(
        a == b or not (isinstance(a, int) and isinstance(b, int))
        for a, b in zip(first, second, strict=True)
    )


def format_shape(shape: Sequence[object]) -> str:
    """A size that is neither a number nor a name is `?`."""
    return f"[{', '.join(str(n) if isinstance(n, Number | str) else '?' for n in shape)}]"


def wrong_pair(
    states: Sequence[State], inputs: Sequence[_Port], outputs: Sequence[_Port]
) -> str | None:
    """Describes the first of `states` whose output cannot feed its input, if there is one."""
    for state in states:
        source = next((port for port in outputs if port.name == state.output), None)
        target = next((port for port in inputs if port.name == state.input), None)
        if source is None or target is None:
            names = (", ".join(repr(port.name) for port in ports) for ports in (outputs, inputs))
            return "state maps an output ({}) to an input ({}), found {!r}: {!r}".format(
                *names, state.output, state.input
            )
        if sum(other.input == state.input for other in states) > 1:
            return f"input {state.input!r} is fed by more than one output"
        # Until its first call, a model may know nothing of an output's shape.
        fits = not source.shape or may_be_equal(source.shape, target.shape)
        if source.dtype != target.dtype or not fits:
            return (
                f"output {source.name!r} ({source.dtype} {format_shape(source.shape)}) cannot feed "
                f"input {target.name!r} ({target.dtype} {format_shape(target.shape)})"
            )
    return None
