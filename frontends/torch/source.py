"""An exported PyTorch program, as a .pt2 file or in memory."""

from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from rnnc.frontends.source import ModuleSource, Source


def torch_source(origin: object) -> Source:
    def read() -> ModuleOp:
        from rnnc.frontends.torch import import_program, reader

        if isinstance(origin, Path):
            return import_program(reader.load_program(origin))
        return import_program(reader.read_program(origin))

    return ModuleSource(read)
