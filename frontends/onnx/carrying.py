"""Takes lists through branches and loops, which know only tensors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NoReturn

from xdsl.dialects.builtin import i64
from xdsl.ir import Attribute

from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import Size, symbols_in
from rnnc.frontends.onnx import lists
from rnnc.frontends.onnx.lists import Items, Packed, Pattern, Rows, TensorList, Value

_MAX_SEPARATE = 64
"""A list of more tensors is packed, even if their number never changes."""


@dataclass(frozen=True)
class Form:
    """How a value is given as tensors. A tensor is itself."""

    def flattened(self, value: Value) -> Tensors:
        assert isinstance(value, Tensor)
        return [value]

    def restored(self, b: Builder, tensors: Iterator[Tensor]) -> Value:
        return next(tensors)


@dataclass(frozen=True)
class _Separate(Form):
    element: Attribute
    count: int

    def flattened(self, value: Value) -> Tensors:
        assert isinstance(value, TensorList)
        return [value.at(value.b.constant(index, i64)) for index in range(self.count)]

    def restored(self, b: Builder, tensors: Iterator[Tensor]) -> Value:
        return Items(b, self.element, tuple(islice(tensors, self.count)))


@dataclass(frozen=True)
class _Packed(Form):
    element: Attribute
    pattern: Pattern

    def flattened(self, value: Value) -> Tensors:
        assert isinstance(value, TensorList)
        packed = value.packed(self.pattern)
        return [packed.heap, packed.table]

    def restored(self, b: Builder, tensors: Iterator[Tensor]) -> Value:
        return Packed(b, self.element, next(tensors), next(tensors), self.pattern)


def form_of(*values: Value) -> Form:
    """One that suits all of `values`."""
    if not (parts := [value for value in values if isinstance(value, TensorList)]):
        return Form()
    if len(parts) < len(values):
        raise ShapeError("a value is a sequence on one path, and a tensor on another")
    lists.check_elements(parts)
    count, *others = {None if isinstance(part, Packed) else part.count for part in parts}
    if isinstance(count, int) and count <= _MAX_SEPARATE and not others:
        return _Separate(parts[0].element, count)
    # A symbol may mean nothing outside the region in which it was met.
    pattern = tuple(n if isinstance(n, int) else None for n in lists.common_pattern(parts))
    return _Packed(parts[0].element, pattern)


def may_vary(rows: Tensors) -> bool:
    """Whether a size of `rows` is first known inside the loop's body that is being built."""
    return any(
        row.builder.block.is_ancestor(row.builder.shapes.origins[name].value.owner)
        for row in rows
        for name in symbols_in(*row.shape)
    )


class Rebuild(Exception):
    """A state has found that it needs another form, so its loop must be built again."""

    def __init__(self, state: State):
        self.state = state


class State:
    """Of a loop. A list is first taken to be one that the body only adds to.

    Such a list is not carried: what is added at each end becomes an output of the loop.
    """

    def __init__(self, b: Builder, initial: Value):
        self._b, self._initial = b, initial
        self._form = Form() if isinstance(initial, Tensor) else None
        self._grows = (False, False)

    def first(self) -> Tensors:
        return [] if self._form is None else self._form.flattened(self._initial)

    def argument(self, carried: Iterator[Tensor]) -> Value:
        if self._form is not None:
            return self._form.restored(self._b, carried)
        empty = Items(self._b, self._initial.element)
        return _Growing(self._b, empty.element, self, empty, empty)

    def step(self, argument: Value, following: Value) -> tuple[Tensors, Tensors]:
        """The tensors to carry on, and the rows to put out."""
        if self._form is not None:
            if (form := form_of(argument, following)) != self._form:
                self._change(form)
            return form.flattened(following), []
        if not isinstance(following, _Growing) or following.state is not self:
            self.carry()
        front, back = following.front, following.back
        added = [part for part in (front, back) if part.count != 0]
        if any(isinstance(part, Packed) or len(set(part.patterns)) > 1 for part in added):
            self.carry()
        if may_vary(rows := [part.stacked() for part in added]):
            self.carry()
        self._grows = (front.count != 0, back.count != 0)
        return [], rows

    def last(self, carried: Iterator[Tensor], outputs: Iterator[Tensor] | None) -> Value:
        """There are no `outputs` of a loop whose body cannot run."""
        if self._form is not None:
            return self._form.restored(self._b, carried)
        assert isinstance(self._initial, TensorList)
        ends: list[TensorList] = [Items(self._b, self._initial.element)] * 2
        for end, grows in enumerate(self._grows):
            if grows and outputs is not None:
                steps = next(outputs)
                ends[end] = Rows.of(Rows.of(steps if end else steps.flip(0)).joined(0))
        return self._initial.extended(*ends)

    def carry(self) -> NoReturn:
        self._change(form_of(self._initial))

    def _change(self, form: Form) -> NoReturn:
        self._form = form
        raise Rebuild(self)


@dataclass(frozen=True)
class _Growing(TensorList):
    """A list as a body sees it that has only added to it. To read it, it must be carried."""

    state: State
    front: TensorList
    back: TensorList

    def extended(self, front: TensorList, back: TensorList) -> TensorList:
        front, back = lists.concatenated([front, self.front]), lists.concatenated([self.back, back])
        return replace(self, front=front, back=back)

    @property
    def count(self) -> Size:
        self.state.carry()

    @property
    def patterns(self) -> list[Pattern]:
        self.state.carry()

    def _read(self, *_: object, **__: object) -> NoReturn:
        self.state.carry()

    at = part = stacked = joined = packed = _read
