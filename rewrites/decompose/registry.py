"""The decomposition of each op that becomes a composite.

    @decomposition
    def softsign(op: SoftsignOp, b: Builder) -> Tensor:
        x = b.tensor(op.input)
        return x / (1 + abs(x))

The function is given a copy of the op whose operands are the arguments of a new `func.func`, so
it sees their types but never their values. Ops that have a decomposition may be used in it, and
become nested composites.

The composite takes the op's name without its dialect, and the op's own names for its operands,
properties and results. `@decomposition(name="rnn", version=2)` says otherwise. An op that has
gained options gives a function as its version, so that it stays at 1 where it uses none of them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypeVar, overload

from xdsl.ir import Operation

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.tensor_op import TensorOp
from rnnc.support.registry import Table, annotated_ops

Equations: TypeAlias = Callable[[Any, Builder], Tensor | Sequence[Tensor]]
Version: TypeAlias = int | Callable[[Any], int]
_Equations = TypeVar("_Equations", bound=Equations)


@dataclass(frozen=True)
class Decomposition:
    """A composite's name and meaning. The version goes up when the meaning changes."""

    name: str
    version: Version
    equations: Equations

    def version_of(self, op: TensorOp) -> int:
        return self.version if isinstance(self.version, int) else self.version(op)

    def build(self, op: TensorOp, b: Builder) -> Sequence[Tensor]:
        results = self.equations(op, b)
        return [results] if isinstance(results, Tensor) else results


DECOMPOSITIONS = Table[type[Operation], Decomposition]("rnnc.rewrites.decompose")


@overload
def decomposition(equations: _Equations, /) -> _Equations: ...
@overload
def decomposition(
    *, name: str | None = None, version: Version = 1
) -> Callable[[_Equations], _Equations]: ...
def decomposition(
    equations: Equations | None = None, /, *, name: str | None = None, version: Version = 1
) -> Callable[..., object]:
    """Define the op, or the union of ops, that annotates the function's first parameter."""
    register = partial(_register, name=name, version=version)
    return register if equations is None else register(equations)


def _register(equations: Equations, name: str | None, version: Version) -> Equations:
    for kind in annotated_ops(equations):
        short_name = kind.name.partition(".")[2]
        DECOMPOSITIONS.add(kind, Decomposition(name or short_name, version, equations))
    return equations


def composite_names() -> set[str]:
    """The name of each composite that has a decomposition."""
    return {meaning.name for meaning in DECOMPOSITIONS.values()}
