"""All that a loop's body can reach in Python, between two steps."""

from __future__ import annotations

import io
import re
from collections.abc import Hashable, Iterator, Mapping
from types import CellType, FrameType, FunctionType, SimpleNamespace
from typing import Any, cast

from rnnc.frontends.torch.bridge import SYMBOLIC, torch
from rnnc.frontends.torch.loops.frames import assign
from rnnc.frontends.torch.loops.sequences import Collected, Steps, Withheld
from rnnc.frontends.torch.snapshot import ATOMS, Snapshot, is_array

_IMMUTABLE = (*ATOMS, *SYMBOLIC, tuple, range, Withheld)
"""It cannot matter whether two of these are one object."""
_LOCAL = re.compile(r"\w+(\[[^]]*\])*")
"""The path of a variable, or of an item in its lists and dictionaries."""


class Scene:
    def __init__(self, frame: FrameType):
        self._frame, self.variables = frame, dict(frame.f_locals)
        # A function of the frame's code leads to the globals that it names.
        cells = tuple(CellType() for _ in frame.f_code.co_freevars)
        code = FunctionType(frame.f_code, frame.f_globals, closure=cells)
        self._root = SimpleNamespace(**self.variables, **{"<code>": code})
        self._holdings = Snapshot(self._root).holdings()
        self.paths = {key: holding.path for key, holding in self._holdings.items()}
        self.values = {key: holding.value for key, holding in self._holdings.items()}
        for key, value in list(self.values.items()):
            if isinstance(value, Collected) or (value.__class__ is list and len(value) == 1):
                newest = value.newest if isinstance(value, Collected) else value[0]
                self.values[key, "newest"], self.paths[key, "newest"] = newest, self.paths[key]
        self.tensors = {key: x for key, x in self.values.items() if _is_traced(x)}
        self.lists = {id(x): (x, [*x]) for x in self.values.values() if x.__class__ is list}
        self.collections = {id(x): x for x in self.values.values() if isinstance(x, Collected)}
        first: dict[int, Hashable] = {}
        with torch._C.DisableTorchFunction():
            self._versions = {key: x._version for key, x in self.tensors.items()}
            self._looks = {key: _look(x) for key, x in self.values.items()}
        shared = ((key, x) for key, x in self.values.items() if not isinstance(x, _IMMUTABLE))
        self._aliases = {key: first.setdefault(id(x), key) for key, x in shared}

    def replace(self, old: object, new: object) -> bool:
        """Put `new` wherever `old` is, if that is only in the frame's own variables."""
        holdings = [holding for holding in self._holdings.values() if holding.value is old]
        if not all(_LOCAL.fullmatch(holding.path) for holding in holdings):
            return False
        for holding in holdings:
            holding.put(new)
        now = vars(self._root)
        assign(self._frame, {name: now[name] for name in self.variables if now[name] is new})
        return True

    def difference(self, later: Scene) -> str | None:
        """The path of something that a step could tell from what `later` has there."""
        for key in {**self._looks, **later._looks}:
            own, other = ((x._looks.get(key), x._aliases.get(key)) for x in (self, later))
            if own != other:
                return later.paths.get(key) or self.paths[key]
        with torch._C.DisableTorchFunction():
            for key in self.written(later):
                is_passing_view = self.tensors[key]._base is not None and self._moved(key, later)
                if is_passing_view or self._sharing(key) != later._sharing(key):
                    return self.paths[key]
        return None

    def is_kept_in(self, later: Scene) -> bool:
        """Whether `later` has all that this has, but for lists that have been collected."""
        lists = [key for key, x in later.values.items() if isinstance(x, Collected)]
        if not all(self.values.get(key) for key in lists):
            return False
        own = (key for key in self._looks if not any(_is_within(key, x) for x in lists))
        return all(self._looks[key] == later._looks.get(key) for key in own)

    def written(self, later: Scene) -> list[Hashable]:
        """Where there were tensors that have since been changed in place."""
        with torch._C.DisableTorchFunction():
            return [key for key, x in self.tensors.items() if x._version != self._versions[key]]

    def _moved(self, key: Hashable, later: Scene) -> bool:
        return self.tensors[key] is not later.tensors[key]

    def _sharing(self, key: Hashable) -> set[Hashable]:
        return {k for k, x in self.tensors.items() if shares_memory(x, self.tensors[key])}


def _is_within(key: Any, outer: Hashable) -> bool:
    """A key starts with that of the slot that leads to it."""
    return bool(key) and (key == outer or _is_within(key[0], outer))


def shares_memory(x: Any, y: Any) -> bool:
    return x.untyped_storage() is y.untyped_storage()


def _is_traced(value: object) -> bool:
    is_weight = isinstance(value, torch.nn.Parameter)
    return isinstance(value, torch._subclasses.FakeTensor) and not is_weight


def _look(value: Any) -> object:
    """What Python can see of a value, apart from its slots."""
    kind = value.__class__
    if issubclass(kind, (*ATOMS, *SYMBOLIC, torch.dtype, torch.device, range, bytearray)):
        return cast(object, kind), repr(value)
    if _is_a(value, Iterator) and not _is_a(value, io.IOBase):
        # Its position cannot be seen, so it is never the same.
        return object()
    if _is_traced(value):
        return value.dtype, str(value.shape)
    if is_array(value):
        return value.dtype, value.shape, value.tobytes()
    if torch.is_tensor(value) or _is_a(value, (Steps, Collected, type)):
        return _Same(value)
    return cast(object, kind), value.__code__ if _is_a(value, FunctionType) else None


def _is_a(value: object, kind: Any) -> bool:
    return isinstance(value, kind)


class _Same:
    """Compares by identity, which tensors do not."""

    def __init__(self, value: object):
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


def numbers_set(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    """The variables that hold another number now."""
    return {
        name: x
        for name, x in after.items()
        if isinstance(x, (int, float, *SYMBOLIC))
        and type(x) is not bool
        and not (name in before and is_same_number(before[name], x))
    }


def is_same_number(x: object, y: object) -> bool:
    """By their text, since comparing symbols would leave a guard."""
    return type(x) is type(y) and repr(x) == repr(y)
