"""What the registries share: an entry is found by its file, and matched by its annotation."""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, get_type_hints


@cache
def import_submodules(package: str) -> list[ModuleType]:
    """Import each module of `package`, in the order of their names."""
    found = pkgutil.iter_modules(import_module(package).__path__)
    return [import_module(f"{package}.{module.name}") for module in found]


def first_annotation(function: Callable[..., object]) -> Any:
    return next(iter(get_type_hints(function).values()))
