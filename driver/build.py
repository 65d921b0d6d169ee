"""From a source to something that runs, for one case of its inputs."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.elements import Array
from rnnc.dialects.module.entry import Signature
from rnnc.dialects.module.levels import expect_tensors
from rnnc.pipeline.pipeline import Observer, Pipeline
from rnnc.pipeline.progress import progress_bar
from rnnc.runtime.executable import Executable
from rnnc.runtime.interface import Interface
from rnnc.runtime.memory import return_free_pages
from rnnc.sources import Case, Needs, Source

if TYPE_CHECKING:
    from rnnc.allowlist.reader import KernelList

_LARGE_WEIGHTS = 1 << 23
"""Bytes, from which freeing their copies at once is worth a garbage collection."""


class Program(Protocol):
    @property
    def interface(self) -> Interface:
        """The types that it was built for, which its inputs must have."""
        ...

    def run(self, inputs: list[Array]) -> list[Array]: ...


@dataclass(frozen=True)
class Built:
    declared: Interface
    """The source's interface, with the names of its dimensions and the shapes of the case."""
    result: Program | Needs


CaseBuild = Callable[[Case], Built]
"""`build`, of one source and one back end."""


def build(source: Source, backend: Callable[[ModuleOp], Program], case: Case) -> Built:
    declared = source.interface().with_input_shapes(case.shapes)
    module = source.load(case)
    if isinstance(module, Needs):
        return Built(declared, module)
    program = backend(module)
    if isinstance(program, Executable) and program.native.code.weight_bytes > _LARGE_WEIGHTS:
        # Dead IR holds copies of the weights in cycles.
        del module
        gc.collect()
        return_free_pages()
    return Built(declared, program)


@dataclass(frozen=True)
class Native:
    """The back end that lowers a module and loads its machine code."""

    pipeline: Pipeline | None = None
    cpu: str | None = None
    watch: Callable[[ModuleOp], Sequence[Observer]] | None = None
    """Makes the observers for a module, before the first pass."""
    kernels: KernelList | None = None
    threads: int = 1

    def __call__(self, module: ModuleOp) -> Executable:
        self.lower(module)
        return Executable.of(module)

    def lower(self, module: ModuleOp) -> None:
        pipeline = Pipeline.default() if self.pipeline is None else self.pipeline.checked()
        if self.cpu is not None:
            pipeline = pipeline.for_target(self.cpu)
        if self.threads > 1:
            pipeline = pipeline.for_target(None, threads=self.threads)
        if self.kernels is not None:
            # Loading from the cache needs none of the dialects and passes that this imports.
            from rnnc.allowlist.hold import held_to

            pipeline = held_to(self.kernels, pipeline, module)
        with progress_bar(len(pipeline.passes)) as bar:
            observers = () if self.watch is None else self.watch(module)
            pipeline.run(module, observers or bar)


class Interpreted:
    """The back end that runs a tensor-level module in NumPy."""

    def __init__(self, module: ModuleOp):
        expect_tensors(module, "the interpreter")
        self._module = module
        self.interface = Interface.of(Signature.of(module))

    def run(self, inputs: list[Array]) -> list[Array]:
        from rnnc.interpreters import run_module

        return run_module(self._module, inputs)
