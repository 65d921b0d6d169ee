"""Turns a `Program` into a module whose @main takes its inputs and gives its outputs."""

from collections.abc import Mapping, Sequence
from typing import cast

from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import tensor_type
from rnnc.dialects.symbolic import Expr
from rnnc.frontends.main import Main
from rnnc.frontends.torch.guards import require_traced_sizes
from rnnc.frontends.torch.program import Node, Program, Recorded, Reference
from rnnc.frontends.torch.table import ENTRIES, TRAINING_MODE, Call, converted
from rnnc.support.errors import CompileError
from rnnc.support.locations import named


def import_program(program: Program) -> ModuleOp:
    """The graph-level module of a program, with what can be computed now folded."""
    _refuse_unsupported(program.nodes)
    types = [tensor_type(x.element, _static(x)) for x in program.inputs.values()]
    main = Main(list(program.inputs), types)
    b, inputs = main.builder, dict(zip(program.inputs, main.arguments, strict=True))
    require_traced_sizes(b, program, inputs)

    values: dict[str, object] = dict(inputs)
    for name, array in program.constants.items():
        values[name] = b.constant(array).named(name)
    for node in program.nodes:
        b.location = named(node.module_path)
        try:
            values[node.name] = _import_node(Call(b, node), values)
        except CompileError as error:
            raise CompileError(f"{node.op}: {error.message}", b.location) from None

    results = [_output(b, name, _resolved(x, values)) for name, x in program.outputs.items()]
    return main.finish(list(program.outputs), results)


def _refuse_unsupported(nodes: Sequence[Node]) -> None:
    places: dict[str, dict[str, None]] = {}
    for node in nodes:
        entry = ENTRIES.get(node.op)
        objection = "" if entry is None else entry.objection(node)
        if objection is not None:
            places.setdefault(f"{node.op} {objection}".strip(), {})[node.module_path] = None
    if places:
        listed = (f"{op} (in {', '.join(paths)})" for op, paths in places.items())
        # Among in-place ops, PyTorch spells dropout out.
        hint = f". If that is dropout: {TRAINING_MODE}" if "aten.bernoulli" in places else ""
        if any(op.partition(".")[0] not in ("aten", "python", "higher_order") for op in places):
            hint += ". A custom op needs a rnnc.extend.torch_op that names its arguments"
        raise CompileError(f"unsupported ops: {'; '.join(listed)}{hint}")


def _static(recorded: Recorded) -> list[int | None]:
    return [size if isinstance(size, int) else None for size in recorded.shape]


def _resolved(argument: object, values: Mapping[str, object]) -> object:
    if isinstance(argument, list):
        return [_resolved(item, values) for item in cast(list[object], argument)]
    return values[argument.name] if isinstance(argument, Reference) else argument


def _import_node(call: Call, values: Mapping[str, object]) -> object:
    node, entry = call.node, ENTRIES[call.node.op]
    arguments = {
        n: _resolved(a, values) for n, a in node.arguments.items() if n in entry.parameters
    }
    result = entry.function(call, **arguments)
    if isinstance(result, list | tuple):
        return list(map(_as_recorded, cast(list[object], result), node.results))
    if len(node.results) > 1:
        raise CompileError(f"its entry must give a sequence of {len(node.results)} results")
    result = _as_recorded(result, node.results[0])
    if isinstance(result, Tensor) and result.value.name_hint is None:
        result.named(node.name)
    return result


def _as_recorded(x: object, recorded: Recorded | None) -> object:
    """With the element type that PyTorch found, and any size that only it could tell."""
    if recorded is None or not isinstance(x, Tensor):
        return x
    if x.rank != len(recorded.shape) or any(map(_differ, x.shape, recorded.shape)):
        raise CompileError(
            f"its entry gives {x.value.type}, but PyTorch found "
            f"{tensor_type(recorded.element, _static(recorded))}"
        )
    x = converted(x, recorded.element)
    pairs = zip(x.shape, _static(recorded), strict=True)
    shape = tuple(ours if theirs is None else theirs for ours, theirs in pairs)
    return x if shape == x.shape else x.builder.cast(x, tensor_type(x.element, shape))


def _differ(ours: object, theirs: object) -> bool:
    return isinstance(ours, int) and isinstance(theirs, int) and ours != theirs


def _output(b: Builder, name: str, value: object) -> Tensor:
    match value:
        case Tensor():
            return value
        case Expr():
            return b.sizes([value]).transpose()
        case int() | float():
            return b.constant(value)
        case _:
            raise CompileError(f"output {name!r} must be a tensor or a number, found {value!r}")
