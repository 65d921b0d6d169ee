"""Gives each kernel as few and as long loops as its layouts allow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.layout import Layout, coalesce
from rnnc.lowering.launch import Access, Launch, Term, launches, replace_launch
from rnnc.rewrites.contract import BUFFERS, Contract


def _follows(modes: Sequence[Layout], outer: int, inner: int) -> bool:
    """Whether a step along `outer` goes on where `inner` ends."""
    match modes[outer].leaves, modes[inner].leaves:
        case ((_, step),), ((extent, stride),):
            return step == extent * stride
        case _:
            return False


def merged(layouts: Sequence[Layout], first: int, stop: int) -> Sequence[Layout]:
    """Drop the unit axes in `[first, stop)`, and join those that every layout walks as one."""
    modes = [list(layout.modes) for layout in layouts]
    axes = [axis for axis in range(first, stop) if modes[0][axis].size != 1]
    joined = len(axes) < stop - first
    while pair := next(
        (p for p in permutations(axes, 2) if all(_follows(m, *p) for m in modes)), None
    ):
        (outer, inner), joined = pair, True
        axes.remove(outer)
        for own in modes:
            own[inner] = coalesce(Layout.of_modes([own[inner], own[outer]]))
    if not joined:
        return layouts
    return [Layout.of_modes([*m[:first], *(m[a] for a in axes), *m[stop:]]) for m in modes]


def _merged_accesses(accesses: Sequence[Access], first: int, stop: int) -> dict[Access, Access]:
    pairs = zip(accesses, merged([x.layout for x in accesses], first, stop), strict=True)
    return {x: x if layout is x.layout else x.through(layout) for x, layout in pairs}


def merge_axes(launch: Launch) -> Launch:
    if launch.tiling is None and launch.schedule is None:
        accesses = [*launch.outputs, *launch.accesses]
        launch = launch.map_accesses(_merged_accesses(accesses, 0, len(launch.shape)).__getitem__)
    terms = list(launch.terms)
    for group in launch.groups:
        operands = launch.operands(group)
        new = _merged_accesses(operands, len(launch.shape), operands[0].layout.rank)
        for index in group:
            terms[index] = Term(terms[index].kind, tuple(new[x] for x in terms[index].operands))
    return replace(launch, terms=tuple(terms))


@dataclass(frozen=True)
class MergeAxesPass(ModulePass):
    """Drop a kernel's axes of size 1, and join those that all its operands walk as one.

    Once a kernel has a schedule, only the axes that it reduces are merged.
    """

    name = "merge-axes"
    contract = Contract(BUFFERS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for launch_op, launch, sizes in launches(op):
            replace_launch(launch_op, launch, merge_axes(launch), sizes)
