"""Holds a build to an allow-list, and finds the smallest list for a model.

Both go by what is left of a copy of the module once the tensor-level optimisations have run, so an
op that was folded away need not be listed. A composite that is on covers all that it became,
and a list that registers every operator of a TFLite or Circle file covers the whole model.
"""

from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import dataclass, field

from xdsl.dialects.builtin import LocationAttr, ModuleOp, UnknownLoc
from xdsl.ir import Operation

from rnnc.allowlist.names import claimed_composites, listed_composites, primitive_names
from rnnc.allowlist.onert import registration
from rnnc.allowlist.reader import AllowList
from rnnc.dialects import composite
from rnnc.dialects.module.entry import OPERATORS, strings
from rnnc.dialects.module.levels import expect_tensors
from rnnc.dialects.prim.elementwise import ADDED_OPS
from rnnc.pipeline.pipeline import Pipeline
from rnnc.rewrites.claims.claim_composites import ClaimCompositesPass
from rnnc.rewrites.composites.inline_composites import InlineCompositesPass
from rnnc.support.errors import CompileError
from rnnc.support.locations import describe, named, source_name

_FIRST = ClaimCompositesPass.name
_END = "fuse-kernels"
_SOURCES_SHOWN = 3


@dataclass(frozen=True, eq=False)
class _Use:
    """A source op's need for `name`, or else for all the `primitives` that it became."""

    name: str
    location: LocationAttr
    primitives: set[str] = field(default_factory=set[str])


def held_to(allowed: AllowList, pipeline: Pipeline, module: ModuleOp) -> Pipeline:
    """`pipeline`, with no claim on a composite that is off. Refuses a list that falls short."""
    own = [name for name in strings(module, OPERATORS) if name.isidentifier()]
    unlisted = [name for name in own if name not in allowed.operators]
    if own and not unlisted:
        return _without_claims(pipeline, allowed.enabled)
    uses = _uses(module, pipeline, allowed.enabled)
    by_source: dict[str, set[str]] = {}
    for use in uses:
        if (source := source_name(use.location)) is not None and use.name in use.primitives:
            by_source.setdefault(source, set()).add(use.name)
    missing: dict[str, list[_Use]] = {}
    for use in uses:
        helpers = allowed.helpers(by_source.get(source_name(use.location) or "", set()))
        if use.name not in allowed.enabled and not use.primitives <= allowed.enabled | helpers:
            missing.setdefault(use.name, []).append(use)
    if missing:
        lines = [_explain(name, missing[name], allowed) for name in sorted(missing)]
        if unlisted and allowed.registrations:
            lines.append(f"  or, for all of them, add {', '.join(map(registration, unlisted))}")
        raise CompileError("\n".join([f"{allowed.path} lacks ops that the model needs:", *lines]))
    return _without_claims(pipeline, allowed.enabled)


def smallest_list(modules: Iterable[ModuleOp], pipeline: Pipeline) -> set[str]:
    """The names with which each module is built as with no list. None of them can be spared."""
    uses = [use for module in modules for use in _uses(module, pipeline, listed_composites())]
    needed = {use.name for use in uses}
    # A composite that no one claims is its decomposition, whether it is on or not.
    for name in needed - claimed_composites():
        if all(use.primitives <= needed - {name} for use in uses if use.name == name):
            needed.remove(name)
    return needed


def _without_claims(pipeline: Pipeline, enabled: Collection[str]) -> Pipeline:
    off = tuple(sorted(claimed_composites().difference(enabled)))
    if not off or not any(step.name == _FIRST for step in pipeline):
        return pipeline
    return pipeline.insert_before(_FIRST, InlineCompositesPass(names=off))


def _uses(module: ModuleOp, pipeline: Pipeline, enabled: Collection[str]) -> list[_Use]:
    expect_tensors(module, "an allow-list")
    if not {_FIRST, _END} <= {step.name for step in pipeline}:
        pipeline = Pipeline.default(until="prim")
    names = [step.name for step in pipeline]
    first, end = names.index(_FIRST), names.index(_END)
    module = module.clone()
    Pipeline(pipeline.passes[:first]).run(module)
    composites = _mark_composites(module)
    _without_claims(Pipeline(pipeline.passes[first:end]), enabled).run(module)

    uses, names = dict.fromkeys(composites.values()), primitive_names()
    for op in module.walk():
        if (name := names.get(type(op))) is not None:
            use = composites.get(id(op.location)) or _Use(name, op.location)
            use.primitives.add(name)
            uses[use] = None
    return list(uses)


def _mark_composites(module: ModuleOp) -> dict[int, _Use]:
    """Give each call a location object of its own, which rewrites hand on to what it becomes.

    The ops that an importer put round a call, for the same node, count as part of it.
    """
    known, ops = listed_composites(), list(module.walk())
    uses: dict[int, _Use] = {}
    by_node: dict[str | None, LocationAttr] = {}
    for op in ops:
        if isinstance(op, composite.CallOp) and (name := op.composite.data) in known:
            node = source_name(op.location)
            op.location = named(name) if isinstance(op.location, UnknownLoc) else copy(op.location)
            uses[id(op.location)] = _Use(name, op.location)
            if node is not None:
                by_node.setdefault(node, op.location)
    for op in filter(_is_primitive, ops):
        op.location = by_node.get(source_name(op.location), op.location)
    return uses


def _is_primitive(op: Operation) -> bool:
    return op.dialect_name() == "prim" or op.name in ADDED_OPS


def _explain(name: str, uses: list[_Use], allowed: AllowList) -> str:
    places = list(dict.fromkeys(describe(use.location) or "an unnamed op" for use in uses))
    sources = ", ".join(places[:_SOURCES_SHOWN])
    if len(places) > _SOURCES_SHOWN:
        sources += f" and {len(places) - _SOURCES_SHOWN} more"
    text = f"  {name}, for {sources}: add the line `{allowed.line_for(name)}`"
    primitives = sorted({op for use in uses for op in use.primitives} - allowed.enabled)
    return text if name in primitives else f"{text}, or its primitives {', '.join(primitives)}"
