"""What the registries share: how entries are found and matched, and whose they are."""

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, get_type_hints

_REGISTRIES: list[Callable[[], Iterable[object]]] = []


@cache
def import_submodules(package: str) -> list[ModuleType]:
    """Import each module of `package`, in the order of their names."""
    found = pkgutil.iter_modules(import_module(package).__path__)
    return [import_module(f"{package}.{module.name}") for module in found]


def first_annotation(function: Callable[..., object]) -> Any:
    return next(iter(get_type_hints(function).values()))


def is_foreign(function: object) -> bool:
    return not getattr(function, "__module__", "").startswith("rnnc.")


def announce_registry(functions: Callable[[], Iterable[object]]) -> None:
    """Say where to find the functions of a registry that compiled code depends on."""
    _REGISTRIES.append(functions)


def has_foreign_entries() -> bool:
    """Whether such a registry holds a function that is not rnnc's own."""
    return any(is_foreign(function) for functions in _REGISTRIES for function in functions())
