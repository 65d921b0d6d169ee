"""Finds the state that a module keeps from one call to the next, which a trace would forget.

The module is called until what it holds has an outline that it has had before: tensors of the same
types in the same slots, and the same numbers. Each call up to there is a phase, with a trace of
its own. A module that starts from `None` has two.
"""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, cast

from numpy.lib.array_utils import byte_bounds

from rnnc.frontends.torch.bridge import SYMBOLIC, symbols_in, torch
from rnnc.frontends.torch.snapshot import Holding, Snapshot, is_array
from rnnc.frontends.torch.state.effects import Effects, Substitution
from rnnc.frontends.torch.state.rehearsal import (
    Arguments,
    Call,
    Forward,
    Moment,
    call,
    others,
    untraced,
)
from rnnc.support.errors import CompileError
from rnnc.support.names import UniqueNames

MAX_PHASES = 33
"""Enough for a queue of 32 that starts empty."""


@dataclass(frozen=True)
class Plan:
    phases: Sequence[Mapping[Hashable, str]]
    """For each, the name of the state in each slot that it starts from."""
    repeats_from: int
    """The phase that follows the last."""
    unread: frozenset[Hashable]
    """The slots of logs and counters, which no call reads."""

    def following(self, phase: int) -> int:
        return phase + 1 if phase + 1 < len(self.phases) else self.repeats_from


class KeepsState(CompileError):
    """Ends a trace that would forget the state."""

    def __init__(self, plan: Plan):
        super().__init__("the module keeps state")
        self.plan = plan


def call_without_state(
    module: Any, forward: Forward, arguments: Arguments, effects: Effects
) -> Any:
    """The outputs of `forward`, if it leaves behind only what makes no later call differ."""
    search = _Search(module, forward, arguments)
    outputs = search.call(arguments, effects)
    (first,) = search.calls
    if first.replaced() or first.writes_any() or first.changed_values():
        with untraced():
            if (plan := search.plan()) is not None:
                raise KeepsState(plan)
    return outputs


class _Unread:
    """Stands for a log or a counter: it may be added to, and fails any other use."""

    __bool__ = __eq__ = __hash__ = cast(Any, None)

    def append(self, item: object) -> None:
        pass

    extend = append

    def __add__(self, other: object) -> "_Unread":
        return self if isinstance(other, (int, float, list, *SYMBOLIC)) else NotImplemented

    __radd__ = __sub__ = __add__


