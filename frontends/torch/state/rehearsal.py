"""Calls a module on fake tensors, and notes what it held before and after each call."""

from collections import deque
from collections.abc import Callable, Generator, Hashable, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from rnnc.frontends.torch.bridge import SYMBOLIC, torch
from rnnc.frontends.torch.snapshot import ATOMS, Holding, Snapshot, is_array
from rnnc.frontends.torch.state.effects import Effects, Substitution

Arguments = tuple[Sequence[Any], dict[str, Any]]
Forward = Callable[..., Any]

_VALUES = (*ATOMS, *SYMBOLIC, torch.Size, torch.dtype, torch.device)
_MEMO = type(cache(id))
_TRACER: Any = import_module("torch.fx.experimental.proxy_tensor")


@contextmanager
def untraced() -> Generator[None]:
    sizes = torch._guards.detect_fake_mode().shape_env
    with _TRACER.disable_proxy_modes_tracing(), sizes.ignore_fresh_unbacked_symbols():
        yield


def call(
    forward: Forward, arguments: Arguments, substitution: Substitution, effects: Effects
) -> Any:
    effects.varying |= effects.memory(arguments)
    with substitution, effects:
        outputs = forward(*arguments[0], **arguments[1])
    outputs = substitution.applied(outputs)
    effects.read |= effects.memory(outputs)
    return outputs


def others(arguments: Arguments) -> Arguments:
    """The inputs of another call, with the same sizes."""
    return torch.utils._pytree.tree_map_only(torch.Tensor, torch.clone, arguments)


class Moment:
    """What a module holds between two calls."""

    def __init__(self, module: Any, substitution: Substitution):
        self.snapshot, self._substitution = Snapshot(module), substitution
        self.holdings = self.snapshot.holdings()
        held = (
            holding.value for holding in self.holdings.values() if torch.is_tensor(holding.value)
        )
        # A later call may change a tensor's shape in place.
        self._types = {x: (self.contents(x).dtype, tuple(self.contents(x).shape)) for x in held}
        self._lengths = {id(x): len(x) for _, x, *_ in self.holdings.values() if _is_queue(x)}

    def contents(self, x: Any) -> Any:
        return self._substitution.current(x)

    def shape(self, x: Any) -> tuple[Any, ...]:
        return self._types[x][1]

    def type(self, x: Any) -> str:
        """As text, since comparing symbolic sizes would leave a guard."""
        return str(self._types[x])

    def tensors(self) -> dict[Hashable, Any]:
        return {key: x for key, (_, x, *_) in self.holdings.items() if torch.is_tensor(x)}

    def outline(self) -> dict[Hashable, object]:
        """All that a trace may depend on, but the elements of the tensors."""
        first: dict[int, Hashable] = {}
        outline: dict[Hashable, object] = {}
        for key, (_, x, *_) in self.holdings.items():
            if key in self.closed:
                outline[key] = x is None
            elif isinstance(x, _VALUES):
                outline[key] = repr(x)
            else:
                size = x.shape if is_array(x) else self._lengths.get(id(x))
                kind = self.type(x) if torch.is_tensor(x) else (x.__class__.__name__, size)
                outline[key] = kind, first.setdefault(id(x), key)
        return outline

    closed: frozenset[Hashable] = frozenset()

    def close(self, keys: frozenset[Hashable]) -> None:
        """Overlook from now on what these slots hold."""
        self.closed, self.holdings = keys, self.snapshot.holdings(keys)


def _is_queue(value: object) -> bool:
    return issubclass(value.__class__, (list, dict, deque))


@dataclass(frozen=True)
class Call:
    before: Moment
    after: Moment
    substitution: Substitution
    effects: Effects

    def memory(self, x: Any, moment: Moment | None = None) -> set[Any]:
        return self.effects.memory((moment or self.before).contents(x))

    def reads(self, x: Any) -> bool:
        return bool(self.memory(x) & self.effects.read)

    def writes(self, x: Any) -> bool:
        return x in self.substitution.assigned or bool(self.memory(x) & self.effects.written)

    def writes_any(self) -> bool:
        return any(map(self.writes, self.before.tensors().values()))

    def changed_values(self) -> list[Hashable]:
        """The slots that Python can tell have changed, apart from those of tensors."""
        old, new = self.before.outline(), self.after.outline()
        slots: dict[Any, Holding] = self.before.holdings | self.after.holdings
        tensors = self.before.tensors() | self.after.tensors()

        def is_memoized(key: Any) -> bool:
            """A key starts with that of the slot that leads to it."""
            return bool(key) and (isinstance(slots[key].value, _MEMO) or is_memoized(key[0]))

        def counts(key: Any) -> bool:
            """Of an object that the call has made or dropped, only the slot that leads to it."""
            inner = key[0] if isinstance(slots[key].value, _VALUES) else key
            return (not inner or (inner in old and inner in new)) and not is_memoized(key)

        return [k for k in slots if old.get(k) != new.get(k) and k not in tensors and counts(k)]

    def replaced(self) -> list[tuple[Hashable, Any, Any]]:
        """Each slot whose tensor is another, with the old and the new. `None` is no tensor."""
        old, new = self.before.tensors(), self.after.tensors()
        return [(k, old.get(k), new.get(k)) for k in old | new if old.get(k) is not new.get(k)]

    def is_same_view(self, old: Any, new: Any) -> bool:
        def view(x: Any, moment: Moment) -> object:
            layout = moment.contents(x).stride(), moment.contents(x).storage_offset()
            return self.memory(x, moment), moment.type(x), str(layout)

        if old is None or new is None:
            return False
        return view(old, self.before) == view(new, self.after)
