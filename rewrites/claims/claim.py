"""The registry through which any package claims a composite and lowers it its own way.

    def lower(call: composite.CallOp, b: Builder) -> Tensor | None:
        x = b.tensor(call.named_inputs["input"])
        return my_softmax(x) if x.element == f32 else None

    register_claim(Claim("my-softmax", "softmax", lower, attributes={"axis": 1}))

`claim-composites` offers each call to the claims that match it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, cast

from rnnc.support.errors import CompileError
from rnnc.support.plugins import CLAIMS_GROUP, import_installed
from rnnc.support.registry import Table

if TYPE_CHECKING:
    from rnnc.dialects import composite
    from rnnc.dialects.builder import Builder, Tensor


@dataclass(frozen=True, eq=False)
class Claim:
    """Another way to the values of one version of a composite."""

    name: str
    composite: str
    lower: Callable[[composite.CallOp, Builder], Tensor | Sequence[Tensor] | None]
    """Gives the call's outputs in order, or declines with None. What it built is then erased."""
    version: int = 1
    attributes: Mapping[str, object] = field(default_factory=dict[str, object])
    """The values that the call's attributes must have. None stands for one that is absent."""
    understands: Collection[str] | None = None
    """If given, a call is not offered that has an input or attribute named neither here nor in
    `attributes`, so that no optional feature is dropped."""

    def matches(self, call: composite.CallOp) -> bool:
        if (call.composite.data, call.version.value.data) != (self.composite, self.version):
            return False
        found = call.named_attributes
        if any(found.get(name) != _frozen(value) for name, value in self.attributes.items()):
            return False
        others = {*found, *call.named_inputs}.difference(self.attributes)
        return self.understands is None or others.issubset(self.understands)


def _frozen(value: object) -> object:
    return tuple(cast(list[object], value)) if isinstance(value, list) else value


_CLAIMS = Table[Claim, None]("rnnc.rewrites.claims")


def register_claim(claim: Claim) -> Claim:
    """Add a claim for every later compilation in this process."""
    _CLAIMS.add(claim, None)
    return claim


def unregister_claim(claim: Claim) -> None:
    if claim not in _CLAIMS:
        raise ValueError(f"the claim {claim.name!r} is not registered")
    _CLAIMS.remove(claim)


def registered_claims() -> list[Claim]:
    """In the order in which they are tried: other packages' before ours, the latest first."""
    _register_named_claims()
    return list(_CLAIMS)[::-1]


@cache
def _register_named_claims() -> None:
    for entry, named in import_installed():
        if entry.group == CLAIMS_GROUP:
            for claim in cast(Sequence[object], named) if isinstance(named, Sequence) else [named]:
                if not isinstance(claim, Claim):
                    where = f"entry point {entry.name!r} of {entry.group}"
                    raise CompileError(f"{where} must name a Claim or a list of them")
                _CLAIMS.add(claim, None, "installed")
