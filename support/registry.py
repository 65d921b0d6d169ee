"""The one way in which things are registered: a table for each kind, filled on first use."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib import import_module
from typing import Any, Generic, TypeVar, get_args, get_type_hints, overload

from rnnc.support.plugins import Author, import_installed, importing_author

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
_Function = TypeVar("_Function", bound=Callable[..., object])

_TABLES: list[Table[Any, Any]] = []


class Table(Mapping[_Key, _Value]):
    """rnnc's own entries, then those of installed plug-ins, then the user's. A later one wins.

    rnnc's own are given as `own`, or added by the modules of the package `home`. Those are
    imported, with the plug-ins, when the table is first read.
    """

    def __init__(self, home: str | None = None, own: Mapping[_Key, _Value] | None = None):
        self._home = home
        self._by_author: dict[Author, dict[_Key, _Value]] = {
            "rnnc": dict(own or {}),
            "installed": {},
            "user": {},
        }
        self._merged: dict[_Key, _Value] | None = None
        self.additions = 0
        """How often a user has added an entry."""
        _TABLES.append(self)

    def add(self, key: _Key, value: _Value, author: Author | None = None) -> None:
        author = author or importing_author()
        assert author != "rnnc" or key not in self._by_author[author], f"{key} has two entries"
        self._by_author[author][key] = value
        self.additions += author == "user"
        self._changed()

    def remove(self, key: _Key) -> None:
        """Take back the entry in force, which uncovers any that it hid."""
        del self._by_author[self.author_of(key)][key]
        self._changed()

    def author_of(self, key: _Key) -> Author:
        if key not in self:
            raise KeyError(key)
        authors: list[Author] = [by for by, entries in self._by_author.items() if key in entries]
        return authors[-1]

    def has_users_entries(self) -> bool:
        return bool(self._by_author["user"])

    def _changed(self) -> None:
        self._merged = None

    def _entries(self) -> dict[_Key, _Value]:
        if (merged := self._merged) is None:
            if self._home is not None:
                for module in pkgutil.iter_modules(import_module(self._home).__path__):
                    import_module(f"{self._home}.{module.name}")
            import_installed()
            layers = self._by_author.values()
            merged = self._merged = {key: x for layer in layers for key, x in layer.items()}
        return merged

    def __getitem__(self, key: _Key) -> _Value:
        return self._entries()[key]

    def __iter__(self) -> Iterator[_Key]:
        return iter(self._entries())

    def __len__(self) -> int:
        return len(self._entries())


def has_users_entries() -> bool:
    """Whether any table has an entry that neither rnnc nor an installed plug-in added."""
    return any(table.has_users_entries() for table in _TABLES)


def users_additions() -> int:
    return sum(table.additions for table in _TABLES)


def annotated_ops(function: Callable[..., object]) -> tuple[type[Any], ...]:
    """The class, or each class of the union, that annotates the function's first parameter."""
    hints = get_type_hints(function)
    if not hints or next(iter(hints)) == "return":
        raise TypeError(f"annotate the first parameter of {function.__name__} with an op's class")
    annotation = next(iter(hints.values()))
    return get_args(annotation) or (annotation,)


class OpFunction(Table[type, Callable[..., _Value]], Generic[_Value]):
    """A function of an op, with an entry for each class. That of a base serves its subclasses."""

    def __init__(self, home: str | None, otherwise: Callable[..., _Value]):
        super().__init__(home)
        self._otherwise = otherwise
        self._found: dict[type, Callable[..., _Value]] = {}

    @overload
    def register(self, kind: type, /) -> Callable[[_Function], _Function]: ...
    @overload
    def register(self, function: _Function, /) -> _Function: ...
    @overload
    def register(self, kind: type, function: _Function, /) -> _Function: ...
    def register(self, first: Any, function: Any = None, /) -> Any:
        """Add a function for the given class, or else for that of its first parameter."""
        is_class = isinstance(first, type) or bool(get_args(first))
        if is_class and function is None:
            return partial(self.register, first)
        for kind in (get_args(first) or (first,)) if is_class else annotated_ops(first):
            self.add(kind, function or first)
        return function or first

    def _changed(self) -> None:
        super()._changed()
        self._found = {}

    def __call__(self, op: object, /, *arguments: object) -> _Value:
        if (function := self._found.get(kind := type(op))) is None:
            function = next((self[base] for base in kind.__mro__ if base in self), self._otherwise)
            self._found[kind] = function
        return function(op, *arguments)
