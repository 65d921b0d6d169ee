"""A record of a module's way through a pipeline, in the form that the page reads."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute
from xdsl.passes import ModulePass
from xdsl.traits import IsTerminator

from rnnc.dialects import prim
from rnnc.dialects.schedule import format_fields
from rnnc.pipeline.pipeline import Observer
from rnnc.support.locations import file_position, source_name
from rnnc.survey import ScheduledKernel
from rnnc.tools.explore.listing import Lister, Listing, Origin, llvm_listing, origins
from rnnc.tools.workbench.observers import Effort, Meter

_T = TypeVar("_T", bound=Hashable)


class _Table(Generic[_T]):
    """Numbers each distinct item. Most lines come through most passes unchanged."""

    def __init__(self) -> None:
        self.numbers: dict[_T, int] = {}

    def number(self, item: _T) -> int:
        return self.numbers.setdefault(item, len(self.numbers))


class Trace:
    """Give `observer` to the pipeline that runs on `module`, then call `finish`."""

    def __init__(self, module: ModuleOp):
        self._module = module
        self._lister, self._lines, self._origins = Lister(), _Table[str](), _Table[Origin]()
        self._stages: list[dict[str, object]] = []
        self._listing: Listing = []
        self._error: str | None = None
        self._kernels: list[dict[str, object]] = []
        self._sources = _sources(module)
        self._numbers = {location: number for number, location in enumerate(self._sources)}
        self._add({"name": "input", "ops": sum(1 for _ in module.walk())}, self._listed())

    def observer(self, others: Sequence[Observer] = ()) -> Observer:
        return Meter(self._record, others)

    def _listed(self) -> Listing:
        return self._lister.listing(self._module, origins(self._module, self._numbers))

    def _record(self, step: ModulePass, effort: Effort) -> None:
        patterns = effort.patterns.most_common()
        stage = {"name": str(step), "seconds": effort.seconds, "ops": effort.ops}
        self._add({**stage, "patterns": patterns}, self._listed())

    def _add(self, stage: dict[str, object], listing: Listing) -> None:
        if listing != self._listing:
            stage["lines"] = [self._lines.number(line) for line, _ in listing]
            stage["origins"] = [self._origins.number(origin) for _, origin in listing]
        self._stages.append(stage)
        self._listing = listing

    def finish(self) -> None:
        """Add the LLVM IR, if the passes went that far."""
        if any(isinstance(op, llvm.FuncOp) and op.body.blocks for op in self._module.ops):
            listing = llvm_listing(self._module, origins(self._module, self._numbers))
            self._add({"name": "LLVM IR"}, listing)

    def add_kernels(self, kernels: Iterable[ScheduledKernel], seconds: Mapping[str, float]) -> None:
        """The costliest first, or with no times in the order in which they run."""
        for x in sorted(kernels, key=lambda x: -seconds.get(x.name, 0)):
            described = {"computes": x.summary(), "schedule": format_fields(x.brief())}
            place = {"name": x.name, "source": self._numbers.get(x.location)}
            self._kernels.append({**place, **described, "seconds": seconds.get(x.name)})

    def fail(self, message: str) -> None:
        self._error = message

    def data(self) -> dict[str, object]:
        return {
            "sources": [(_label(place), ", ".join(ops)) for place, ops in self._sources.items()],
            "lines": list(self._lines.numbers),
            "origins": [sorted(origin) for origin in self._origins.numbers],
            "stages": self._stages,
            "kernels": self._kernels,
            "error": self._error,
        }


def _sources(module: ModuleOp) -> dict[Attribute, dict[str, None]]:
    """The model's nodes or the file's ops, each with the names of the ops that it starts as."""
    sources: dict[Attribute, dict[str, None]] = {}
    for op in module.body.walk():
        structural = isinstance(op, func.FuncOp | prim.ConstantOp) or op.has_trait(IsTerminator)
        if _label(op.location) and not structural:
            sources.setdefault(op.location, {})[op.name] = None
    return sources


def _label(location: Attribute) -> str:
    position = file_position(location)
    return source_name(location) or ("" if position is None else f"line {position.line.data}")
