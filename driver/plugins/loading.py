"""Every dialect and pass that can be named: ours, xDSL's, and those of plug-ins."""

import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from xdsl.context import Context
from xdsl.ir import Dialect
from xdsl.passes import ModulePass
from xdsl.universe import Universe

from rnnc.plugins.own import own_dialects, own_passes
from rnnc.support.errors import CompileError
from rnnc.support.files import read_bytes

PassFactories = dict[str, Callable[[], type[ModulePass]]]

_T = TypeVar("_T")

_loaded = Universe()
_plugins: dict[str, Path] = {}
"""The files that have been loaded, by the names of their modules."""


@cache
def _installed() -> Universe:
    return Universe.get_multiverse()


def all_passes() -> PassFactories:
    return _installed().all_passes | own_passes() | _loaded.all_passes


def loaded_passes() -> PassFactories:
    return dict(_loaded.all_passes)


def new_context() -> Context:
    context = Context()
    for name, factory in (
        _installed().all_dialects | own_dialects() | _loaded.all_dialects
    ).items():
        context.register_dialect(name, factory)
    return context


def load_plugin(path: Path) -> list[str]:
    """Register the passes and dialects of a Python or PDL file, and return the passes' names."""
    module = ModuleType(f"rnnc_plugin_{path.stem}")
    module.__file__ = str(path)
    # Dataclasses look up their module to resolve annotations.
    sys.modules[module.__name__] = module
    _plugins[module.__name__] = path.resolve()
    if path.suffix.lower() in (".mlir", ".pdl"):
        from rnnc.plugins.pdl import pdl_pass

        vars(module)["Pass"] = pdl_pass(path, new_context())
    else:
        exec(compile(read_bytes(path), path, "exec"), vars(module))

    names: list[str] = []
    dialects = [value for value in vars(module).values() if isinstance(value, Dialect)]
    for value in vars(module).values():
        defined_here = isinstance(value, type) and value.__module__ == module.__name__
        if defined_here and issubclass(value, ModulePass) and hasattr(value, "name"):
            if value.name in _installed().all_passes | own_passes():
                raise CompileError(f"{path}: there is a pass {value.name!r} already")
            _loaded.all_passes[value.name] = _constant(value)
            names.append(value.name)
    for dialect in dialects:
        _loaded.all_dialects[dialect.name] = _constant(dialect)
    if not names and not dialects:
        raise CompileError(f"{path} defines no ModulePass with a name, and no Dialect")
    return names


def plugin_files(classes: Iterable[type]) -> list[Path]:
    """The loaded files that define any of `classes`, in the order of their loading."""
    modules = {cls.__module__ for cls in classes}
    return [path for name, path in _plugins.items() if name in modules]


def _constant(value: _T) -> Callable[[], _T]:
    return lambda: value
