"""The packages that extend rnnc, as their entry points name them. Listing them imports none."""

import sys
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from types import FrameType
from typing import Literal

from rnnc.support.errors import CompileError

GROUP = "rnnc.plugins"
CLAIMS_GROUP = "rnnc.kernels"
"""Names claims themselves, not a module that registers them."""

Author = Literal["rnnc", "installed", "user"]


@cache
def installed() -> list[EntryPoint]:
    found = entry_points()
    return sorted((*found.select(group=GROUP), *found.select(group=CLAIMS_GROUP)), key=repr)


@cache
def import_installed() -> list[tuple[EntryPoint, object]]:
    """Each entry point with what it names. Importing a plug-in registers its entries."""
    return [(entry, _load(entry)) for entry in installed()]


def _load(entry: EntryPoint) -> object:
    try:
        return entry.load()
    except Exception as error:
        where = f"entry point {entry.name!r} of {entry.group}"
        raise CompileError(f"{where} cannot be loaded: {type(error).__name__}: {error}") from error


def importing_author() -> Author:
    """Whose import the caller is a part of.

    What rnnc or an installed plug-in does on import, it does in every process, so its files
    can stand for it in the key of the cache. Nothing can stand for what other code does.
    """
    modules: list[str] = []
    frame: FrameType | None = sys._getframe()  # pyright: ignore[reportPrivateUsage]
    while frame is not None:
        if frame.f_code.co_name == "<module>":
            modules.append(frame.f_globals.get("__name__", ""))
        frame = frame.f_back
    if modules and modules[0].startswith("rnnc."):
        return "rnnc"
    named = (f"{entry.module}." for entry in installed())
    return "installed" if any(n.startswith(f"{m}.") for n in named for m in modules) else "user"
