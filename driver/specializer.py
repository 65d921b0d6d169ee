"""Compiles on first call, for a model in which a rank or an axis depends on its inputs."""

from __future__ import annotations

from dataclasses import dataclass
from threading import Lock

from rnnc.build import CaseBuild, Program
from rnnc.dialects.elements import Array
from rnnc.runtime.interface import Interface
from rnnc.runtime.model import Function
from rnnc.sources import Case, Needs
from rnnc.support.errors import CompileError, RunError

MAX_CASES = 16


@dataclass(frozen=True)
class _Variant:
    """A program, and what it takes for granted of the inputs at these positions."""

    sizes: list[tuple[int, int, int]]
    values: list[tuple[int, tuple[int, ...], bytes]]
    run: Function

    def suits(self, inputs: list[Array]) -> bool:
        for position, axis, size in self.sizes:
            if inputs[position].shape[axis] != size:
                return False
        for position, shape, content in self.values:
            if inputs[position].shape != shape or inputs[position].tobytes() != content:
                return False
        return True


class Specializer:
    """Fixes only the sizes and values that the importer asks for; the rest stay dynamic."""

    def __init__(self, build_case: CaseBuild, interface: Interface, needs: Needs):
        self._build_case = build_case
        self._interface = interface
        self._needs = needs
        # Most recently used first. The list is replaced and never changed, so readers need no lock.
        self._variants: list[_Variant] = []
        self._lock = Lock()

    def __reduce__(self) -> tuple[object, ...]:
        return Specializer, (self._build_case, self._interface, self._needs)

    def run(self, inputs: list[Array]) -> list[Array]:
        variants = self._variants
        if variants and variants[0].suits(inputs):
            return variants[0].run(inputs)
        variant = self._find(inputs)
        with self._lock:
            variant = variant or self._find(inputs) or self._compile(inputs)
            others = [other for other in self._variants if other is not variant]
            self._variants = [variant, *others][:MAX_CASES]
        return variant.run(inputs)

    def _find(self, inputs: list[Array]) -> _Variant | None:
        return next((variant for variant in self._variants if variant.suits(inputs)), None)

    def _compile(self, inputs: list[Array]) -> _Variant:
        infos = self._interface.inputs
        arrays = {info.name: array for info, array in zip(infos, inputs, strict=True)}
        case = Case({info.name: info.static_shape for info in infos})
        result: Program | Needs = self._needs
        while isinstance(result, Needs):
            if (case := case.meeting(result, arrays)) is None:
                raise RunError(result.reason)
            try:
                result = self._build_case(case).result
            except CompileError as error:
                raise RunError(error.message, error.location) from None

        fixed_sizes: list[tuple[int, int, int]] = []
        for position, (info, built) in enumerate(zip(infos, result.interface.inputs, strict=True)):
            built.accept(inputs[position])
            for axis in info.dynamic_axes:
                if axis not in built.dynamic_axes or case.shapes[info.name][axis] is not None:
                    fixed_sizes.append((position, axis, inputs[position].shape[axis]))
        fixed_values = [
            (position, inputs[position].shape, inputs[position].tobytes())
            for position, info in enumerate(infos)
            if info.name in case.values
        ]
        return _Variant(fixed_sizes, fixed_values, result.run)
