"""Gives each kernel as few and as long loops as its layouts allow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.layout import Layout, coalesce
from rnnc.lowering.launch import Access, Launch, Term, rewrite_launches
from rnnc.lowering.sizes import Sizes
from rnnc.rewrites.contract import BUFFERS, Contract


def _follows(modes: Sequence[Layout], outer: int, inner: int) -> bool:
    """Whether a step along `outer` goes on where `inner` ends."""
    match modes[outer].leaves, modes[inner].leaves:
        case ((_, step),), ((extent, stride),):
            return step == extent * stride
        case _:
            return False


def _merged(accesses: Sequence[Access], first: int, stop: int) -> dict[Access, Access]:
    """Drop the unit axes in `[first, stop)`, and join those that every access walks as one."""
    modes = [list(access.layout.modes) for access in accesses]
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
        return {access: access for access in accesses}
    return {
        access: access.through(Layout.of_modes([*m[:first], *(m[a] for a in axes), *m[stop:]]))
        for access, m in zip(accesses, modes, strict=True)
    }


def _merge(launch: Launch, sizes: Sizes) -> Launch:
    if launch.tiling is None:
        accesses = [*launch.outputs, *launch.accesses]
        launch = launch.map_accesses(_merged(accesses, 0, len(launch.shape)).__getitem__)
    terms = list(launch.terms)
    for group in launch.groups():
        operands = launch.operands(group)
        merged = _merged(operands, len(launch.shape), operands[0].layout.rank)
        for index in group:
            terms[index] = Term(terms[index].kind, tuple(merged[x] for x in terms[index].operands))
    return replace(launch, terms=tuple(terms))


@dataclass(frozen=True)
class MergeAxesPass(ModulePass):
    """Drop a kernel's axes of size 1, and join those that all its operands walk as one.

    Once a kernel has a tile, only the axes that it reduces are merged.
    """

    name = "merge-axes"
    contract = Contract(BUFFERS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        rewrite_launches(op, _merge)
