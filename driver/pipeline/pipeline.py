"""A list of passes that can be parsed, edited, printed and run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.utils.arg_spec import ArgSpec, parse_pipeline
from xdsl.utils.exceptions import ArgSpecParseError, DiagnosticException

from rnnc.pipeline import placement
from rnnc.pipeline.default import EXPORTS, NAMED_PIPELINES, SCHEDULING_STEPS, STAGES
from rnnc.plugins.own import own_passes
from rnnc.plugins.tables import PassFactories, all_passes, new_context
from rnnc.rewrites.contract import Form, contract_of
from rnnc.support.collector import collector_paused
from rnnc.support.errors import CompileError, Error
from rnnc.support.names import check_known, suggestion

Observer = Callable[[ModulePass, ModuleOp], None]
"""Called with each pass once it has run, and the module that it left."""

LEVELS = tuple(STAGES)


@dataclass(frozen=True)
class Pipeline:
    """Passes in order. An edit returns a new pipeline."""

    passes: tuple[ModulePass, ...] = ()

    @staticmethod
    def default(until: str = LEVELS[-1]) -> Pipeline:
        """The passes that take a module at any level down to the level `until`."""
        if until not in LEVELS:
            raise CompileError(f"unknown level {until!r}; the levels are {', '.join(LEVELS)}")
        return Pipeline.parse(f"to-{until}")

    @staticmethod
    def needed() -> Pipeline:
        """The default passes less the optimisations: the shortest way from any level to LLVM."""
        return Pipeline(tuple(placement.needed(Pipeline.default()._stepwise().passes, Form.LLVM)))

    @staticmethod
    def parse(text: str) -> Pipeline:
        """Read xDSL's syntax, in which `to-prim` and the like stand for the default passes."""
        return Pipeline(tuple(_parse(text, all_passes())))

    @staticmethod
    def of(passes: Passes) -> Pipeline:
        match passes:
            case Pipeline():
                return passes
            case str():
                return Pipeline.parse(passes)
            case ModulePass():
                return Pipeline((passes,))
        raise CompileError(f"expected a pass object, a Pipeline or a string, found {passes!r}")

    def for_target(
        self, cpu: str | None, triple: str | None = None, threads: int | None = None
    ) -> Pipeline:
        """These passes, after a `set-target`."""
        options = {"cpu": cpu, "triple": triple, "threads": threads}
        spec = ArgSpec("set-target", {key: (x,) for key, x in options.items() if x is not None})
        return Pipeline((*_instantiate(spec, all_passes()), *self.passes))

    def quantizing(self, format: str) -> Pipeline:
        """These passes, with those that store the weights in `format`."""
        from rnnc.rewrites.narrow.formats import FORMATS
        from rnnc.rewrites.narrow.quantize import QuantizePass

        check_known("format", [str(format)], FORMATS)
        decomposing = Pipeline.parse("insert-checks,form-composites,inline-composites,simplify")
        return self.insert_at("constant-weights", Pipeline((QuantizePass(format), *decomposing)))

    def checked(self) -> Pipeline:
        """These passes, with `insert-checks` before each that needs checks and may lack them."""
        (checks,) = Pipeline.parse("insert-checks")
        return Pipeline(tuple(placement.with_checks(self.passes, checks)))

    def sanitized(self) -> Pipeline:
        """These passes, with `sanitize` after the last that works on loops."""
        left = [contract_of(step).leaves for step in self.passes]
        if not any(Form.INDEXED in forms for forms in left):
            raise CompileError("there are no loops to sanitize: the pipeline stops before them")
        ends = (i for i, forms in enumerate(left) if forms & (Form.LLVM | Form.EXPORTED))
        at = next(ends, len(left))
        return Pipeline((*self.passes[:at], *Pipeline.parse("sanitize"), *self.passes[at:]))

    def __str__(self) -> str:
        return ",".join(map(str, self.passes))

    def __iter__(self) -> Iterator[ModulePass]:
        return iter(self.passes)

    def insert_at(self, place: str, new: Passes) -> Pipeline:
        """Run `new` once, at a place that is named by what holds there, such as `"loops"`."""
        at = placement.position_of(place, self.passes)
        return Pipeline((*self.passes[:at], *Pipeline.of(new), *self.passes[at:]))

    def insert_before(self, name: str, new: Passes) -> Pipeline:
        return self._splice(name, lambda old: (*Pipeline.of(new), old))

    def insert_after(self, name: str, new: Passes) -> Pipeline:
        return self._splice(name, lambda old: (old, *Pipeline.of(new)))

    def replace(self, name: str, new: Passes) -> Pipeline:
        return self._splice(name, lambda _: Pipeline.of(new).passes)

    def remove(self, name: str) -> Pipeline:
        return self._splice(name, lambda _: ())

    def _splice(self, name: str, edit: Callable[[ModulePass], Sequence[ModulePass]]) -> Pipeline:
        """Edit each run of the pass `name`, or with `name#2` only its second."""
        pass_name, _, run = str(name).partition("#")
        if pass_name in SCHEDULING_STEPS.split(",") and (stepwise := self._stepwise()) != self:
            return stepwise._splice(name, edit)
        places = [i for i, step in enumerate(self.passes) if step.name == pass_name]
        chosen = [place for n, place in enumerate(places, 1) if run in ("", str(n))]
        if not chosen:
            names = [step.name for step in self.passes]
            raise CompileError(f"the pipeline has no pass {name!r}{suggestion(pass_name, names)}")
        groups = (edit(step) if i in chosen else (step,) for i, step in enumerate(self.passes))
        return Pipeline(tuple(step for group in groups for step in group))

    def _stepwise(self) -> Pipeline:
        """With a pass for each step of `apply-schedules`. The first of those chooses too."""
        choose, apply = Pipeline.parse("choose-schedules,apply-schedules")
        if apply not in self.passes:
            return self
        kept = Pipeline(tuple(step for step in self.passes if step != choose))
        return kept.replace(apply.name, SCHEDULING_STEPS)

    @collector_paused()
    def run(
        self,
        module: ModuleOp,
        observers: Sequence[Observer] = (),
        context: Context | None = None,
        *,
        reload: Callable[[], ModuleOp] | None = None,
    ) -> None:
        """Rewrite `module` in place. A pass that raises leaves a reproducer.

        That starts from a copy of `module`, unless `reload` can make the module again.
        """
        _expect_module(module)
        context = new_context() if context is None else context
        reload = reload or module.clone().clone
        steps = zip(self.passes, placement.applicable(self.passes, module), strict=True)
        for count, (step, has_work) in enumerate(steps, 1):
            try:
                if has_work:
                    apply_pass(step, context, module)
            except Exception as error:
                # A refusal by one of our own passes says all that there is to say.
                if not isinstance(error, Error) or step.name not in own_passes():
                    from rnnc.pipeline.reproducer import leave_reproducer

                    error.add_note(leave_reproducer(reload(), self.passes[:count], context))
                raise
            for observer in observers:
                observer(step, module)


