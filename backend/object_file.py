"""Object files and shared libraries, which need neither Python nor a runtime."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from llvmlite import binding
from xdsl.dialects import llvm
from xdsl.dialects.builtin import IntegerAttr, ModuleOp, i32

from rnnc.backend.c_header import c_header
from rnnc.backend.export import entry_of, export
from rnnc.backend.float_mode import flushing_wrapper
from rnnc.backend.machine import object_code
from rnnc.dialects.module import convention, entry
from rnnc.dialects.module.convention import GLOBAL_ALIGNMENT
from rnnc.support.errors import CompileError
from rnnc.targets import Target


@dataclass(frozen=True)
class ObjectFile:
    target: Target
    symbol: str
    image: bytes
    """The contents of `NAME.o`, whose only global function is `symbol`."""
    header: str
    """The contents of `NAME.h`."""
    code_bytes: int
    weight_bytes: int
    """All read-only data."""
    workspace_bytes: int
    """The least workspace; a model with dynamic sizes may ask for more."""

    def shared_library(self, file_name: str) -> bytes:
        """Link the object. A library for Windows or macOS holds the name of its own file."""
        triple, arguments = self.target.triple, self.target.system.link_arguments
        if arguments is None:
            raise CompileError(f"{triple} has no shared libraries: emit an object file")
        with tempfile.TemporaryDirectory() as folder:
            # GNU ld takes an object for Windows too, and makes of it an ELF library with no code.
            if not self.target.has_platform(own := _run_c_compiler(folder, "-dumpmachine")):
                raise CompileError(
                    f"the C compiler links for {own!r}: set CC to one that links for {triple}, "
                    "or emit an object file"
                )
            source, library = Path(folder, f"of_{file_name}.o"), Path(folder, file_name)
            source.write_bytes(self.image)
            flags = (argument.format(symbol=self.symbol) for argument in arguments)
            _run_c_compiler(folder, f"-o{file_name}", source.name, *flags)
            if not library.exists():
                raise CompileError(f"the C compiler wrote no file {file_name!r}: give it a suffix")
            return library.read_bytes()


def _run_c_compiler(folder: str, *arguments: str) -> str:
    """Run the one that `$CC` names, or else `cc`, and return what it prints."""
    try:
        command = [*shlex.split(os.environ.get("CC") or "cc"), *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    except (OSError, ValueError) as error:
        raise CompileError(f"a shared library needs a C compiler: {error}") from None
    if done.returncode != 0:
        raise CompileError(f"{command[0]} cannot link the library: {done.stderr.strip()}")
    return done.stdout.strip()


def object_file(module: ModuleOp, name: str = "net", debug: bool = False) -> ObjectFile:
    """Compile a module in the llvm dialect. With `debug`, its locations become DWARF lines."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise CompileError(f"the name {name!r} must be a letter, then letters, digits or '_'")
    function = entry_of(module)
    header = c_header(module, name, may_grow=_may_ask_for_memory(module))
    exported = export(module, prefix=name, keep_linkage=False, standalone=True, debug=debug)
    text = exported.text + flushing_wrapper(f"{name}_run", "", function, exported)
    image = _compile_with_weights(text, exported.weights, exported.target)
    code_bytes, weight_bytes = _section_sizes(image)
    return ObjectFile(
        exported.target,
        f"{name}_run",
        image,
        header,
        code_bytes,
        weight_bytes,
        entry.workspace_bytes(module),
    )


def _may_ask_for_memory(module: ModuleOp) -> bool:
    """Whether the code can return `WORKSPACE_TOO_SMALL`, as it may even with static ports."""
    status = IntegerAttr(convention.WORKSPACE_TOO_SMALL, i32)
    returned = (op.arg.owner for op in module.walk() if isinstance(op, llvm.ReturnOp) and op.arg)
    return any(isinstance(op, llvm.ConstantOp) and op.value == status for op in returned)


def _compile_with_weights(text: str, weights: Mapping[str, bytes], target: Target) -> bytes:
    """LLVM's parser is slow, so it sees each weight as a tag and zeros, overwritten afterwards."""
    # The tag is a hash of the IR, so no constant in the IR can be taken for it.
    tag = hashlib.sha256(text.encode()).hexdigest()
    for number, (symbol, data) in enumerate(weights.items()):
        start, rest = f"[{len(tag) + 8} x i8]", f"[{len(data) - len(tag) - 8} x i8]"
        text += (
            f'@"{symbol}" = internal externally_initialized constant <{{{start}, {rest}}}> '
            f'<{{{start} c"{tag}{number:08}", {rest} zeroinitializer}}>, align {GLOBAL_ALIGNMENT}\n'
        )
    blank, contents = memoryview(object_code(text, target)), list(weights.values())
    pieces, end = list[bytes | memoryview](), 0
    for match in re.finditer(tag.encode() + rb"(\d{8})", blank):
        pieces += blank[end : match.start()], contents[int(match[1])]
        end = match.start() + len(pieces[-1])
    return b"".join([*pieces, blank[end:]])


def _section_sizes(image: bytes) -> tuple[int, int]:
    """The bytes of instructions, and of read-only data."""
    code = constants = 0
    with binding.ObjectFileRef.from_data(image) as parsed:
        for section in parsed.sections():
            if section.is_text():
                code += section.size()
            elif (section.name() or b"").startswith(
                (b".rodata", b".srodata", b".rdata", b"__const", b"__literal", b"DATA")
            ):
                constants += section.size()
    return code, constants
