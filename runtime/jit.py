"""Machine code in this process, called as a built-in function of Python."""

from __future__ import annotations

import ctypes
import struct
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import binding
from numpy.typing import NDArray
from xdsl.dialects.builtin import ModuleOp

from rnnc.backend.export import entry_of, export
from rnnc.backend.float_mode import flushing_wrapper
from rnnc.backend.fork import FORK_SYMBOL
from rnnc.backend.machine import object_code
from rnnc.lowering.llvm.convert import GLOBAL_ALIGNMENT
from rnnc.runtime import thread_pool, trampoline
from rnnc.runtime.memory import aligned_bytes
from rnnc.support.errors import CompileError
from rnnc.targets import Target, target_machine

_METH_O = 0x8
_NAME = ctypes.create_string_buffer(b"compiled_model")


@dataclass(frozen=True)
class MachineCode:
    """A compiled module that belongs to no process: it can be stored or pickled."""

    target: Target
    image: bytes
    """An object file, in which each of `weights` is an undefined symbol."""
    weights: Mapping[str, bytes | NDArray[np.uint8]]

    @property
    def weight_bytes(self) -> int:
        return sum(map(len, self.weights.values()))

    @staticmethod
    def compile(module: ModuleOp) -> MachineCode:
        """Compile a module in the llvm dialect."""
        entry = entry_of(module)
        exported = export(module, keep_linkage=False)
        _check_runs_here(exported.target)
        text = exported.text + flushing_wrapper("run", "internal", entry, exported)
        text += trampoline.llvm_text("run", len(entry.function_type.inputs))
        return MachineCode(exported.target, object_code(text, exported.target), exported.weights)


class NativeFunction:
    """`status = native(arrays)` runs the entry of a module on the data of these NumPy arrays.

    Only their number and their class are checked. The call releases the GIL and flushes denormals
    to zero. The code and the weights are freed with the last reference.
    """

    # With `__call__` in a slot, a call reaches the built-in function through no Python frame.
    __slots__ = ("__call__", "code")
    __call__: Callable[[Sequence[NDArray[Any]]], int]

    def __init__(self, code: MachineCode):
        _check_runs_here(code.target)
        self.code = MachineCode(code.target, code.image, _aligned_copies(code.weights))
        """Its weights are the very ones that the code reads."""
        self.__call__ = _builtin_function(_Library(self.code))

    def __reduce__(self) -> tuple[type[NativeFunction], tuple[MachineCode]]:
        return NativeFunction, (self.code,)


def _check_runs_here(target: Target) -> None:
    if not target.runs_on_host():
        host = Target.host()
        raise CompileError(
            f"code for {target.cpu} ({target.triple}) cannot run on this machine, "
            f"which is {host.cpu} ({host.triple})"
        )


def _aligned_copies(
    weights: Mapping[str, bytes | NDArray[np.uint8]],
) -> dict[str, NDArray[np.uint8]]:
    """Views of one allocation, so that a large one gets huge pages."""
    rooms = [len(data) + -len(data) % GLOBAL_ALIGNMENT for data in weights.values()]
    memory = aligned_bytes(sum(rooms), GLOBAL_ALIGNMENT)
    copies: dict[str, NDArray[np.uint8]] = {}
    for (symbol, data), room in zip(weights.items(), rooms, strict=True):
        copies[symbol], memory = memory[: len(data)], memory[room:]
        copies[symbol][:] = np.frombuffer(data, np.uint8)
    return copies


class _Library:
    """Linked code, which stays in memory as long as this object."""

    def __init__(self, code: MachineCode):
        self._weights = code.weights
        builder = binding.JITLibraryBuilder().add_object_img(code.image).add_current_process()
        for symbol, data in code.weights.items():
            builder.import_symbol(symbol, np.frombuffer(data, np.uint8).ctypes.data)
        for symbol, address in trampoline.imports().items():
            builder.import_symbol(symbol, address)
        if FORK_SYMBOL.encode() in code.image:
            builder.import_symbol(FORK_SYMBOL, thread_pool.fork_address())
        # JITLink keeps code and data together, as the small code model needs.
        engine = binding.create_lljit_compiler(
            target_machine(Target.host()), use_jit_link=True, suppress_errors=True
        )
        try:
            tracker = builder.export_symbol(trampoline.SYMBOL).link(engine, "model")
        except RuntimeError as error:
            raise CompileError(f"cannot link the compiled code: {error}") from None
        self.address: int = tracker[trampoline.SYMBOL]
        # The garbage collector would close the two in any order. At exit a thread may still run.
        weakref.finalize(self, _close, tracker, engine).atexit = False


def _close(tracker: binding.ResourceTracker, engine: binding.LLJIT) -> None:
    tracker.close()
    engine.close()


def _builtin_function(library: _Library) -> Callable[[Sequence[NDArray[Any]]], int]:
    """The function's `self` owns the library, and the `PyMethodDef` that Python points to."""
    definition = struct.pack("PPiP", ctypes.addressof(_NAME), library.address, _METH_O, 0)
    signature = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_char_p, ctypes.py_object, ctypes.c_void_p
    )
    return signature(("PyCFunction_NewEx", ctypes.pythonapi))(
        definition, (library, definition), None
    )
