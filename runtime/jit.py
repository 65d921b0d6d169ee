"""Machine code in this process, called as a built-in function of Python."""

from __future__ import annotations

import ctypes
import gc
import os
import struct
import sys
import warnings
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from llvmlite import binding

from rnnc.dialects.module.convention import GLOBAL_ALIGNMENT, REVISION
from rnnc.runtime import trampoline
from rnnc.runtime.memory import aligned_bytes, return_free_pages
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError
from rnnc.targets import Target

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

# JITLink keeps code and data together, as the small code model needs. llvmlite lacks it on Windows.
_HAS_JIT_LINK = sys.platform != "win32"
# The pool needs unnamed semaphores, and threads that inherit the floating-point mode.
_HAS_THREADS = sys.platform == "linux"

_LARGE_WEIGHTS = 1 << 23
"""Bytes, from which freeing their copies at once is worth a garbage collection."""

_METH_O = 0x8
_NAME = ctypes.create_string_buffer(b"compiled_model")
_pools: dict[str, int] = {}


@dataclass(frozen=True)
class MachineCode:
    """A compiled module that belongs to no process: it can be stored or pickled."""

    target: Target
    image: bytes
    """An object file, in which each of `weights` is an undefined symbol."""
    weights: Mapping[str, Array]
    pool: tuple[str, bytes] | None
    """Of code that forks: the symbol that it calls, and the object file of the thread pool."""
    revision: int

    @staticmethod
    def compile(module: ModuleOp) -> MachineCode:
        """Compile a module in the llvm dialect. It is left without the data of its constants."""
        from rnnc.backend import thread_pool
        from rnnc.backend.export import entry_of, export
        from rnnc.backend.float_mode import flushing_wrapper
        from rnnc.backend.fork import FORK_SYMBOL, in_turn_text
        from rnnc.backend.machine import object_code

        entry = entry_of(module)
        exported = export(module, keep_linkage=False)
        _check_runs_here(exported.target)
        for op in module.ops:
            if op.name == "llvm.mlir.global":
                op.properties.pop("value")
        weights = _moved(exported.weights)
        text = exported.text + flushing_wrapper("run", "internal", entry, exported)
        text += trampoline.llvm_text("run", len(entry.function_type.inputs))
        image, pool = object_code(text, exported.target, anywhere=not _HAS_JIT_LINK), None
        if FORK_SYMBOL.encode() in image:
            write_pool = thread_pool.llvm_text if _HAS_THREADS else in_turn_text
            pool_text = write_pool(exported.target)
            pool = FORK_SYMBOL, object_code(pool_text, exported.target, anywhere=not _HAS_JIT_LINK)
        return MachineCode(exported.target, image, weights, pool, REVISION)


class NativeFunction:
    """`status = native(arrays)` runs the entry of a module on the data of these NumPy arrays.

    Only their number and their class are checked. The call releases the GIL and flushes denormals
    to zero. The code and the weights are freed with the last reference.
    """

    # With `__call__` in a slot, a call reaches the built-in function through no Python frame.
    __slots__ = ("__call__", "code")
    __call__: Callable[[Sequence[Array]], int]

    def __init__(self, code: MachineCode):
        if code.revision != REVISION:
            raise CompileError("this model was pickled by another version of rnnc")
        _check_runs_here(code.target)
        is_aligned = not any(x.ctypes.data % GLOBAL_ALIGNMENT for x in code.weights.values())
        self.code = code if is_aligned else replace(code, weights=_aligned(dict(code.weights)))
        """Its weights are the very ones that the code reads."""
        self.__call__ = _builtin_function(_Library(self.code))

    def __reduce__(self) -> tuple[type[NativeFunction], tuple[MachineCode]]:
        return NativeFunction, (self.code,)


