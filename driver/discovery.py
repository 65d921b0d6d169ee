"""Finds our dialects and passes, so that adding a file adds them.

The sources are searched as text and imported on first use: every start of `xdsl-opt` and of
`rnnc-opt` needs all the names, and few of the modules.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from xdsl.ir import Dialect
from xdsl.passes import ModulePass

_DIALECT = re.compile(r'^(?P<symbol>\w+) = Dialect\(\s*"(?P<name>\w+)"', re.MULTILINE)
_PASS = re.compile(
    r"^class (?P<symbol>[A-Z]\w*)\(\w*Pass\):.*\n(?:(?: .*)?\n)*?"
    r'    name\b.* = "(?P<name>[\w-]+)"$',
    re.MULTILINE,
)


def source_files(package: str) -> Iterator[tuple[str, Path]]:
    """The name and the file of each module under the folder of `package`."""
    for folder in map(Path, import_module(package).__path__):
        for path in sorted(folder.rglob("*.py")):
            parts = path.relative_to(folder).with_suffix("").parts
            yield ".".join((package, *parts)).removesuffix(".__init__"), path


def _find(pattern: re.Pattern[str], *packages: str) -> dict[str, Callable[[], Any]]:
    return {
        match["name"]: partial(_load, module, match["symbol"])
        for package in packages
        for module, path in source_files(package)
        for match in pattern.finditer(path.read_text(encoding="utf-8"))
    }


def _load(module: str, symbol: str) -> Any:
    return getattr(import_module(module), symbol)


@cache
def own_dialects() -> dict[str, Callable[[], Dialect]]:
    """Each `Name = Dialect("name", ...)` at the top of a module of `dialects/`."""
    return _find(_DIALECT, "rnnc.dialects")


@cache
def own_passes() -> dict[str, Callable[[], type[ModulePass]]]:
    """Each `class Name(ModulePass)` with a `name`, in `rewrites/` and `lowering/`."""
    return _find(_PASS, "rnnc.rewrites", "rnnc.lowering")
