"""Calls native code by the convention of `dialects/module/convention.py`."""

from __future__ import annotations

import ctypes
import weakref
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rnnc.dialects.module.convention import (
    FIRST_FAILURE,
    WORKSPACE_ALIGNMENT,
    WORKSPACE_TOO_SMALL,
    Header,
)
from rnnc.runtime.interface import NO_SPARE, Interface, Spare
from rnnc.runtime.jit import MachineCode, NativeFunction
from rnnc.runtime.memory import aligned_bytes
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError, RunError

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

_LEAST_LOAN = 1 << 16
"""Bytes from which an output of dynamic size is not copied out of its workspace."""
_MOST_LOANS = 2
"""Enough for a caller that keeps one result during the next call. Further ones get copies."""


@dataclass(frozen=True)
class Convention:
    """What a caller must know of a lowered module, as plain data that outlives it."""

    interface: Interface
    header: Header
    workspace_bytes: int
    failures: list[str]


@dataclass(frozen=True)
class _Detail:
    """A number in a message. `{0:m}` stands for the message that has it as its status."""

    number: int
    messages: dict[int, str]

    def __format__(self, spec: str) -> str:
        return self.messages[self.number] if spec == "m" else format(self.number, spec)


class _Workspace:
    __slots__ = ("header", "memory", "outputs", "places")

    def __init__(self, size: int, header_slots: int):
        size = max(size, 8 * header_slots)
        try:
            self.memory = aligned_bytes(size, WORKSPACE_ALIGNMENT)
        except MemoryError:
            raise RunError(f"cannot allocate a workspace of {size} bytes") from None
        self.header = self.memory[: 8 * header_slots].data.cast("q")
        self.header[Header.CAPACITY] = size
        self.outputs: list[tuple[int, Array, int | None]] = []
        self.places = b""
        """The header from which `outputs` were read. Most calls have the sizes of the last."""


def _take_back(workspace: _Workspace, on_loan: set[_Workspace], idle: list[_Workspace]) -> None:
    on_loan.discard(workspace)
    idle.append(workspace)


