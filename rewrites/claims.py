"""The registry through which any package claims a composite and lowers it its own way.

    def lower(call: composite.CallOp, b: Builder) -> Tensor | None:
        x = b.tensor(call.named_inputs["input"])
        return my_softmax(x) if x.element == f32 else None

    register_kernel(Kernel("my-softmax", "softmax", lower, attributes={"axis": 1}))

An installed package may instead name a `Kernel`, or a list of them, in the entry-point group
`rnnc.kernels`. `claim-composites` offers each call to the kernels that match it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, cast

from rnnc.rewrites import kernels
from rnnc.support.errors import CompileError
from rnnc.support.registration import announce_registry, import_submodules, is_foreign

if TYPE_CHECKING:
    from rnnc.dialects import composite
    from rnnc.dialects.builder import Builder, Tensor

ENTRY_POINT_GROUP = "rnnc.kernels"


@dataclass(frozen=True, eq=False)
class Kernel:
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


_REGISTERED: list[Kernel] = []


def register_kernel(kernel: Kernel) -> Kernel:
    """Add a kernel for every later compilation in this process."""
    if kernel not in _REGISTERED:
        _REGISTERED.append(kernel)
    return kernel


def unregister_kernel(kernel: Kernel) -> None:
    _REGISTERED.remove(kernel)


def registered_kernels() -> list[Kernel]:
    """In the order in which they are tried: other packages' before ours, the latest first."""
    import_submodules(kernels.__name__)
    _load_installed_kernels()
    return sorted(_REGISTERED, key=lambda kernel: is_foreign(kernel.lower))[::-1]


@cache
def _load_installed_kernels() -> None:
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        where = f"entry point {entry.name!r} of {ENTRY_POINT_GROUP}"
        try:
            loaded: object = entry.load()
        except (ImportError, AttributeError) as error:
            raise CompileError(f"{where} cannot be loaded: {error}") from error
        for kernel in cast(Sequence[object], loaded) if isinstance(loaded, Sequence) else [loaded]:
            if not isinstance(kernel, Kernel):
                raise CompileError(f"{where} must name a Kernel or a list of them")
            register_kernel(kernel)


def _lowerings() -> list[object]:
    _load_installed_kernels()
    return [kernel.lower for kernel in _REGISTERED]


announce_registry(_lowerings)
