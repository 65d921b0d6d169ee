"""What the user's code holds in place of a range, a tuple or a list whose length is a symbol.

Each does what it can do for every length, and refuses the rest at the user's line.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NoReturn

from rnnc.frontends.torch.bridge import torch
from rnnc.frontends.torch.loops.frames import refusal

ITERATE = ContextVar[Callable[["Steps"], Iterator[Any]]]("iterate")
_BACKWARDS = slice(None, None, -1)
_LIST_USES = (
    "a list that the loop fills may only be added to, read at its newest end, reversed, "
    "looped over, stacked or concatenated"
)


@dataclass(frozen=True, eq=False)
class Steps:
    """`count` items, each a function of its position."""

    count: Any
    item: Callable[[Any], Any]
    takes_any_index: bool = False
    """Whether `item` counts a negative position from the end, and checks its range."""

    @staticmethod
    def along(x: Any, dim: int) -> Steps:
        return Steps(x.size(dim), lambda position: x.select(dim, position), True)

    def __iter__(self) -> Iterator[Any]:
        return ITERATE.get()(self)

    def __reversed__(self) -> Steps:
        return Steps(self.count, lambda position: self.item(self.count - 1 - position))

    def __bool__(self) -> bool:
        return bool(self.count > 0)

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice) and self.takes_any_index:
            return self.item(index)
        if not isinstance(index, slice) or index != _BACKWARDS:
            raise refusal("the steps can be reversed, but not cut: index the tensor itself")
        return self.__reversed__()


class Withheld:
    """Stands for a value that differs with the number of steps, and fails any use."""

    def __init__(self, problem: str):
        self.problem = problem

    def refuse(self, *arguments: object) -> NoReturn:
        raise refusal(self.problem)

    @classmethod
    def __torch_function__(
        cls, function: Any, types: object, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        """PyTorch finds one inside a `Collected`, and so hands its functions of lists over."""
        named = dict[str, Any](kwargs or {})
        tensors, *others = args or [named.pop("tensors", None)]
        if isinstance(tensors, Collected) and function in _JOINS and "out" not in named:
            (dim,) = [*others, *named.values()] or [0]
            return _JOINS[function](tensors, dim)
        leaves = torch.utils._pytree.tree_leaves((args, kwargs))
        raise refusal(next((x.problem for x in leaves if isinstance(x, Withheld)), _LIST_USES))


_ARITHMETIC = "add sub mul truediv floordiv mod pow and or xor lshift rshift matmul".split()  # noqa: SIM905
_OTHERS = "bool int float index eq ne lt le gt ge neg abs hash format str getitem iter len round"
for _name in (*_ARITHMETIC, *(f"r{name}" for name in _ARITHMETIC), *_OTHERS.split()):
    setattr(Withheld, f"__{_name}__", Withheld.refuse)


@dataclass(frozen=True, eq=False)
class Block:
    """What all the steps of a loop added: `rows` has one for each, and `last` is the newest."""

    rows: Any
    last: Any
    version: int

    def stacked(self) -> Any:
        if self.last._version != self.version or self.rows._version:
            raise refusal("a tensor was changed in place after the loop had put it in a list")
        return self.rows


class Collected(list[Any]):
    """A list that a loop adds to. It is a `list` only so that PyTorch takes it as an argument."""

    def __init__(self, parts: Iterable[Any], is_reversed: bool):
        super().__init__([Withheld(_LIST_USES)])
        self.parts, self.is_reversed = list(parts), is_reversed
        """Tensors and blocks, the oldest first."""
        self.is_growing = False

    @property
    def newest(self) -> Any:
        return self.parts[-1].last if isinstance(self.parts[-1], Block) else self.parts[-1]

    def append(self, item: Any) -> None:
        self._add(item, in_front=False)

    def insert(self, index: Any, item: Any) -> None:
        self._add(item, in_front=True) if isinstance(index, int) and index == 0 else self.refuse()

    def extend(self, items: Iterable[Any]) -> None:
        for item in list(items):
            self.append(item)

    def __iadd__(self, items: Iterable[Any]) -> Collected:
        self.extend(items)
        return self

    def _add(self, item: Any, in_front: bool) -> None:
        # Which end a list of one tensor grows at is told only by the second.
        if len(self.parts) == 1 and self.is_growing and torch.is_tensor(self.parts[0]):
            self.is_reversed = in_front
        if in_front != self.is_reversed or not torch.is_tensor(item):
            self.refuse()
        self.parts.append(item)

    def reverse(self) -> None:
        self._expect_whole()
        self.is_reversed = not self.is_reversed

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            if index != _BACKWARDS:
                self.refuse()
            self._expect_whole()
            return Collected(self.parts, not self.is_reversed)
        if isinstance(index, int) and index == (0 if self.is_reversed else -1):
            return self.newest
        return self.steps()[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.steps())

    def __reversed__(self) -> Any:
        return self.steps().__reversed__()

    def steps(self) -> Steps:
        rows = self.stack(0)

        def item(position: Any) -> Any:
            if rows._version:
                raise refusal("a tensor is changed in place while it is in a list")
            return rows.select(0, position)

        return Steps(rows.size(0), item, True)

    def stack(self, dim: int) -> Any:
        self._expect_whole()
        blocks = [x.stacked() if isinstance(x, Block) else x[None] for x in self.parts]
        rows = torch.cat(blocks)
        return (rows.flip(0) if self.is_reversed else rows).movedim(0, dim).contiguous()

    def cat(self, dim: int) -> Any:
        axis = dim % self.newest.dim()
        return self.stack(axis).flatten(axis, axis + 1)

    def _expect_whole(self) -> None:
        if self.is_growing:
            raise refusal("the loop reads a list that it is filling, other than at its newest end")

    def refuse(self, *arguments: object, **named: object) -> NoReturn:
        raise refusal(_LIST_USES)


_LIST_METHODS = "len contains eq ne add radd mul rmul imul setitem delitem reduce_ex"
for _name in (*(f"__{x}__" for x in _LIST_METHODS.split()), *dir(list)):
    if _name not in vars(Collected) and (_name[0] != "_" or _name[2:-2] in _LIST_METHODS.split()):
        setattr(Collected, _name, Collected.refuse)

_JOINS: dict[object, Callable[[Collected, int], Any]] = {
    torch.stack: Collected.stack,
    **dict.fromkeys((torch.cat, torch.concat, torch.concatenate), Collected.cat),
}
