"""Links a model's object file into a WebAssembly module that describes itself."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from llvmlite import binding
from xdsl.dialects.builtin import ModuleOp

from rnnc.backend.object_file import ObjectFile, object_file
from rnnc.backend.wasm.binary import custom_section, without_zeros
from rnnc.backend.wasm.description import SECTION, sections
from rnnc.dialects.module.target import target_of, threads_of
from rnnc.support.errors import CompileError

TRIPLE = "wasm32-unknown-unknown"

_IMPORTS = ("cos", "erf", "exp", "expm1", "fmod", "log", "log1p", "pow", "sin")
"""What `js/libm.js` provides. The linker refuses any other function that the object lacks."""
_MEMORY_BYTES = 1 << 31
"""The most that the memory may grow to, so that every address is positive."""
_STACK_BYTES = 1 << 20


def wasm_module(module: ModuleOp, name: str = "net", debug: bool = False) -> ObjectFile:
    """As `object_file`, but its image is the contents of `NAME.wasm`."""
    if not (target := target_of(module)).has_platform(TRIPLE):
        raise CompileError(f"WebAssembly needs the target {TRIPLE}, found {target.triple}")
    if (threads := threads_of(module)) > 1:
        raise CompileError(f"WebAssembly runs on one thread, found threads = {threads}")
    linker = _linker()
    compiled = object_file(module, name, debug)
    described = (custom_section(SECTION, x) for x in sections(module, compiled.symbol))
    image = without_zeros(_linked(linker, compiled, debug))
    return replace(compiled, image=b"".join([image, *described]))


def _linker() -> str:
    """Debian's packages of LLVM put their version after the name."""
    chosen = os.environ.get("WASM_LD")
    for name in [chosen] if chosen else ["wasm-ld", f"wasm-ld-{binding.llvm_version_info[0]}"]:
        if path := shutil.which(name):
            return os.path.abspath(path)
    raise CompileError(
        f"WebAssembly needs the linker {chosen or 'wasm-ld'}, which is not on the PATH: "
        "install LLVM's lld, or set WASM_LD to its wasm-ld"
    )


def _linked(linker: str, compiled: ObjectFile, debug: bool) -> bytes:
    flags = ["--no-entry", f"--export={compiled.symbol}", "--export=__heap_base"]
    flags += ["--allow-undefined-file=imports", f"--max-memory={_MEMORY_BYTES}"]
    # Below the weights, a stack that overflows traps.
    flags += ["--stack-first", "-z", f"stack-size={_STACK_BYTES}"]
    flags += [] if debug else ["--strip-all", "--compress-relocations"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "net.o").write_bytes(compiled.image)
        Path(folder, "imports").write_text("\n".join(_IMPORTS))
        command = [linker, *flags, "net.o", "-o", "net.wasm"]
        try:
            done = subprocess.run(
                command, cwd=folder, capture_output=True, text=True, errors="replace"
            )
            if done.returncode != 0:
                raise CompileError(f"{linker} cannot link the module: {done.stderr.strip()}")
            return Path(folder, "net.wasm").read_bytes()
        except OSError as error:
            raise CompileError(f"{linker} cannot link the module: {error}") from None
