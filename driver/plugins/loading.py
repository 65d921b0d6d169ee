"""Plug-ins that are files: Python, or PDL patterns."""

import os
import sys
from pathlib import Path
from types import ModuleType

from rnnc.plugins.tables import new_context, register_contents
from rnnc.support.errors import CompileError
from rnnc.support.files import read_bytes
from rnnc.support.registry import users_additions

_files: dict[str, Path] = {}
"""The files that have been loaded, by the names of their modules."""


def load_plugin(file: str | os.PathLike[str]) -> list[str]:
    """Run a file as `--load` does, and return the names of the passes that it defines."""
    path, before = Path(file), users_additions()
    module = ModuleType(f"rnnc_plugin_{path.stem}")
    module.__file__ = str(path)
    # Dataclasses look up their module to resolve annotations.
    sys.modules[module.__name__] = module
    _files[module.__name__] = path.resolve()
    if path.suffix.lower() in (".mlir", ".pdl"):
        from rnnc.plugins.pdl import pdl_pass

        vars(module)["Pass"] = pdl_pass(path, new_context())
    else:
        exec(compile(read_bytes(path), path, "exec"), vars(module))
    try:
        names = register_contents(module, "user")
    except CompileError as error:
        raise CompileError(f"{path}: {error}") from None
    if users_additions() == before:
        raise CompileError(
            f"{path} defines no ModulePass with a name and no Dialect, and registers nothing"
        )
    return names


def loaded_files() -> list[Path]:
    """In the order of their loading."""
    return list(_files.values())
