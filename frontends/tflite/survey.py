"""What can be told of a model before it is imported."""

from collections.abc import Iterator

from rnnc.frontends.tflite.model import Model, Operator, Subgraph
from rnnc.frontends.tflite.table import entry_of, has_entry, is_quantized
from rnnc.support.errors import CompileError
from rnnc.support.limits import check_nesting, check_node_count

_STRUCTURED = ("RESOURCE", "COMPLEX64")
"""The types, other than numbers, that some entries take."""


def reached(model: Model, start: Subgraph, but: str = "") -> list[Subgraph]:
    """`start` and the subgraphs that it calls, by any option `but` one, within the limits."""
    extents: dict[Subgraph, tuple[int, int]] = {}

    def measure(graph: Subgraph, depth: int) -> tuple[int, int]:
        """The number of operators, and how many levels lie below."""
        if graph not in extents:
            check_nesting(depth)
            indices = [i for x in graph.operators for name, i in x.subgraphs.items() if name != but]
            inner = [measure(model.subgraphs[i], depth + 1) for i in indices]
            check_node_count(count := len(graph.operators) + sum(n for n, _ in inner))
            extents[graph] = count, max((levels + 1 for _, levels in inner), default=0)
        check_nesting(depth + extents[graph][1])
        return extents[graph]

    measure(start, 0)
    return list(extents)[::-1]


def operators_of(model: Model) -> Iterator[Operator]:
    """Those that can run."""
    for graph in reached(model, model.subgraphs[0]):
        yield from graph.operators


def check_supported(model: Model) -> None:
    """One error lists all that is missing."""
    missing: set[str] = set()
    slots = [*model.subgraphs[0].inputs, *model.subgraphs[0].outputs]
    for operator in operators_of(model):
        slots += filter(None, (*operator.inputs, *operator.outputs))
        if entry_of(operator) is None:
            name = operator.op.replace("CUSTOM:", "the custom op ", 1)
            if has_entry(operator.op):
                name += " on quantized tensors" if is_quantized(operator) else " without scales"
            missing.add(name)
    missing |= {slot.problem for slot in slots if slot.problem}
    types = {slot.type for slot in slots if slot.dtype is None}
    missing |= {f"tensors of type {type}" for type in types.difference(_STRUCTURED)}
    if missing:
        raise CompileError(f"unsupported {model.format}: {', '.join(sorted(missing))}")
