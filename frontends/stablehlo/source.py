"""StableHLO as a file, or as a `jax.export.Exported`."""

from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from rnnc.frontends.source import ModuleSource, Source
from rnnc.support.files import decode, read_bytes

_BYTECODE = b"ML\xefR"


def stablehlo_source(origin: object) -> Source:
    return ModuleSource(lambda: read_stablehlo(origin))


def read_stablehlo(origin: object) -> ModuleOp:
    from rnnc.frontends.stablehlo import bridge
    from rnnc.frontends.stablehlo.importer import import_program

    if not isinstance(origin, Path):
        return import_program(bridge.read_exported(origin))
    content, name = read_bytes(origin), str(origin)
    if content.startswith(_BYTECODE):
        return import_program(bridge.read_program(content, name))
    if b"\0" in content:
        return import_program(bridge.read_serialized(content, name))
    return import_program(bridge.read_program(decode(content, name), name))