class _Search:
    def __init__(self, module: Any, forward: Forward, arguments: Arguments):
        self._module, self._forward, self._arguments = module, forward, arguments
        self._substitution = Substitution()
        self._moments = [Moment(module, self._substitution)]
        self._unread = frozenset[Hashable]()
        self.calls: list[Call] = []

    def call(self, arguments: Arguments, effects: Effects | None = None) -> Any:
        effects = effects or Effects(self.calls[-1].effects)
        self._substitution = substitution = Substitution(self._substitution)
        outputs = call(self._forward, arguments, substitution, effects)
        self._moments.append(after := Moment(self._module, substitution))
        after.close(self._unread)
        self.calls.append(Call(self._moments[-2], after, substitution, effects))
        _refuse_what_cannot_be_carried(self.calls[-1])
        return outputs

    def plan(self) -> Plan | None:
        self.call(others(self._arguments))
        self._overlook_unread_slots()
        # Only the calls from here on would show that one of those is read after all.
        start = 2 if self._unread else 0
        outlines = [moment.outline() for moment in self._moments]
        while outlines[-1] not in outlines[start:-1] and len(self.calls) < MAX_PHASES:
            self.call(others(self._arguments))
            outlines.append(self._moments[-1].outline())

        count = next((n for n, outline in enumerate(outlines) if outline in outlines[:n]), None)
        has_state = any(self._shows_state(index) for index in range(len(self.calls)))
        if count is None:
            holdings = self._moments[-2].holdings | self._moments[-1].holdings
            moving = [x for k, x in holdings.items() if outlines[-1].get(k) != outlines[-2].get(k)]
            if has_state or any(torch.is_tensor(holding.value) for holding in moving):
                raise CompileError(
                    f"the state in {_whole(moving[0])!r} never settles: after {MAX_PHASES} calls "
                    "its numbers or its structure still change. Keep it in tensors of a fixed shape"
                )
        if count is None or not has_state:
            return None
        return Plan(self._phases(count), outlines.index(outlines[count]), self._unread)

    def _overlook_unread_slots(self) -> None:
        """Tries each that is still changing, or that holds a size of this call."""
        earlier, moment = self._moments[-2].outline(), self._moments[-1]
        for key, found in moment.outline().items():
            holding = moment.holdings.get(key)
            if holding is None or (
                earlier.get(key, found) == found and not symbols_in(holding.value)
            ):
                continue
            if self._is_unread(holding):
                holding.put(_Unread())
                self._unread |= {key}
                for each in self._moments:
                    each.close(self._unread)

    def _is_unread(self, holding: Holding) -> bool:
        if isinstance(holding.value, bool | Enum):
            return False  # A test by `is` would not show.
        modes = Substitution(self._substitution), Effects(self.calls[-1].effects)
        with Snapshot(self._module).restoring():
            try:
                holding.put(_Unread())
                outputs = call(self._forward, others(self._arguments), *modes)
            except Exception:
                return False
        return not any(isinstance(x, _Unread) for x in torch.utils._pytree.tree_leaves(outputs))

    def _shows_state(self, index: int) -> bool:
        """Whether that call changed what it read, or what a later one reads."""
        this, later = self.calls[index], self.calls[index + 1 :]
        for _, old, new in this.replaced():
            if this.is_same_view(old, new):
                continue
            if old is not None and this.reads(old):
                return True
            if new is not None and any(other.reads(new) for other in later):
                # What a call computed from no input, and then used itself, is only a cache.
                memory = this.memory(new, this.after)
                if memory & this.effects.varying or memory - this.effects.read:
                    return True
        return this.writes_any() or (bool(this.changed_values()) and not self._fills_cache(index))

    def _fills_cache(self, index: int) -> bool:
        """The numbers that the first call sets along with a table are taken for its key."""
        tables = (new for _, _, new in self.calls[0].replaced() if new is not None)
        return index == 0 and any(map(self.calls[1].reads, tables))

    def _carried(self) -> set[Hashable]:
        """The slots that change, and whose tensor is used there or in one that it moves to."""
        changed, live, sources = set[Hashable](), set[Hashable](), dict[Hashable, set[Hashable]]()
        for each in self.calls:
            slots: dict[Any, set[Hashable]] = {}
            for key, x in each.before.tensors().items():
                slots.setdefault(x, set()).add(key)
                changed |= {key} if each.writes(x) else set()
                live |= {key} if x in each.substitution.used or each.reads(x) else set()
            for key, _, new in each.replaced():
                changed.add(key)
                sources.setdefault(key, set()).update(slots.get(new, ()))
        while more := set[Hashable]().union(*(sources.get(key, ()) for key in live)) - live:
            live |= more
        return changed & live

    def _phases(self, count: int) -> list[dict[Hashable, str]]:
        """A slot has a state for each type that it holds. The last goes by the plain path."""
        carried, names, taken = self._carried(), dict[Hashable, str](), UniqueNames()
        phases: list[dict[Hashable, str]] = []
        for moment in reversed(self._moments[:count]):
            slots = {x: key for key, x in reversed(moment.tensors().items()) if key in carried}
            phases.insert(0, {})
            for x, key in reversed(slots.items()):
                if (key, moment.type(x)) not in names:
                    names[key, moment.type(x)] = taken.claim(f"state.{moment.holdings[key].path}")
                phases[0][key] = names[key, moment.type(x)]
            # A trace takes a size of an earlier call for its own, and only the state checks that.
            checked = set[str]().union(*(symbols_in(moment.shape(x)) for x in slots))
            for key, holding in moment.holdings.items():
                if key not in self._unread and symbols_in(holding.value) - checked:
                    raise _not_carried(holding, "is a dynamic size of an earlier call")
        return phases


def _refuse_what_cannot_be_carried(this: Call) -> None:
    for holding in _changed_arrays(this):
        raise _not_carried(holding, "is a NumPy array")
    holders: dict[Any, Any] = {}
    for key, x in this.before.tensors().items() if this.effects.written else ():
        for memory in this.memory(x) & this.effects.written:
            if holders.setdefault(memory, x) is not x:
                raise _not_carried(
                    this.before.holdings[key], "shares its memory with another tensor"
                )
    if this.effects.spared - holders.keys():
        raise CompileError("the module writes to a tensor that is not of the call")


def _changed_arrays(this: Call) -> Iterator[Holding]:
    written = set(map(id, this.before.snapshot.written_arrays()))
    # `torch.from_numpy` shares an array's memory.
    addresses = [x.data_ptr() for x in this.effects.written if x.device.type == "cpu"]
    for key, holding in this.before.holdings.items():
        if is_array(x := holding.value) and (
            id(x) in written
            or this.after.holdings.get(key, holding).value is not x
            or any(address in range(*byte_bounds(x)) for address in addresses)
        ):
            yield holding


def _not_carried(holding: Holding, reason: str) -> CompileError:
    return CompileError(
        f"the state in {_whole(holding)!r} {reason}: keep it in a tensor of its own"
    )


def _whole(holding: Holding) -> str:
    """A sequence changes as a whole."""
    return re.sub(r"(\[\d+\])+$", "", holding.path)
