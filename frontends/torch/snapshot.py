"""All that a Python object reaches, as it is at one moment: to compare with later, and to restore.

An object has slots: its items, its attributes, the variables that a function names. The steps
through them from the root make a path, such as `encoder.cache['h']`.
"""

import gc
import logging
import re
import threading
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from types import CodeType, FrameType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any, cast

import numpy as np

from rnnc.dialects.elements import Array
from rnnc.frontends.torch.bridge import is_library, torch

_ABSENT = object()
_ATOMS = (int, float, complex, str, bytes, type(None), np.generic, CodeType)
_SHARED = (ModuleType, FrameType, logging.Logger, threading.Thread)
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


@dataclass(frozen=True)
class Change:
    """A slot that held or holds a tensor or an array. `None` stands for anything else."""

    path: str
    old: Any
    new: Any
    owner: Any
    """The last object on the path that is still the same one."""


class Snapshot:
    def __init__(self, root: object):
        self._root = root
        self._objects: dict[int, list[tuple[Slots, Mapping[Any, Any]]]] = {}
        self._arrays: dict[int, tuple[Array, Array]] = {}
        pending: list[Any] = [root]
        while pending:
            if isinstance(value := pending.pop(), _ATOMS) or id(value) in self._objects:
                continue
            self._objects[id(value)] = [(slots, dict(slots.read())) for slots in _slots_of(value)]
            pending += (x for _, held in self._objects[id(value)] for x in held.values())
            if _is_array(value) and value.flags.writeable:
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

    def substitute(self, old: object, new: object) -> None:
        """Put `new` in each slot that held `old`."""
        for parts in self._objects.values():
            for slots, held in parts:
                slots.write({key: new if x is old else x for key, x in held.items()})

    def written_arrays(self) -> list[Array]:
        return [a for a, saved in self._arrays.values() if a.tobytes() != saved.tobytes()]

    def holdings(self) -> Iterator[tuple[str, Any]]:
        """Each tensor and array, by its shortest path."""
        return ((change.path, change.new) for change in Snapshot(None).changes(self))

    def changes(self, later: "Snapshot") -> Iterator[Change]:
        """Walks both in step, so that an object which moved to another slot counts too."""
        pending = deque[tuple[str, Any, Any, Any]]([("", self._root, later._root, None)])
        seen = set[tuple[int, int]]()
        while pending:
            path, old, new, owner = pending.popleft()
            if _leaf(old) is not _leaf(new):
                # A sequence changes as a whole.
                name = re.sub(r"(\[\d+\])+$", "", path).lstrip(".")
                yield Change(name, _leaf(old), _leaf(new), owner)
            if (id(old), id(new)) not in seen:
                seen.add((id(old), id(new)))
                owner = new if old is new else owner
                olds, news = self._children(old), later._children(new)
                for step, key in {**olds, **news}:
                    inner = (path + step.format(key)) if step[:1] != "^" else step[1:].format(key)
                    pending.append((inner, olds.get((step, key)), news.get((step, key)), owner))

    def _children(self, value: object) -> dict[tuple[str, Any], Any]:
        parts = self._objects.get(id(value), ())
        pairs = (((slots.step, key), x) for slots, held in parts for key, x in held.items())
        return {step: x for step, x in pairs if not isinstance(x, _ATOMS)}


def _is_array(value: Any) -> bool:
    return issubclass(value.__class__, np.ndarray) and not value.dtype.hasobject


def _leaf(value: object) -> object:
    return value if torch.is_tensor(value) or _is_array(value) else None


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
    elif _leaf(value) is None and not isinstance(value, _SHARED) and not _is_machinery(value):
        if issubclass(own.__class__, dict):
            yield _entries(own, ".{}", own.keys)
        yield from (_members(value), _contents(value), _fixed([kind]))


def _is_machinery(value: Any) -> bool:
    """An object of ours or of PyTorch's tracer, which must not be turned back."""
    home = str(value.__class__.__module__)
    return home == "torch" or home.startswith(("rnnc.", "torch._", "torch.fx", "torch.library"))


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
    if hasattr(value, "__dict__") and not callable(value):
        return _fixed([])
    # An object of C's, such as a generator, shows what it holds only to the collector.
    own = getattr(value, "__dict__", None)
    return Slots("", lambda: {id(x): x for x in gc.get_referents(value) if x is not own})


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
        with suppress(AttributeError, ValueError):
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
            yield _entries(space, f"^{home}.{{}}", lambda: names)
            modules = (vars(x) for x in map(space.get, names) if isinstance(x, ModuleType))
            spaces += (inner for inner in modules if all(inner is not s for s in spaces))


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)
