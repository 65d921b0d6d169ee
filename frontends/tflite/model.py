"""A model as the reader gives it: plain data, with every index checked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from xdsl.ir import Attribute

from rnnc.dialects.elements import element_of
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError


@dataclass(frozen=True, eq=False)
class Quantization:
    """`real = (stored - zero_point) * scale`, for the whole tensor or for each index of `axis`."""

    scale: Array
    """A vector of float32."""
    zero_point: Array
    """A vector of int64, as long as `scale`."""
    axis: int


@dataclass(frozen=True, eq=False)
class Slot:
    """A tensor as the file declares it."""

    name: str
    type: str
    """The schema's name, such as `FLOAT32` or `RESOURCE`."""
    dtype: np.dtype[Any] | None
    """`None` if it holds no plain numbers. Integers of 2 and 4 bits are unpacked to bytes."""
    shape: tuple[int, ...]
    signature: tuple[int | None, ...]
    """`shape`, with `None` for a dynamic size."""
    data: Array | None
    quantization: Quantization | None
    """Only of integers, and of the intermediates of an op."""
    is_variable: bool
    problem: str | None
    """What rnnc does not support of the way that it is stored."""

    @property
    def element(self) -> Attribute:
        if self.dtype is None:
            raise CompileError(f"the tensor {self.name!r} has the type {self.type}")
        return element_of(self.dtype)


@dataclass(frozen=True, eq=False)
class Operator:
    op: str
    """The schema's name, or `CUSTOM:` and the custom op's."""
    inputs: Sequence[Slot | None]
    outputs: Sequence[Slot]
    intermediates: Sequence[Slot]
    options: Mapping[str, Any]
    """By the schema's names, as in `keep_num_dims`."""
    chosen: frozenset[str]
    """The options that differ from their defaults."""
    subgraphs: Mapping[str, int]
    """The options that are indices of subgraphs."""

    @property
    def reads(self) -> list[Slot]:
        return [slot for slot in self.inputs if slot is not None]

    @property
    def is_initializer(self) -> bool:
        """LiteRT dequantizes a constant only once, so that gives a variable its first value."""
        is_constant = all(slot.data is not None for slot in self.reads)
        return self.op == "DEQUANTIZE" and is_constant and any(x.is_variable for x in self.outputs)


@dataclass(frozen=True, eq=False)
class Subgraph:
    name: str
    inputs: Sequence[Slot]
    outputs: Sequence[Slot]
    operators: Sequence[Operator]

    @cached_property
    def producers(self) -> Mapping[Slot, Operator]:
        return {slot: operator for operator in self.operators for slot in operator.outputs}

    def needed_for(
        self, slots: Iterable[Slot], then: Mapping[Slot, Slot] | None = None
    ) -> set[Slot]:
        """`slots`, and all that they are computed from. A key of `then` also needs its value."""
        needed, pending, then = set[Slot](), list(slots), then or {}
        visited: set[Operator | None] = set()
        while pending:
            if (slot := pending.pop()) not in needed:
                needed.add(slot)
                if (operator := self.producers.get(slot)) and operator not in visited:
                    visited.add(operator)
                    pending += operator.reads
                if slot in then:
                    pending.append(then[slot])
        return needed


@dataclass(frozen=True)
class Model:
    format: str
    """`TFLite` or `Circle`."""
    subgraphs: Sequence[Subgraph]
    """The first is the model's own."""

    @cached_property
    def _effects(self) -> dict[Subgraph, list[Operator]]:
        return {}

    def effects(self, graph: Subgraph) -> list[Operator]:
        """The operators that may write a variable. No subgraph may call itself."""
        if graph not in self._effects:
            self._effects[graph] = [
                operator
                for operator in graph.operators
                if operator.op == "ASSIGN_VARIABLE"
                or any(slot.is_variable for slot in (*operator.reads, *operator.outputs))
                or any(self.effects(self.subgraphs[i]) for i in operator.subgraphs.values())
            ]
        return self._effects[graph]
