"""All that a Python object reaches, as it is at one moment: to compare with later, and to restore.

An object has slots: its items, its attributes, the variables that a function names. The steps
through them from the root make a path, such as `encoder.cache['h']`.
"""

import gc
import logging
import threading
import weakref
from collections import deque
from collections.abc import Callable, Container, Generator, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from types import CodeType, FrameType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple, cast

import numpy as np

from rnnc.frontends.torch.bridge import torch
from rnnc.support.arrays import Array
from rnnc.support.users_code import is_library

_ABSENT = object()
ATOMS = (int, float, complex, str, bytes, type(None), np.generic, CodeType)
_SHARED = (FrameType, logging.Logger, threading.Thread)
"""These lead to the rest of the process."""
_REGISTERED = ("_parameters", "_buffers", "_modules")


@dataclass(frozen=True)
class Slots:
    """Some slots of one object."""

    step: str
    """How a path goes on to a key. One that starts with `^` begins the path anew."""
    read: Callable[[], Mapping[Any, Any]]
    put: Callable[[Any, Any], object] | None = None
    """Sets a key, or deletes it."""
    fill: Callable[[Mapping[Any, Any]], object] | None = None
    """Sets all the keys, in their order."""

    def write(self, wanted: Mapping[Any, Any]) -> None:
        now = self.read()
        keys = [k for k in {**now, **wanted} if now.get(k, _ABSENT) is not wanted.get(k, _ABSENT)]
        if self.put is not None:
            for key in keys:
                self.put(key, wanted.get(key, _ABSENT))
        elif self.fill is not None and (keys or list(now) != list(wanted)):
            self.fill(wanted)


class Holding(NamedTuple):
    """One slot, with what it held."""

    path: str
    value: Any
    slots: Slots
    name: Any

    def put(self, value: object) -> None:
        self.slots.write({**self.slots.read(), self.name: value})


class Snapshot:
    def __init__(self, root: object):
        self._root = root
        self._objects: dict[int, list[tuple[Slots, Mapping[Any, Any]]]] = {}
        self._arrays: dict[int, tuple[Array, Array]] = {}
        pending: list[Any] = [root]
        while pending:
            if isinstance(value := pending.pop(), ATOMS) or id(value) in self._objects:
                continue
            self._objects[id(value)] = [(slots, dict(slots.read())) for slots in _slots_of(value)]
            pending += (x for _, held in self._objects[id(value)] for x in held.values())
            if is_array(value) and value.flags.writeable:
                self._arrays[id(value)] = value, value.copy()

    @contextmanager
    def restoring(self) -> Generator[None]:
        try:
            yield
        finally:
            for array in self.written_arrays():
                array[...] = self._arrays[id(array)][1]
            for parts in self._objects.values():
                for slots, held in parts:
                    slots.write(held)

    def written_arrays(self) -> list[Array]:
        return [a for a, saved in self._arrays.values() if a.tobytes() != saved.tobytes()]

    def holdings(self, closed: Container[Hashable] = ()) -> dict[Hashable, Holding]:
        """Every slot, by a key that is the same for its path in another snapshot.

        Only the shortest path to an object goes on through it, and none whose key is in `closed`.
        """
        found: dict[Hashable, Holding] = {}
        pending, seen = deque[tuple[Hashable, str, Any]]([((), "", self._root)]), {id(self._root)}
        while pending:
            outer, path, owner = pending.popleft()
            for part, (slots, held) in enumerate(self._objects.get(id(owner), ())):
                start, step = ("", slots.step[1:]) if slots.step[:1] == "^" else (path, slots.step)
                for name, value in held.items():
                    key, inner = (outer, part, name), (start + step.format(name)).lstrip(".")
                    found[key] = Holding(inner, value, slots, name)
                    if id(value) in self._objects and id(value) not in seen and key not in closed:
                        seen.add(id(value))
                        pending.append((key, inner, value))
        return found


def is_array(value: Any) -> bool:
    return issubclass(value.__class__, np.ndarray) and not value.dtype.hasobject


def _slots_of(value: Any) -> Iterator[Slots]:
    kind, own = value.__class__, getattr(value, "__dict__", cast(Any, None))
    if isinstance(value, type):
        if not is_library(value.__module__):
            yield Slots(f"^{value.__name__}.{{}}", partial(vars, value), partial(_set, value))
            yield _fixed(value.__bases__)
    elif isinstance(value, FunctionType):
        yield from _variables(value)
    elif issubclass(kind, torch.nn.Module):
        yield from (_items(own[name], ".{}") for name in _REGISTERED if name in own)
        yield _entries(own, ".{}", lambda: (name for name in own if name not in _REGISTERED))
        yield from (_members(value), _fixed([kind]))
    elif isinstance(value, ModuleType):
        if not is_library(value.__name__):
            yield _entries(own, ".{}", partial(_data_names, own))
    elif kind in (torch.Tensor, torch.nn.Parameter):
        yield _entries(own, ".{}", partial(_data_names, own))
    elif not (
        torch.is_tensor(value)
        or is_array(value)
        or isinstance(value, _SHARED)
        or _is_machinery(value)
    ):
        if issubclass(own.__class__, dict):
            yield _entries(own, ".{}", own.keys)
        yield from (_members(value), _contents(value), _fixed([kind]))


