"""StableHLO as a file, or as a `jax.export.Exported`."""

import re
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from rnnc.frontends.source import ModuleSource, Source
from rnnc.support.errors import CompileError
from rnnc.support.files import MLIR_BYTECODE, decode, read_bytes


def stablehlo_source(origin: object) -> Source:
    return ModuleSource(lambda: read_stablehlo(origin))


def read_stablehlo(origin: object) -> ModuleOp:
    content, name = (read_bytes(origin), str(origin)) if isinstance(origin, Path) else (b"", "")
    # Bytecode has the names of its dialects as text, so this needs no JAX.
    if content.startswith(MLIR_BYTECODE) and not re.search(rb"(?i)stablehlo|[cmv]hlo", content):
        raise CompileError(
            f"{name} is MLIR bytecode that is truncated or holds no StableHLO: "
            "rnnc reads its own dialects only as text"
        )
    from rnnc.frontends.stablehlo import bridge
    from rnnc.frontends.stablehlo.importer import import_program

    if not isinstance(origin, Path):
        return import_program(bridge.read_exported(origin))
    if content.startswith(MLIR_BYTECODE):
        return import_program(bridge.read_program(content, name))
    if b"\0" in content:
        return import_program(bridge.read_serialized(content, name))
    return import_program(bridge.read_program(decode(content, name), name))