def _check_runs_here(target: Target) -> None:
    # The trampoline and the thread pool take Python's sizes and C's times to have 64 bits.
    if sys.maxsize < 1 << 32:
        raise CompileError("a 32-bit Python cannot run compiled code: emit an object file")
    if not target.runs_on_host():
        host = Target.host()
        raise CompileError(
            f"code for {target.cpu} ({target.triple}) cannot run on this machine, "
            f"which is {host.cpu} ({host.triple}): name that CPU only for `rnnc compile`"
        )


def _moved(weights: dict[str, bytes]) -> Mapping[str, Array]:
    """Frees all other copies, so that LLVM's memory does not come on top of them."""
    if sum(map(len, weights.values())) > _LARGE_WEIGHTS:
        gc.collect()  # Dead IR holds them in cycles.
    return_free_pages()
    copies = _aligned(weights)
    return_free_pages()
    return copies


def _aligned(weights: dict[str, bytes] | dict[str, Array]) -> Mapping[str, Array]:
    """Empties `weights` into views of one allocation, which gets huge pages if it is large."""
    rooms = {name: len(data) + -len(data) % GLOBAL_ALIGNMENT for name, data in weights.items()}
    memory = aligned_bytes(sum(rooms.values()), GLOBAL_ALIGNMENT)
    copies: dict[str, Array] = {}
    for name, room in rooms.items():
        data = np.frombuffer(weights.pop(name), np.uint8)
        copies[name], memory = memory[: len(data)], memory[room:]
        copies[name][:] = data
    return copies


class _Library:
    """Linked code, which stays in memory as long as this object."""

    def __init__(self, code: MachineCode):
        self._weights = code.weights
        imports = {symbol: data.ctypes.data for symbol, data in code.weights.items()}
        imports |= trampoline.imports()
        if code.pool is not None:
            imports[code.pool[0]] = _fork_address(*code.pool)
        tracker, engine = _link(code.image, imports, [trampoline.SYMBOL])
        self.address: int = tracker[trampoline.SYMBOL]
        # The garbage collector would close the two in any order. At exit a thread may still run.
        weakref.finalize(self, _close, tracker, engine).atexit = False


def _link(
    image: bytes, imports: Mapping[str, int], exports: Sequence[str]
) -> tuple[binding.ResourceTracker, binding.LLJIT]:
    builder = binding.JITLibraryBuilder().add_object_img(image).add_current_process()
    for symbol, address in imports.items():
        builder.import_symbol(symbol, address)
    for symbol in exports:
        builder.export_symbol(symbol)
    binding.initialize_native_target()
    engine = binding.create_lljit_compiler(use_jit_link=_HAS_JIT_LINK, suppress_errors=True)
    try:
        return builder.link(engine, "model"), engine
    except RuntimeError as error:
        raise CompileError(f"cannot link the compiled code: {error}") from None


def _fork_address(symbol: str, image: bytes) -> int:
    """All models share the thread pool that the first one brought. It is never freed."""
    if not _HAS_THREADS:
        warnings.warn("threads need Linux: this model runs on one", RuntimeWarning, stacklevel=1)
    if symbol not in _pools:
        resets = [f"{symbol}_reset"] if _HAS_THREADS else []
        library, engine = _link(image, {}, [symbol, *resets])
        # A forked child has none of the workers, and nobody who would release the lock.
        for reset in resets:
            os.register_at_fork(after_in_child=ctypes.CFUNCTYPE(None)(library[reset]))
        library.detach()
        engine.detach()
        _pools.setdefault(symbol, library[symbol])
    return _pools[symbol]


def _close(tracker: binding.ResourceTracker, engine: binding.LLJIT) -> None:
    tracker.close()
    engine.close()


def _builtin_function(library: _Library) -> Callable[[Sequence[Array]], int]:
    """The function's `self` owns the library, and the `PyMethodDef` that Python points to."""
    definition = struct.pack("PPiP", ctypes.addressof(_NAME), library.address, _METH_O, 0)
    signature = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_char_p, ctypes.py_object, ctypes.c_void_p
    )
    return signature(("PyCFunction_NewEx", ctypes.pythonapi))(
        definition, (library, definition), None
    )