Passes = ModulePass | Pipeline | str


def _expect_module(module: object) -> None:
    if not isinstance(module, ModuleOp):
        raise CompileError(
            f"expected a ModuleOp, as rnnc.load gives, found {type(module).__name__}"
        )


def _parse(text: str, available: PassFactories) -> Iterator[ModulePass]:
    try:
        specs = list(parse_pipeline(text))
    except ArgSpecParseError as error:
        raise CompileError(str(error).rstrip()) from None
    for spec in specs:
        yield from _instantiate(spec, available)


def _instantiate(spec: ArgSpec, available: PassFactories) -> Iterator[ModulePass]:
    if (level := NAMED_PIPELINES.get(spec.name)) in EXPORTS:
        place, last = EXPORTS[level]
        passes = list(_instantiate(ArgSpec(f"to-{LEVELS[-1]}", spec.parameters), available))
        yield from passes[: placement.position_of(place, passes)]
        yield from _parse(last, available)
    elif level is not None:
        yield from _instantiate(ArgSpec("set-target", spec.parameters), available)
        for stage in LEVELS[: LEVELS.index(level) + 1]:
            yield from _parse(STAGES[stage], available)
    elif spec.name == "transform-interpreter":
        # xDSL's own would not find our passes.
        yield from _instantiate(ArgSpec(f"rnnc-{spec.name}", spec.parameters), available)
    elif spec.name in available:
        pass_class = available[spec.name]()
        try:
            yield pass_class.from_spec(spec)
        except ValueError as error:
            raise CompileError(f"{spec.name}: {error}") from None
    else:
        hint = suggestion(spec.name, [*available, *NAMED_PIPELINES])
        raise CompileError(f"unknown pass {spec.name!r}{hint}")


def apply_pass(step: ModulePass, context: Context, module: ModuleOp) -> None:
    try:
        step.apply(context, module)
    except Exception as error:
        # xDSL's pattern driver attaches the whole module to what a pattern raises.
        error.__notes__ = []
        if isinstance(error, DiagnosticException):
            raise CompileError(f"{step.name}: {error}") from error
        if isinstance(error, MemoryError):
            raise CompileError(f"{step.name}: out of memory") from None
        if not isinstance(error, Error):
            error.add_note(f"in the pass {step}")
        raise
