"""From a model in any format to one that runs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from xdsl.dialects.builtin import ModuleOp

from rnnc.allowlist.hold import held_to
from rnnc.allowlist.reader import AllowList
from rnnc.dialects.module.entry import Signature
from rnnc.dialects.module.levels import expect_tensors
from rnnc.frontends.case import Case, Needs
from rnnc.frontends.source import Source
from rnnc.pipeline.pipeline import Observer, Pipeline
from rnnc.pipeline.progress import progress_bar
from rnnc.runtime.executable import Executable
from rnnc.runtime.interface import NO_SPARE, Interface, Spare
from rnnc.runtime.memory import return_free_pages
from rnnc.runtime.model import Model
from rnnc.schedules import Schedules
from rnnc.sources import ModelLike, source_of
from rnnc.specializer import Specializer
from rnnc.support.arrays import Array
from rnnc.support.collector import collector_paused
from rnnc.support.errors import CompileError


class Program(Protocol):
    @property
    def interface(self) -> Interface:
        """The types that it was built for, which its inputs must have."""
        ...

    def run(self, inputs: list[Array], spare: Spare = ...) -> list[Array]: ...


Built = tuple[Model, Interface]
"""A model, and the interface that its source declares."""
CaseBuild = Callable[[Case], "Program | Needs"]
Reload = Callable[[], ModuleOp]
"""Makes a module again as it was, so that no copy of it need hold its weights."""
Backend = Callable[[ModuleOp, Reload], Program]
Watch = Callable[[ModuleOp], Sequence[Observer]]
"""Makes the observers for a module, before the first pass."""


@collector_paused()
def load(model: ModelLike, case: Case) -> ModuleOp:
    if isinstance(module := source_of(model).load(case), Needs):
        raise CompileError(module.reason)
    return module


@collector_paused()
def build(
    model: ModelLike,
    backend: Backend,
    case: Case,
    wrap: Callable[[CaseBuild], CaseBuild] = lambda build_case: build_case,
) -> Built:
    """If `case` leaves a rank or an axis open, first calls build theirs through `wrap`."""
    source = source_of(model)
    declared = source.interface(case.shapes)
    narrowed = declared.with_input_shapes(case.shapes)
    narrowed.with_state(case.state)  # Refuses a wrong pair before anything is imported.
    if isinstance(module := source.load(case), Needs):
        inputs = sorted(narrowed.inputs, key=lambda info: info.name in case.state.values())
        outputs = sorted(narrowed.outputs, key=lambda info: info.name in case.state)
        interface = Interface(tuple(inputs), tuple(outputs)).with_state(case.state)
        cases = Specializer(wrap(partial(_build_case, source, backend)), interface, module)
        return Model(interface, cases.run, cases.states), declared

    del source  # It holds the weights as they were in the file.
    program = backend(module, partial(load, model, case))
    del module
    return_free_pages()
    # The program's sizes are the true ones. The declared add names, and what the caller fixed.
    actual = program.interface
    if actual.timing != declared.timing:
        # A derived step has inputs of its own, and none of the whole sequence's lengths.
        narrowed = actual.named_like(declared)
    static = {info.name: info.static_shape for info in actual.inputs}
    given = {info.name: info for info in narrowed.with_input_shapes(static).inputs}
    inputs = tuple(given[info.name] for info in actual.inputs)
    interface = replace(actual.named_like(declared), inputs=inputs)
    return Model(interface, program.run), declared


@collector_paused()
def _build_case(source: Source, backend: Backend, case: Case) -> Program | Needs:
    if isinstance(module := source.load(case), Needs):
        return module
    program = backend(module, module.clone().clone)
    del module
    return_free_pages()
    return program


@dataclass(frozen=True)
class Native:
    """The back end that lowers a module and loads its machine code."""

    pipeline: Pipeline | None = None
    cpu: str | None = None
    watch: Watch | None = None
    allow_list: AllowList | None = None
    threads: int = 1
    schedules: Schedules | None = None

    def __call__(self, module: ModuleOp, reload: Reload) -> Executable:
        self.lower(module, reload)
        return Executable.of(module)

    def passes_for(self, module: ModuleOp) -> Pipeline:
        pipeline = Pipeline.default() if self.pipeline is None else self.pipeline.checked()
        if self.cpu is not None:
            pipeline = pipeline.for_target(self.cpu)
        if self.threads > 1:
            pipeline = pipeline.for_target(None, threads=self.threads)
        if self.allow_list is not None:
            pipeline = held_to(self.allow_list, pipeline, module)
        return pipeline

    def lower(self, module: ModuleOp, reload: Reload | None = None) -> None:
        pipeline = self.passes_for(module)
        if (schedules := self.schedules) is not None:
            schedules.attach(module)
            reload = reload and partial(_reloaded, reload, schedules)
        with progress_bar(len(pipeline.passes)) as bar:
            observers = () if self.watch is None else self.watch(module)
            pipeline.run(module, observers or bar, reload=reload)


def _reloaded(reload: Reload, schedules: Schedules) -> ModuleOp:
    return schedules.attach(reload())


class Interpreted:
    """The back end that runs a tensor-level module in NumPy."""

    def __init__(self, module: ModuleOp, reload: Reload):
        expect_tensors(module, "the interpreter")
        self._module = module
        self.interface = Interface.of(Signature.of(module))

    def run(self, inputs: list[Array], spare: Spare = NO_SPARE) -> list[Array]:
        from rnnc.interpreters import run_module

        return run_module(self._module, inputs)
