"""A cache for functions of attributes, which xDSL hashes anew, and deeply, at every look-up."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")

_CAPACITY = 4096


def cached_by_identity(function: Callable[[_Key], _Result]) -> Callable[[_Key], _Result]:
    # Each entry keeps its key alive, so that no other object can take its `id`.
    entries: dict[int, tuple[_Key, _Result]] = {}

    @wraps(function)
    def cached(key: _Key) -> _Result:
        if (entry := entries.get(id(key))) is None:
            if len(entries) >= _CAPACITY:
                entries.clear()
            entry = entries[id(key)] = key, function(key)
        return entry[1]

    return cached