def _data_names(space: Mapping[str, object]) -> list[str]:
    """Code and imports would lead to the rest of the process, and tracers leave private marks."""
    public = (item for item in space.items() if not item[0].startswith("_"))
    return [name for name, x in public if not callable(x) and not isinstance(x, ModuleType)]


def _is_machinery(value: Any) -> bool:
    """An object of ours or of PyTorch's tracer, which must not be turned back."""
    home = str(value.__class__.__module__)
    # The caches of `typing` and `abc` lead to every class of the process.
    return home in ("torch", "typing", "_abc") or home.startswith(
        ("rnnc.", "torch._", "torch.fx", "torch.library")
    )


def _contents(value: Any) -> Slots:
    def refill(held: Mapping[Any, Any]) -> None:
        value.clear()
        getattr(value, "update" if issubclass(kind, set) else "extend")(held.values())

    kind = value.__class__
    if issubclass(kind, dict):
        return _items(value, "[{!r}]")
    if issubclass(kind, list | deque | tuple):
        return Slots("[{}]", lambda: dict(enumerate[Any](value)), fill=refill)
    if issubclass(kind, set):
        return Slots("", lambda: {id(x): x for x in value}, fill=refill)
    if issubclass(kind, np.ndarray):
        return Slots("[{}]", lambda: dict(enumerate[Any](value.flat)), value.flat.__setitem__)
    if issubclass(kind, weakref.ref):
        return _fixed([value()])
    if issubclass(kind, ContextVar):
        read = partial(_filled, {"get()": value}, ContextVar[object].get)
        return Slots(".{}", read, lambda _, x: value.set(None if x is _ABSENT else x))
    if hasattr(value, "__dict__") and not callable(value):
        return _fixed([])

    def referents() -> dict[int, object]:
        """An object of C's, such as a generator, shows what it holds only to the collector."""
        named = {id(getattr(value, "__dict__", None)), *map(id, _members(value).read().values())}
        return {id(x): x for x in gc.get_referents(value) if id(x) not in named}

    return Slots("", referents)


def _fixed(values: Iterable[object]) -> Slots:
    return Slots("", dict(enumerate(values)).copy)


def _items(mapping: Any, step: str) -> Slots:
    def refill(held: Mapping[Any, Any]) -> None:
        mapping.clear()
        for key, x in held.items():
            mapping[key] = x

    return Slots(step, lambda: dict(mapping.items()), fill=refill)


def _entries(space: dict[str, Any], step: str, names: Callable[[], Iterable[str]]) -> Slots:
    """Those of a namespace that `names` gives."""

    def put(name: str, value: object) -> None:
        space.pop(name) if value is _ABSENT else space.update({name: value})

    return Slots(step, lambda: {name: space[name] for name in names() if name in space}, put)


def _set(owner: object, name: str, value: object) -> None:
    delattr(owner, name) if value is _ABSENT else setattr(owner, name, value)


def _members(value: Any) -> Slots:
    """Those of `__slots__`."""
    spaces: list[Mapping[str, Any]] = list(map(vars, value.__class__.__mro__))
    members = {
        name: member
        for space in spaces
        if "__slots__" in space
        for name, member in space.items()
        if isinstance(member, MemberDescriptorType)
    }

    def put(name: str, x: object) -> None:
        members[name].__delete__(value) if x is _ABSENT else members[name].__set__(value, x)

    return Slots(".{}", partial(_filled, members, lambda member: member.__get__(value)), put)


def _filled(places: Mapping[str, Any], get: Callable[[Any], object]) -> dict[str, object]:
    found: dict[str, object] = {}
    for name, place in places.items():
        with suppress(AttributeError, LookupError, ValueError):
            found[name] = get(place)
    return found


def _variables(function: FunctionType) -> Iterator[Slots]:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    yield Slots(
        f"^{function.__name__}.<closure>.{{}}",
        partial(_filled, cells, lambda cell: cell.cell_contents),
        lambda name, value: _set(cells[name], "cell_contents", value),
    )
    yield _entries(vars(function), f"^{function.__name__}.{{}}", vars(function).keys)
    defaults = function.__defaults__, function.__kwdefaults__
    yield Slots(f"^{function.__name__}.<defaults>", dict(enumerate(defaults)).copy)
    names, spaces = sorted(_names(function.__code__)), [function.__globals__]
    # It may name a variable of another module too: `settings.state`.
    for space in spaces:
        if not is_library(home := space.get("__name__", "")):
            # Of a module that it imports, only the variables that it names count.
            variables = [name for name in names if not isinstance(space.get(name), ModuleType)]
            yield _entries(space, f"^{home}.{{}}", variables.copy)
            modules = (vars(x) for x in map(space.get, names) if isinstance(x, ModuleType))
            spaces += (inner for inner in modules if all(inner is not s for s in spaces))


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)
