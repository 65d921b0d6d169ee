"""How compiled code is called, as plain data: a model from the cache needs this, but no xDSL.

The entry is `i32 main(inputs..., outputs of static shape..., workspace)`. The workspace is aligned,
and starts with a `Header` of int64 slots.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rnnc.dialects.elements import Array
    from rnnc.dialects.module.entry import Signature
    from rnnc.dialects.symbolic import Size

REVISION = 2
"""Pickled code carries this. Raise it with each change to what the code and its caller agree on."""

WORKSPACE_ALIGNMENT = 64
"""No constant needs more."""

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


def size_name(position: int, axis: int) -> str:
    """The symbol for a size of the input at `position`."""
    return f"arg{position}.dim{axis}"
