"""Random schedules, to test that none changes a result."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from random import Random
from typing import Any

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.kernel import ELEMENT
from rnnc.dialects.schedule import (
    ALTERNATE,
    BACKWARD,
    FORWARD,
    PANELS,
    REDUCTION,
    UNPACKED,
    FieldsAttr,
)
from rnnc.lowering.launch import launches
from rnnc.lowering.schedule.cost_model import predicted_cycles
from rnnc.lowering.schedule.defaults import completed
from rnnc.lowering.schedule.facts import FactFinder, KernelFacts
from rnnc.lowering.schedule.pack_weights import GATE_LAYOUT
from rnnc.rewrites.contract import BUFFERS, Contract, Form
from rnnc.support.errors import CompileError

_LAYOUTS = (GATE_LAYOUT, "((W,P),G,K):((K,W*K),W*K*P,1)")


def _groups(kernel: KernelFacts, random: Random) -> list[list[int]]:
    terms = [index for index, term in enumerate(kernel.terms) if term.kind != ELEMENT]
    random.shuffle(terms)
    runs = groupby(
        terms, lambda i: (kernel.terms[i].kind, kernel.reduced([i]), random.random() < 0.2)
    )
    return [list(run) for _, run in runs]


def random_fields(kernel: KernelFacts, random: Random) -> dict[str, Any]:
    """Some fields, which are often legal together and sometimes not."""
    pick, axes = random.choice, range(len(kernel.shape))
    lanes, axis = pick([1, 2, 4, 8, 8, 16, 32]), pick([*axes, REDUCTION])
    blocks = [
        pick([0, 0, *(n for n in range(1, 65) if isinstance(size, int) and size % n == 0)])
        if random.random() < 0.4
        else 0
        for size in kernel.shape
    ]
    order = [*axes, *(a for a in axes if blocks[a])]
    random.shuffle(order)
    groups = _groups(kernel, random)
    tile = [pick([1, 1, 2, 3]) * lanes if a == axis else pick([1, 1, 1, 2, 3, 4]) for a in axes]
    related: list[dict[str, Any]] = [
        {"tile": tile, "lanes": lanes, "vector_axis": axis},
        {"order": order, "blocks": blocks},
        {"groups": groups, "splits": [pick([1, 2, 3]) for _ in groups]},
        {"edge_splits": [pick([1, 2, 4]) for _ in groups], "groups": groups},
        {"edge_tile": pick([1, 2, 3]), "unroll": pick([1, 2, 3]), "prefetch": pick([0, 1, 64])},
        {"prefetch_body": pick([False, True])},
        {"weights": pick([PANELS, UNPACKED, *_LAYOUTS])},
        {"sweep": pick([FORWARD, BACKWARD, ALTERNATE])},
        {"threads": pick([1, 2, 3]), "split_loop": pick([0, 1, 2]), "grain": pick([0, 0, 16])},
    ]
    chosen = (fields for fields in related if random.random() < 0.7)
    return {name: x for fields in chosen for name, x in fields.items() if random.random() < 0.95}


@dataclass(frozen=True)
class RandomSchedulesPass(ModulePass):
    """Give each `kernel.launch` that has no schedule a legal one, drawn from `seed`."""

    name = "random-schedules"
    contract = Contract(BUFFERS, needs=Form.BUFFERIZED, leaves=Form.SCHEDULED)

    seed: int = 0

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        facts, random = FactFinder(op), Random(self.seed)
        for launch_op, launch, _ in launches(op):
            kernel = facts(launch_op, launch)
            # Each draw may be the empty one, which is legal.
            while launch_op.schedule is None and launch.tiling is None:
                with suppress(CompileError):
                    wish = FieldsAttr.of(random_fields(kernel, random))
                    launch_op.schedule = completed(kernel, wish, predicted_cycles)
