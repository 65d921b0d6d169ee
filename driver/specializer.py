"""Compiles on first call, for a model in which a rank or an axis depends on its inputs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from rnnc.frontends.case import Case, Needs
from rnnc.runtime.interface import NO_SPARE, Interface, Spare
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError, RunError

if TYPE_CHECKING:
    from rnnc.build import CaseBuild, Program
    from rnnc.dialects.module.convention import State

MAX_CASES = 16


class _Variant(NamedTuple):
    """A program, and what it takes for granted of the inputs at these positions."""

    sizes: list[tuple[int, int, int]]
    values: list[tuple[int, tuple[int, ...], bytes]]
    program: Program

    def suits(self, inputs: Sequence[Array | None]) -> bool:
        for position, axis, size in self.sizes:
            if (x := inputs[position]) is None or x.shape[axis] != size:
                return False
        for position, shape, content in self.values:
            if (x := inputs[position]) is None or x.shape != shape or x.tobytes() != content:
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

    def run(self, inputs: list[Array], spare: Spare = NO_SPARE) -> list[Array]:
        variants = self._variants
        if variants and variants[0].suits(inputs):
            return variants[0].program.run(inputs, spare)
        return self._program(inputs).run(inputs, spare)

    def states(self, given: Mapping[str, Array]) -> Sequence[State]:
        """Those of the case of `given`, which may lack the state."""
        inputs = [given.get(info.name) for info in self._interface.inputs]
        return self._program(inputs).interface.states

    def _program(self, inputs: Sequence[Array | None]) -> Program:
        variant = self._find(inputs)
        with self._lock:
            variant = variant or self._find(inputs) or self._compile(inputs)
            others = [other for other in self._variants if other is not variant]
            self._variants = [variant, *others][:MAX_CASES]
        return variant.program

    def _find(self, inputs: Sequence[Array | None]) -> _Variant | None:
        return next((variant for variant in self._variants if variant.suits(inputs)), None)

    def _compile(self, inputs: Sequence[Array | None]) -> _Variant:
        infos, pairs = self._interface.inputs, {s.output: s.input for s in self._interface.states}
        arrays = {info.name: x for info, x in zip(infos, inputs, strict=True) if x is not None}
        case = Case({info.name: info.static_shape for info in infos}, state=pairs)
        result: Program | Needs = self._needs
        while isinstance(result, Needs):
            if (case := case.meeting(result, arrays)) is None:
                advice = "; `initial=` or `input_shapes=` can give the state's shape"
                raise RunError(result.reason + advice * (len(arrays) < len(infos)))
            try:
                result = self._build_case(case)
            except CompileError as error:
                raise RunError(error.message, error.location) from None

        variant = _Variant([], [], result)
        for position, (info, built) in enumerate(zip(infos, result.interface.inputs, strict=True)):
            if info.name in arrays:
                built.accept(arrays[info.name])
            fixed = built.narrowed(case.shapes[info.name]).shape
            for axis in info.dynamic_axes:
                if isinstance(size := fixed[axis], int):
                    variant.sizes.append((position, axis, size))
            if (value := case.values.get(info.name)) is not None:
                variant.values.append((position, value.shape, value.tobytes()))
        return variant
