"""An exported PyTorch program, as a .pt2 file or in memory."""

from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from rnnc.frontends.source import ModuleSource, Source


def torch_source(origin: object) -> Source:
    def read() -> ModuleOp:
        from rnnc.frontends.torch import bridge, import_program

        if isinstance(origin, Path):
            return import_program(bridge.load_program(origin))
        return import_program(bridge.read_program(origin))

    return ModuleSource(read)