class Executable:
    """A native function with its memory. Each call in progress has a workspace of its own."""

    def __init__(self, native: NativeFunction, convention: Convention):
        self.native = native
        self.convention = convention
        self._idle: list[_Workspace] = []
        self._on_loan: set[_Workspace] = set()

        interface, header = convention.interface, convention.header
        self._input_sizes = [
            (position, axis, slot)
            for position, info in enumerate(interface.inputs)
            for axis, slot in zip(info.dynamic_axes, header.input_sizes[position], strict=True)
        ]
        self._static_outputs = [
            (position, tuple(size for size in info.shape if isinstance(size, int)), info.dtype)
            for position, info in enumerate(interface.outputs)
            if not info.dynamic_axes
        ]
        self._dynamic_outputs = [
            (position, info.shape, info.dtype, slots)
            for position, info in enumerate(interface.outputs)
            if (slots := header.outputs[position])
        ]

    @staticmethod
    def of(module: ModuleOp) -> Executable:
        """Uses `module` up, as `MachineCode.compile` does."""
        from rnnc.dialects.module import entry

        if not any(op.name == "llvm.func" for op in module.ops):
            raise CompileError(
                "the pipeline stops before the llvm dialect; end it as the default does"
            )
        signature = entry.Signature.of(module)
        convention = Convention(
            Interface.of(signature),
            Header.of(signature),
            entry.workspace_bytes(module),
            entry.strings(module, entry.FAILURES),
        )
        return Executable(NativeFunction(MachineCode.compile(module)), convention)

    @property
    def interface(self) -> Interface:
        return self.convention.interface

    def __reduce__(self) -> tuple[object, ...]:
        return Executable, (self.native, self.convention)

    def run(self, inputs: list[Array], spare: Spare = NO_SPARE) -> list[Array]:
        """A `Function`: `inputs` have passed `TensorInfo.accept`."""
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = _Workspace(self.convention.workspace_bytes, self.convention.header.slots)
        try:
            # A comprehension would cost a small model a tenth of its call.
            outputs: list[Array] = []
            for position, shape, dtype in self._static_outputs:
                if position in spare and (output := spare[position]).shape == shape:
                    outputs.append(output)
                else:
                    outputs.append(np.empty(shape, dtype))
            while True:
                for position, axis, slot in self._input_sizes:
                    workspace.header[slot] = inputs[position].shape[axis]
                status = self.native([*inputs, *outputs, workspace.memory])
                if not status:
                    break
                if status != WORKSPACE_TOO_SMALL:
                    raise self._failure(status, workspace)
                workspace = self._grown(workspace)
            if self._dynamic_outputs:
                self._insert_dynamic_outputs(outputs, workspace, spare)
            return outputs
        except MemoryError:
            raise RunError("cannot allocate the outputs") from None
        finally:
            # A loan outlives this test: the outputs hold it, or else the exception's traceback.
            if workspace not in self._on_loan:
                self._idle.append(workspace)

    def run_in_place(self, arguments: list[Array]) -> bool:
        """For static shapes: the inputs, the outputs and a place for the workspace, all checked.

        False if the call needs more than that, or fails. `run` then deals with it.
        """
        try:
            workspace = self._idle.pop()
        except IndexError:
            return False
        arguments[-1] = workspace.memory
        status = self.native(arguments)
        self._idle.append(workspace)
        return not status

    def _insert_dynamic_outputs(
        self, outputs: list[Array], workspace: _Workspace, spare: Spare
    ) -> None:
        """An output may lie in the workspace, which then comes back once that is freed."""
        if (places := workspace.header.tobytes()) != workspace.places:
            workspace.outputs, workspace.places = self._found_in(workspace), places
        loan = None
        for position, found, offset in workspace.outputs:
            if position in spare and (output := spare[position]).shape == found.shape:
                output[...] = found
            elif offset is not None and (loan := loan or self._lent(workspace)):
                output = np.ndarray(found.shape, found.dtype, loan, offset)
            else:
                output = found.copy()
            outputs.insert(position, output)

    def _found_in(self, workspace: _Workspace) -> list[tuple[int, Array, int | None]]:
        """Each dynamic output's position, a view of it, and its offset if it is worth a loan."""
        found: list[tuple[int, Array, int | None]] = []
        memory = workspace.memory
        for position, declared, dtype, slots in self._dynamic_outputs:
            values = iter(workspace.header[slots[0] : slots[-1] + 1])
            offset = next(values)
            shape = [size if isinstance(size, int) else next(values) for size in declared]
            try:
                view = (
                    np.empty(shape, dtype)
                    if 0 in shape
                    else np.ndarray(shape, dtype, memory, offset)
                )
            except ValueError:
                raise RunError(f"an output of shape {shape} is too large for NumPy") from None
            is_large = view.nbytes > max(_LEAST_LOAN, len(memory) >> 5)
            found.append((position, view, offset if is_large else None))
        return found

    def _lent(self, workspace: _Workspace) -> Any:
        """Its memory, as an object that lives as long as any array that is made from it."""
        if len(self._on_loan) >= _MOST_LOANS:
            return None
        loan = (ctypes.c_char * len(workspace.memory)).from_buffer(workspace.memory.data)
        self._on_loan.add(workspace)
        weakref.finalize(loan, _take_back, workspace, self._on_loan, self._idle).atexit = False
        return loan

    def _grown(self, workspace: _Workspace) -> _Workspace:
        """The code reports what it needs so far: doubling bounds the number of attempts."""
        needed, slots = workspace.header[Header.DETAILS.start], self.convention.header.slots
        if needed <= len(workspace.memory):
            raise RunError("the size of the workspace overflows")
        try:
            return _Workspace(2 * needed, slots)
        except RunError:
            return _Workspace(needed, slots)

    def _failure(self, status: int, workspace: _Workspace) -> RunError:
        messages = dict(enumerate(self.convention.failures, FIRST_FAILURE))
        message = messages.get(status, f"the model failed with status {status}")
        details = (_Detail(workspace.header[slot], messages) for slot in Header.DETAILS)
        try:
            return RunError(message.format(*details))
        except (LookupError, ValueError, AttributeError, TypeError):
            # A file written by hand may hold a message that is no template.
            return RunError(message)
